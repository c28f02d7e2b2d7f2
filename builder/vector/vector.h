// Vectors: Builder's lanes, and its other calls when they are given a vector.
//
// Each function named Packed works on whole vector registers. It gives none, or false, where the
// vector is not in such registers or the machine lacks the operation. The caller then works lane by
// lane, with ForEachLane.

#ifndef CHAINDAG_BUILDER_VECTOR_VECTOR_H_
#define CHAINDAG_BUILDER_VECTOR_VECTOR_H_

#include "lowering.h"

namespace chaindag {

// Builds a vector from what `lane_at` gives for each lane.
template <typename LaneAt>
Value ForEachLane(Builder& builder, Type shape, LaneAt lane_at) {
  absl::InlinedVector<Value, 16> lanes;
  for (unsigned lane = 0; lane < shape.lanes(); ++lane) lanes.push_back(lane_at(lane));
  return builder.BuildVector(lanes);
}

inline Value LaneOrScalar(Builder& builder, Value value, unsigned lane) {
  return value.type().is_vector() ? builder.Lane(value, lane) : value;
}

// A vector of what `lane_at` gives for each lane, or for a scalar type what it gives for lane 0.
template <typename LaneAt>
Value ForEachScalar(Builder& builder, Type type, LaneAt lane_at) {
  return type.is_vector() ? ForEachLane(builder, type, lane_at) : lane_at(0);
}

// arithmetic.cc
// One node for each register of the result. The operands have one type.
Value PackedNodes(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands);
Value PackedBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value PackedUnary(Lowering& lowering, Opcode opcode, Value a);
Value PackedFunnelShift(Lowering& lowering, Opcode direction, Value high, Value low, Value amount);

// conversions.cc
Value PackedResize(Lowering& lowering, Opcode extension, Value value, Type type);
Value PackedConvert(Lowering& lowering, Opcode opcode, Value value, Type type);
Value PackedLoad(Lowering& lowering, Type type, Value address, const Access& access);
bool PackedStore(Lowering& lowering, Value value, Value address, const Access& access);

inline Type IntegerLike(Type type) { return type.WithElement(Type::Integer(type.element_bits())); }

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_VECTOR_H_
