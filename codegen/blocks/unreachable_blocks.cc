#include "blocks/unreachable_blocks.h"

#include <utility>

namespace chaindag {

void UnreachableBlocks::Drop(MachineFunction& function) {
  is_reached_.assign(function.num_blocks(), 0);
  work_ = {function.layout[0]};
  is_reached_[function.layout[0]] = 1;
  while (!work_.empty()) {
    const BlockId id = work_.back();
    work_.pop_back();
    for (const Successor& edge : function.block(id).successors) {
      if (std::exchange(is_reached_[edge.block], 1) == 0) work_.push_back(edge.block);
    }
  }
  std::erase_if(function.layout, [&](BlockId id) { return is_reached_[id] == 0; });
  function.UpdatePredecessors();
}

}  // namespace chaindag
