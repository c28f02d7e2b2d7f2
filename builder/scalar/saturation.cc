// Shifts and conversions that give the nearest value where the true one does not fit.

#include "scalar/float_formats.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;
using llvm::APFloat;
using llvm::APInt;

Value ConvertAndClamp(Builder& builder, bool is_signed, Value value, Type result) {
  const unsigned width = result.element_bits();
  const llvm::fltSemantics& semantics = SemanticsOf(value.type());
  // A power of two is exact, or else infinite: either way the first float that is too large.
  const APFloat above =
      llvm::scalbn(APFloat::getOne(semantics), static_cast<int>(width) - is_signed,
                   APFloat::rmNearestTiesToEven);
  Value converted = builder.Convert(is_signed ? kFpToSint : kFpToUint, value, result);
  const auto clamp = [&](Cond cond, const APFloat& bound, const APInt& limit) {
    const Value beyond = builder.Compare(cond, value, ConstantOf(builder, value.type(), bound));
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

// The narrowest integer that holds `result`, and that an instruction converts to. Or none.
Type ResultOfInstruction(const Lowering& lowering, Opcode opcode, Type from, Type result) {
  if (!lowering.IsLegal(from)) return {};
  for (const Type legal : lowering.target.legal_integers()) {
    if (legal.bits() >= result.bits() && lowering.target.IsLegal(opcode, legal, from)) return legal;
  }
  return {};
}

Value ClampInteger(Builder& builder, bool is_signed, Value value, Type narrow) {
  if (value.type() == narrow) return value;
  const auto greatest = static_cast<int64_t>(LowBits(narrow.bits() - (is_signed ? 1 : 0)));
  value = builder.Binary(is_signed ? kSMin : kUMin, value, greatest);
  if (is_signed) value = builder.Binary(kSMax, value, ~greatest);
  return builder.Resize(kTrunc, value, narrow);
}

}  // namespace

Value SaturatingConvert(Lowering& lowering, Opcode opcode, Value value, Type type) {
  Builder& builder = lowering.builder;
  const bool is_signed = opcode == kFpToSintSat;
  if (const Value packed = PackedNodes(lowering, opcode, type, {value})) return packed;
  const Type legal = ResultOfInstruction(lowering, opcode, value.type().element(), type.element());
  if (legal.is_none()) return ConvertAndClamp(builder, is_signed, value, type);
  return ForEachScalar(builder, type, [&](unsigned lane) {
    const Value scalar = LaneOrScalar(builder, value, lane);
    const Value wide = lowering.Wrap(lowering.dag.Add(opcode, {legal}, {Parts::Only(scalar)}));
    return ClampInteger(builder, is_signed, wide, type.element());
  });
}

Value Builder::SaturatingShift(bool is_signed, Value value, Value amount) {
  const Type type = value.type();
  if (!Accept(*lowering_, "SaturatingShift")
           .Operand("value", value, Types::kInteger)
           .Operand("amount", amount, type))
    return Undef(type);
  const Value shifted = Binary(kShl, value, amount);
  const Value restored = Binary(is_signed ? kSra : kSrl, shifted, amount);
  Value limit = Constant(type, -1);
  if (is_signed) {
    const Value sign = Binary(kSra, value, type.element_bits() - 1);
    limit = Xor(sign, ConstantOf(*this, type, APInt::getSignedMaxValue(type.element_bits())));
  }
  return Select(Compare(Cond::kEq, restored, value), shifted, limit);
}

}  // namespace chaindag
