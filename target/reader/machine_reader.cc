// Reads the Machine record, its calling convention and its address spaces.

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

const RegisterDesc& Describe(const Records& records, PhysReg reg) {
  return records.tables().registers[static_cast<size_t>(reg)];
}

// The first of `others` that shares a part with `reg`, or null.
const RegisterDesc* Overlapping(const Records& records, PhysReg reg,
                                absl::Span<const PhysReg> others) {
  for (const PhysReg other : others) {
    if ((Describe(records, other).units & Describe(records, reg).units) != 0)
      return &Describe(records, other);
  }
  return nullptr;
}

// Values get there by the Moves of their own class. A register that is in no class is the back
// end's own business, which SelectionHooks::AccessTo may explain.
void CheckPassedRegister(Records& records, const Record* convention, const PassIn& list,
                         PhysReg reg) {
  const TargetTables& tables = records.tables();
  const absl::string_view name = Describe(records, reg).name;
  if (Overlapping(records, reg, {tables.properties.stack_pointer}) != nullptr)
    return records.Fail(convention, absl::StrCat("it passes values in the StackPointer, ", name));
  const auto has_reg = [&](const RegisterClassDesc& desc) {
    return absl::c_linear_search(desc.registers, reg);
  };
  if (absl::c_none_of(tables.classes, has_reg)) return;
  for (const Type type : list.types) {
    if (IsLegal(tables, type) && !CanHold(tables, {reg}, type)) {
      records.Fail(convention, absl::StrCat("it passes ", type.name(), " in ", name,
                                            ", which is in no class that holds that type"));
    }
  }
}

void CheckConvention(Records& records, const Record* record, const CallingConv& convention) {
  ReportRepeats(records, record, "CalleeSaved");
  for (const llvm::StringRef field : {"Arguments", "Results"}) {
    for (const Record* list : records.Defs(record, field))
      ReportRepeats(records, list, "Registers");
  }
  for (const absl::Span<const PassIn> lists : {convention.arguments, convention.results}) {
    records.Try([&] {
      for (const PassIn& list : lists) {
        for (const PhysReg reg : list.registers) CheckPassedRegister(records, record, list, reg);
      }
    });
  }
  for (const PassIn& list : convention.results) {
    for (const PhysReg reg : list.registers) {
      if (const RegisterDesc* saved = Overlapping(records, reg, convention.callee_saved)) {
        return records.Report(
            record, absl::StrCat("a result is returned in ", Describe(records, reg).name, ", but ",
                                 saved->name,
                                 " is CalleeSaved, so the epilogue would overwrite the result"));
      }
    }
  }
}

void CheckVarargCount(Records& records, const Record* record, const CallingConv& convention) {
  if (convention.vararg_count == PhysReg::kNone) return;
  const auto has_it = [&](const PassIn& list) {
    return Overlapping(records, convention.vararg_count, list.registers) != nullptr;
  };
  if (convention.arguments.empty() || absl::c_any_of(convention.arguments, has_it))
    records.Report(record, "VarargCount needs Arguments to count, and must be none of them");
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
  convention = {
      .arguments = lists("Arguments"),
      .results = lists("Results"),
      .callee_saved = out.Keep(records.Regs(record, "CalleeSaved")),
      .slot_size = static_cast<uint32_t>(records.Int(record, "SlotSize", 1, INT32_MAX)),
      .stack_align = static_cast<uint32_t>(records.Int(record, "StackAlign", 1, INT32_MAX)),
      .vector_carrier = records.TypeOf(Records::OptionalDef(record, "VectorCarrier")),
      .vararg_count = records.Reg(Records::OptionalDef(record, "VarargCount")),
      .returns_hidden_pointer = records.Bit(record, "ReturnsHiddenPointer"),
      .registers_precede_stack = records.Bit(record, "RegistersPrecedeStack"),
      .varargs_on_stack = records.Bit(record, "VarArgsOnStack"),
      .caller_copies_aggregates = records.Bit(record, "CallerCopiesAggregates"),
      .wide_scalars_by_reference = records.Bit(record, "WideScalarsByReference"),
      .extends_to_slot = records.Bit(record, "ExtendsToSlot"),
      .callee_area = static_cast<uint32_t>(records.Int(record, "CalleeArea", 0, INT32_MAX)),
      .promote_to = records.TypeOf(Records::OptionalDef(record, "PromoteTo")),
      .aligns_pairs = records.Bit(record, "AlignsPairs")};
  if (!convention.promote_to.is_none() &&
      (!convention.promote_to.is_integer() || convention.promote_to.is_vector()))
    records.Fail(record, "PromoteTo must be an integer type");
  if (!std::has_single_bit(convention.slot_size) || !std::has_single_bit(convention.stack_align)) {
    records.Fail(record, "SlotSize and StackAlign must be powers of two");
  }
  CheckConvention(records, record, convention);
  CheckVarargCount(records, record, convention);
}

void ReadConditions(Records& records, const Record* machine) {
  std::vector<absl::string_view> spellings(kNumConds);
  const bool all_read =
      records.TryEach(records.Defs(machine, "Conditions"), [&](const Record* spelling) {
        const Record* name = records.Def(spelling, "Cond");
        const std::optional<Cond> cond =
            name != nullptr ? ParseCond(View(name->getName())) : std::nullopt;
        if (!cond) return records.Fail(spelling, "there is no such condition");
        const absl::string_view text = records.Text(spelling, "Text");
        absl::string_view& known = spellings[static_cast<size_t>(*cond)];
        if (text.empty()) records.Fail(spelling, absl::StrCat(NameOf(*cond), " needs a text"));
        if (!known.empty() && known != text)
          return records.Fail(spelling, absl::StrCat(NameOf(*cond), " has two Spellings"));
        known = text.empty() ? NameOf(*cond) : text;
      });
  for (size_t index = 0; index < kNumConds; ++index) {
    const auto cond = static_cast<Cond>(index);
    absl::string_view& inverse = spellings[static_cast<size_t>(Inverse(cond))];
    if (spellings[index].empty() || !inverse.empty()) continue;
    inverse = NameOf(Inverse(cond));  // So that the patterns that name it are not blamed.
    if (all_read)
      records.Report(machine, absl::StrCat("condition ", NameOf(cond), " lacks its inverse"));
  }
  records.out().tables.conditions = records.out().Keep(std::move(spellings));
}

void ReadAddressSpaces(Records& records) {
  std::vector<AddressSpaceDesc> spaces;
  for (const Record* record : records.All("AddressSpace")) {
    const int64_t number = records.Int(record, "Number");
    if (number < 1 || number > UINT8_MAX ||
        std::ranges::count(spaces, number, &AddressSpaceDesc::number) != 0) {
      records.Report(record, "an AddressSpace needs a Number of its own, from 1 to 255");
    }
    spaces.push_back({static_cast<uint8_t>(number), records.Text(record, "Section"),
                      records.Bit(record, "IsSeparate"), records.Bit(record, "HoldsJumpTables")});
    if (std::ranges::count(spaces, true, &AddressSpaceDesc::holds_jump_tables) > 1)
      records.Report(record, "only one AddressSpace HoldsJumpTables");
  }
  records.out().tables.address_spaces = records.out().Keep(std::move(spaces));
}

void ReadLibcalls(Records& records, const Record* machine) {
  std::vector<LibcallName> libcalls;
  for (const Record* record : records.Defs(machine, "Libcalls")) {
    const LibcallName libcall = {records.Text(record, "Standard"), records.Text(record, "Name")};
    const auto known = std::ranges::find(libcalls, libcall.standard, &LibcallName::standard);
    if (libcall.standard.empty() || libcall.name.empty()) {
      records.Report(record, "a Libcall needs both of its names");
    } else if (known != libcalls.end() && known->name != libcall.name) {
      records.Report(record,
                     absl::StrCat(libcall.standard, " is called ", known->name, " already"));
    }
    libcalls.push_back(libcall);
  }
  records.out().tables.libcalls = records.out().Keep(std::move(libcalls));
}

MachineProperties ReadProperties(Records& records, const Record* machine) {
  constexpr uint32_t kLargestScale = 256;
  constexpr uint32_t kWidestAtomic = 128;
  const auto count = [&](llvm::StringRef field, int64_t least = 0) {
    return static_cast<uint32_t>(records.Int(machine, field, least, INT32_MAX));
  };
  const auto width = [&](llvm::StringRef field) {
    const uint32_t bits = count(field);
    if (bits != 0 && (!std::has_single_bit(bits) || bits < 8 || bits > kWidestAtomic))
      records.Report(machine, absl::StrCat(View(field), " must be 0, 8, 16, 32, 64 or 128"));
    return bits;
  };
  const Record* addressing = Records::OptionalDef(machine, "AddressRegisters");
  const MachineProperties properties = {
      .pointer_type = records.TypeOf(records.Def(machine, "PointerType")),
      .big_endian = records.Bit(machine, "BigEndian"),
      .stack_pointer = records.Reg(records.Def(machine, "StackPointer")),
      .compares_by_borrow = records.Bit(machine, "ComparesByBorrow"),
      .unaligned_access = records.Bit(machine, "UnalignedAccess"),
      .max_atomic_bits = width("MaxAtomicBits"),
      .total_store_order = records.Bit(machine, "TotalStoreOrder"),
      .max_inline_stores = count("MaxInlineStores"),
      .load_latency = count("LoadLatency"),
      .address_registers = addressing != nullptr ? records.ClassOf(addressing) : ClassId::kNone,
      .min_atomic_update_bits = width("MinAtomicUpdateBits"),
      .longest_instruction = count("LongestInstruction", 1),
      .max_scale = count("MaxScale", 1),
      .round_bounds = count("RoundBounds"),
      .delay_slot_nop = records.OpcodeOf(machine, "DelaySlotNop"),
      .elf_machine = static_cast<uint16_t>(records.Int(machine, "ElfMachine", 0, UINT16_MAX)),
      .return_column = static_cast<int32_t>(records.Int(machine, "ReturnColumn", -1, UINT8_MAX))};
  if (!std::has_single_bit(properties.max_scale) || properties.max_scale > kLargestScale)
    records.Report(machine, absl::StrCat("MaxScale must be a power of two, up to ", kLargestScale));
  return properties;
}

// The field may name the class from which a base address comes.
void CheckBaseClass(Records& records, const Record* record, llvm::StringRef field) {
  const Record* reg_class = Records::OptionalDef(record, field);
  const TargetTables& tables = records.tables();
  if (reg_class != nullptr &&
      !CanHold(tables, records.Regs(reg_class, "Registers"), tables.properties.pointer_type)) {
    records.Report(record, absl::StrCat("its ", View(field), " cannot hold the PointerType"));
  }
}

void CheckPointers(Records& records, const Record* machine) {
  const TargetTables& tables = records.tables();
  const Type pointer = tables.properties.pointer_type;
  if (!pointer.is_integer() || pointer.is_vector())
    records.Fail(machine, "the PointerType must be an integer");
  if (!IsLegal(tables, pointer)) records.Fail(machine, "no register class holds the PointerType");
  if (!records.ok()) return;
  CheckBaseClass(records, machine, "AddressRegisters");
  for (const Record* mode : records.All("AddressMode"))
    CheckBaseClass(records, mode, "BaseRegisters");
  for (const RegisterClassDesc& desc : tables.classes) {
    if (Overlapping(records, tables.properties.stack_pointer, desc.registers) == nullptr) continue;
    return records.Report(
        machine, desc.is_flags ? "the StackPointer is a FlagsRegister"
                               : absl::StrCat("the StackPointer is in the class ", desc.name,
                                              ", whose registers are allocated"));
  }
}

// Whether the two must differ in the text. Signed and unsigned orders need not, since the compare
// may be what differs.
bool AreRivals(Cond a, Cond b) {
  if (!IsInteger(a) || !IsInteger(b)) return a == Inverse(b);
  return IsEquality(a) || IsEquality(b) || IsSigned(a) == IsSigned(b);
}

}  // namespace

bool ReadMachine(Records& records, const Record* machine) {
  TargetTables& tables = records.out().tables;
  tables.name = records.Name(machine);
  const bool has_pointers = records.Try([&] {
    tables.properties = ReadProperties(records, machine);
    CheckPointers(records, machine);
  });
  records.Try([&] { ReadLibcalls(records, machine); });
  records.Try([&] { ReadConditions(records, machine); });
  records.Try([&] { ReadAddressSpaces(records); });
  records.Try([&] {
    if (const Record* convention = records.Def(machine, "Convention"))
      ReadConvention(records, convention);
  });
  return has_pointers;
}

// A machine whose hooks print every condition needs no true spellings.
void CheckSpellings(Records& records, const Record* machine) {
  const TargetTables& tables = records.tables();
  const auto prints_condition = [](const InstrDesc& desc) {
    return absl::c_any_of(desc.assembly, [&](const AsmPiece& piece) {
      return piece.operand != kNoIndex && piece.modifier == 0 &&
             desc.operands[piece.operand].kind == OperandDesc::Kind::kCondition;
    });
  };
  if (absl::c_none_of(tables.instructions, prints_condition)) return;
  for (size_t a = 0; a < kNumConds; ++a) {
    for (size_t b = a + 1; b < kNumConds; ++b) {
      const auto first = static_cast<Cond>(a);
      const auto second = static_cast<Cond>(b);
      if (tables.conditions[a].empty() || tables.conditions[a] != tables.conditions[b] ||
          !AreRivals(first, second))
        continue;
      return records.Fail(machine,
                          absl::StrCat("the conditions ", NameOf(first), " and ", NameOf(second),
                                       " are both spelled \"", tables.conditions[a], "\""));
    }
  }
}

}  // namespace chaindag
