// Moves constants out of innermost loops.
//
// Selection makes a constant in each block that uses it. In a loop without calls it is better made
// once, before the loop. Where registers are short, the allocator makes it again at its uses.

#ifndef CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_
#define CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class ConstantHoisting {
 public:
  explicit ConstantHoisting(MachineFunction& function) : function_(function) {}

  // The function is in SSA form, and its loops and frequencies are known.
  void Run();

 private:
  // Of a loop, by its header.
  struct Loop {
    BlockId entry;  // The one block outside that leads in.
    bool is_unfit = false;
    uint8_t hoisted = 0;  // They precede the entry's terminator.
  };

  void Survey(BlockId id);
  void Hoist(MachineBlock& block, Loop& loop);
  bool AreAlike(InstrId a, InstrId b) const;

  MachineFunction& function_;
  IdVector<BlockId, Loop> loops_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_CONSTANT_HOISTING_H_
