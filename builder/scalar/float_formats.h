// Floats as their bits, and constants that are worked out with LLVM's APInt and APFloat. Each
// function takes a vector type too.

#ifndef CHAINDAG_BUILDER_SCALAR_FLOAT_FORMATS_H_
#define CHAINDAG_BUILDER_SCALAR_FLOAT_FORMATS_H_

#include "llvm/ADT/APFloat.h"
#include "vector/vector.h"

namespace chaindag {

inline const llvm::fltSemantics& SemanticsOf(Type type) {
  if (type.element() == f16) return llvm::APFloat::IEEEhalf();
  if (type.element() == f80) return llvm::APFloat::x87DoubleExtended();
  if (type.element() == f32) return llvm::APFloat::IEEEsingle();
  return type.element() == f64 ? llvm::APFloat::IEEEdouble() : llvm::APFloat::IEEEquad();
}

inline Value ConstantOf(Builder& builder, Type type, const llvm::APInt& bits) {
  return builder.Splat(
      type, builder.ConstantBits(type.element(), {bits.getRawData(), bits.getNumWords()}));
}

inline Value ConstantOf(Builder& builder, Type type, const llvm::APFloat& value) {
  return ConstantOf(builder, type, value.bitcastToAPInt());
}

inline Value BitsOf(Builder& builder, Value value) {
  return builder.Convert(Opcode::kBitcast, value, IntegerLike(value.type()));
}

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SCALAR_FLOAT_FORMATS_H_
