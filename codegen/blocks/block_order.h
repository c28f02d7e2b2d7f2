// Orders the blocks so that the most frequent edges fall through.
//
// Each block starts as a chain of its own. The edges are taken heaviest first, and each joins two
// chains if it runs from the end of one to the start of another. For size, an edge weighs
// what falling through it saves, however often it runs.

#ifndef CHAINDAG_CODEGEN_BLOCKS_BLOCK_ORDER_H_
#define CHAINDAG_CODEGEN_BLOCKS_BLOCK_ORDER_H_

#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "blocks/unreachable_blocks.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class BlockOrder {
 public:
  explicit BlockOrder(MachineFunction& function) : function_(function) {}

  // Registers are allocated. It first drops the blocks that nothing leads to any more.
  void Run(bool optimize_for_size);
  // In place of that, for unoptimised code: keeps the order of the DAG's blocks. One that was put
  // on an edge follows the edge's start.
  void Follow(absl::Span<const BlockId> order);

 private:
  struct Info {
    uint32_t rank = 0;  // In the order so far, which at first is reverse post-order.
    BlockId next;
    BlockId previous;
    BlockId other_end;  // For the first and the last block of a chain.
  };
  struct Edge {
    float weight;
    BlockId from;
    BlockId to;
  };

  float WeightForSize(BlockId from, BlockId to) const;
  void FormChains(bool optimize_for_size);
  void OrderChains();

  MachineFunction& function_;
  UnreachableBlocks unreachable_;
  IdVector<BlockId, Info> info_;
  std::vector<Edge> edges_;
  std::vector<std::pair<uint32_t, BlockId>> chains_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_BLOCK_ORDER_H_
