// Drops the copies, reloads and constants that put into a register what it already holds.
//
//     rbx = rdi;  rdi = rbx;  call f          rbx = rdi;  call f
//
// The allocator gives a value one place at a time, and so forgets the place that it came from. What
// is known here lasts through a block, and into one that only the block before it leads to.

#ifndef CHAINDAG_CODEGEN_AFTER_RA_REDUNDANT_MOVES_H_
#define CHAINDAG_CODEGEN_AFTER_RA_REDUNDANT_MOVES_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class RedundantMoves {
 public:
  explicit RedundantMoves(MachineFunction& function);

  // Registers are allocated, and frame objects have no addresses yet.
  void Run();

 private:
  MachineFunction& function_;
  std::vector<MachineOpcode> kinds_;  // By opcode.
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_AFTER_RA_REDUNDANT_MOVES_H_
