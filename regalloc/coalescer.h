// Gives both sides of a copy one register, where they never hold different values at once.
// The most frequent copies go first.

#ifndef CHAINDAG_REGALLOC_COALESCER_H_
#define CHAINDAG_REGALLOC_COALESCER_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "live_ranges.h"

namespace chaindag {

class Coalescer {
 public:
  Coalescer(MachineFunction& function, LiveRanges& ranges) : function_(function), ranges_(ranges) {}

  // Renames the operands, and leaves each merged range with the register that remains.
  void Run();
  // That register, for each that there was.
  const IdVector<VReg, VReg>& leaders() const { return leaders_; }

 private:
  void FindCallsThatReturnTwice();
  VReg Leader(VReg reg);
  void TryToMerge(VReg a, VReg b);
  bool SurvivesSecondReturn(VReg reg) const;
  // Moves the register's pending segments among the others.
  void Settle(VReg reg);
  void Absorb(std::vector<Segment>& into, const std::vector<Segment>& added);
  void Rename();

  MachineFunction& function_;
  LiveRanges& ranges_;
  IdVector<VReg, VReg> leaders_;
  // Each has its position below the inverted bits of its frequency, which sort as the number does.
  std::vector<uint64_t> copies_;
  std::vector<uint32_t> returns_twice_;  // The positions of such calls.
  std::vector<Segment> tail_;            // Last first.
  // What was merged into the middle of a long range waits here, so that the range's own segments
  // move once for many merges.
  absl::flat_hash_map<uint32_t, std::vector<Segment>> pending_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_COALESCER_H_
