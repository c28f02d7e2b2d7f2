#include "calls/pieces.h"

#include <algorithm>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;
using Passing = Parameter::Passing;

Opcode ExtensionFor(Passing passing) {
  if (passing == Passing::kSignExtended) return kSext;
  return passing == Passing::kZeroExtended ? kZext : kAnyExt;
}

Value WidenScalar(Builder& builder, Value value, Type type, Opcode extension) {
  if (value.type() == type) return value;
  return type.is_float() ? builder.Convert(kFpExtend, value, type)
                         : builder.Resize(extension, value, type);
}

Value NarrowScalar(Builder& builder, Value value, Type type) {
  if (value.type() == type) return value;
  return builder.Convert(type.is_float() ? kFpRound : kTrunc, value, type);
}

// Reads the bits as another type. If the sizes differ, the low bits are the ones that count.
Value Reinterpret(Builder& builder, Value value, Type type) {
  if (value.type() == type) return value;
  if (value.type().bits() != type.bits()) {
    const Value bits = builder.Convert(kBitcast, value, Type::Integer(value.type().bits()));
    value = builder.Resize(kAnyExt, bits, Type::Integer(type.bits()));
  }
  return builder.Convert(kBitcast, value, type);
}

// The parts of each scalar travel in memory order.
void ReverseIfBigEndian(const Lowering& lowering, Type type, PartList& parts) {
  if (!lowering.target.properties().big_endian || lowering.parts.IsPacked(type)) return;
  const size_t count = parts.size() / type.lanes();
  for (size_t first = 0; first < parts.size(); first += count) {
    std::reverse(parts.begin() + first, parts.begin() + first + count);
  }
}

}  // namespace

Value Widen(Lowering& lowering, Value value, unsigned first_lane, const ValuePiece& piece,
            Passing passing) {
  Builder& builder = lowering.builder;
  const Type type = value.type();
  const Type widened = piece.widened;
  if (type == widened) return value;
  if (!type.is_vector()) return WidenScalar(builder, value, widened, ExtensionFor(passing));
  if (!widened.is_vector())
    return WidenScalar(builder, builder.Lane(value, first_lane), widened, kAnyExt);
  return ForEachLane(builder, widened, [&](unsigned lane) {
    if (first_lane + lane < type.lanes())
      return WidenScalar(builder, builder.Lane(value, first_lane + lane), widened.element(), kSext);
    return lowering.parts.IsPacked(widened) ? builder.Undef(widened.element())
                                            : builder.ConstantBits(widened.element(), {0});
  });
}

PartList ToParts(Lowering& lowering, Value widened, const ValuePiece& piece, Passing passing) {
  const Value value = Reinterpret(lowering.builder, widened, piece.carrier);
  const Opcode extension = ExtensionFor(passing);
  PartList parts = IsScalarInteger(piece.carrier) && extension != kAnyExt
                       ? lowering.ExtendedParts(extension, value)
                       : lowering.parts.Split(value);
  ReverseIfBigEndian(lowering, piece.carrier, parts);
  return parts;
}

Value FromParts(Lowering& lowering, const ValuePiece& piece, PartList parts) {
  ReverseIfBigEndian(lowering, piece.carrier, parts);
  // The builder holds an i1 as 0 or 1, but the other side vouches only for its lowest bit.
  if (piece.carrier.element() == i1) {
    for (ValueId& part : parts) part = lowering.nodes.Binary(kAnd, part, 1);
  }
  return Reinterpret(lowering.builder, lowering.parts.Join(piece.carrier, parts), piece.widened);
}

Value Reassemble(Lowering& lowering, Type type, absl::Span<const Value> widened) {
  Builder& builder = lowering.builder;
  if (widened[0].type() == type) return widened[0];
  if (!type.is_vector()) return NarrowScalar(builder, widened[0], type);
  absl::InlinedVector<Value, 16> lanes;
  for (const Value piece : widened) {
    for (unsigned i = 0; i < piece.type().lanes() && lanes.size() < type.lanes(); ++i) {
      const Value lane = piece.type().is_vector() ? builder.Lane(piece, i) : piece;
      lanes.push_back(NarrowScalar(builder, lane, type.element()));
    }
  }
  return builder.BuildVector(lanes);
}

Layout RegisterLayout(const Lowering& lowering, Type type) {
  return lowering.parts.LayoutOf(RegisterPiece(lowering.target, type).carrier);
}

PartList ToRegisters(Lowering& lowering, Value value) {
  const ValuePiece piece = RegisterPiece(lowering.target, value.type());
  return ToParts(lowering, Widen(lowering, value, 0, piece, Passing::kDirect), piece);
}

Value FromRegisters(Lowering& lowering, Type type, PartList parts) {
  const ValuePiece piece = RegisterPiece(lowering.target, type);
  return Reassemble(lowering, type, {FromParts(lowering, piece, std::move(parts))});
}

}  // namespace chaindag
