// Counting bits, reversing them, and funnel shifts, where the target has no instruction.

#include <algorithm>
#include <bit>

#include "scalar/scalar.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// 0x55..., 0x33..., 0x0f... and so on: the low half of each group of 2 * `width` bits.
int64_t LowHalves(unsigned width) {
  return static_cast<int64_t>(~uint64_t{0} / ((uint64_t{1} << width) + 1));
}

// Swaps neighbouring groups of bits, for each width from `narrowest` up to, but without, `limit`.
Value SwapGroups(Builder& builder, Value a, unsigned narrowest, unsigned limit) {
  for (unsigned width = narrowest; width < limit; width *= 2) {
    const Value down = builder.Binary(kAnd, builder.Binary(kSrl, a, width), LowHalves(width));
    a = builder.Or(down, builder.Binary(kShl, builder.Binary(kAnd, a, LowHalves(width)), width));
  }
  return a;
}

Value PopCount(Builder& builder, Value a) {
  const auto shifted = [&](unsigned width) { return builder.Binary(kSrl, a, width); };
  const auto halves = [&](Value x, unsigned width) {
    return builder.Binary(kAnd, x, LowHalves(width));
  };
  a = builder.Sub(a, halves(shifted(1), 1));
  const Value upper_pairs = halves(shifted(2), 2);
  a = builder.Add(halves(a, 2), upper_pairs);
  a = halves(builder.Add(a, shifted(4)), 4);
  for (unsigned width = 8; width < a.type().element_bits(); width *= 2)
    a = builder.Add(a, shifted(width));
  return builder.Binary(kAnd, a, 0xff);
}

Value IsZero(Builder& builder, Value a) {
  return builder.Compare(Cond::kEq, a, builder.Constant(a.type(), 0));
}

Value CountZeros(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const bool leading = opcode == kClz || opcode == kClzNonZero;
  const Opcode total = leading ? kClz : kCtz;
  const Opcode partial = leading ? kClzNonZero : kCtzNonZero;
  if (lowering.IsLegal(total, type)) return builder.Unary(total, a);
  if (lowering.IsLegal(partial, type)) {
    const Value count = builder.Unary(partial, a);
    return builder.Select(IsZero(builder, a), builder.Constant(type, type.bits()), count);
  }
  if (!leading && lowering.IsLegal(kBitReverse, type) && lowering.IsLegal(kClz, type)) {
    return builder.Unary(kClz, builder.Unary(kBitReverse, a));
  }
  if (!leading) {
    const Value below_lowest = builder.Binary(kAdd, a, -1);
    return builder.Unary(kPopCount, builder.And(builder.Not(a), below_lowest));
  }
  for (unsigned width = 1; width < type.element_bits(); width *= 2)
    a = builder.Or(a, builder.Binary(kSrl, a, width));
  return builder.Unary(kPopCount, builder.Not(a));
}

// The value fills several parts exactly.
Value OnParts(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  PartList parts = lowering.parts.Split(a);
  if (opcode == kByteSwap || opcode == kBitReverse) {
    for (ValueId& part : parts) part = Parts::Only(builder.Unary(opcode, lowering.Wrap(part)));
    std::ranges::reverse(parts);
    return lowering.parts.Join(a.type(), parts);
  }
  // Each later part takes the count over, unless it is zero.
  const bool trailing = opcode == kCtz || opcode == kCtzNonZero;
  if (trailing) std::ranges::reverse(parts);
  const Type word = lowering.widest_integer();
  Value count = builder.Constant(word, 0);
  for (const ValueId id : parts) {
    const Value part = lowering.Wrap(id);
    if (opcode == kPopCount) {
      count = builder.Add(count, builder.Unary(kPopCount, part));
      continue;
    }
    const Value within = builder.Unary(trailing ? kCtzNonZero : kClzNonZero, part);
    const Value beyond = builder.Binary(kAdd, count, word.bits());
    count = builder.Select(IsZero(builder, part), beyond, within);
  }
  return builder.Resize(kZext, count, a.type());
}

// The value leaves some bits of its parts unused.
Value OnFilledType(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  const unsigned bits = a.type().bits();
  const bool needs_zeros = opcode == kPopCount || opcode == kClz || opcode == kClzNonZero;
  Value filled = lowering.Filled(needs_zeros ? kZext : kAnyExt, a);
  const int64_t spare = filled.type().bits() - bits;
  if (opcode == kCtz || opcode == kCtzNonZero) {
    filled = builder.Or(filled, builder.Binary(kShl, builder.Constant(filled.type(), 1), bits));
    opcode = kCtzNonZero;
  }
  Value result = builder.Unary(opcode, filled);
  if (opcode == kByteSwap || opcode == kBitReverse) result = builder.Binary(kSrl, result, spare);
  if (opcode == kClz || opcode == kClzNonZero) result = builder.Binary(kAdd, result, -spare);
  return lowering.Narrowed(result, a.type());
}

Value Rotate(Lowering& lowering, bool left, Value a, Value amount) {
  const Opcode wanted = left ? kRotl : kRotr;
  const Opcode opposite = left ? kRotr : kRotl;
  const bool direct = lowering.IsLegal(wanted, a.type());
  if (!direct && !lowering.IsLegal(opposite, a.type())) return {};
  Builder& builder = lowering.builder;
  if (!direct) amount = builder.Sub(builder.Constant(a.type(), 0), amount);
  if (lowering.AsConstant(amount)) amount = builder.Binary(kAnd, amount, a.type().bits() - 1);
  if (lowering.AsConstant(amount) == 0) return a;
  return lowering.Wrap(
      lowering.nodes.Binary(direct ? wanted : opposite, Parts::Only(a), Parts::Only(amount)));
}

// The amount is less than its own width, so the lowest of several parts holds all of it.
std::optional<int64_t> ConstantAmount(Lowering& lowering, Value amount) {
  if (Parts::IsSingle(amount)) return lowering.AsConstant(amount);
  if (amount.type().bits() > LowBits(lowering.widest_integer().bits() - 1)) return std::nullopt;
  return lowering.dag.AsConstant(lowering.parts.Split(amount)[0]);
}

}  // namespace

Value CountOrSwapByFormula(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  if (opcode == kPopCount) return PopCount(builder, a);
  if (opcode == kByteSwap) return SwapGroups(builder, a, 8, a.type().bits());
  if (opcode == kBitReverse) return SwapGroups(builder, builder.Unary(kByteSwap, a), 1, 8);
  return CountZeros(lowering, opcode, a);
}

Value CountOrSwapBits(Lowering& lowering, Opcode opcode, Value a) {
  const Layout layout = lowering.parts.LayoutOf(a.type());
  if (layout.filled() != a.type()) return OnFilledType(lowering, opcode, a);
  return layout.count > 1 ? OnParts(lowering, opcode, a)
                          : CountOrSwapByFormula(lowering, opcode, a);
}

Value Builder::FunnelShift(Opcode direction, Value high, Value low, Value amount) {
  const Type type = high.type();
  if (!Accept(*lowering_, {"FunnelShift", direction})
           .OpcodeIs(direction == kShl || direction == kSrl, "shl or srl")
           .Operand("high", high, Types::kInteger)
           .Operand("low", low, type)
           .Operand("amount", amount, type))
    return Undef(type);
  if (type.is_vector()) {
    if (const Value packed = PackedFunnelShift(*lowering_, direction, high, low, amount))
      return packed;
    return ForEachLane(*this, type, [&](unsigned lane) {
      const Value upper = Lane(high, lane);
      const Value lower = Lane(low, lane);
      return FunnelShift(direction, upper, lower, Lane(amount, lane));
    });
  }
  const bool left = direction == kShl;
  if (const Value rotated = high == low ? Rotate(*lowering_, left, high, amount) : Value())
    return rotated;
  const unsigned bits = type.bits();
  amount = std::has_single_bit(bits) ? Binary(kAnd, amount, bits - 1) : Binary(kURem, amount, bits);
  if (const std::optional<int64_t> constant = ConstantAmount(*lowering_, amount)) {
    if (*constant == 0) return left ? high : low;
    const int64_t up = left ? *constant : bits - *constant;
    const Value upper = Binary(kShl, high, up);
    return Or(upper, Binary(kSrl, low, bits - up));
  }
  // The other half moves by bits - amount, in two steps because that may be the whole width.
  const Opcode other = left ? kSrl : kShl;
  const Value rest = Sub(Constant(type, bits - 1), amount);
  const Value incoming = Binary(other, Binary(other, left ? low : high, 1), rest);
  return Or(Binary(direction, left ? high : low, amount), incoming);
}

}  // namespace chaindag
