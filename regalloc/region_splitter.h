// Finds the part of a range that should have a register which is not free for all of it.
//
//     loop:  use x            x keeps its register around the loop,
//            br rare          and leaves it only in the block with the call
//     rare:  call f
//
// The edges that share a block's start or end form a *junction* (LLVM's edge bundle), and the value
// is in the register on all of a junction's edges or on none. Each junction takes the side of the
// heavier vote. A use next to it votes for, something else in the register votes against, and a
// block that the value only passes through votes as the junction at its other end does. Votes weigh
// as their blocks' frequencies. Loops and calls need no rules of their own.

#ifndef CHAINDAG_REGALLOC_REGION_SPLITTER_H_
#define CHAINDAG_REGALLOC_REGION_SPLITTER_H_

#include <vector>

#include "occupancy.h"

namespace chaindag {

class RegionSplitter {
 public:
  RegionSplitter(const MachineFunction& function, const LiveRanges& ranges,
                 const Occupancy& occupancy)
      : function_(function), ranges_(ranges), occupancy_(occupancy) {}

  void BeginFunction();

  // Chooses among `candidates`, and fills `region` with slots in which the choice is free wherever
  // `segments` covers them. None if it is as cheap to keep the value on the stack between blocks.
  PhysReg Split(absl::Span<const Segment> segments, absl::Span<const RegisterUse> uses,
                absl::Span<const PhysReg> candidates, std::vector<Segment>& region);

 private:
  static constexpr uint32_t kNoJunction = UINT32_MAX;

  // The range within one block.
  struct Visit {
    LiveRanges::BlockSpan block;
    absl::Span<const Segment> segments;  // The first and last may reach beyond the block.
    absl::Span<const RegisterUse> uses;
    uint64_t live_slots = 0;       // In a short block, a bit for each that the segments cover.
    uint32_t entry = kNoJunction;  // None where the value does not cross that border.
    uint32_t exit = kNoJunction;
    // Where the candidate is taken, once `probed` names it.
    PhysReg probed = PhysReg::kNone;
    Slot first_taken = kNoSlot;
    Slot last_taken = kNoSlot;
  };
  // From a junction, through a block without uses.
  struct Link {
    uint32_t visit;
    uint32_t other_end;  // A junction, or none.
  };
  struct Junction {
    uint32_t id = 0;
    uint32_t first_link = 0;
    uint32_t num_links = 0;
    float votes = 0;
    int8_t side = 0;  // 1 in the register, -1 not, 0 undecided.
    bool queued = false;
    bool is_probed = false;  // Whether the occupants of its links have voted.
    bool chosen = false;     // For the best candidate so far.
  };

  void Consider(PhysReg candidate);
  void FindJunctions();
  uint32_t LocalJunction(uint32_t border);
  void PassThrough(uint32_t index, const Segment& segment);
  void AddVisit(uint32_t index, absl::Span<const Segment>& segments,
                absl::Span<const RegisterUse>& uses);
  void Survey(absl::Span<const Segment> segments, absl::Span<const RegisterUse> uses);
  void ListLinks();
  const Visit& Probe(Visit& visit) const;
  void ProbeSegments(Visit& visit) const;
  // The votes of a block with uses, at its entry and its exit.
  static std::pair<float, float> Votes(const Visit& visit);
  // The least that the candidate can cost. It may stop early at `limit`.
  float LeastCost(float limit);
  void CastVotes();
  void Enqueue(uint32_t junction) {
    if (!std::exchange(junctions_[junction].queued, true)) queue_.push_back(junction);
  }
  absl::Span<const Link> LinksOf(const Junction& junction) const {
    return {links_.data() + junction.first_link, junction.num_links};
  }
  void CountOccupants(uint32_t index);
  void Settle();
  // It may stop early at `limit`.
  float Cost(float least, float limit);
  void Cut(const Visit& visit, std::vector<Segment>& region) const;

  const MachineFunction& function_;
  const LiveRanges& ranges_;
  const Occupancy& occupancy_;
  // By border: a block's start is twice its index, and its end one more.
  std::vector<uint32_t> junction_of_;
  std::vector<uint32_t> local_index_;
  // Splitting stops when it has looked at this many more blocks, which keeps it near-linear.
  int64_t budget_ = 0;

  PhysReg candidate_ = PhysReg::kNone;
  UnitList candidate_units_;
  std::vector<Visit> visits_;
  std::vector<uint32_t> with_uses_;
  std::vector<Junction> junctions_;
  std::vector<Link> links_;  // By junction.
  std::vector<uint32_t> queue_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_REGION_SPLITTER_H_
