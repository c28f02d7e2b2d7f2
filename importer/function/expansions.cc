#include "function/expansions.h"

#include "llvm/ADT/APFloat.h"

namespace chaindag::importer {
namespace {

using llvm::APFloat;
using llvm::APInt;

const llvm::fltSemantics& SemanticsOf(Type type) {
  if (type.element() == f16) return APFloat::IEEEhalf();
  if (type.element() == f80) return APFloat::x87DoubleExtended();
  if (type.element() == f32) return APFloat::IEEEsingle();
  return type.element() == f64 ? APFloat::IEEEdouble() : APFloat::IEEEquad();
}

Value FloatConstant(Builder& builder, Type type, const APFloat& value) {
  return ConstantOf(builder, type, value.bitcastToAPInt());
}

Value BitsOf(Builder& builder, Value value) {
  const Type type = value.type();
  return builder.Convert(Opcode::kBitcast, value,
                         type.WithElement(Type::Integer(type.element_bits())));
}

}  // namespace

Value Splat(Builder& builder, Type type, Value value) {
  if (!type.is_vector() || value.type().is_vector()) return value;
  return builder.BuildVector(Lanes(type.lanes(), value));
}

Value ConstantOf(Builder& builder, Type type, const APInt& bits) {
  return Splat(builder, type,
               builder.ConstantBits(type.element(), {bits.getRawData(), bits.getNumWords()}));
}

Value SaturatingShift(Builder& builder, bool is_signed, Value value, Value amount) {
  const Type type = value.type();
  const Value shifted = builder.Binary(Opcode::kShl, value, amount);
  const Value restored = builder.Binary(is_signed ? Opcode::kSra : Opcode::kSrl, shifted, amount);
  Value limit = builder.Constant(type, -1);
  if (is_signed) {
    const Value sign = builder.Binary(Opcode::kSra, value, type.element_bits() - 1);
    limit =
        builder.Xor(sign, ConstantOf(builder, type, APInt::getSignedMaxValue(type.element_bits())));
  }
  return builder.Select(builder.Compare(Cond::kEq, restored, value), shifted, limit);
}

Value ThreeWayCompare(Builder& builder, bool is_signed, Value a, Value b, Type result) {
  const auto holds = [&](Cond cond) {
    return builder.Convert(Opcode::kZext, builder.Compare(cond, a, b), result);
  };
  const Value greater = holds(is_signed ? Cond::kSgt : Cond::kUgt);
  return builder.Sub(greater, holds(is_signed ? Cond::kSlt : Cond::kUlt));
}

Value FloatExtreme(Builder& builder, Extreme extreme, NanRule rule, Value a, Value b) {
  const bool is_minimum = extreme == Extreme::kMinimum;
  // Equal numbers differ at most in the sign of a zero.
  const Value a_bits = BitsOf(builder, a);
  const Value tie = builder.Convert(
      Opcode::kBitcast,
      builder.Binary(is_minimum ? Opcode::kOr : Opcode::kAnd, a_bits, BitsOf(builder, b)),
      a.type());
  Value result =
      builder.Select(builder.Compare(is_minimum ? Cond::kFOlt : Cond::kFOgt, a, b), a, b);
  result = builder.Select(builder.Compare(Cond::kFOeq, a, b), tie, result);

  // A sum with a NaN in it is a quiet NaN.
  const Value sum = builder.Binary(Opcode::kFAdd, a, b);
  if (rule == NanRule::kPropagate) {
    return builder.Select(builder.Compare(Cond::kFUno, a, b), sum, result);
  }
  // The result so far is `b` wherever either is a NaN.
  const Value without_b = builder.Select(builder.Compare(Cond::kFUno, a, a), sum, a);
  return builder.Select(builder.Compare(Cond::kFUno, b, b), without_b, result);
}

// Read as an unsigned integer, a float passes through the classes in order, once for each sign. So
// each run of wanted classes is one range check.
Value IsInFloatClass(Builder& builder, Value value, llvm::FPClassTest classes) {
  const llvm::fltSemantics& semantics = SemanticsOf(value.type());
  const unsigned width = value.type().element_bits();
  const APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  const APInt starts[] = {APInt(width, 0),
                          APInt(width, 1),
                          APFloat::getSmallestNormalized(semantics).bitcastToAPInt(),
                          infinity,
                          infinity + 1,
                          APFloat::getQNaN(semantics).bitcastToAPInt(),
                          APInt::getSignMask(width)};
  constexpr llvm::FPClassTest kClasses[] = {llvm::fcZero, llvm::fcSubnormal, llvm::fcNormal,
                                            llvm::fcInf,  llvm::fcSNan,      llvm::fcQNan};

  Value bits = BitsOf(builder, value);
  const Type type = bits.type();
  const bool ignores_sign = llvm::fneg(classes) == classes;
  if (ignores_sign) bits = builder.And(bits, ConstantOf(builder, type, ~APInt::getSignMask(width)));
  Value result = builder.Constant(type.WithElement(i1), 0);
  for (const bool negative : {false, true}) {
    if (negative && ignores_sign) break;
    const llvm::FPClassTest wanted = classes & ~(negative ? llvm::fcPositive : llvm::fcNegative);
    for (size_t first = 0, end = 0; first < std::size(kClasses); first = ++end) {
      while (end < std::size(kClasses) && (wanted & kClasses[end]) != llvm::fcNone) ++end;
      if (end == first) continue;
      APInt start = starts[first];
      start.setBitVal(width - 1, negative);
      const Value distance = builder.Sub(bits, ConstantOf(builder, type, start));
      const Value length = ConstantOf(builder, type, starts[end] - starts[first]);
      result = builder.Or(result, builder.Compare(Cond::kUlt, distance, length));
    }
  }
  return result;
}

Value SaturatingConvert(Builder& builder, bool is_signed, Value value, Type result) {
  const unsigned width = result.element_bits();
  const llvm::fltSemantics& semantics = SemanticsOf(value.type());
  // A power of two is exact, or else infinite: either way the first float that is too large.
  const APFloat above =
      llvm::scalbn(APFloat::getOne(semantics), static_cast<int>(width) - is_signed,
                   APFloat::rmNearestTiesToEven);
  Value converted =
      builder.Convert(is_signed ? Opcode::kFpToSint : Opcode::kFpToUint, value, result);
  const auto clamp = [&](Cond cond, const APFloat& bound, const APInt& limit) {
    const Value beyond = builder.Compare(cond, value, FloatConstant(builder, value.type(), bound));
    converted = builder.Select(beyond, ConstantOf(builder, result, limit), converted);
  };
  const APFloat zero = APFloat::getZero(semantics);
  if (is_signed) {
    clamp(Cond::kFOge, above, APInt::getSignedMaxValue(width));
    clamp(Cond::kFOle, -above, APInt::getSignedMinValue(width));
    clamp(Cond::kFUno, zero, APInt(width, 0));
  } else {
    clamp(Cond::kFOge, above, APInt::getMaxValue(width));
    clamp(Cond::kFUle, zero, APInt(width, 0));
  }
  return converted;
}

std::pair<Value, Value> SplitFraction(Builder& builder, Value value) {
  const Value whole = builder.Unary(Opcode::kFTrunc, value);
  const Value zero =
      FloatConstant(builder, value.type(), APFloat::getZero(SemanticsOf(value.type())));
  // An infinity has no fraction, though the difference is a NaN.
  const Value difference = builder.Binary(Opcode::kFSub, value, whole);
  const Value fraction =
      builder.Select(builder.Compare(Cond::kFOeq, value, whole), zero, difference);
  return {builder.Binary(Opcode::kFCopySign, fraction, value), whole};
}

// Seeing how three sums round needs no knowledge of the machine. The volatile accesses keep them
// between the calls that may change the mode.
Value RoundingMode(Builder& builder) {
  const Value slot = builder.Alloca(4, 4).address;
  const auto pinned = [&](Value value) {
    builder.Store(value, slot, Volatile());
    return builder.Load(value.type(), slot, Volatile());
  };
  const Value tiny = pinned(FloatConstant(builder, f32, APFloat(0x1p-40F)));
  Value mode = builder.Constant(i32, static_cast<int>(llvm::RoundingMode::NearestTiesToEven));
  const auto try_sum = [&](float start, Opcode opcode, llvm::RoundingMode if_changed) {
    const Value before = FloatConstant(builder, f32, APFloat(start));
    const Value changed =
        builder.Compare(Cond::kFOne, builder.Binary(opcode, before, tiny), before);
    mode = builder.Select(changed, builder.Constant(i32, static_cast<int>(if_changed)), mode);
  };
  // Rounding down changes the first sum as well, so the later answers overrule it.
  try_sum(1, Opcode::kFSub, llvm::RoundingMode::TowardZero);
  try_sum(-1, Opcode::kFSub, llvm::RoundingMode::TowardNegative);
  try_sum(1, Opcode::kFAdd, llvm::RoundingMode::TowardPositive);
  return pinned(mode);
}

}  // namespace chaindag::importer
