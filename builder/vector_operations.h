// Operations on whole vector registers. Each gives none, or false, where the vector is not packed
// or the machine lacks the operation; the caller then works lane by lane.

#ifndef CHAINDAG_BUILDER_VECTOR_OPERATIONS_H_
#define CHAINDAG_BUILDER_VECTOR_OPERATIONS_H_

#include "lowering.h"

namespace chaindag {

// vector_arithmetic.cc
Value PackedBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value PackedUnary(Lowering& lowering, Opcode opcode, Value a);
Value PackedFunnelShift(Lowering& lowering, Opcode direction, Value high, Value low, Value amount);

// vector_conversions.cc
Value PackedResize(Lowering& lowering, Opcode extension, Value value, Type type);
Value PackedConvert(Lowering& lowering, Opcode opcode, Value value, Type type);
Value PackedLoad(Lowering& lowering, Type type, Value address, const Access& access);
bool PackedStore(Lowering& lowering, Value value, Value address, const Access& access);

inline Type IntegerLike(Type type) { return type.WithElement(Type::Integer(type.element_bits())); }

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_OPERATIONS_H_
