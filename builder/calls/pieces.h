// Turns values into the legal parts that travel, as a convention's pieces say, and back.

#ifndef CHAINDAG_BUILDER_CALLS_PIECES_H_
#define CHAINDAG_BUILDER_CALLS_PIECES_H_

#include "chaindag/builder/convention.h"
#include "lowering.h"

namespace chaindag {

// convention.cc
// How the default convention puts a whole value in registers. Inline assembly does the same.
ValuePiece RegisterPiece(const Target& target, Type type);
// The description's registers that its arguments may take.
absl::Span<const PassIn> ArgumentLists(const Target& target, const Signature& signature);

// What the piece takes of `value`, from `first_lane` on, converted to the piece's widened type.
Value Widen(Lowering& lowering, Value value, unsigned first_lane, const ValuePiece& piece,
            Parameter::Passing passing);
// A widened value as the parts that travel, in the order of their locations, and back.
PartList ToParts(Lowering& lowering, Value widened, const ValuePiece& piece,
                 Parameter::Passing passing = Parameter::Passing::kDirect);
Value FromParts(Lowering& lowering, const ValuePiece& piece, PartList parts);
// The value of `type` whose pieces, when widened, are these.
Value Reassemble(Lowering& lowering, Type type, absl::Span<const Value> widened);

// The same for a whole value and its RegisterPiece.
Layout RegisterLayout(const Lowering& lowering, Type type);
PartList ToRegisters(Lowering& lowering, Value value);
Value FromRegisters(Lowering& lowering, Type type, PartList parts);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_PIECES_H_
