// Writes tables as C++ constants.

#include <type_traits>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "chaindag/target/reader.h"

namespace chaindag {
namespace {

constexpr absl::string_view kPrologue = R"(// Written by chaindag-tblgen. Do not edit.

#include "chaindag/target/tables.h"

)";

// The generated code spells every enumerator as a number.
constexpr absl::string_view kEnumerator = R"(namespace {

using namespace ::chaindag;

struct E {
  int value;
  template <typename T>
    requires std::is_enum_v<T>
  constexpr operator T() const { return static_cast<T>(value); }
};

)";

// Each Write returns an initializer. Arrays are defined on the way, and equal ones are shared.
// The structured bindings stop compiling when a table gains a field.
class TableWriter {
 public:
  const std::string& arrays() const { return arrays_; }

  std::string Write(const TargetTables& tables) {
    const auto& [name, properties, convention, features, indices, modes, conditions, libcalls,
                 registers, classes, nodes, instructions, folds, patterns, models, files, spaces,
                 encodings, condition_encodings, fixups, formats] = tables;
    return Fields(
        name, properties, convention, Texts(features), Texts(indices), Texts(modes),
        Texts(conditions), Array("LibcallName", libcalls), Array("RegisterDesc", registers),
        Array("RegisterClassDesc", classes), Array("TargetNodeDesc", nodes),
        Array("InstrDesc", instructions), Array("FoldDesc", folds), Array("Pattern", patterns),
        Array("MachineModel", models), Array("DescriptionFile", files),
        Array("AddressSpaceDesc", spaces), Array("EncodingDesc", encodings),
        Array("int32_t", condition_encodings), Array("FixupDesc", fixups), Texts(formats));
  }

 private:
  template <typename... T>
  std::string Fields(const T&... fields) {
    const std::vector<std::string> written = {Write(fields)...};
    return absl::StrCat("{", absl::StrJoin(written, ", "), "}");
  }

  template <typename T>
  std::string Array(absl::string_view type, absl::Span<const T> elements) {
    if (elements.empty()) return "{}";
    std::string body;
    for (const T& element : elements) absl::StrAppend(&body, "  ", Write(element), ",\n");
    const auto [entry, is_new] = names_.try_emplace(absl::StrCat(type, body), names_.size());
    const std::string name = absl::StrCat("kArray", entry->second);
    if (is_new) absl::StrAppend(&arrays_, "constexpr ", type, " ", name, "[] = {\n", body, "};\n");
    return name;
  }
  std::string Texts(absl::Span<const absl::string_view> all) {
    return Array("absl::string_view", all);
  }
  std::string Regs(absl::Span<const PhysReg> all) { return Array("PhysReg", all); }

  static std::string Write(const std::string& written) { return written; }
  static std::string Write(absl::string_view text) {
    return absl::StrCat("\"", absl::CEscape(text), "\"");
  }
  static std::string Write(Type type) {
    return absl::StrCat("Type(Type::Kind{", static_cast<int>(type.kind()), "}, ",
                        type.element_bits(), ", ", type.is_vector() ? type.lanes() : 0, ")");
  }
  static std::string Write(const UnitMask& mask) {
    if (mask == mask.first_word()) return Write(mask.first_word());
    return absl::StrCat("UnitMask(UnitMask::Words{", absl::StrJoin(mask.words(), "U, "), "U})");
  }
  template <typename T>
    requires std::is_scalar_v<T>
  static std::string Write(T value) {
    if constexpr (std::is_enum_v<T>) {
      return absl::StrCat("E{", static_cast<int>(value), "}");
    } else if constexpr (std::is_signed_v<T>) {
      return value < 0 ? absl::StrCat("~", ~int64_t{value}) : absl::StrCat(int64_t{value});
    } else {
      return absl::StrCat(uint64_t{value}, "U");
    }
  }

  std::string Write(const MachineProperties& properties) {
    const auto& [pointer, endian, stack, borrow, unaligned, atomic, order, stores, latency,
                 addresses, update, longest, scale, bounds, nop, elf, column] = properties;
    return Fields(pointer, endian, stack, borrow, unaligned, atomic, order, stores, latency,
                  addresses, update, longest, scale, bounds, nop, elf, column);
  }
  std::string Write(const PassIn& list) {
    const auto& [types, registers, only_named] = list;
    return Fields(Array("Type", types), Regs(registers), only_named);
  }
  std::string Write(const CallingConv& convention) {
    const auto& [arguments, results, saved, slot, align, carrier, count, pointer, split, varargs,
                 copies, by_reference, extends, area, promote_to, aligns_pairs] = convention;
    return Fields(Array("PassIn", arguments), Array("PassIn", results), Regs(saved), slot, align,
                  carrier, count, pointer, split, varargs, copies, by_reference, extends, area,
                  promote_to, aligns_pairs);
  }
  std::string Write(const DescriptionFile& file) {
    const auto& [name, text] = file;
    // With its length, which the compiler would otherwise count a character at a time.
    return Fields(name, Fields(text, text.size()));
  }
  std::string Write(const AddressSpaceDesc& space) {
    const auto& [number, section, is_separate, holds_jump_tables] = space;
    return Fields(number, section, is_separate, holds_jump_tables);
  }
  std::string Write(const LibcallName& libcall) {
    const auto& [standard, name] = libcall;
    return Fields(standard, name);
  }
  std::string Write(const RegisterDesc& desc) {
    const auto& [name, asm_name, units, dwarf, parts, unit_list, encoding] = desc;
    return Fields(name, asm_name, units, dwarf, Regs(parts), Array("RegUnit", unit_list), encoding);
  }
  std::string Write(const RegisterClassDesc& desc) {
    const auto& [name, types, registers, size, is_flags, copy, load, store] = desc;
    return Fields(name, Array("Type", types), Regs(registers), size, is_flags, copy, load, store);
  }
  std::string Write(const OperandDesc& desc) {
    const auto& [kind, position, reg_class, reg, view, mode, tied_to, early, suffix, index_class] =
        desc;
    return Fields(kind, position, reg_class, reg, view, mode, tied_to, early, suffix, index_class);
  }
  std::string Write(const AsmPiece& piece) {
    const auto& [text, operand, view, inverse, modifier, predicate] = piece;
    return Fields(text, operand, view, inverse, modifier, predicate);
  }
  std::string Write(const Commutation& commutation) {
    const auto& [first, second, condition] = commutation;
    return Fields(first, second, condition);
  }
  std::string Write(const TargetNodeDesc& desc) {
    const auto& [name, intrinsic, results, operands, commutes, effects, reads, writes, barrier,
                 arguments] = desc;
    return Fields(name, intrinsic, Array("Type", results), Array("Type", operands), commutes,
                  effects, reads, writes, barrier, Array("Type", arguments));
  }
  std::string Write(const OperandTransform& transform) {
    const auto& [kind, shift, width, is_signed, value] = transform;
    return Fields(kind, shift, width, is_signed, value);
  }
  std::string Write(const ExpansionOperand& operand) {
    const auto& [kind, view, transform, value] = operand;
    return Fields(kind, view, transform, value);
  }
  std::string Write(const ExpansionStep& step) {
    const auto& [opcode, operands] = step;
    return Fields(opcode, Array("ExpansionOperand", operands));
  }
  std::string Write(const InstrDesc& desc) {
    const auto& [name, operands, outputs, count, assembly, defs, uses, latency, call, terminator,
                 exit, repeats, commutation, required, predicable, predicated, size, min_reach,
                 max_reach, far_form, literal_reach, far_compare, untied_form, result_conditions,
                 expansion, delay_slots, frame_rule, own_defs] = desc;
    return Fields(name, Array("OperandDesc", operands), outputs, count, Array("AsmPiece", assembly),
                  defs, uses, latency, call, terminator, exit, repeats, commutation, required,
                  predicable, predicated, size, min_reach, max_reach, far_form, literal_reach,
                  far_compare, untied_form, result_conditions, Array("ExpansionStep", expansion),
                  delay_slots, frame_rule, own_defs);
  }
  std::string Write(const BitRun& run) {
    const auto& [from, to, width] = run;
    return Fields(from, to, width);
  }
  std::string Write(const FixupDesc& fixup) {
    const auto& [name, size, relative, part, relaxable, shift, variant, bias, relocation, llvm,
                 runs, min, max, zero_bits] = fixup;
    return Fields(name, size, relative, part, relaxable, shift, variant, bias, relocation, llvm,
                  Array("BitRun", runs), min, max, zero_bits);
  }
  std::string Write(const FieldDesc& field) {
    const auto& [kind, position, view, absent, runs, min, max, mask, match, fixups] = field;
    return Fields(kind, position, view, absent, Array("BitRun", runs), min, max, mask, match,
                  Array("FixupId", fixups));
  }
  std::string Write(const EncodingStep& step) {
    const auto& [is_format, index, operands] = step;
    return Fields(is_format, index, Array("ExpansionOperand", operands));
  }
  std::string Write(const EncodingDesc& encoding) {
    const auto& [size, mask, bits, fields, steps, is_added] = encoding;
    return Fields(size, mask, bits, Array("FieldDesc", fields), Array("EncodingStep", steps),
                  is_added);
  }
  std::string Write(const FoldDesc& fold) {
    const auto& [register_form, memory_form, load, position, bytes, type] = fold;
    return Fields(register_form, memory_form, load, position, bytes, type);
  }
  std::string Write(const MatchStep& step) {
    const auto& [kind, parent, operand, index, opcode, bytes, plain, aligned, type, opcodes, min,
                 max, mask, match, space, update, ordered] = step;
    return Fields(kind, parent, operand, index, opcode, bytes, plain, aligned, type,
                  Array("Opcode", opcodes), min, max, mask, match, space, update, ordered);
  }
  std::string Write(const EmitOperand& operand) {
    const auto& [kind, transform, value] = operand;
    return Fields(kind, transform, value);
  }
  std::string Write(const EmitStep& step) {
    const auto& [opcode, inputs] = step;
    return Fields(opcode, Array("EmitOperand", inputs));
  }
  std::string Write(const Pattern& pattern) {
    const auto& [root, match, emit, repeats, required, place] = pattern;
    return Fields(root, Array("MatchStep", match), Array("EmitStep", emit), repeats, required,
                  place);
  }

  std::string Write(const ExecutionUnitDesc& unit) {
    const auto& [name, count] = unit;
    return Fields(name, count);
  }
  std::string Write(const UnitUse& use) {
    const auto& [unit, cycles] = use;
    return Fields(unit, cycles);
  }
  std::string Write(const TimingDesc& timing) {
    const auto& [cycles, units, defs_latency, latency, slots, begins, ends] = timing;
    return Fields(Array("uint8_t", cycles), Array("UnitUse", units), defs_latency, latency, slots,
                  begins, ends);
  }
  std::string Write(const MachineModel& model) {
    const auto& [required, width, post_ra, units, timings] = model;
    return Fields(required, width, post_ra, Array("ExecutionUnitDesc", units),
                  Array("TimingDesc", timings));
  }

  std::string arrays_;
  absl::flat_hash_map<std::string, size_t> names_;
};

std::string Constants(const TargetTables& tables) {
  std::string text;
  const auto define = [&](absl::string_view type, absl::string_view name, size_t value) {
    absl::StrAppend(&text, "inline constexpr ", type, " ", name, "{", value, "};\n");
  };
  for (size_t i = 1; i < tables.registers.size(); ++i) {
    define("::chaindag::PhysReg", tables.registers[i].name, i);
  }
  for (size_t i = 0; i < tables.classes.size(); ++i) {
    if (!tables.classes[i].is_flags) define("::chaindag::ClassId", tables.classes[i].name, i);
  }
  for (size_t i = 1; i < tables.sub_reg_indices.size(); ++i) {
    define("::chaindag::SubRegIndex", tables.sub_reg_indices[i], i);
  }
  for (size_t i = 0; i < tables.address_modes.size(); ++i) {
    define("uint8_t", tables.address_modes[i], i);
  }
  for (size_t i = 0; i < tables.nodes.size(); ++i) {
    define("::chaindag::TargetNodeId", tables.nodes[i].name, i);
  }
  for (size_t i = 0; i < tables.formats.size(); ++i) define("uint8_t", tables.formats[i], i);
  for (size_t i = 0; i < tables.fixups.size(); ++i) {
    if (!tables.fixups[i].name.empty()) define("::chaindag::FixupId", tables.fixups[i].name, i);
  }
  for (size_t i = kNumPseudos; i < tables.instructions.size(); ++i) {
    define("::chaindag::MachineOpcode", tables.instructions[i].name, i);
  }
  return text;
}

}  // namespace

GeneratedCode WriteTables(const TargetTables& tables, absl::string_view cpp_namespace) {
  const std::string open = absl::StrCat("namespace ", cpp_namespace, " {\n\n");
  const std::string close = absl::StrCat("\n}  // namespace ", cpp_namespace, "\n");
  const absl::string_view function = "const ::chaindag::TargetTables& Tables()";
  TableWriter writer;
  const std::string root = writer.Write(tables);
  return {.header = absl::StrCat("#pragma once\n", kPrologue, open, function, ";\n\n",
                                 Constants(tables), close),
          .source = absl::StrCat(
              kPrologue, kEnumerator, writer.arrays(), "constexpr TargetTables kTables = ", root,
              ";\n\n}  // namespace\n\n", open, function, " { return kTables; }\n", close)};
}

}  // namespace chaindag
