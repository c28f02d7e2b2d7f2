// What several stages ask about registers and operands. Each check fails the piece that is being
// read, at `owner`.

#ifndef CHAINDAG_TARGET_READER_OPERAND_CHECKS_H_
#define CHAINDAG_TARGET_READER_OPERAND_CHECKS_H_

#include <cstddef>
#include <cstdint>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "records.h"

namespace chaindag {

bool IsLegal(const TargetTables& tables, Type type);
// Whether one of the registers is in a class that holds the type.
bool CanHold(const TargetTables& tables, absl::Span<const PhysReg> registers, Type type);
// None if the class has no types.
Type WidestType(const RegisterClassDesc& reg_class);
// Those that a register operand may be. The result may point into `operand`.
absl::Span<const PhysReg> RegistersOf(const TargetTables& tables, const OperandDesc& operand);

// How an instruction declares one of its operands, which are counted from its first output.
struct DeclaredOperand {
  const Record* kind;
  absl::string_view name;
};
DeclaredOperand OperandOf(Records& records, const Record* instruction, size_t index);

// No record stands twice in the field's list.
void ReportRepeats(Records& records, const Record* owner, llvm::StringRef field);
// Each of the registers has the sub-register.
void CheckPart(Records& records, const Record* owner, absl::Span<const PhysReg> registers,
               SubRegIndex index);
// The instruction's Immediate operand takes the value. That is a literal, or else one of the
// constants of the type `matched` that a pattern matches.
void CheckConstant(Records& records, const Record* owner, const Record* instruction, size_t operand,
                   int64_t value, Type matched = {});
// The machine spells the condition.
void CheckCondition(Records& records, const Record* owner, Cond cond);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_READER_OPERAND_CHECKS_H_
