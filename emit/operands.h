// Works out the operands of a step, in an Expansion or an EncodedAs.

#ifndef CHAINDAG_EMIT_OPERANDS_H_
#define CHAINDAG_EMIT_OPERANDS_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/machine/transform.h"

namespace chaindag {

// `own` are those of the whole instruction. It gives no operand for a part that a register lacks.
inline Operand Resolve(const ExpansionOperand& operand, absl::Span<const Operand> own,
                       const Target& target) {
  using enum ExpansionOperand::Kind;
  const auto transformed = [&](const Operand& plain) {
    return operand.transform.kind == OperandTransform::Kind::kNone
               ? plain
               : Transformed(operand.transform, plain, /*bits=*/64);
  };
  switch (operand.kind) {
    case kOwn:
      break;
    case kImmediate:
      return Operand::Immediate(operand.value);
    case kRegister:
      return Operand::Use(static_cast<PhysReg>(operand.value));
    case kCondition:
      return Operand::Condition(static_cast<Cond>(operand.value));
    case kInverse:
      return Operand::Condition(Inverse(own[operand.value].cond()));
    case kStart:
      return transformed(Operand::Successor(CodeBytes::kOwnStart));
    case kEnd:
      return transformed(Operand::Successor(CodeBytes::kOwnEnd));
  }
  const Operand& whole = own[operand.value];
  return operand.view != 0 ? Operand::Use(target.SubRegister(whole.phys(), operand.view))
                           : transformed(whole);
}

// A copy may be given a register that is in no class, such as the stack pointer.
inline std::string MissingPart(const Target& target, PhysReg whole, SubRegIndex index) {
  return absl::StrCat(target.reg(whole).name, " has no part ",
                      target.tables().sub_reg_indices[index],
                      ": if ordinary moves cannot reach it, name others in AccessTo");
}

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_OPERANDS_H_
