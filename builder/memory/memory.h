// Memory: Builder's loads, stores, atomics, block copies and stack objects.
//
// An access is first described, as a MemOperand. It is then split into fragments that the machine
// can make, and each gets its chain from the policy. Narrow plain accesses may merge again: see
// adjacent_accesses.h.

#ifndef CHAINDAG_BUILDER_MEMORY_MEMORY_H_
#define CHAINDAG_BUILDER_MEMORY_MEMORY_H_

#include <utility>

#include "lowering.h"

namespace chaindag {

// accesses.cc
// An address without the constants that are added to it, and their sum.
std::pair<ValueId, uint64_t> SplitOffset(const Dag& dag, ValueId address);
// The MemOperand for `size` bytes at the address. The caller sets `reads` or `writes`.
MemOperand DescribeAccess(Lowering& lowering, Value address, uint64_t size, const Access& access);
// The same access, `offset` bytes further on. `access` has its alignment set.
Access Displaced(Access access, uint64_t offset);
// Atomic or not, these make ordinary load and store nodes: one, for so many bytes of a register.
ValueId LoadNode(Lowering& lowering, Type type, Value address, unsigned bytes,
                 const Access& access);
void StoreNode(Lowering& lowering, ValueId value, Value address, unsigned bytes,
               const Access& access);
// The same for a whole scalar, with a node for each fragment.
Value LoadParts(Lowering& lowering, Type type, Value address, const Access& access);
void StoreParts(Lowering& lowering, Value value, Value address, const Access& access);

// stack.cc
// A frame offset must fit a signed 32-bit displacement, with room for the rest of the frame.
inline constexpr uint64_t kMaxObjectSize = uint64_t{3} << 29;
// Rounds up the room for outgoing arguments, once every call is known.
void FinishOutgoingArea(DagWriter& writer);

// atomics.cc
Value AtomicLoad(Lowering& lowering, Type type, Value address, const Access& access);
void AtomicStore(Lowering& lowering, Value value, Value address, const Access& access);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_MEMORY_MEMORY_H_
