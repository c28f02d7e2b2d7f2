#include "operand_checks.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

// Where an operand is as wide as the constant's own type, or as the instruction's register, its
// sign means nothing: a 32-bit `and` takes 0xfffffffe as it takes -2.
bool FillsType(Records& records, const Record* instruction, Type own, int64_t min, int64_t max,
               int64_t value) {
  const auto fills = [&](Type type) {
    const unsigned bits = type.element_bits();
    return static_cast<uint64_t>(max) - static_cast<uint64_t>(min) >= LowBits(bits) &&
           (value == SignExtend(value, bits) || static_cast<uint64_t>(value) <= LowBits(bits));
  };
  if (own.is_integer() && fills(own)) return true;
  const Record* first = OperandOf(records, instruction, 0).kind;
  return first->getValue("Types") != nullptr &&
         absl::c_any_of(records.Types(first, "Types"), fills);
}

}  // namespace

bool IsLegal(const TargetTables& tables, Type type) {
  return absl::c_any_of(tables.classes, [&](const RegisterClassDesc& desc) {
    return absl::c_linear_search(desc.types, type);
  });
}

bool CanHold(const TargetTables& tables, absl::Span<const PhysReg> registers, Type type) {
  return absl::c_any_of(tables.classes, [&](const RegisterClassDesc& desc) {
    return absl::c_linear_search(desc.types, type) &&
           absl::c_find_first_of(registers, desc.registers) != registers.end();
  });
}

Type WidestType(const RegisterClassDesc& reg_class) {
  Type widest;
  for (const Type type : reg_class.types) widest = type.bits() > widest.bits() ? type : widest;
  return widest;
}

absl::Span<const PhysReg> RegistersOf(const TargetTables& tables, const OperandDesc& operand) {
  if (operand.kind == OperandDesc::Kind::kFixedRegister) return {&operand.reg, 1};
  return tables.classes[static_cast<size_t>(operand.reg_class)].registers;
}

DeclaredOperand OperandOf(Records& records, const Record* instruction, size_t index) {
  const llvm::DagInit* list = records.Tree(instruction, "Outs");
  if (index >= list->getNumArgs()) {
    index -= list->getNumArgs();
    list = records.Tree(instruction, "Ins");
  }
  return {records.RecordOf(list->getArg(index)), View(list->getArgNameStr(index))};
}

void ReportRepeats(Records& records, const Record* owner, llvm::StringRef field) {
  absl::flat_hash_set<const Record*> seen;
  for (const Record* each : records.Defs(owner, field)) {
    if (seen.insert(each).second) continue;
    return records.Report(owner,
                          absl::StrCat(View(each->getName()), " is twice in its ", View(field)));
  }
}

void CheckPart(Records& records, const Record* owner, absl::Span<const PhysReg> registers,
               SubRegIndex index) {
  const TargetTables& tables = records.tables();
  for (const PhysReg reg : registers) {
    const RegisterDesc& desc = tables.registers[static_cast<size_t>(reg)];
    if (desc.sub_registers[index] != PhysReg::kNone) continue;
    return records.Fail(
        owner, absl::StrCat(desc.name, " has no sub-register ", tables.sub_reg_indices[index]));
  }
}

void CheckConstant(Records& records, const Record* owner, const Record* instruction, size_t operand,
                   int64_t value, Type matched) {
  const auto [kind, name] = OperandOf(records, instruction, operand);
  const int64_t min = records.Int(kind, "Min");
  const int64_t max = records.Int(kind, "Max");
  const int64_t mask = records.Int(kind, "Mask");
  const int64_t match = records.Int(kind, "Match");
  const bool is_in_range =
      (value >= min && value <= max) || FillsType(records, instruction, matched, min, max, value);
  if (is_in_range && (value & mask) == match) return;
  const std::string demand = !is_in_range
                                 ? absl::StrCat("is from ", min, " to ", max)
                                 : absl::StrCat("must give ", match, " under the Mask ", mask);
  const char* subject = matched.is_none() ? "it gives" : "it may give";
  records.Fail(owner, absl::StrCat(subject, " ", value, " to ", View(instruction->getName()),
                                   ", whose $", name, " ", demand));
}

void CheckCondition(Records& records, const Record* owner, Cond cond) {
  if (records.tables().conditions[static_cast<size_t>(cond)].empty()) {
    records.Fail(owner,
                 absl::StrCat("the Machine's Conditions have no Spelling for ", NameOf(cond)));
  }
}

}  // namespace chaindag
