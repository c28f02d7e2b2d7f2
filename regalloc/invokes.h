// Makes an invoke's call the last instruction of its block, for as long as allocation takes.
//
// Whatever stood between the call and the jump would not run if the call threw. The allocator
// never puts anything after a block's last instruction, and keeps a value that leaves a block out
// of the registers that this instruction writes. So without the jump it needs no rule for invokes:
// a value that is live on either edge is in a callee-saved register, or in its slot, by the call.

#ifndef CHAINDAG_REGALLOC_INVOKES_H_
#define CHAINDAG_REGALLOC_INVOKES_H_

#include <algorithm>
#include <utility>
#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

// While it lives, what follows each invoke's call is out of its block.
class InvokesAsTerminators {
 public:
  explicit InvokesAsTerminators(MachineFunction& function) : function_(function) {
    if (!function.exceptions.personality) return;
    for (const BlockId id : function.layout) {
      const InstrId call = function.InvokedCall(function.block(id));
      std::vector<InstrId>& instrs = function.block(id).instrs;
      for (; call && instrs.back() != call; instrs.pop_back())
        taken_.emplace_back(id, instrs.back());
    }
  }
  InvokesAsTerminators(const InvokesAsTerminators&) = delete;
  InvokesAsTerminators& operator=(const InvokesAsTerminators&) = delete;
  ~InvokesAsTerminators() {
    std::ranges::reverse(taken_);
    for (const auto& [block, instr] : taken_) function_.block(block).instrs.push_back(instr);
  }

 private:
  MachineFunction& function_;
  std::vector<std::pair<BlockId, InstrId>> taken_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_INVOKES_H_
