// Conversions between floats, and between floats and integers of any width.

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

struct FloatFormat {
  explicit FloatFormat(Type type)
      : bits(Type::Integer(type.bits())),
        fraction_bits(type == f32   ? 23
                      : type == f64 ? 52
                      : type == f80 ? 63
                                    : 112),
        exponent_position(type == f80 ? 64 : fraction_bits),
        max_exponent(static_cast<int64_t>(LowBits(type.bits() - 1 - exponent_position))),
        bias(max_exponent / 2) {}

  Type bits;
  int64_t fraction_bits;
  int64_t exponent_position;  // One more, if the leading bit is stored.
  int64_t max_exponent;       // As stored, for infinity.
  int64_t bias;
};

// 2^exponent, or infinity if that is too large.
Value PowerOfTwo(Builder& builder, Type type, Value exponent) {
  const FloatFormat format(type);
  const Value biased =
      builder.Binary(kAdd, builder.Resize(kZext, exponent, format.bits), format.bias);
  const Value stored = builder.Binary(kUMin, biased, format.max_exponent);
  Value bits = builder.Binary(kShl, stored, format.exponent_position);
  if (format.exponent_position != format.fraction_bits)
    bits =
        builder.Or(bits, builder.ConstantBits(format.bits, {uint64_t{1} << format.fraction_bits}));
  return builder.Convert(kBitcast, bits, type);
}

// None if no instruction does exactly this.
Value ByInstruction(Lowering& lowering, Opcode opcode, Value value, Type type) {
  if (!lowering.IsLegal(type) || !lowering.IsLegal(value.type()) ||
      !lowering.target.IsLegal(opcode, type, value.type())) {
    return {};
  }
  return lowering.Wrap(lowering.dag.Add(opcode, {type}, {Parts::Only(value)}));
}

// The integer type of the library function for this width, or none.
Type LibraryInteger(const Lowering& lowering, unsigned bits) {
  const unsigned widest = std::max(64U, 2 * lowering.widest_integer().bits());
  return bits <= widest ? Type::Integer(std::max(32U, std::bit_ceil(bits))) : Type();
}

// Shifts the significand into place.
Value FloatToHugeInteger(Builder& builder, Value value, Type type) {
  const FloatFormat format(value.type());
  const Type work = Type::Integer(std::max(type.bits(), format.bits.bits()));
  const Value bits = builder.Convert(kBitcast, value, format.bits);
  const Value stored = builder.Binary(kAnd, builder.Binary(kSrl, bits, format.exponent_position),
                                      format.max_exponent);
  const Value exponent = builder.Resize(kSext, builder.Binary(kAdd, stored, -format.bias), work);
  const Value one = builder.Binary(kShl, builder.Constant(work, 1), format.fraction_bits);
  const Value below_one = builder.Binary(kAdd, one, -1);
  const Value significand =
      builder.Or(builder.And(builder.Resize(kZext, bits, work), below_one), one);
  const Value point = builder.Constant(work, format.fraction_bits);
  const Value up = builder.Binary(kShl, significand, builder.Sub(exponent, point));
  const Value down = builder.Binary(kSrl, significand, builder.Sub(point, exponent));
  const Value zero = builder.Constant(work, 0);
  Value magnitude = builder.Select(builder.Compare(Cond::kSgt, exponent, point), up, down);
  magnitude = builder.Select(builder.Compare(Cond::kSlt, exponent, zero), zero, magnitude);
  const Value sign =
      builder.Resize(kSext, builder.Binary(kSra, bits, format.bits.bits() - 1), work);
  return builder.Resize(kAnyExt, builder.Sub(builder.Xor(magnitude, sign), sign), type);
}

// Drops low bits until it fits `narrow`, keeping a trace of them so that it rounds the same.
Value HugeIntegerToFloat(Builder& builder, bool is_signed, Value value, Type narrow, Type type) {
  const Type wide = value.type();
  const Value magnitude = is_signed ? builder.Unary(kAbs, value) : value;
  const Value excess = builder.Constant(wide, wide.bits() - narrow.bits());
  const Value dropped = builder.Binary(kUSubSat, excess, builder.Unary(kClz, magnitude));
  const Value kept = builder.Binary(kSrl, magnitude, dropped);
  const Value inexact = builder.Compare(Cond::kNe, builder.Binary(kShl, kept, dropped), magnitude);
  const Value trace = builder.Resize(kZext, inexact, narrow);
  const Value rounded =
      builder.Convert(kUintToFp, builder.Or(builder.Resize(kAnyExt, kept, narrow), trace), type);
  const Value result = builder.Binary(kFMul, rounded, PowerOfTwo(builder, type, dropped));
  if (!is_signed) return result;
  const Value negated = builder.Unary(kFNeg, result);
  return builder.Select(builder.Compare(Cond::kSlt, value, builder.Constant(wide, 0)), negated,
                        result);
}

// For a float that holds each half exactly, so that only the sum rounds.
Value HalvesToFloat(Builder& builder, Opcode opcode, Value value, Type half, Type type) {
  const Value upper = builder.Resize(kAnyExt, builder.Binary(kSrl, value, half.bits()), half);
  const Value high = builder.Convert(opcode, upper, type);
  const Value scale = PowerOfTwo(builder, type, builder.Constant(i32, half.bits()));
  const Value scaled = builder.Binary(kFMul, high, scale);
  const Value low = builder.Convert(kUintToFp, builder.Resize(kAnyExt, value, half), type);
  return builder.Binary(kFAdd, scaled, low);
}

// With only the signed instruction: values from 2^(n-1) up are converted less that much.
Value FloatToUnsignedWord(Builder& builder, Value value, Type type) {
  const Value half = PowerOfTwo(builder, value.type(), builder.Constant(type, type.bits() - 1));
  const Value small = builder.Convert(kFpToSint, value, type);
  const Value reduced = builder.Convert(kFpToSint, builder.Binary(kFSub, value, half), type);
  const Value large =
      builder.Xor(reduced, builder.Binary(kShl, builder.Constant(type, 1), type.bits() - 1));
  return builder.Select(builder.Compare(Cond::kFOge, value, half), large, small);
}

// The same with one conversion, since the one that is not chosen could raise an exception.
Value StrictFloatToUnsignedWord(Builder& builder, Value value, Type type) {
  const Value half = PowerOfTwo(builder, value.type(), builder.Constant(type, type.bits() - 1));
  const Value is_large = builder.Compare(Cond::kFOge, value, half);
  const Value excess = builder.Select(is_large, half, builder.ConstantBits(value.type(), {0, 0}));
  const Value reduced = builder.Convert(kFpToSint, builder.Binary(kFSub, value, excess), type);
  const Value top = builder.Binary(kShl, builder.Resize(kZext, is_large, type), type.bits() - 1);
  return builder.Xor(reduced, top);
}

// With only the signed instruction: a value with its top bit set is halved, rounding to odd.
Value UnsignedWordToFloat(Builder& builder, Value value, Type type) {
  const Value is_large = builder.Compare(Cond::kSlt, value, builder.Constant(value.type(), 0));
  const Value odd = builder.Binary(kAnd, value, 1);
  const Value halved = builder.Or(builder.Binary(kSrl, value, 1), odd);
  const Value converted = builder.Convert(kSintToFp, builder.Select(is_large, halved, value), type);
  return builder.Select(is_large, builder.Binary(kFAdd, converted, converted), converted);
}

// The same for a float that holds every value: one that was read as negative is 2^n short.
Value UnsignedWordToWideFloat(Lowering& lowering, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Value converted = builder.Convert(kSintToFp, value, type);
  const Value modulus = PowerOfTwo(builder, type, builder.Constant(i32, value.type().bits()));
  const Value is_large = builder.Compare(Cond::kSlt, value, builder.Constant(value.type(), 0));
  if (lowering.function.is_strict_float) {  // The sum that is not chosen could be inexact.
    const Value zero = builder.ConstantBits(type, {0, 0});
    return builder.Binary(kFAdd, converted, builder.Select(is_large, modulus, zero));
  }
  return builder.Select(is_large, builder.Binary(kFAdd, converted, modulus), converted);
}

// The expansions for integers that the library lacks take no notice of the rounding mode.
void RefuseIfStrict(Lowering& lowering, Type integer) {
  if (lowering.function.is_strict_float)
    lowering.Fail(absl::StrCat("unsupported: a strict conversion of floats and ", integer.name()));
}

Value FloatToInteger(Lowering& lowering, Opcode opcode, Value value, Type type) {
  Builder& builder = lowering.builder;
  const bool is_signed = opcode == kFpToSint;
  for (const Type legal : lowering.target.legal_integers()) {
    if (legal.bits() < type.bits()) continue;
    const Opcode used = legal.bits() > type.bits() ? kFpToSint : opcode;
    if (const Value result = ByInstruction(lowering, used, value, legal))
      return builder.Resize(kAnyExt, result, type);
  }
  if (lowering.IsLegal(type) && lowering.target.IsLegal(kFpToSint, type, value.type())) {
    return lowering.function.is_strict_float ? StrictFloatToUnsignedWord(builder, value, type)
                                             : FloatToUnsignedWord(builder, value, type);
  }
  const Type integer = LibraryInteger(lowering, type.bits());
  if (integer.is_none()) {
    RefuseIfStrict(lowering, type);
    return FloatToHugeInteger(builder, value, type);
  }
  const std::string name =
      absl::StrCat(is_signed ? "__fix" : "__fixuns", ModeName(value.type()), ModeName(integer));
  return builder.Resize(kAnyExt, LibraryCall(lowering, name, integer, {value}), type);
}

Value IntegerToFloat(Lowering& lowering, Opcode opcode, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Type from = value.type();
  const bool is_signed = opcode == kSintToFp;
  const Opcode extension = is_signed ? kSext : kZext;
  for (const Type legal : lowering.target.legal_integers()) {
    const Opcode used = legal.bits() > from.bits() ? kSintToFp : opcode;
    if (legal.bits() >= from.bits() && lowering.IsLegal(type) &&
        lowering.target.IsLegal(used, type, legal)) {
      return ByInstruction(lowering, used, builder.Resize(extension, value, legal), type);
    }
  }
  // Rounding to odd is exact only with two bits to spare.
  const int64_t precision = FloatFormat(type).fraction_bits + 1;
  if (lowering.IsLegal(from) && lowering.IsLegal(type) &&
      lowering.target.IsLegal(kSintToFp, type, from)) {
    if (from.bits() <= precision) return UnsignedWordToWideFloat(lowering, value, type);
    if (from.bits() >= precision + 3) return UnsignedWordToFloat(builder, value, type);
  }
  const Type integer = LibraryInteger(lowering, from.bits());
  if (integer.is_none()) {
    RefuseIfStrict(lowering, from);
    const Type narrow =
        LibraryInteger(lowering, 2 * std::max(32U, lowering.widest_integer().bits()));
    if (narrow.bits() >= precision + 2)
      return HugeIntegerToFloat(builder, is_signed, value, narrow, type);
    const Type pair = Type::Integer(2 * narrow.bits());
    if (from.bits() > pair.bits()) return HugeIntegerToFloat(builder, is_signed, value, pair, type);
    return HalvesToFloat(builder, opcode, builder.Resize(extension, value, pair), narrow, type);
  }
  const std::string name =
      absl::StrCat(is_signed ? "__float" : "__floatun", ModeName(integer), ModeName(type));
  return LibraryCall(lowering, name, type, {builder.Resize(extension, value, integer)});
}

}  // namespace

Value ConvertFloat(Lowering& lowering, Opcode opcode, Value value, Type type) {
  Builder& builder = lowering.builder;
  // Single precision holds every half, and every integer that does not overflow one.
  if (value.type() == f16 && type != f32)
    return builder.Convert(opcode, builder.Convert(kFpExtend, value, f32), type);
  if (type == f16 && value.type().is_integer())
    return builder.Convert(kFpRound, builder.Convert(opcode, value, f32), type);
  if (opcode == kFpToSint || opcode == kFpToUint)
    return FloatToInteger(lowering, opcode, value, type);
  if (opcode == kSintToFp || opcode == kUintToFp)
    return IntegerToFloat(lowering, opcode, value, type);
  if (const Value result = ByInstruction(lowering, opcode, value, type)) return result;
  const std::string name = absl::StrCat(opcode == kFpExtend ? "__extend" : "__trunc",
                                        ModeName(value.type()), ModeName(type), "2");
  return LibraryCall(lowering, name, type, {value});
}

}  // namespace chaindag
