// Finds a function's loops, and estimates how often each block runs.

#ifndef CHAINDAG_MACHINE_FLOW_H_
#define CHAINDAG_MACHINE_FLOW_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class FlowEstimator {
 public:
  explicit FlowEstimator(MachineFunction& function) : function_(function) {}

  // Lays the reachable blocks out in reverse post-order, and sets each one's loop and frequency.
  // Edges that leave a loop, or lead only to `unreachable`, become less probable.
  void Run();

  // After that, a loop is known by its header. This is the one around it, or none.
  BlockId OuterLoop(BlockId header) const { return info_[header].outer_loop; }
  // Whether an edge from this block to any block of the loop comes from outside.
  bool Enters(BlockId from, BlockId header) const { return !IsAncestor(header, from); }

 private:
  struct Info {
    // The depth-first numbers of it and of its last descendant. 0 if it is unreachable.
    uint32_t first = 0;
    uint32_t last = 0;
    BlockId outermost;   // The header of the largest loop found around it so far.
    BlockId outer_loop;  // For a header.
    bool is_doomed = false;
    float entering = 0;
    float returning = 0;
    float trips = 1;
  };

  void Search();
  bool IsAncestor(BlockId ancestor, BlockId block) const {
    return info_[ancestor].first <= info_[block].first &&
           info_[block].first <= info_[ancestor].last;
  }
  BlockId Outermost(BlockId block);
  void FindLoop(BlockId header);
  void Weigh(BlockId id);
  void Propagate();

  MachineFunction& function_;
  IdVector<BlockId, Info> info_;
  std::vector<BlockId> preorder_;
  std::vector<std::pair<BlockId, uint32_t>> stack_;
  std::vector<BlockId> work_;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_FLOW_H_
