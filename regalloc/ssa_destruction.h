// Turns phis and tied operands into copies, most of which the coalescer then removes.
//
//     a:  ...  -> c          a:  t = x          d = ADD s(tied), y    =>    d = s
//     c:  p = phi x, ...     c:  p = t                                      d = ADD d, y
//
// Going through `t` makes the copies for one edge independent of each other, so two phis can swap
// their values. Most tied inputs need no copy: if `s` is defined in the same block and has no other
// use, `d` is simply renamed to `s`.

#ifndef CHAINDAG_REGALLOC_SSA_DESTRUCTION_H_
#define CHAINDAG_REGALLOC_SSA_DESTRUCTION_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

// What a register holds once its last definition has run. Copies of one value have the same.
struct SsaValue {
  VReg origin;
  bool is_phi_temporary = false;  // It holds `origin` only on entry to the phi's block.
};

class SsaDestruction {
 public:
  explicit SsaDestruction(MachineFunction& function) : function_(function) {}

  void Run();
  const IdVector<VReg, SsaValue>& values() const { return values_; }

 private:
  struct Info {
    InstrId def;
    BlockId block;
    uint32_t uses = 0;
    uint32_t uses_left = 0;       // Those that LowerTies has not reached yet.
    VReg temporary;               // For a phi.
    bool comes_from_phi = false;  // It is a phi, or is tied to one through a run of instructions.
  };

  void Survey();
  void LowerPhis(BlockId id);
  // The block in which to put the copies for one edge, which may be a new one.
  BlockId PlaceForEdge(BlockId from, uint32_t successor);
  VReg TemporaryFor(VReg phi, BlockId block);
  void LowerTies(BlockId id);
  // Renames `result` to `source`, if nothing else needs that.
  bool TakeOver(VReg source, VReg result, BlockId block);
  void CommuteIfBetter(InstrId id, BlockId block);
  InstrId Copy(VReg to, VReg from) {
    return function_.AddInstr(kCopy, {Operand::Def(to), Operand::Use(from)});
  }

  MachineFunction& function_;
  IdVector<VReg, Info> info_;
  IdVector<VReg, SsaValue> values_;
  IdVector<VReg, VReg> names_;        // What TakeOver has renamed each register to.
  IdVector<InstrId, uint8_t> moved_;  // The constants that have moved onto an edge.
  IdVector<BlockId, std::vector<InstrId>> entry_copies_;  // LowerTies takes them away.
  std::vector<BlockId> layout_;
  std::vector<PhiMove> moves_;
  std::vector<InstrId> instrs_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_SSA_DESTRUCTION_H_
