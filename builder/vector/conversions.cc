// Reads whole vector registers as other types, and converts their lanes to and from floats.

#include <cmath>

#include "scalar/float_formats.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

Value Reinterpreted(Lowering& lowering, Value value, Type type) {
  const Type part = lowering.parts.LayoutOf(type).part;
  if (part.bits() != lowering.parts.LayoutOf(value.type()).part.bits()) return {};
  PartList parts = lowering.parts.Split(value);
  for (ValueId& each : parts) each = lowering.vectors.Reinterpret(each, part);
  return lowering.parts.Join(type, parts);
}

// A packed vector and a type of the same size that is not: the vector's registers are read with
// the other type's elements as their lanes.
Value Bitcast(Lowering& lowering, Value value, Type type) {
  const Type from = value.type();
  Parts& parts = lowering.parts;
  if (parts.IsPacked(from) && parts.IsPacked(type)) return Reinterpreted(lowering, value, type);
  const Type scalar = parts.IsPacked(from) ? type : from;
  if (scalar.is_vector()) return {};
  if (const Type holder = Type::Vector(scalar, 2); parts.IsPacked(holder)) {
    const Type part = parts.LayoutOf(holder).part;
    PackedVectors& vectors = lowering.vectors;
    if (type == scalar)
      return lowering.parts.Single(
          type, vectors.Unpack(vectors.Reinterpret(Parts::Only(value), part), 0));
    const ValueId packed = vectors.Pack(part, {Parts::Only(value)});
    return lowering.parts.Single(type, vectors.Reinterpret(packed, parts.LayoutOf(type).part));
  }
  const Layout words = parts.LayoutOf(scalar);
  if (const Type by_words = Type::Vector(words.part, words.count);
      words.count > 1 && by_words.bits() == scalar.bits() && by_words != from && by_words != type &&
      parts.IsPacked(by_words)) {
    return lowering.builder.Convert(kBitcast, lowering.builder.Convert(kBitcast, value, by_words),
                                    type);
  }
  // A scalar that fills a vector register, such as an f128.
  const Type vector = parts.IsPacked(from) ? from : type;
  if (vector == parts.LayoutOf(vector).part && lowering.target.IsLegal(kBitcast, type, from))
    return lowering.Wrap(lowering.dag.Add(kBitcast, {type}, {Parts::Only(value)}));
  return {};
}

Value PowerOfTwo(Builder& builder, Type floats, unsigned exponent) {
  const llvm::APFloat one = llvm::APFloat::getOne(SemanticsOf(floats));
  return ConstantOf(builder, floats,
                    llvm::scalbn(one, static_cast<int>(exponent), llvm::APFloat::rmTowardZero));
}

// Both halves convert exactly, as signed numbers, so only their sum is rounded.
Value UnsignedToFloat(Builder& builder, Value value, Type type) {
  const unsigned half = value.type().element_bits() / 2;
  const Value high = builder.Convert(kSintToFp, builder.Binary(kSrl, value, half), type);
  const Value low = builder.Convert(
      kSintToFp, builder.Binary(kAnd, value, static_cast<int64_t>(LowBits(half))), type);
  return builder.Binary(kFAdd, builder.Binary(kFMul, high, PowerOfTwo(builder, type, half)), low);
}

// A narrow integer goes by way of a wider signed one, which holds all its values.
Value ToFloat(Lowering& lowering, Opcode opcode, Value value, Type type) {
  const Type from = value.type();
  if (const Value floats = ConvertRegisters(lowering, opcode, value, type)) return floats;
  if (opcode == kUintToFp && CanConvertRegisters(lowering, kSintToFp, from, type)) {
    if (lowering.origins.RangeOf(value).least >= 0)
      return ConvertRegisters(lowering, kSintToFp, value, type);
    if (from.element_bits() <= type.element_bits() && HasPackedArithmetic(lowering, from))
      return UnsignedToFloat(lowering.builder, value, type);
  }
  for (Type wide = from; wide.element_bits() < 64;) {
    wide = WithBits(wide, 2 * wide.element_bits());
    if (!CanConvertRegisters(lowering, kSintToFp, wide, type)) continue;
    value = lowering.builder.Resize(opcode == kSintToFp ? kSext : kZext, value, wide);
    return ConvertRegisters(lowering, kSintToFp, value, type);
  }
  return {};
}

// What is too large for a signed number first loses its top bit.
Value FloatToUnsigned(Builder& builder, Value value, Type type) {
  const unsigned top = type.element_bits() - 1;
  const Value limit = PowerOfTwo(builder, value.type(), top);
  const Value small = builder.Convert(kFpToSint, value, type);
  const Value rest = builder.Convert(kFpToSint, builder.Binary(kFSub, value, limit), type);
  const Value large = builder.Binary(kXor, rest, static_cast<int64_t>(~LowBits(top)));
  return builder.Select(builder.Compare(Cond::kFOlt, value, limit), small, large);
}

Value ToInteger(Lowering& lowering, Opcode opcode, Value value, Type type) {
  const Type from = value.type();
  if (const Value integers = ConvertRegisters(lowering, opcode, value, type)) return integers;
  if (CanConvertRegisters(lowering, kFpToSint, from, type))
    return FloatToUnsigned(lowering.builder, value, type);
  for (Type wide = type; wide.element_bits() < 64;) {
    wide = WithBits(wide, 2 * wide.element_bits());
    if (const Value integers = ConvertRegisters(lowering, kFpToSint, value, wide))
      return lowering.builder.Resize(kTrunc, integers, type);
  }
  return {};
}

}  // namespace

Value PackedConvert(Lowering& lowering, Opcode opcode, Value value, Type type) {
  const Type from = value.type();
  if (opcode == kBitcast && from.is_vector() && from.element() == i1)
    return lowering.masks.ToBits(value, type);
  if (opcode == kBitcast && type.is_vector() && type.element() == i1)
    return lowering.masks.FromBits(value, type);
  Parts& parts = lowering.parts;
  if (!parts.IsPacked(from) && !parts.IsPacked(type)) return {};
  if (opcode == kBitcast) return Bitcast(lowering, value, type);
  if (!parts.IsPacked(type) || (parts.IsPacked(from) && HasKnownLanes(lowering, value))) return {};
  if (opcode == kSintToFp || opcode == kUintToFp)
    return parts.IsPacked(from) || from.element() == i1 ? ToFloat(lowering, opcode, value, type)
                                                        : Value();
  if (!parts.IsPacked(from)) return {};
  if (opcode == kFpToSint || opcode == kFpToUint) return ToInteger(lowering, opcode, value, type);
  return ConvertRegisters(lowering, opcode, value, type);
}

}  // namespace chaindag
