// Moves a computation to the one block that needs it, if that runs less often:
//
//     t = a & 7;  if p goto out;  ... t ...     =>     if p goto out;  t = a & 7;  ... t ...
//
// LLVM's optimiser leaves such code before a loop's guard, and where one branch on `p && q` has
// become two. Only what neither accesses memory nor passes flags on can move.

#ifndef CHAINDAG_CODEGEN_BEFORE_RA_SINKING_H_
#define CHAINDAG_CODEGEN_BEFORE_RA_SINKING_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class Sinking {
 public:
  explicit Sinking(MachineFunction& function) : function_(function) {}

  // The function is in SSA form and in reverse post-order, and its frequencies are known.
  void Run();

 private:
  struct Move {
    BlockId to;
    InstrId instr;
    size_t rank = 0;  // Lower for a user than for what it uses.
  };

  void NoteUse(VReg reg, BlockId block);
  bool IsBetter(BlockId to, const MachineBlock& from) const;
  bool CanMove(InstrId id, BlockId from, BlockId to) const;
  void Deliver();

  MachineFunction& function_;
  // A block that comes before each use seen so far, on every path. None while there is no use.
  IdVector<VReg, BlockId> needed_in_;
  std::vector<Move> moved_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_SINKING_H_
