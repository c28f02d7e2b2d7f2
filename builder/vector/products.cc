// Multiplication on whole vector registers. Machines have it for few widths of lane, so most
// products are made of narrower or wider ones.

#include <algorithm>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// The lanes' low halves, in a vector whose high halves may be anything. None unless those are zero.
ValueId LowHalves(Lowering& lowering, ValueId vector) {
  const Dag& dag = lowering.dag;
  const unsigned half = dag.TypeOf(vector).element_bits() / 2;
  const auto is_below = [&](ValueId constant, uint64_t least) {
    return lowering.vectors.IsConstant(constant) &&
           std::ranges::all_of(lowering.vectors.KnownLanes(constant), [&](ValueId lane) {
             const auto bits = static_cast<uint64_t>(dag.Def(lane).imm);
             return least <= bits && bits <= LowBits(half);
           });
  };
  if (dag.Is(vector, kAnd)) {
    const ValueId mask = dag.DataOperand(vector, 1);
    if (is_below(mask, LowBits(half))) return dag.DataOperand(vector, 0);
    return is_below(mask, 0) ? vector : ValueId();
  }
  if (dag.Is(vector, kSrlAll))
    return dag.AsConstant(dag.DataOperand(vector, 1)).value_or(0) >= half ? vector : ValueId();
  return is_below(vector, 0) ? vector : lowering.vectors.LowHalves(vector);
}

bool HasOnlyHighHalves(Lowering& lowering, ValueId vector) {
  const uint64_t low = LowBits(lowering.dag.TypeOf(vector).element_bits() / 2);
  return lowering.vectors.IsConstant(vector) &&
         std::ranges::all_of(lowering.vectors.KnownLanes(vector), [&](ValueId lane) {
           return (static_cast<uint64_t>(lowering.dag.Def(lane).imm) & low) == 0;
         });
}

// An operand of a product, as two halves. One that is none is zero.
struct Halves {
  Value low;  // Its own high halves may be anything.
  Value high;
};

Halves HalvesOf(Lowering& lowering, Value vector) {
  const unsigned half = vector.type().element_bits() / 2;
  PartList parts = lowering.parts.Split(vector);
  const auto is_high = [&](ValueId part) { return HasOnlyHighHalves(lowering, part); };
  const bool lacks_low = std::ranges::all_of(parts, is_high);
  for (ValueId& part : parts) part = LowHalves(lowering, part);
  if (std::ranges::count(parts, ValueId()) == 0) return {lowering.parts.Join(vector.type(), parts)};
  if (lowering.origins.RangeOf(vector).IsWithin(LaneRange::Unsigned(half))) return {vector};
  return {lacks_low ? Value() : vector, lowering.builder.Binary(kSrl, vector, half)};
}

// From products of half lanes, as on paper, without those that are zero.
Value MultiplyByHalves(Lowering& lowering, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const auto product = [&](Value x, Value y) {
    return x && y ? EachRegister(lowering, kMulHalves, type, {x, y}) : Value();
  };
  const auto sum = [&](Value x, Value y) { return x && y ? builder.Add(x, y) : x ? x : y; };
  const Halves left = HalvesOf(lowering, a);
  const Halves right = HalvesOf(lowering, b);
  const Value one_cross = product(left.high, right.low);
  Value cross = sum(one_cross, product(right.high, left.low));
  if (cross) cross = builder.Binary(kShl, cross, type.element_bits() / 2);
  const Value whole = sum(product(left.low, right.low), cross);
  return whole ? whole : builder.Constant(type, 0);
}

// The same low halves, with zeros above them, if that costs no more than the vector itself.
Value ZeroExtendedInstead(Lowering& lowering, Value vector) {
  const unsigned half = vector.type().element_bits() / 2;
  if (lowering.origins.RangeOf(vector).least >= 0) return vector;
  if (IsConstant(lowering, vector))
    return lowering.builder.Binary(kAnd, vector, static_cast<int64_t>(LowBits(half)));
  const VectorOrigins::Origin origin = lowering.origins.Of(vector);
  if (origin.opcode != kSext || origin.a.type().element_bits() != half) return {};
  return lowering.builder.Resize(kZext, origin.a, vector.type());
}

// The same low halves, without the two shifts that spread their signs.
Value BeforeExtension(Lowering& lowering, Value vector) {
  const VectorOrigins& origins = lowering.origins;
  const VectorOrigins::Origin down = origins.Of(vector);
  const int64_t half = vector.type().element_bits() / 2;
  if (down.opcode != kSra || origins.ConstantIn(down.b) != half) return vector;
  const VectorOrigins::Origin up = origins.Of(down.a);
  return up.opcode == kShl && origins.ConstantIn(up.b) == half ? up.a : vector;
}

// For operands that are signed numbers of half their width.
Value MultiplyNarrow(Lowering& lowering, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const unsigned half = type.element_bits() / 2;
  const LaneRange narrow = LaneRange::Signed(half);
  if (half < 8 || 2 * type.lanes() > Type::kMaxLanes ||
      !lowering.origins.RangeOf(a).IsWithin(narrow) ||
      !lowering.origins.RangeOf(b).IsWithin(narrow))
    return {};
  if (HasPacked(lowering, kSMulHalves, type))
    return EachRegister(lowering, kSMulHalves, type,
                        {BeforeExtension(lowering, a), BeforeExtension(lowering, b)});
  // The product of the high halves is added too, so one of those must be zero.
  const Type pairs = Type::Vector(Type::Integer(half), 2 * type.lanes());
  if (!HasPacked(lowering, kMulAddPairs, type, pairs)) return {};
  Value left = ZeroExtendedInstead(lowering, a);
  const Value right = ZeroExtendedInstead(lowering, b);
  if (!left) left = right ? a : builder.Binary(kAnd, a, static_cast<int64_t>(LowBits(half)));
  left = builder.Convert(kBitcast, left, pairs);
  return EachRegister(lowering, kMulAddPairs, type,
                      {left, builder.Convert(kBitcast, right ? right : b, pairs)});
}

// The even lanes and the odd ones are multiplied apart, as the halves of wider lanes.
Value HighByHalves(Lowering& lowering, Opcode product, Type wide, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  a = builder.Convert(kBitcast, a, wide);
  b = builder.Convert(kBitcast, b, wide);
  Value products[2];
  for (Value& each : products) {
    each = builder.Convert(kBitcast, EachRegister(lowering, product, wide, {a, b}), type);
    a = builder.Binary(kSrl, a, type.element_bits());
    b = builder.Binary(kSrl, b, type.element_bits());
  }
  return ForEachLane(builder, type,
                     [&](unsigned lane) { return builder.Lane(products[lane % 2], lane | 1); });
}

// The whole product in lanes of twice the width, if the machine can multiply those.
Value WideProduct(Lowering& lowering, Opcode extension, Value a, Value b) {
  const Type wide = WithBits(a.type(), 2 * a.type().element_bits());
  if (!HasPacked(lowering, kMul, wide)) return {};
  const Value left = lowering.builder.Resize(extension, a, wide);
  return lowering.builder.Mul(left, lowering.builder.Resize(extension, b, wide));
}

}  // namespace

Value PackedMultiply(Lowering& lowering, Value a, Value b) {
  const Type type = a.type();
  if (const Value product = MultiplyNarrow(lowering, a, b)) return product;
  if (const Value product = PackedNodes(lowering, kMul, type, {a, b})) return product;
  if (HasPacked(lowering, kMulHalves, type)) return MultiplyByHalves(lowering, a, b);
  const Value wide = WideProduct(lowering, kZext, a, b);
  return wide ? lowering.builder.Resize(kTrunc, wide, type) : Value();
}

Value PackedMultiplyHigh(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const unsigned bits = type.element_bits();
  const Type wide = Type::Vector(Type::Integer(2 * bits), type.lanes() / 2);
  if (type.lanes() % 2 == 0 && !lowering.target.properties().big_endian) {
    const Opcode product = opcode == kMulHighS ? kSMulHalves : kMulHalves;
    if (HasPacked(lowering, product, wide)) return HighByHalves(lowering, product, wide, a, b);
    if (HasPacked(lowering, kMulHalves, wide)) {
      // Read as unsigned, a negative operand is too large by 2^bits.
      const Value high = builder.Binary(kMulHighU, a, b);
      const Value excess = builder.And(builder.Binary(kSra, a, bits - 1), b);
      return builder.Sub(high,
                         builder.Add(excess, builder.And(builder.Binary(kSra, b, bits - 1), a)));
    }
  }
  const Value product = WideProduct(lowering, opcode == kMulHighS ? kSext : kZext, a, b);
  return product ? builder.Resize(kTrunc, builder.Binary(kSrl, product, bits), type) : Value();
}

}  // namespace chaindag
