#include "blocks/jump_threading.h"

namespace chaindag {

void ThreadJumps(MachineFunction& function, const Dag* source) {
  // A bound, since empty blocks may form a cycle.
  constexpr int kMaxSkips = 8;
  const auto must_stay = [&](BlockId id) {
    return source != nullptr && id.index() < source->num_blocks() && source->block(id).source == id;
  };
  for (const BlockId id : function.layout) {
    for (Successor& edge : function.block(id).successors) {
      for (int skips = 0; skips < kMaxSkips; ++skips) {
        const MachineBlock& next = function.block(edge.block);
        if (next.label || !EndsInJump(function, next) || next.instrs.size() != 1 ||
            must_stay(edge.block))
          break;
        edge.block = next.successors[0].block;
      }
    }
  }
}

}  // namespace chaindag
