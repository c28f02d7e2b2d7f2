#include "live_ins.h"

#include <algorithm>
#include <utility>

namespace chaindag {

void ListLiveIns(const MachineFunction& function, const LiveRanges& ranges,
                 std::vector<LiveIn>& live_ins) {
  live_ins.clear();
  const absl::Span<const LiveRanges::BlockSpan> blocks = ranges.blocks();
  for (const VReg reg : function.vreg_classes.ids()) {
    for (const Segment& segment : ranges.segments(reg)) {
      for (uint32_t block = ranges.BlockAt(PositionOf(segment.start));
           block < blocks.size() && blocks[block].start < segment.end; ++block) {
        if (blocks[block].start >= segment.start) live_ins.push_back({function.layout[block], reg});
      }
    }
  }
}

void PlaceLiveIns(const LiveRanges& ranges, const IdVector<VReg, SsaValue>& values,
                  const IdVector<VReg, VReg>& leaders, const Assignment& assignment,
                  const IdVector<VReg, FrameId>& slots, std::vector<LiveIn>& live_ins) {
  struct Stay {
    std::pair<VReg, Slot> end;
    Slot start;
    PhysReg reg;
  };
  std::vector<Stay> stays;
  for (const Piece& piece : assignment.pieces) {
    if (piece.reg == PhysReg::kNone) continue;
    for (const Segment& segment : assignment.SegmentsOf(piece))
      stays.push_back({{piece.vreg, segment.end}, segment.start, piece.reg});
  }
  std::ranges::sort(stays, {}, &Stay::end);
  for (LiveIn& live_in : live_ins) {
    const VReg leader = leaders[live_in.value];
    const Slot start = ranges.blocks()[ranges.IndexOf(live_in.block)].start;
    const auto stay = std::ranges::upper_bound(stays, std::pair(leader, start), {}, &Stay::end);
    if (stay != stays.end() && stay->end.first == leader && stay->start <= start) {
      live_in.reg = stay->reg;
    } else {
      live_in.slot = slots[leader];
    }
    live_in.is_phi_input = values[live_in.value].is_phi_temporary;
    live_in.value = values[live_in.value].origin;
  }
}

}  // namespace chaindag
