// Which physical registers hold a value that is still to be read, once registers are allocated.
//
// Flags never leave their block, so one backward walk of the block finds them. Other registers take
// a data-flow analysis of the whole function, which is run only if someone asks about one.

#ifndef CHAINDAG_MACHINE_LIVENESS_H_
#define CHAINDAG_MACHINE_LIVENESS_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class Liveness {
 public:
  explicit Liveness(const MachineFunction& function) : function_(function) {}

  // `reserved` units count as live everywhere. So does the stack pointer.
  void BeginFunction(UnitMask reserved = 0);
  void BeginBlock(BlockId block);
  // The questions are then about the point just after the block's instruction of this index.
  void MoveTo(size_t index) { index_ = index; }

  // The live units of flags registers. This costs nothing more.
  UnitMask flags() const { return flags_[index_]; }
  // All the live units, flags included. Just before an exit, every callee-saved register is live,
  // since the prologue saves only those that the function wrote when its frame was laid out. In an
  // interrupt handler that holds of every register.
  UnitMask units();
  bool IsLive(PhysReg reg) { return (units() & function_.target().units(reg)) != 0; }

 private:
  UnitMask LiveBefore(InstrId id, UnitMask after) const;
  UnitMask LiveOut(BlockId block) const;
  void SolveFunction();

  const MachineFunction& function_;
  UnitMask reserved_ = 0;
  BlockId block_;
  size_t index_ = 0;
  std::vector<FlagsMask> flags_;
  // These two are empty until they are needed.
  std::vector<UnitMask> units_;
  IdVector<BlockId, UnitMask> live_in_;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_LIVENESS_H_
