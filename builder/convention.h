// Inline assembly puts a value in registers as the default convention does.

#ifndef CHAINDAG_BUILDER_ASM_CONVENTION_H_
#define CHAINDAG_BUILDER_ASM_CONVENTION_H_

#include "calls/pieces.h"

namespace chaindag {

inline Layout PieceLayout(const Lowering& lowering, Type type) {
  return RegisterLayout(lowering, type);
}
inline PartList ToPieces(Lowering& lowering, Value value, Parameter::Passing /*passing*/) {
  return ToRegisters(lowering, value);
}
inline Value FromPieces(Lowering& lowering, Type type, PartList pieces) {
  return FromRegisters(lowering, type, std::move(pieces));
}

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_ASM_CONVENTION_H_
