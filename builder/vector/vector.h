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

// registers.cc
// Whether the machine has the operation for the registers that hold such a vector, or for their
// halves. `operand` is the type of its first operand, if that is another.
bool HasPacked(const Lowering& lowering, Opcode opcode, Type type, Type operand = {});
// One node for each register of the result, or for each half of one. The operands that are vectors
// fill as many registers. The others, and `first` if there is one, are given to every node.
Value EachRegister(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands,
                   ValueId first = {});
// The same if HasPacked, for operands that have one type, and as many lanes in a register.
Value PackedNodes(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands);
// Lane by lane, between types whose registers may hold different numbers of lanes.
bool CanConvertRegisters(const Lowering& lowering, Opcode opcode, Type from, Type to);
Value ConvertRegisters(Lowering& lowering, Opcode opcode, Value value, Type type);
// These two take vectors that are not packed too.
Value Subvector(Lowering& lowering, Value vector, unsigned first, unsigned count);
Value Concatenate(Lowering& lowering, absl::Span<const Value> vectors);
// Whether it is packed, and all its lanes are constants.
bool IsConstant(const Lowering& lowering, Value vector);
// The scalar that is known to be in every lane, or none.
Value Uniform(Lowering& lowering, Value vector);

// arithmetic.cc
// Whether sums, logic and shifts work on whole registers, so that a formula of those does too.
bool HasPackedArithmetic(const Lowering& lowering, Type type);
Value PackedBinary(Lowering& lowering, Opcode opcode, Value a, Value b);
Value PackedUnary(Lowering& lowering, Opcode opcode, Value a);
// kAdd or kSub, as Builder::WithOverflow. The caller has asked HasPackedArithmetic.
std::pair<Value, Value> PackedWithOverflow(Lowering& lowering, Opcode opcode, bool is_signed,
                                           Value a, Value b);

// products.cc
Value PackedMultiply(Lowering& lowering, Value a, Value b);
Value PackedMultiplyHigh(Lowering& lowering, Opcode opcode, Value a, Value b);

// shifts.cc
Value PackedShift(Lowering& lowering, Opcode opcode, Value a, Value amounts);
Value PackedFunnelShift(Lowering& lowering, Opcode direction, Value high, Value low, Value amount);

// resizing.cc
Value PackedResize(Lowering& lowering, Opcode extension, Value value, Type type);
// Whether the scalars are at hand, so that converting those is no dearer.
bool HasKnownLanes(const Lowering& lowering, Value vector);

// conversions.cc
Value PackedConvert(Lowering& lowering, Opcode opcode, Value value, Type type);

// accesses.cc
Value PackedLoad(Lowering& lowering, Type type, Value address, const Access& access);
bool PackedStore(Lowering& lowering, Value value, Value address, const Access& access);
Value PackedMaskedLoad(Lowering& lowering, Value address, Value mask, Value otherwise);
bool PackedMaskedStore(Lowering& lowering, Value value, Value address, Value mask);

inline Type WithBits(Type type, unsigned bits) { return type.WithElement(Type::Integer(bits)); }
inline Type IntegerLike(Type type) { return WithBits(type, type.element_bits()); }

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_VECTOR_H_
