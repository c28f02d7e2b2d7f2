// What merging stores and combining loads have in common.
//
// Both replace plain accesses to adjacent bytes with one wide access, made where the builder now
// stands. The narrow ones sink to that place, so no operation may have been chained after them:
//
//     these merge:      store p[0] ──┐
//                       store q[0]   ├─▶ one store, if q is known to lie elsewhere
//                       store p[1] ──┘
//
//     these do not:     store p[0] ──▶ load q[i] ──▶ store p[1]
//
// The chains decide, so each policy merges across just what it leaves unordered.

#ifndef CHAINDAG_BUILDER_MEMORY_ADJACENT_ACCESSES_H_
#define CHAINDAG_BUILDER_MEMORY_ADJACENT_ACCESSES_H_

#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

class DagWriter;

// A plain load or store of some bits of a wider value.
struct NarrowAccess {
  NodeId node;
  int64_t offset = 0;  // From the base that its memory operand names.
  uint32_t bytes = 0;
  uint32_t shift = 0;    // Where in the value its bits begin.
  bool swapped = false;  // Its bytes are in the order that is not the machine's.
};

// How the accesses, as one, hold the value's bits.
struct Placing {
  uint32_t shift;
  bool swapped;
};

inline bool ShareBase(const MemOperand& a, const MemOperand& b) {
  return a.base == b.base && a.object == b.object && a.address_space == b.address_space;
}

// In each of these, `run` is in order of address, from one base, and without gaps or overlaps.

// Nothing unless they hold consecutive bits, in one byte order.
std::optional<Placing> PlacingOf(absl::Span<const NarrowAccess> run, bool big_endian);
// The one access that touches the same bytes, if the machine can make it at its alignment and the
// chains let the run sink to the end of the block so far.
std::optional<MemOperand> Widen(const DagWriter& writer, absl::Span<const NarrowAccess> run);
// Builds that access: a store of `value`, which takes the run's place, or else a load of `type`.
ValueId BuildWide(DagWriter& writer, absl::Span<const NarrowAccess> run, const MemOperand& wide,
                  Type type, ValueId value = {});

// load_combining.cc
// a | b, which is also a + b, as one load. None unless they are made of adjacent loads alone.
ValueId CombineLoads(DagWriter& writer, ValueId a, ValueId b);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_MEMORY_ADJACENT_ACCESSES_H_
