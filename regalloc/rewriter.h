// Puts the assignment into the code: physical registers for virtual ones, and moves, spills and
// reloads where a value changes place. Nothing that it inserts writes the flags.
//
// The assigner says only in which registers a value is, and when. Each such stretch is a *stay*.
// Between stays the value is in its stack slot. The *transfers* follow from where the stays meet:
//
//     v:   def ── r1 ──┤              ├── r2 ──┼── r3 ── use
//                    spill          reload    move
//
// Transfers are all inside blocks. At a block's border the assigner keeps a value in the same place
// on every edge, so no edge needs code.

#ifndef CHAINDAG_REGALLOC_REWRITER_H_
#define CHAINDAG_REGALLOC_REWRITER_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "assigner.h"
#include "chaindag/regalloc/allocator.h"
#include "pieces.h"

namespace chaindag {

class Rewriter {
 public:
  Rewriter(MachineFunction& function, const LiveRanges& ranges,
           RegisterAllocator::Counters& counters)
      : function_(function), target_(function.target()), ranges_(ranges), counters_(counters) {}

  // Leaves copies, spills and reloads as pseudo instructions, which the checker understands.
  void Rewrite(const Assigner& assigner);
  // Turns them into the target's instructions. `has_notes` says that the checker has run.
  void ExpandPseudos(bool has_notes);
  // None for a register that was never on the stack.
  const IdVector<VReg, FrameId>& slots() const { return slots_; }

 private:
  // A change of place, before the instruction at `position`. kNone stands for the stack slot.
  struct Transfer {
    // At one position they happen in this order, and the moves all at once. A late spill is of a
    // value that the instruction reads, and that may only just have come into its register.
    enum class Phase : uint8_t { kSpill, kMove, kReload, kLateSpill };

    uint32_t position;
    Phase phase;
    VReg vreg;
    PhysReg from;
    PhysReg to;
  };
  // One segment of one piece.
  struct Stay {
    VReg vreg;
    Segment segment;
    PieceId piece;
  };

  void SetRegisters();
  void PlanTransfers(absl::Span<const Stay> stays);
  void PlanSpills(absl::Span<const Stay> stays);
  void AssignSlots();
  FrameId AddSlot(ClassId reg_class);
  FrameId SlotOf(VReg vreg);
  void EmitTransfers(absl::Span<Transfer> transfers);
  void EmitSpill(VReg vreg, PhysReg from);
  void EmitReload(VReg vreg, PhysReg to);
  void EmitFolded(InstrId id, const Assignment::FoldedUse& folded);
  void Expand(InstrId id);
  void ExpandParallelCopy(InstrId id);
  // Gives the instruction the memory operand of an access to a spill slot.
  InstrId AddSlotAccess(InstrId id, FrameId slot, bool writes);

  MachineFunction& function_;
  const Target& target_;
  const LiveRanges& ranges_;
  RegisterAllocator::Counters& counters_;
  const Assignment* assignment_ = nullptr;

  IdVector<VReg, PhysReg> only_registers_;  // Of the values that were not split.
  std::vector<Stay> stays_;
  std::vector<Transfer> transfers_;
  std::vector<std::pair<PieceId, PieceId>> moves_;  // Of the register being planned.
  std::vector<const Stay*> exits_;                  // Its stays that end on the stack.
  IdVector<PieceId, bool> is_dirty_;                // Its register may be newer than the slot.
  IdVector<VReg, FrameId> slots_;
  std::vector<VReg> on_stack_;
  std::vector<Assignment::FoldedUse> folded_;
  absl::flat_hash_map<InstrId, PhysReg> spares_;  // A register that is free at each parallel copy.
  std::vector<InstrId> unexpanded_;
  std::vector<InstrId>* out_ = nullptr;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_REWRITER_H_
