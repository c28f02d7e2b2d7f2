// Carries out a description's transforms, such as the high part of a constant.

#ifndef CHAINDAG_MACHINE_TRANSFORM_H_
#define CHAINDAG_MACHINE_TRANSFORM_H_

#include "chaindag/machine/operand.h"
#include "chaindag/target/tables.h"

namespace chaindag {

// `operand` is a constant of this width, or a symbol.
Operand Transformed(const OperandTransform& transform, Operand operand, unsigned bits);

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_TRANSFORM_H_
