// Works out where a debugger finds each variable. It only watches the passes, and keeps its tables
// beside the code, so nothing that it does can change an instruction. location_walk.h has the idea.

#ifndef CHAINDAG_CODEGEN_DEBUG_VARIABLE_TRACKER_H_
#define CHAINDAG_CODEGEN_DEBUG_VARIABLE_TRACKER_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "before_ra/slot_sharing.h"
#include "chaindag/emit/variable_locations.h"
#include "chaindag/regalloc/allocator.h"
#include "frame/frame_lowering.h"

namespace chaindag {

class VariableTracker {
 public:
  VariableTracker(const Dag& dag, MachineFunction& function, const SlotSharing& slots,
                  const FrameLowering& frames);
  ~VariableTracker();

  // Call these in their order, for a function that has a position.
  // `keeps_order` says that no access is moved past another.
  absl::Status AfterBuilding(bool keeps_order);
  // `registers` is the selector's. It gives what the allocator is to fill, or null.
  std::vector<LiveIn>* BeforeAllocation(absl::Span<const VReg> registers);
  void AfterAllocation();
  // The result lasts until the next call.
  const VariableLocations& Locate(bool is_optimized);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_DEBUG_VARIABLE_TRACKER_H_
