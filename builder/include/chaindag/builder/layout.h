// How a value of any type is held: in some parts of one legal type.

#ifndef CHAINDAG_BUILDER_LAYOUT_H_
#define CHAINDAG_BUILDER_LAYOUT_H_

#include <cstdint>

#include "chaindag/dag/type.h"

namespace chaindag {

struct Layout {
  Type part;
  uint32_t count;

  // The integer that fills all the parts.
  Type filled() const { return Type::Integer(part.bits() * count); }
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_LAYOUT_H_
