// Reads the registers and their classes.

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

bool IsFlags(const Record* reg) { return reg->isSubClassOf("FlagsRegister"); }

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

// Upper bits may be left unset.
int32_t EncodingOf(const Record* reg) {
  const auto* bits = llvm::dyn_cast<llvm::BitsInit>(reg->getValueInit("HWEncoding"));
  if (bits == nullptr || !llvm::isa<llvm::BitInit>(bits->getBit(0))) return kNoEncoding;
  return static_cast<int32_t>(bits->convertKnownBitsToInt());
}

// `earlier` are those defined before it.
RegisterDesc ReadRegister(Records& records, const Record* record,
                          absl::Span<const RegisterDesc> earlier, const RecordList& all_units) {
  const RecordList parts = records.Defs(record, "SubRegs");
  const RecordList indices = records.Defs(record, "SubRegIndices");
  if (parts.size() != indices.size()) records.Fail(record, "each sub-register needs an index");
  if (IsFlags(record) ? !parts.empty() : std::ranges::any_of(parts, IsFlags)) {
    records.Fail(
        record,
        "flags neither have parts nor are one: declare a FlagsRegister for each group that "
        "instructions write together");
  }
  ReportRepeats(records, record, "SubRegs");
  ReportRepeats(records, record, "SubRegIndices");
  UnitMask units = 0;
  std::vector<PhysReg> by_index(records.tables().sub_reg_indices.size());
  for (const Record* part : parts) {
    if (records.IndexOf(part) >= earlier.size())
      records.Fail(record, "a sub-register must be defined before the whole");
    if (!records.ok()) return {};
    const RegisterDesc& desc = earlier[records.IndexOf(part)];
    units |= desc.units;
    for (size_t index = 1; index < by_index.size(); ++index) {
      if (by_index[index] == PhysReg::kNone) by_index[index] = desc.sub_registers[index];
    }
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    by_index[records.IndexOf(indices[i])] = records.Reg(parts[i]);
  }
  by_index[0] = records.Reg(record);
  if (parts.empty()) units = UnitMask::Of(absl::c_find(all_units, record) - all_units.begin());
  if (IsFlags(record) && units != units.first_word()) {
    records.Fail(
        record,
        "a machine has room for 64 flags registers, and any parts of those must be flags too");
  }
  std::vector<RegUnit> unit_list;
  for (const RegUnit unit : units) unit_list.push_back(unit);
  return {.name = records.Name(record),
          .asm_name = records.Text(record, "AsmName"),
          .units = units,
          .dwarf_number = static_cast<int>(records.Int(record, "DwarfNumber", -1, INT32_MAX)),
          .sub_registers = records.out().Keep(std::move(by_index)),
          .unit_list = records.out().Keep(std::move(unit_list)),
          .encoding = EncodingOf(record)};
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

void CheckMembers(Records& records, const Record* reg_class) {
  ReportRepeats(records, reg_class, "Registers");
  absl::flat_hash_map<absl::string_view, const Record*> by_spelling;
  for (const Record* member : records.Defs(reg_class, "Registers")) {
    const RegisterDesc& desc = records.tables().registers[records.IndexOf(member)];
    if (IsFlags(member)) {
      return records.Report(reg_class,
                            absl::StrCat(desc.name, " holds flags, so it can be in no class"));
    }
    const Record* first = by_spelling.try_emplace(desc.asm_name, member).first->second;
    if (first != member && !desc.asm_name.empty()) {
      return records.Report(reg_class, absl::StrCat(View(first->getName()), " and ", desc.name,
                                                    " both print as ", desc.asm_name));
    }
  }
}

RegisterClassDesc ReadClass(Records& records, const Record* record) {
  OwnedTables& out = records.out();
  const RegisterClassDesc desc = {
      .name = records.Name(record),
      .types = out.Keep(TypesWithViews(records, record)),
      .registers = out.Keep(records.Regs(record, "Registers")),
      .spill_size = static_cast<uint32_t>(records.Int(record, "SpillSize"))};
  if (desc.registers.empty()) records.Fail(record, "a class needs a register");
  for (const Type type : desc.types) {
    if (!type.is_integer() || std::has_single_bit(type.element_bits())) continue;
    records.Fail(record, absl::StrCat("a register cannot hold ", type.name(),
                                      ": an integer's width must be a power of two, from 8 up"));
  }
  if (!std::has_single_bit(desc.spill_size) ||
      std::cmp_not_equal(desc.spill_size, records.Int(record, "SpillSize")))
    records.Fail(record, "SpillSize must be a power of two");
  if (!records.ok()) return desc;
  if (const Type widest = WidestType(desc); widest.bytes() > desc.spill_size) {
    records.Report(record, absl::StrCat("its SpillSize is ", desc.spill_size, ", and ",
                                        widest.name(), " takes ", widest.bytes(), " bytes"));
  }
  CheckMembers(records, record);
  return desc;
}

void ReadMoves(Records& records, std::vector<RegisterClassDesc>& classes) {
  const auto opcode = [&](const Record* record, llvm::StringRef field) {
    return static_cast<MachineOpcode>(records.IndexOf(records.Def(record, field)));
  };
  records.TryEach(records.All("Moves"), [&](const Record* moves) {
    const std::tuple these(opcode(moves, "Copy"), opcode(moves, "Load"), opcode(moves, "Store"));
    for (const Record* member : records.Defs(moves, "Classes")) {
      RegisterClassDesc& desc = classes[records.IndexOf(member)];
      auto known = std::tie(desc.copy, desc.load, desc.store);
      if (desc.copy != kNoOpcode && known != these)
        records.Fail(moves, absl::StrCat("the class ", desc.name, " has other Moves already"));
      known = these;
    }
    if (!records.ok()) records.Abandon(moves);
  });
  records.TryEach(records.All("FlagsCopy"), [&](const Record* copy) {
    const ClassId flags = records.ClassOf(records.Def(copy, "Flags"));
    if (!records.ok()) return;
    classes[static_cast<size_t>(flags)].store = opcode(copy, "Save");
    classes[static_cast<size_t>(flags)].load = opcode(copy, "Restore");
  });
  for (const Record* record : records.All("RegisterClass")) {
    if (classes[records.IndexOf(record)].copy == kNoOpcode)
      records.Report(record, "no Moves record says how to copy, load and store this class");
  }
}

}  // namespace

bool ReadRegisters(Records& records) {
  const size_t num_indices = records.tables().sub_reg_indices.size();
  std::vector<RegisterDesc> registers = {
      {.name = "noreg", .sub_registers = records.out().Keep(std::vector<PhysReg>(num_indices))}};
  const RecordList declared = records.Number("Register", 1, kMaxPhysRegs);
  const RecordList all_units = Units(records, declared);
  if (!records.ok()) return false;
  const bool all_read = records.TryEach(declared, [&](const Record* record) {
    registers.push_back(ReadRegister(records, record, registers, all_units));
    if (!records.ok()) records.Abandon(record);
  });
  records.out().tables.registers = records.out().Keep(std::move(registers));
  return all_read;
}

bool ReadClasses(Records& records) {
  constexpr size_t kMostClasses = 128;
  OwnedTables& out = records.out();
  std::vector<RegisterClassDesc> classes;
  const RecordList declared = records.Number("RegisterClass", 0, kMostClasses);
  const auto read = [&](const Record* record) { classes.push_back(ReadClass(records, record)); };
  if (!records.ok() || !records.TryEach(declared, read)) return false;
  for (const Record* record : records.All("FlagsRegister")) {
    classes.push_back({.name = records.Name(record),
                       .types = out.Keep(std::vector{Type::Flags()}),
                       .registers = out.Keep(std::vector{records.Reg(record)}),
                       .is_flags = true});
  }
  ReadMoves(records, classes);
  out.tables.classes = out.Keep(std::move(classes));
  return true;
}

}  // namespace chaindag
