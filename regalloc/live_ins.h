// Tells a debugger where the allocator has put each value at the start of each block.

#ifndef CHAINDAG_REGALLOC_LIVE_INS_H_
#define CHAINDAG_REGALLOC_LIVE_INS_H_

#include <vector>

#include "chaindag/regalloc/allocator.h"
#include "live_ranges.h"
#include "pieces.h"
#include "ssa_destruction.h"

namespace chaindag {

// Before coalescing, while each register still holds one value. It gives only blocks and registers.
void ListLiveIns(const MachineFunction& function, const LiveRanges& ranges,
                 std::vector<LiveIn>& live_ins);
// Completes them, after assignment.
void PlaceLiveIns(const LiveRanges& ranges, const IdVector<VReg, SsaValue>& values,
                  const IdVector<VReg, VReg>& leaders, const Assignment& assignment,
                  const IdVector<VReg, FrameId>& slots, std::vector<LiveIn>& live_ins);

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_LIVE_INS_H_
