#include "chaindag/machine/transform.h"

#include "chaindag/target/transform.h"

namespace chaindag {

Operand Transformed(const OperandTransform& transform, Operand operand, unsigned bits) {
  if (transform.kind == OperandTransform::Kind::kVariant)
    operand.detail = static_cast<uint8_t>(transform.value);
  operand.imm = TransformedConstant(transform, operand.imm, bits);
  return operand;
}

}  // namespace chaindag
