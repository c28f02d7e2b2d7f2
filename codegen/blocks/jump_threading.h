// Jump threading: an edge to a block that only jumps goes straight to where that block leads.
//
//     branch a, b      a: jump c          =>          branch c, b
//
// The allocator puts a block on each edge that may need copies, and most end up empty.

#ifndef CHAINDAG_CODEGEN_BLOCKS_JUMP_THREADING_H_
#define CHAINDAG_CODEGEN_BLOCKS_JUMP_THREADING_H_

#include "chaindag/machine/function.h"

namespace chaindag {

inline bool EndsInJump(const MachineFunction& function, const MachineBlock& block) {
  return function.instr(block.instrs.back()).opcode == function.target().jump() && !block.invoke;
}

// The blocks that it passes over stay in the layout, until BlockOrder drops them.
// If `source` is given, the blocks that its front end made are not passed over, so that a debugger
// can stop at a `break` or a `goto`.
void ThreadJumps(MachineFunction& function, const Dag* source = nullptr);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_JUMP_THREADING_H_
