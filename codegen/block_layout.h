// Orders the blocks so that the most frequent edges fall through.
//
// Each block starts as a chain of its own. The edges are taken heaviest first, and each joins two
// chains if it runs from the end of one to the start of another. For size, an edge weighs
// what falling through it saves, however often it runs.

#ifndef CHAINDAG_CODEGEN_BLOCK_LAYOUT_H_
#define CHAINDAG_CODEGEN_BLOCK_LAYOUT_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class BlockLayout {
 public:
  explicit BlockLayout(MachineFunction& function) : function_(function) {}

  // The function is in reverse post-order, and its registers are allocated.
  void Run(bool optimize_for_size);
  // Orders them again, for size, once tails are shared.
  void Reorder();
  // Replaces a jump to a short return with a copy of it, and drops a block that only makes a
  // constant and jumps, if the branch before it can. The frame is in place, and the order final.
  void CopyShortExits();

 private:
  struct Info {
    uint32_t rank = 0;  // In reverse post-order.
    BlockId next;
    BlockId previous;
    BlockId other_end;  // For the first and the last block of a chain.
    BlockId twin;       // The block that takes its place.
  };
  struct Edge {
    float weight;
    BlockId from;
    BlockId to;
  };

  bool EndsInJump(const MachineBlock& block) const {
    return function_.instr(block.instrs.back()).opcode == function_.target().jump();
  }
  void SkipEmptyBlocks();
  // Whether one copy of it can serve for all blocks with the same code and the same way out.
  bool MayShare(BlockId id) const;
  bool AreTwins(BlockId a, BlockId b) const;
  void MergeTwins();
  bool CanCopy(const MachineBlock& tail, size_t max_size) const;
  void ReplaceJump(MachineBlock& block, const MachineBlock& tail);
  bool Overwrites(const MachineBlock& block, UnitMask units) const;
  // `position` is in the layout.
  bool MakeConstantBeforeBranch(size_t position);
  void CopyShortTails();
  void DropUnreachable();
  void Order(bool optimize_for_size);
  float WeightForSize(BlockId from, BlockId to) const;
  void FormChains(bool optimize_for_size);
  void OrderChains();

  MachineFunction& function_;
  IdVector<BlockId, Info> info_;
  std::vector<Edge> edges_;
  std::vector<BlockId> twins_;  // A hash table, by code.
  std::vector<std::pair<uint32_t, BlockId>> chains_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCK_LAYOUT_H_
