// Branch folding: merges short blocks that have the same code and jump to the same place.
//
//     a: r0 = 0; jump c
//     b: r0 = 0; jump c          =>          every edge to `a` goes to `b`
//
// Such twins arise where many edges give a phi the same constant, or the same copy.

#ifndef CHAINDAG_CODEGEN_BLOCKS_BRANCH_FOLDING_H_
#define CHAINDAG_CODEGEN_BLOCKS_BRANCH_FOLDING_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class BranchFolding {
 public:
  explicit BranchFolding(MachineFunction& function) : function_(function) {}

  // The function is in reverse post-order, and its registers are allocated.
  void Run();

 private:
  // Whether one copy of it can serve for all blocks with the same code and the same way out.
  bool MayShare(BlockId id) const;
  bool AreTwins(BlockId a, BlockId b) const;

  MachineFunction& function_;
  IdVector<BlockId, BlockId> replacement_;  // None for a block that stays.
  std::vector<BlockId> twins_;              // A hash table, by code.
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_BRANCH_FOLDING_H_
