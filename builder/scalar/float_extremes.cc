// The minimum and the maximum of two floats, as compares and selects. There are three of each:
//
//                     with one NaN    of -0 and +0
//     fminnum         the number      either
//     fminimumnum     the number      -0
//     fminimum        a NaN           -0

#include "scalar/float_formats.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

// Cheaper than a call of fmin, and programs that use no more than that often link without libm.
Value WithEitherZero(Builder& builder, Cond beats, Value a, Value b) {
  const Value extreme = builder.Select(builder.Compare(beats, b, a), b, a);
  return builder.Select(builder.Compare(Cond::kFUno, a, a), b, extreme);
}

// It gives `b` if either is a NaN.
Value WithOrderedZeros(Builder& builder, Cond beats, Value a, Value b) {
  // Equal numbers differ at most in the sign of a zero.
  const Value a_bits = BitsOf(builder, a);
  const Value tie_bits =
      builder.Binary(beats == Cond::kFOlt ? kOr : kAnd, a_bits, BitsOf(builder, b));
  const Value tie = builder.Convert(kBitcast, tie_bits, a.type());
  const Value extreme = builder.Select(builder.Compare(beats, a, b), a, b);
  return builder.Select(builder.Compare(Cond::kFOeq, a, b), tie, extreme);
}

}  // namespace

Value ExpandFloatExtreme(Builder& builder, Opcode opcode, Value a, Value b) {
  const bool is_minimum = opcode == kFMinNum || opcode == kFMinimumNum || opcode == kFMinimum;
  const Cond beats = is_minimum ? Cond::kFOlt : Cond::kFOgt;
  if (opcode == kFMinNum || opcode == kFMaxNum) return WithEitherZero(builder, beats, a, b);

  const Value extreme = WithOrderedZeros(builder, beats, a, b);
  // A sum with a NaN in it is a quiet NaN.
  const Value sum = builder.Binary(kFAdd, a, b);
  if (opcode == kFMinimum || opcode == kFMaximum)
    return builder.Select(builder.Compare(Cond::kFUno, a, b), sum, extreme);
  const Value without_b = builder.Select(builder.Compare(Cond::kFUno, a, a), sum, a);
  return builder.Select(builder.Compare(Cond::kFUno, b, b), without_b, extreme);
}

}  // namespace chaindag
