// Moves lanes into and out of vector registers.
//
// A vector whose elements have a legal vector type always lives in such registers. Taking lanes out
// and putting them back is how everything else is done to it, and costs nothing in the end:
//
//     Unpack(Pack(x, y, z, w), 1)                        is y, and the unused inserts are dead
//     Pack(Unpack(v, 0), Unpack(v, 1), ...)              is v
//     Pack(Unpack(v, 1), Unpack(u, 0), ...)              is a shuffle, where the machine has one
//
// A *wide* register has halves that are legal vectors too. Its lanes come and go by way of those.

#ifndef CHAINDAG_BUILDER_VECTOR_PACKED_VECTORS_H_
#define CHAINDAG_BUILDER_VECTOR_PACKED_VECTORS_H_

#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

class Lowering;

using LaneList = absl::InlinedVector<ValueId, 16>;
// For each lane of a shuffle's result, a lane of its two operands laid end to end, or -1 for any.
using LaneChoice = absl::InlinedVector<int, 16>;

class PackedVectors {
 public:
  explicit PackedVectors(Lowering& lowering) : lowering_(lowering) {}

  void Clear();

  // A register of the legal type `type`. Lanes beyond those given are undefined.
  ValueId Pack(Type type, absl::Span<const ValueId> given);
  ValueId Unpack(ValueId vector, unsigned lane);
  // The same bytes, as another legal vector type.
  ValueId Reinterpret(ValueId vector, Type type);
  // The low half of a wide register, for 0, or the high half, and the reverse.
  ValueId Half(ValueId vector, unsigned index);
  ValueId Concat(ValueId low, ValueId high);
  // None if the machine has no good way.
  ValueId Shuffle(ValueId a, ValueId b, const LaneChoice& choice);
  ValueId Zero(Type type) { return Constant(type, LaneList(type.lanes())); }

  // The scalars that it was packed from, if it was. A lane that is none has to be extracted.
  absl::Span<const ValueId> KnownLanes(ValueId vector) const;
  bool IsConstant(ValueId vector) const;
  // If the high half of each lane is known to be zero: a vector with the same low halves, whose
  // high ones may be anything. Otherwise none.
  ValueId LowHalves(ValueId vector);
  void NoteZeroExtended(ValueId vector) { low_halves_.try_emplace(vector.index(), vector); }

 private:
  // A lane that is none is undefined.
  ValueId Constant(Type type, LaneList lanes);
  std::optional<uint64_t> BitsOf(ValueId scalar) const;
  ValueId ConstantAs(ValueId constant, Type type);
  // The register of this type that a scalar was extracted from, and its lane there. Or none.
  std::pair<ValueId, int> SourceOf(ValueId scalar, Type type) const;
  ValueId PackWide(Type type, const LaneList& lanes);
  // One shuffle of a wide register, if its two halves hold all the lanes. Otherwise none.
  ValueId PackFromWide(Type type, const LaneList& lanes);
  // Shuffles into place what it can of the lanes that come from other vectors, and makes those
  // lanes none. The result is none if no lane does.
  ValueId Gather(Type type, LaneList& lanes);
  // Sees through a constant mask that keeps all of the lane or none of it.
  ValueId Unmasked(ValueId lane);
  void NoteZeroPartners(ValueId vector, LaneList lanes);
  ValueId Remember(ValueId vector, const LaneList& lanes);

  Lowering& lowering_;
  absl::flat_hash_map<uint32_t, uint32_t> first_lane_;  // From a value's index into `lanes_`.
  std::vector<ValueId> lanes_;
  absl::flat_hash_map<uint32_t, ValueId> low_halves_;
  absl::flat_hash_map<uint32_t, ValueId> low_lanes_;  // The same, for lanes taken in pairs.
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_PACKED_VECTORS_H_
