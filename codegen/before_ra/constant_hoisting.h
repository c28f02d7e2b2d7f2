// Moves constants, and the addresses of globals and stack objects, out of loops.
//
// Selection makes such a value in each block that uses it. In a loop it is better made once, before
// the loop. Where registers are short, the allocator makes it again at its uses. Calls and inner
// loops leave few registers, so a loop with those gives up only addresses, and only for speed.
//
// One operation on vectors may be many instructions, and some of those depend only on an operand
// that the loop does not change. They move too.

#ifndef CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_
#define CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_

#include <vector>

#include "chaindag/machine/flow.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class ConstantHoisting {
 public:
  ConstantHoisting(MachineFunction& function, const FlowEstimator& flow)
      : function_(function), flow_(flow) {}

  // The function is in SSA form, and its loops and frequencies are known.
  void Run();

 private:
  // Of a loop, by its header.
  struct Loop {
    BlockId entry;  // The one block outside that leads in.
    bool is_unfit = false;
    bool is_crowded = false;  // It has calls or inner loops.
    uint8_t hoisted = 0;      // Constants.
    uint32_t moved = 0;       // With those. They precede the entry's terminator.
  };

  // Returns false if it gives the function up.
  bool Survey(BlockId id);
  void Hoist(MachineBlock& block, Loop& loop);
  bool AreAlike(InstrId a, InstrId b) const;
  bool HoldsVector(VReg reg) const;
  void FindLoopsOfValues();
  bool IsInvariantVector(InstrId id, BlockId loop, VReg moving = {}) const;

  MachineFunction& function_;
  const FlowEstimator& flow_;
  IdVector<BlockId, Loop> loops_;
  // The innermost loop in which each is computed. It is empty if the function has no vectors.
  IdVector<VReg, BlockId> homes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_
