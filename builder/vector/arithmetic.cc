// Arithmetic on whole vector registers: by an instruction, or by a formula of those that exist.

#include <algorithm>

#include "scalar/scalar.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// The vector whose bits it inverts, or none.
Value Inverted(const Lowering& lowering, Value vector) {
  const VectorOrigins::Origin origin = lowering.origins.Of(vector);
  return origin.opcode == kXor && lowering.origins.ConstantIn(origin.b) == -1 ? origin.a : Value();
}

// None if there is no shorter way than the instruction.
Value Simplified(Lowering& lowering, Opcode opcode, Value a, Value b) {
  if (Commutes(opcode) && IsConstant(lowering, a)) std::swap(a, b);
  const std::optional<int64_t> constant = lowering.origins.ConstantIn(b);
  if (constant == 0) {
    if (opcode == kAnd || opcode == kMul) return b;
    if (opcode == kAdd || opcode == kSub || opcode == kOr || opcode == kXor) return a;
  }
  if (constant == -1 && opcode == kXor) return Inverted(lowering, a);
  if (opcode != kAnd) return {};
  if (constant == -1) return a;
  if (const Value other = Inverted(lowering, b))
    return PackedNodes(lowering, kAndNot, a.type(), {a, other});
  const Value other = Inverted(lowering, a);
  return other ? PackedNodes(lowering, kAndNot, a.type(), {b, other}) : Value();
}

Value MinOrMax(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const bool is_signed = opcode == kSMin || opcode == kSMax;
  const bool wants_less = opcode == kSMin || opcode == kUMin;
  if (lowering.origins.RangeOf(a).least >= 0 && lowering.origins.RangeOf(b).least >= 0) {
    const Opcode twin = wants_less ? (is_signed ? kUMin : kSMin) : (is_signed ? kUMax : kSMax);
    if (const Value result = PackedNodes(lowering, twin, a.type(), {a, b})) return result;
  }
  if (!is_signed && HasPacked(lowering, kUSubSat, a.type())) {
    const Value excess = builder.Binary(kUSubSat, a, b);
    return wants_less ? builder.Sub(a, excess) : builder.Add(b, excess);
  }
  return lowering.masks.SelectByCompare(is_signed ? Cond::kSlt : Cond::kUlt, a, b,
                                        wants_less ? a : b, wants_less ? b : a);
}

Value Saturate(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  if (opcode == kUSubSat && HasPacked(lowering, kUMax, type))
    return builder.Sub(builder.Binary(kUMax, a, b), b);
  if (opcode == kUAddSat && HasPacked(lowering, kUMin, type))
    return builder.Add(builder.Binary(kUMin, a, builder.Not(b)), b);
  const bool adds = opcode == kSAddSat || opcode == kUAddSat;
  const bool is_signed = opcode == kSAddSat || opcode == kSSubSat;
  const auto [wrapped, overflow] =
      PackedWithOverflow(lowering, adds ? kAdd : kSub, is_signed, a, b);
  if (!is_signed) return builder.Select(overflow, builder.Constant(type, adds ? -1 : 0), wrapped);
  const unsigned top = type.element_bits() - 1;
  const Value limit =
      builder.Binary(kXor, builder.Binary(kSra, a, top), static_cast<int64_t>(LowBits(top)));
  return builder.Select(overflow, limit, wrapped);
}

Value CopySign(Lowering& lowering, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type integers = IntegerLike(a.type());
  if (!HasPackedArithmetic(lowering, integers)) return {};
  const auto rest = static_cast<int64_t>(LowBits(integers.element_bits() - 1));
  const Value sign = builder.Binary(kAnd, builder.Convert(kBitcast, b, integers), ~rest);
  const Value magnitude = builder.Binary(kAnd, builder.Convert(kBitcast, a, integers), rest);
  return builder.Convert(kBitcast, builder.Or(magnitude, sign), a.type());
}

Value Compute(Lowering& lowering, Opcode opcode, Value a, Value b) {
  const Type type = a.type();
  // A division takes a chain, and must not see the spare lanes.
  if (IsDivision(opcode)) {
    const std::optional<int64_t> divisor = lowering.origins.ConstantIn(b);
    if (!divisor || !HasPackedArithmetic(lowering, type)) return {};
    return DivideByConstant(lowering, opcode, a, b, *divisor);
  }
  if (IsShift(opcode)) return PackedShift(lowering, opcode, a, b);
  if (opcode == kMul) return PackedMultiply(lowering, a, b);
  if (const Value result = PackedNodes(lowering, opcode, type, {a, b})) return result;
  if (opcode == kFCopySign) return CopySign(lowering, a, b);
  if (InfoOf(opcode).has(OpcodeInfo::kMinOrMax)) return MinOrMax(lowering, opcode, a, b);
  if (!HasPackedArithmetic(lowering, type)) return {};
  if (opcode == kMulHighU || opcode == kMulHighS) return PackedMultiplyHigh(lowering, opcode, a, b);
  if (opcode == kRotl || opcode == kRotr)
    return PackedFunnelShift(lowering, opcode == kRotl ? kShl : kSrl, a, a, b);
  return Saturate(lowering, opcode, a, b);
}

// Applies a bit operation to the lanes of a float vector, with the sign bit or all the others.
Value WithSignBit(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  const Type integers = IntegerLike(a.type());
  if (!HasPacked(lowering, opcode, integers)) return {};
  const auto rest = static_cast<int64_t>(LowBits(integers.element_bits() - 1));
  const Value bits = builder.Convert(kBitcast, a, integers);
  return builder.Convert(kBitcast, builder.Binary(opcode, bits, opcode == kAnd ? rest : ~rest),
                         a.type());
}

// The magnitude of `zext a - zext b`, in the narrow lanes. None for any other vector.
Value NarrowDistance(Lowering& lowering, Value difference) {
  const VectorOrigins::Origin origin = lowering.origins.Of(difference);
  if (origin.opcode != kSub) return {};
  const VectorOrigins::Origin a = lowering.origins.Of(origin.a);
  const VectorOrigins::Origin b = lowering.origins.Of(origin.b);
  if (a.opcode != kZext || b.opcode != kZext || a.a.type() != b.a.type() ||
      !HasPacked(lowering, kUSubSat, a.a.type())) {
    return {};
  }
  const Value excess = lowering.builder.Binary(kUSubSat, a.a, b.a);
  return lowering.builder.Or(excess, lowering.builder.Binary(kUSubSat, b.a, a.a));
}

Value Magnitude(Lowering& lowering, Value a) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  if (!HasPacked(lowering, kSub, type)) return {};
  if (const Value distance = NarrowDistance(lowering, a))
    return builder.Resize(kZext, distance, type);
  const Value negated = builder.Sub(builder.Constant(type, 0), a);
  if (HasPacked(lowering, kUMin, type)) return builder.Binary(kUMin, a, negated);
  if (HasPacked(lowering, kSMax, type) || !HasPackedArithmetic(lowering, type))
    return PackedBinary(lowering, kSMax, a, negated);
  const Value sign = builder.Binary(kSra, a, type.element_bits() - 1);
  return builder.Sub(builder.Xor(a, sign), sign);
}

Value SwapBytes(Lowering& lowering, Value a) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const unsigned last = type.element().bytes() - 1;
  if (type.bytes() > Type::kMaxLanes) return {};
  const Value bytes = builder.Convert(kBitcast, a, Type::Vector(i8, type.bytes()));
  const Value swapped = ForEachLane(
      builder, bytes.type(), [&](unsigned lane) { return builder.Lane(bytes, lane ^ last); });
  return builder.Convert(kBitcast, swapped, type);
}

}  // namespace

bool HasPackedArithmetic(const Lowering& lowering, Type type) {
  const auto has = [&](Opcode opcode) { return HasPacked(lowering, opcode, type); };
  const Type wide = WithBits(type, 2 * type.element_bits());
  return type.is_integer() && std::ranges::all_of(std::array{kAdd, kSub, kAnd, kOr, kXor}, has) &&
         ((has(kShlAll) && has(kSrlAll)) ||
          (HasPacked(lowering, kShlAll, wide) && HasPacked(lowering, kSrlAll, wide)));
}

Value PackedBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  if (!lowering.parts.IsPacked(a.type()) || (IsConstant(lowering, a) && IsConstant(lowering, b)))
    return {};
  Value result = a.type().is_integer() ? Simplified(lowering, opcode, a, b) : Value();
  if (!result) result = Compute(lowering, opcode, a, b);
  return lowering.origins.Note(result, opcode, a, b);
}

Value PackedUnary(Lowering& lowering, Opcode opcode, Value a) {
  const Type type = a.type();
  if (!lowering.parts.IsPacked(type) || IsConstant(lowering, a)) return {};
  if (const Value result = PackedNodes(lowering, opcode, type, {a})) return result;
  if (opcode == kFNeg || opcode == kFAbs)
    return WithSignBit(lowering, opcode == kFNeg ? kXor : kAnd, a);
  if (opcode == kAbs) return Magnitude(lowering, a);
  if (!HasPackedArithmetic(lowering, type)) return {};
  if (opcode == kByteSwap) return SwapBytes(lowering, a);
  // A register has so few lanes of this width that an instruction for each is less work.
  if (type.element_bits() == 64 && lowering.IsLegal(opcode, type.element())) return {};
  return CountOrSwapByFormula(lowering, opcode, a);
}

std::pair<Value, Value> PackedWithOverflow(Lowering& lowering, Opcode opcode, bool is_signed,
                                           Value a, Value b) {
  Builder& builder = lowering.builder;
  const bool adds = opcode == kAdd;
  const Value result = builder.Binary(opcode, a, b);
  if (!is_signed) return {result, builder.Compare(Cond::kUlt, adds ? result : a, adds ? a : b)};
  const Value changed_sign = builder.Xor(result, a);
  const Value both = builder.And(changed_sign, builder.Xor(adds ? result : a, b));
  return {result, builder.Compare(Cond::kSlt, both, builder.Constant(a.type(), 0))};
}

}  // namespace chaindag
