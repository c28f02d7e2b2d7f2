// Gives each live range a register, by evicting and splitting where it must. This is the idea of
// LLVM's greedy allocator, with hard limits that keep it near-linear.
//
// A *piece* is a live range, or a part that was split off one. Pieces wait in a priority queue, and
// each takes the first of these that works:
//
//     any stage     a free register, best of all one that makes a copy disappear
//     kFresh        evict lighter pieces, which rejoin the queue; or else become kWaiting
//     kWaiting      split: by region, then into blocks, then into runs of uses, then single uses
//     kSingleUse    evict anything that has more choice
//
// A piece's *weight* (spill weight) is how often its uses run, over its length. Nothing is ever
// marked as spilled: wherever no piece covers a value, it is in its stack slot.
//
//     v:  def ──── use ──── call ──── use      splits into     r1: def ── use    ···    r2: use
//
// The rewriter then adds the stores, reloads and copies between the pieces.

#ifndef CHAINDAG_REGALLOC_ASSIGNER_H_
#define CHAINDAG_REGALLOC_ASSIGNER_H_

#include <bitset>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/regalloc/allocator.h"
#include "occupancy.h"
#include "pieces.h"
#include "region_splitter.h"

namespace chaindag {

class Assigner {
 public:
  Assigner(const MachineFunction& function, const LiveRanges& ranges,
           const AllocationOptions& options)
      : function_(function),
        target_(function.target()),
        ranges_(ranges),
        max_registers_(options.max_registers),
        frameless_modes_(options.frameless_modes),
        splitter_(function, ranges, occupancy_) {}

  absl::Status Run(UnitMask reserved);
  const Assignment& assignment() const { return result_; }
  // A register of the class that nothing needs at this instruction, or none.
  PhysReg FreeAt(ClassId reg_class, uint32_t position) const;

 private:
  using Registers = absl::InlinedVector<PhysReg, 32>;
  using Victims = absl::InlinedVector<PieceId, 8>;

  // The registers of one class that this function may use.
  struct Order {
    Registers all;
    size_t count = 0;                    // How many of them the options allow.
    std::bitset<kMaxPhysRegs> may_hint;  // The class's registers that lie within those.
  };

  void Begin(UnitMask reserved);
  // The spans must not point into `result_`.
  PieceId AddPiece(VReg vreg, absl::Span<const Segment> segments,
                   absl::Span<const RegisterUse> uses, Piece::Stage stage, uint8_t splits);
  // Its place in the queue: its priority in the upper half, and its index in the lower.
  uint64_t RankOf(PieceId id) const;
  void Enqueue(PieceId id);
  PieceId Dequeue();
  // Takes one step of the table above. False if an instruction needs more registers than exist.
  bool Place(PieceId id);

  const Order& OrderFor(const Piece& piece) const {
    return orders_[static_cast<size_t>(function_.vreg_classes[piece.vreg])];
  }
  // Whether it is live into or out of a block, or in more than one.
  bool CrossesBorder(const Piece& piece) const;
  // Registers that would make a copy or move disappear, best first.
  Registers Hints(const Piece& piece) const;
  PhysReg FindFree(const Piece& piece, absl::Span<const PhysReg> candidates) const;
  void Assign(PieceId id, PhysReg reg);
  // The weight of the heaviest piece in the way, unless one weighs `limit` or more.
  std::optional<float> FindVictims(const Piece& piece, PhysReg reg, float limit,
                                   Victims& victims) const;
  // Takes the candidate whose heaviest victim is lightest, if all of those weigh less than `id`.
  bool Evict(PieceId id, absl::Span<const PhysReg> candidates);

  // Gives a register to the part of the piece where RegionSplitter finds that worth its copies.
  bool SplitRegion(const Piece& piece, absl::Span<const PhysReg> candidates);
  void SplitIntoBlocks(const Piece& piece);
  void SplitIntoRuns(const Piece& piece, absl::Span<const PhysReg> candidates);
  // The piece for the uses from `first` up to `last`, which lie in one block.
  PieceId AddRun(const Piece& parent, size_t first, size_t last, Piece::Stage stage);
  // Leaves the value in memory around this use.
  void IsolateUse(const Piece& parent, size_t index);
  // Whether the instruction can work on the stack slot itself, and so needs no register.
  bool CanFold(VReg vreg, const RegisterUse& use) const;

  const MachineFunction& function_;
  const Target& target_;
  const LiveRanges& ranges_;
  const uint32_t max_registers_;
  const std::bitset<256> frameless_modes_;
  Assignment result_;
  Occupancy occupancy_;
  RegionSplitter splitter_;
  std::vector<Order> orders_;
  std::optional<UnitMask> orders_reserve_;
  UnitMask allocatable_ = 0;
  int64_t eviction_budget_ = 0;
  // The ranks of the pieces that wait: the whole ranges, sorted, and a heap of those that came
  // later.
  std::vector<uint64_t> first_queue_;
  std::vector<uint64_t> later_queue_;
  IdVector<VReg, PhysReg> latest_;  // The register that was last given to one of its pieces.
  std::vector<bool> has_fold_;      // By position. An instruction has room for one memory operand.
  std::vector<Segment> region_;
  std::vector<Segment> segments_;
  std::vector<RegisterUse> uses_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_ASSIGNER_H_
