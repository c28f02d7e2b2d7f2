// Finds the loops whose counters can be rewritten. Such a loop has no other inside it, one edge
// that enters it and one that repeats it.
//
// It needs no dominators. An edge to a block that was begun earlier names a header and a latch. If
// every way back from the latch ends at the header, the blocks on those ways are a natural loop.

#ifndef CHAINDAG_CODEGEN_LOOPS_SIMPLE_LOOPS_H_
#define CHAINDAG_CODEGEN_LOOPS_SIMPLE_LOOPS_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag::loops {

struct Loop {
  BlockId header() const { return blocks.front(); }
  BlockId latch() const { return blocks.back(); }

  BlockId entry;  // The block outside that leads to the header.
  // As they were built. Only the latch leads to an earlier one.
  absl::InlinedVector<BlockId, 4> blocks;
  // Those of the header's phis, as indices into Dag::phi_inputs.
  absl::InlinedVector<uint32_t, 8> inputs;
};

class SimpleLoops {
 public:
  explicit SimpleLoops(const Dag& dag) : dag_(dag) {}

  // From the function's last to its first.
  absl::Span<const Loop> Find();
  bool Contains(const Loop& loop, BlockId block) const {
    return block.index() < blocks_.size() && blocks_[block].header == loop.header();
  }
  // Whether it is in a simple loop, and is not the header.
  bool JoinsInside(BlockId block) const {
    return IsInLoop(block) && blocks_[block].header != block;
  }
  bool IsInLoop(BlockId block) const {
    return blocks_[block].header && blocks_[blocks_[block].header].loop != kNone;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct BlockInfo {
    BlockId header;  // Of the innermost loop that it was seen in, simple or not.
    uint32_t first_edge = kNone;
    uint32_t loop = kNone;  // For the header of a simple one.
    bool is_repeated = false;
  };
  // In a list of those that lead to one block.
  struct Edge {
    BlockId from;
    uint32_t next;
  };

  NodeId FirstOf(BlockId block) const { return dag_.block(block).first; }
  void ListEdges();
  bool FindBlocks(BlockId header, Loop& loop);

  const Dag& dag_;
  IdVector<BlockId, BlockInfo> blocks_;
  std::vector<Edge> edges_;
  std::vector<Loop> loops_;
};

}  // namespace chaindag::loops

#endif  // CHAINDAG_CODEGEN_LOOPS_SIMPLE_LOOPS_H_
