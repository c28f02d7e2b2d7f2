// Parses a description, and reads its registers, calling convention and machine properties.

#include "chaindag/target/reader.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "description_files.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "records.h"

namespace chaindag {
namespace {

bool IsFlags(const Record* reg) { return reg->isSubClassOf("FlagsRegister"); }

absl::Span<const absl::string_view> ReadNames(Records& records, llvm::StringRef class_name,
                                              size_t first, size_t limit) {
  std::vector<absl::string_view> names(first);
  for (const Record* record : records.Number(class_name, first, limit)) {
    names.push_back(class_name == "Feature" ? records.Text(record, "Name") : records.Name(record));
  }
  return records.out().Keep(std::move(names));
}

// Each register without parts is a unit. They are numbered in order, except that flags move to the
// front where they might otherwise not fit a FlagsMask.
RecordList Units(Records& records, const RecordList& registers) {
  RecordList units;
  for (const Record* record : registers) {
    if (records.Defs(record, "SubRegs").empty()) units.push_back(record);
  }
  if (units.size() > kMaxUnits) {
    records.Fail(units[kMaxUnits],
                 absl::StrCat("a machine has room for ", kMaxUnits, " registers without parts"));
  }
  if (units.size() <= std::numeric_limits<FlagsMask>::digits) return units;
  for (auto next = units.begin(), flags_end = next; next != units.end(); ++next) {
    if (IsFlags(*next)) std::rotate(flags_end++, next, next + 1);
  }
  return units;
}

void ReadRegisters(Records& records) {
  const size_t num_indices = records.tables().sub_reg_indices.size();
  std::vector<RegisterDesc> registers = {
      {.name = "noreg", .sub_registers = records.out().Keep(std::vector<PhysReg>(num_indices))}};
  const RecordList declared = records.Number("Register", 1, kMaxPhysRegs);
  const RecordList all_units = Units(records, declared);
  if (!records.ok()) return;
  for (const Record* record : declared) {
    const RecordList parts = records.Defs(record, "SubRegs");
    const RecordList indices = records.Defs(record, "SubRegIndices");
    if (parts.size() != indices.size())
      return records.Fail(record, "each sub-register needs an index");
    UnitMask units = 0;
    std::vector<PhysReg> by_index(num_indices);
    for (const Record* part : parts) {
      if (records.IndexOf(part) >= registers.size()) {
        return records.Fail(record, "a sub-register must be defined before the whole");
      }
      const RegisterDesc& desc = registers[records.IndexOf(part)];
      units |= desc.units;
      for (size_t index = 1; index < num_indices; ++index) {
        if (by_index[index] == PhysReg::kNone) by_index[index] = desc.sub_registers[index];
      }
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      by_index[records.IndexOf(indices[i])] = records.Reg(parts[i]);
    }
    by_index[0] = records.Reg(record);
    if (parts.empty()) units = UnitMask::Of(absl::c_find(all_units, record) - all_units.begin());
    if (IsFlags(record) && units != units.first_word()) {
      return records.Fail(
          record,
          "a machine has room for 64 flags registers, and any parts of those must be flags too");
    }
    std::vector<RegUnit> unit_list;
    for (const RegUnit unit : units) unit_list.push_back(unit);
    registers.push_back({.name = records.Name(record),
                         .asm_name = records.Text(record, "AsmName"),
                         .units = units,
                         .dwarf_number = static_cast<int>(records.Int(record, "DwarfNumber")),
                         .sub_registers = records.out().Keep(std::move(by_index)),
                         .unit_list = records.out().Keep(std::move(unit_list))});
  }
  records.out().tables.registers = records.out().Keep(std::move(registers));
}

std::vector<Type> TypesWithViews(Records& records, const Record* reg_class) {
  std::vector<Type> types = records.Types(reg_class, "Types");
  for (const Record* view : records.All("RegisterView")) {
    if (records.Def(view, "Class") != reg_class) continue;
    const size_t index = records.IndexOf(records.Def(view, "Index"));
    for (const Record* member : records.Defs(reg_class, "Registers")) {
      if (records.tables().registers[records.IndexOf(member)].sub_registers[index] ==
          PhysReg::kNone) {
        records.Fail(view, absl::StrCat(View(member->getName()), " has no such sub-register"));
      }
    }
    for (const Type type : records.Types(view, "Types")) {
      if (!absl::c_linear_search(types, type)) types.push_back(type);
    }
  }
  return types;
}

void ReadClasses(Records& records) {
  OwnedTables& out = records.out();
  std::vector<RegisterClassDesc> classes;
  const RecordList declared = records.Number("RegisterClass", 0, 128);
  for (const Record* record : declared) {
    classes.push_back({.name = records.Name(record),
                       .types = out.Keep(TypesWithViews(records, record)),
                       .registers = out.Keep(records.Regs(record, "Registers")),
                       .spill_size = static_cast<uint32_t>(records.Int(record, "SpillSize"))});
    if (classes.back().registers.empty()) records.Fail(record, "a class needs a register");
    for (const Type type : classes.back().types) {
      if (!type.is_integer() ||
          (std::has_single_bit(type.element_bits()) && type.element_bits() >= 8))
        continue;
      records.Fail(record, absl::StrCat("a register cannot hold ", type.name(),
                                        ": an integer's width must be a power of two, from 8 up"));
    }
    if (!std::has_single_bit(classes.back().spill_size)) {
      records.Fail(record, "SpillSize must be a power of two");
    }
  }
  for (const Record* record : records.All("FlagsRegister")) {
    classes.push_back({.name = records.Name(record),
                       .types = out.Keep(std::vector{Type::Flags()}),
                       .registers = out.Keep(std::vector{records.Reg(record)}),
                       .is_flags = true});
  }
  if (!records.ok()) return;

  const auto opcode = [&](const Record* record, llvm::StringRef field) {
    return static_cast<MachineOpcode>(records.IndexOf(records.Def(record, field)));
  };
  for (const Record* moves : records.All("Moves")) {
    for (const Record* member : records.Defs(moves, "Classes")) {
      RegisterClassDesc& desc = classes[records.IndexOf(member)];
      desc.copy = opcode(moves, "Copy");
      desc.load = opcode(moves, "Load");
      desc.store = opcode(moves, "Store");
    }
  }
  for (const Record* copy : records.All("FlagsCopy")) {
    const ClassId flags = records.ClassOf(records.Def(copy, "Flags"));
    if (!records.ok()) return;
    classes[static_cast<size_t>(flags)].store = opcode(copy, "Save");
    classes[static_cast<size_t>(flags)].load = opcode(copy, "Restore");
  }
  for (const Record* record : declared) {
    if (classes[records.IndexOf(record)].copy == kNoOpcode) {
      records.Fail(record, "no Moves record says how to copy, load and store this class");
    }
  }
  out.tables.classes = out.Keep(std::move(classes));
}

// The operands that the compiler gives these instructions must be the ones that they declare.
void CheckMoves(Records& records, absl::Span<const InstrDesc> instructions) {
  const auto check = [&](const Record* record, llvm::StringRef field, size_t outputs,
                         absl::string_view shape) {
    const InstrDesc& desc = instructions[records.IndexOf(records.Def(record, field))];
    std::string actual;
    for (const OperandDesc& operand : desc.operands) {
      actual += operand.kind == OperandDesc::Kind::kRegister  ? 'r'
                : operand.kind == OperandDesc::Kind::kAddress ? 'a'
                                                              : '?';
    }
    if (actual != shape || desc.num_outputs != outputs) {
      records.Fail(record, absl::StrCat(desc.name, " has the wrong operands for ", View(field)));
    }
    if (record->isSubClassOf("Moves") && desc.defs != 0) {
      records.Fail(record, absl::StrCat(desc.name, " may write nothing but its operand"));
    }
  };
  for (const Record* moves : records.All("Moves")) {
    check(moves, "Copy", 1, "rr");
    check(moves, "Load", 1, "ra");
    check(moves, "Store", 0, "ra");
  }
  for (const Record* copy : records.All("FlagsCopy")) {
    check(copy, "Save", 1, "r");
    check(copy, "Restore", 0, "r");
  }
}

void ReadConvention(Records& records, const Record* record) {
  OwnedTables& out = records.out();
  const auto lists = [&](llvm::StringRef field) {
    std::vector<PassIn> result;
    for (const Record* list : records.Defs(record, field)) {
      result.push_back({out.Keep(records.Types(list, "Types")),
                        out.Keep(records.Regs(list, "Registers")), records.Bit(list, "OnlyNamed")});
    }
    return out.Keep(std::move(result));
  };
  CallingConv& convention = out.tables.convention;
  convention = {.arguments = lists("Arguments"),
                .results = lists("Results"),
                .callee_saved = out.Keep(records.Regs(record, "CalleeSaved")),
                .slot_size = static_cast<uint32_t>(records.Int(record, "SlotSize")),
                .stack_align = static_cast<uint32_t>(records.Int(record, "StackAlign")),
                .vector_carrier = records.TypeOf(Records::OptionalDef(record, "VectorCarrier")),
                .vararg_count = records.Reg(Records::OptionalDef(record, "VarargCount")),
                .returns_hidden_pointer = records.Bit(record, "ReturnsHiddenPointer"),
                .registers_precede_stack = records.Bit(record, "RegistersPrecedeStack"),
                .varargs_on_stack = records.Bit(record, "VarArgsOnStack"),
                .caller_copies_aggregates = records.Bit(record, "CallerCopiesAggregates"),
                .wide_scalars_by_reference = records.Bit(record, "WideScalarsByReference"),
                .extends_to_slot = records.Bit(record, "ExtendsToSlot"),
                .callee_area = static_cast<uint32_t>(records.Int(record, "CalleeArea")),
                .promote_to = records.TypeOf(Records::OptionalDef(record, "PromoteTo")),
                .aligns_pairs = records.Bit(record, "AlignsPairs")};
  if (!convention.promote_to.is_none() &&
      (!convention.promote_to.is_integer() || convention.promote_to.is_vector()))
    records.Fail(record, "PromoteTo must be an integer type");
  if (!std::has_single_bit(convention.slot_size) || !std::has_single_bit(convention.stack_align)) {
    records.Fail(record, "SlotSize and StackAlign must be powers of two");
  }
}

void ReadConditions(Records& records, const Record* machine) {
  std::vector<absl::string_view> spellings(kNumConds);
  for (const Record* spelling : records.Defs(machine, "Conditions")) {
    const Record* name = records.Def(spelling, "Cond");
    const std::optional<Cond> cond =
        name != nullptr ? ParseCond(View(name->getName())) : std::nullopt;
    if (!cond) return records.Fail(spelling, "there is no such condition");
    spellings[static_cast<size_t>(*cond)] = records.Text(spelling, "Text");
  }
  for (size_t index = 0; index < kNumConds; ++index) {
    const auto cond = static_cast<Cond>(index);
    if (!spellings[index].empty() && spellings[static_cast<size_t>(Inverse(cond))].empty()) {
      records.Fail(machine, absl::StrCat("condition ", NameOf(cond), " lacks its inverse"));
    }
  }
  records.out().tables.conditions = records.out().Keep(std::move(spellings));
}

void ReadAddressSpaces(Records& records) {
  std::vector<AddressSpaceDesc> spaces;
  for (const Record* record : records.All("AddressSpace")) {
    const int64_t number = records.Int(record, "Number");
    if (number < 1 || number > UINT8_MAX ||
        std::ranges::count(spaces, number, &AddressSpaceDesc::number) != 0) {
      records.Fail(record, "an AddressSpace needs a Number of its own, from 1 to 255");
    }
    spaces.push_back({static_cast<uint8_t>(number), records.Text(record, "Section"),
                      records.Bit(record, "IsSeparate"), records.Bit(record, "HoldsJumpTables")});
    if (std::ranges::count(spaces, true, &AddressSpaceDesc::holds_jump_tables) > 1)
      records.Fail(record, "only one AddressSpace HoldsJumpTables");
  }
  records.out().tables.address_spaces = records.out().Keep(std::move(spaces));
}

void ReadMachine(Records& records, const Record* machine) {
  constexpr uint32_t kLargestScale = 256;
  TargetTables& tables = records.out().tables;
  const auto count = [&](llvm::StringRef field) {
    return static_cast<uint32_t>(records.Int(machine, field));
  };
  tables.name = records.Name(machine);
  tables.properties = {.pointer_type = records.TypeOf(records.Def(machine, "PointerType")),
                       .big_endian = records.Bit(machine, "BigEndian"),
                       .stack_pointer = records.Reg(records.Def(machine, "StackPointer")),
                       .compares_by_borrow = records.Bit(machine, "ComparesByBorrow"),
                       .unaligned_access = records.Bit(machine, "UnalignedAccess"),
                       .max_atomic_bits = count("MaxAtomicBits"),
                       .total_store_order = records.Bit(machine, "TotalStoreOrder"),
                       .max_inline_stores = count("MaxInlineStores"),
                       .load_latency = count("LoadLatency"),
                       .min_atomic_update_bits = count("MinAtomicUpdateBits"),
                       .longest_instruction = count("LongestInstruction"),
                       .max_scale = count("MaxScale"),
                       .round_bounds = count("RoundBounds")};
  if (!std::has_single_bit(tables.properties.max_scale) ||
      tables.properties.max_scale > kLargestScale)
    records.Fail(machine, absl::StrCat("MaxScale must be a power of two, up to ", kLargestScale));
  if (const Record* nop = Records::OptionalDef(machine, "DelaySlotNop"))
    tables.properties.delay_slot_nop = static_cast<MachineOpcode>(records.IndexOf(nop));
  if (const Record* addressing = Records::OptionalDef(machine, "AddressRegisters"))
    tables.properties.address_registers = records.ClassOf(addressing);
  if (std::ranges::none_of(tables.classes, [&](const RegisterClassDesc& desc) {
        return absl::c_linear_search(desc.types, tables.properties.pointer_type);
      })) {
    records.Fail(machine, "no register class holds the PointerType");
  }
  for (const RegisterClassDesc& desc : tables.classes) {
    if (absl::c_linear_search(desc.registers, tables.properties.stack_pointer)) {
      records.Fail(machine, absl::StrCat("the StackPointer is in the class ", desc.name,
                                         ", whose registers are allocated"));
    }
  }
  std::vector<LibcallName> libcalls;
  for (const Record* libcall : records.Defs(machine, "Libcalls")) {
    libcalls.push_back({records.Text(libcall, "Standard"), records.Text(libcall, "Name")});
  }
  tables.libcalls = records.out().Keep(std::move(libcalls));
  ReadConditions(records, machine);
  if (const Record* convention = records.Def(machine, "Convention")) {
    ReadConvention(records, convention);
  }
}

}  // namespace

void ReadTables(Records& records, const Record* machine) {
  TargetTables& tables = records.out().tables;
  tables.features = ReadNames(records, "Feature", 0, 32);
  tables.sub_reg_indices = ReadNames(records, "SubRegIndex", 1, 64);
  tables.address_modes = ReadNames(records, "AddressMode", 0, 64);
  records.Number("Instr", 0, kNoOpcode);
  ReadRegisters(records);
  if (records.ok()) ReadClasses(records);
  if (records.ok()) ReadMachine(records, machine);
  if (records.ok()) ReadAddressSpaces(records);
  if (records.ok()) ReadTargetNodes(records);
  if (!records.ok()) return;
  std::vector<InstrDesc> instructions = ReadInstructions(records);
  if (records.ok()) ReadExpansions(records, instructions);
  if (records.ok()) CheckMoves(records, instructions);
  if (records.ok()) ReadPatterns(records, instructions);
  if (records.ok()) CheckExpansions(records, instructions);
  tables.instructions = records.out().Keep(std::move(instructions));
  if (records.ok()) ReadModels(records);
}

absl::StatusOr<std::shared_ptr<const TargetTables>> ParseDescription(
    absl::string_view text, const std::string& name, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included) {
  std::vector<std::string> directories = {llvm::sys::path::parent_path(name).str()};
  directories.insert(directories.end(), include_dirs.begin(), include_dirs.end());
  ParsedFiles parsed;
  CHAINDAG_RETURN_IF_ERROR(ParseFiles({{name, text}}, directories, parsed));
  if (included != nullptr)
    included->insert(included->end(), parsed.paths.begin(), parsed.paths.end());

  const auto owned = std::make_shared<OwnedTables>();
  Records records(parsed.keeper, parsed.sources, *owned);
  const RecordList machines = records.All("Machine");
  if (machines.empty()) return absl::InvalidArgumentError(name + ":1: no Machine is defined");
  if (machines.size() > 1) records.Fail(machines[1], "a description has only one Machine");
  if (records.ok()) ReadTables(records, machines[0]);
  if (!records.ok()) return records.status();
  owned->tables.files = KeepFiles(parsed, *owned);
  return std::shared_ptr<const TargetTables>(owned, &owned->tables);
}

absl::StatusOr<std::shared_ptr<const TargetTables>> ReadDescription(
    const std::string& path, absl::Span<const std::string> include_dirs,
    std::vector<std::string>* included) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) return absl::NotFoundError(absl::StrCat(path, ": ", file.getError().message()));
  return ParseDescription(View((*file)->getBuffer()), path, include_dirs, included);
}

}  // namespace chaindag
