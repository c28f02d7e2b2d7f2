// What a description's transforms make of a number.

#ifndef CHAINDAG_TARGET_TRANSFORM_H_
#define CHAINDAG_TARGET_TRANSFORM_H_

#include <cstdint>

#include "chaindag/target/tables.h"

namespace chaindag {

// `value` is a constant of this width, or a symbol's offset.
int64_t TransformedConstant(const OperandTransform& transform, int64_t value, unsigned bits);

}  // namespace chaindag

#endif  // CHAINDAG_TARGET_TRANSFORM_H_
