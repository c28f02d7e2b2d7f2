// The dominator tree of a function's blocks, by Lengauer and Tarjan's algorithm.
//
// The tree is numbered in preorder, so the blocks that one dominates are a range of numbers:
//
//     entry [0, 4) ──▶ then [1, 2)
//                 ├──▶ else [2, 3)
//                 └──▶ join [3, 4)

#ifndef CHAINDAG_BUILDER_CONTROL_DOMINATORS_H_
#define CHAINDAG_BUILDER_CONTROL_DOMINATORS_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

class Dominators {
 public:
  // Each block that was begun must have its terminator.
  explicit Dominators(const Dag& dag);

  bool IsReached(BlockId block) const { return blocks_[block].end != 0; }
  // Every block dominates one that never runs.
  bool Dominates(BlockId a, BlockId b) const {
    return !IsReached(b) || (first(a) <= first(b) && first(b) < end(a));
  }
  // Also those that never run.
  absl::Span<const BlockId> predecessors(BlockId block) const {
    return blocks_[block].predecessors;
  }

  // The rest are about blocks that run. For the others, each number is 0.

  // The immediate dominator. The entry has none.
  BlockId parent(BlockId block) const { return blocks_[block].parent; }
  // Its own number, and the one after all that it dominates.
  uint32_t first(BlockId block) const { return blocks_[block].first; }
  uint32_t end(BlockId block) const { return blocks_[block].end; }
  absl::Span<const BlockId> by_number() const { return by_number_; }
  // Its place in a post-order of the control-flow graph. Only a loop's edge leads to a higher one.
  uint32_t post_order(BlockId block) const { return blocks_[block].post_order; }

 private:
  class Search;

  struct BlockInfo {
    absl::InlinedVector<BlockId, 2> predecessors;
    BlockId parent;
    uint32_t first = 0;
    uint32_t end = 0;
    uint32_t post_order = 0;
  };

  // Each block follows its parent in `order`.
  void Number(absl::Span<const BlockId> order);

  IdVector<BlockId, BlockInfo> blocks_;
  std::vector<BlockId> by_number_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_DOMINATORS_H_
