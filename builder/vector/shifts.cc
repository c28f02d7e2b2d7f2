// Shifts on whole vector registers. Most machines shift all lanes by one amount, and some lack even
// that for bytes, or with the sign.

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// In wider lanes than this there are so few that each can have a shift of the register to itself.
constexpr unsigned kWidestByLadder = 16;

Opcode ForAllLanes(Opcode shift) {
  return shift == kShl ? kShlAll : shift == kSrl ? kSrlAll : kSraAll;
}

Value AllLanes(Lowering& lowering, Opcode opcode, Value a, Value amount) {
  const Value count = lowering.builder.Resize(kZext, amount, lowering.target.legal_integers()[0]);
  return EachRegister(lowering, ForAllLanes(opcode), a.type(), {a, count});
}

// The sign bit moves along with the rest, and is then spread by a subtraction.
Value WithSign(Builder& builder, Value a, Value amounts) {
  const auto top = static_cast<int64_t>(~LowBits(a.type().element_bits() - 1));
  const Value sign = builder.Binary(kSrl, builder.Constant(a.type(), top), amounts);
  return builder.Sub(builder.Xor(builder.Binary(kSrl, a, amounts), sign), sign);
}

// Shifts two lanes as one, and clears the bits that each gets from the other.
Value InPairs(Lowering& lowering, Opcode opcode, Value a, Value amount) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const Type pairs = Type::Vector(Type::Integer(2 * type.element_bits()), type.lanes() / 2);
  if (type.lanes() % 2 != 0 || !HasPacked(lowering, ForAllLanes(opcode), pairs)) return {};
  const Value shifted = AllLanes(lowering, opcode, builder.Convert(kBitcast, a, pairs), amount);
  const Value kept = builder.Binary(opcode, builder.Constant(type.element(), -1), amount);
  const Value mask = builder.Splat(type, kept);
  return builder.And(builder.Convert(kBitcast, shifted, type), mask);
}

Value ByOneAmount(Lowering& lowering, Opcode opcode, Value a, Value amounts, Value amount) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const std::optional<int64_t> constant = lowering.AsConstant(amount);
  if (constant == 0) return a;
  if (HasPacked(lowering, ForAllLanes(opcode), type)) return AllLanes(lowering, opcode, a, amount);
  if (HasPacked(lowering, opcode, type)) return {};
  if (opcode == kShl && constant == 1 && HasPacked(lowering, kAdd, type)) return builder.Add(a, a);
  if (opcode != kSra) return InPairs(lowering, opcode, a, amount);
  if (constant == type.element_bits() - 1)
    return lowering.masks.CompareLanes(Cond::kSlt, a, builder.Constant(type, 0));
  return HasPackedArithmetic(lowering, type) ? WithSign(builder, a, amounts) : Value();
}

// In the narrowest wider lanes that have the shift.
Value InWiderLanes(Lowering& lowering, Opcode needed, Opcode opcode, Value a, Value amounts) {
  Builder& builder = lowering.builder;
  for (unsigned bits = 2 * a.type().element_bits(); bits <= 32; bits *= 2) {
    const Type wide = WithBits(a.type(), bits);
    if (!HasPacked(lowering, needed, wide)) continue;
    const Value left = builder.Resize(opcode == kSra ? kSext : kZext, a, wide);
    return builder.Resize(
        kTrunc, builder.Binary(opcode, left, builder.Resize(kZext, amounts, wide)), a.type());
  }
  return {};
}

// One step for each bit of the amounts.
Value ByLadder(Builder& builder, Opcode opcode, Value a, Value amounts) {
  for (unsigned step = a.type().element_bits() / 2; step != 0; step /= 2) {
    const Value bit = builder.Binary(kAnd, amounts, step);
    const Value stays = builder.Compare(Cond::kEq, bit, builder.Constant(a.type(), 0));
    a = builder.Select(stays, a, builder.Binary(opcode, a, step));
  }
  return a;
}

// Shifts a lane's whole register by the lane's amount, and keeps that lane.
Value ByEachAmount(Lowering& lowering, Opcode opcode, Value a, Value amounts) {
  Builder& builder = lowering.builder;
  const Type part = lowering.target.VectorOf(a.type().element());
  return ForEachLane(builder, a.type(), [&](unsigned lane) {
    const unsigned within = lane % part.lanes();
    const Value holder = Subvector(lowering, a, lane - within, part.lanes());
    return builder.Lane(AllLanes(lowering, opcode, holder, builder.Lane(amounts, lane)), within);
  });
}

}  // namespace

Value PackedShift(Lowering& lowering, Opcode opcode, Value a, Value amounts) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const Value amount = Uniform(lowering, amounts);
  if (const Value shifted = amount ? ByOneAmount(lowering, opcode, a, amounts, amount) : Value())
    return shifted;
  if (const Value shifted = PackedNodes(lowering, opcode, type, {a, amounts})) return shifted;
  if (amount) return InWiderLanes(lowering, ForAllLanes(opcode), opcode, a, amounts);
  if (opcode == kShl && IsConstant(lowering, amounts) && HasPacked(lowering, kMul, type)) {
    const Value one = builder.Constant(type.element(), 1);
    return builder.Mul(a, ForEachLane(builder, type, [&](unsigned lane) {
                         return builder.Binary(kShl, one, builder.Lane(amounts, lane));
                       }));
  }
  if (const Value shifted = InWiderLanes(lowering, opcode, opcode, a, amounts)) return shifted;
  if (!HasPackedArithmetic(lowering, type)) return {};
  if (opcode == kSra && HasPacked(lowering, kSrl, type)) return WithSign(builder, a, amounts);
  if (type.element_bits() <= kWidestByLadder) return ByLadder(builder, opcode, a, amounts);
  return HasPacked(lowering, ForAllLanes(opcode), type) ? ByEachAmount(lowering, opcode, a, amounts)
                                                        : Value();
}

Value PackedFunnelShift(Lowering& lowering, Opcode direction, Value high, Value low, Value amount) {
  const Type type = high.type();
  if (!HasPackedArithmetic(lowering, type)) return {};
  Builder& builder = lowering.builder;
  const int64_t bits = type.element_bits();
  const bool left = direction == kShl;
  const Value uniform = Uniform(lowering, amount);
  if (const std::optional<int64_t> constant =
          uniform ? lowering.AsConstant(uniform) : std::nullopt) {
    const int64_t distance = *constant & (bits - 1);
    if (distance == 0) return left ? high : low;
    const int64_t up = left ? distance : bits - distance;
    const Value upper = builder.Binary(kShl, high, up);
    return builder.Or(upper, builder.Binary(kSrl, low, bits - up));
  }
  // The other half moves by bits - amount, in two steps because that may be the whole width.
  const Value distance = builder.Binary(kAnd, uniform ? uniform : amount, bits - 1);
  const Value rest = builder.Splat(type, builder.Binary(kXor, distance, bits - 1));
  const Opcode other = left ? kSrl : kShl;
  const Value incoming = builder.Binary(other, builder.Binary(other, left ? low : high, 1), rest);
  return builder.Or(builder.Binary(direction, left ? high : low, builder.Splat(type, distance)),
                    incoming);
}

}  // namespace chaindag
