// The result of assignment: which parts of each range are in which register.

#ifndef CHAINDAG_REGALLOC_PIECES_H_
#define CHAINDAG_REGALLOC_PIECES_H_

#include <vector>

#include "live_ranges.h"

namespace chaindag {

using PieceId = Id<struct PieceTag>;

// A part of one virtual register's range, which gets one physical register or none.
//
// Pieces meet only at read slots inside blocks, where a move can go before the instruction; one may
// also end after a read, if the value goes on in its stack slot. All the edges that share a block's
// end or start lie in one piece, so no edge ever needs a move.
struct Piece {
  enum class Stage : uint8_t {
    kFresh,      // It may evict. If that fails it waits until the others have their places.
    kWaiting,    // It takes a free register, or is split.
    kSingleUse,  // It cannot be split, so it evicts whatever it must.
  };

  VReg vreg;
  uint32_t first_segment = 0;
  uint32_t num_segments = 0;
  uint32_t first_use = 0;
  uint32_t num_uses = 0;
  float weight = 0;  // How often it is used, for its length.
  PhysReg reg = PhysReg::kNone;
  Stage stage = Stage::kFresh;
  uint8_t splits = 0;  // Along the control flow, in its ancestry.
  uint8_t times_evicted = 0;
};

struct Assignment {
  // An instruction that takes the register's value from its stack slot, or puts it there. For a
  // constant: a copy that makes it again, or its definition, which is dropped.
  struct FoldedUse {
    VReg vreg;
    RegisterUse use;
  };

  // The spans last until the next piece is added.
  absl::Span<const Segment> SegmentsOf(const Piece& piece) const {
    return {segments.data() + piece.first_segment, piece.num_segments};
  }
  absl::Span<const RegisterUse> UsesOf(const Piece& piece) const {
    return {uses.data() + piece.first_use, piece.num_uses};
  }

  IdVector<PieceId, Piece> pieces;  // Those without a register no longer count.
  std::vector<Segment> segments;
  std::vector<RegisterUse> uses;
  std::vector<FoldedUse> folded_uses;
  IdVector<VReg, bool> is_split;
  IdVector<VReg, InstrId> constants;  // The instruction that makes it again, for a constant.
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_PIECES_H_
