// Walks the final code, and lists where each variable is at each instruction.
//
// An instruction stands at the node that it was selected for, as it does in the line table.
// LocalValues says what each variable holds there, and ValuePlaces where that is now, if anywhere.
// Since the two are asked apart, no order of the instructions can give a variable a false value.

#ifndef CHAINDAG_CODEGEN_DEBUG_LOCATION_WALK_H_
#define CHAINDAG_CODEGEN_DEBUG_LOCATION_WALK_H_

#include <vector>

#include "absl/container/inlined_vector.h"
#include "before_ra/slot_sharing.h"
#include "chaindag/emit/variable_locations.h"
#include "debug/displaced_stores.h"
#include "debug/local_values.h"
#include "debug/locator.h"

namespace chaindag::debug {

// If `id` is a call, adds those of its arguments that the locator knows while it is under way.
void DescribeArguments(const Dag& dag, const MachineFunction& function, InstrId id,
                       VariableLocations::Moment moment, Locator& locator, VariableLocations& out);

class LocationWalk {
 public:
  // `places` has been solved.
  LocationWalk(const Dag& dag, const MachineFunction& function, const SlotSharing& slots,
               const Definitions& definitions, ValuePlaces& places, Locator& locator,
               VariableLocations& out);

  void Run();

 private:
  using Index = LocalValues::Index;
  using Watchers = absl::InlinedVector<Index, 2>;

  void FindNodes(BlockId block);
  void Record(VariableLocations::Moment moment);
  void Wake(Watchers& watchers);
  void Locate(Index index);
  bool IsReadable(const DebugNote& note, Index local);

  const Dag& dag_;
  const MachineFunction& function_;
  const SlotSharing& slots_;
  const Definitions& definitions_;
  ValuePlaces& places_;
  Locator& locator_;
  VariableLocations& out_;
  LocalValues values_;
  DisplacedStores stores_;

  std::vector<NodeId> nodes_;  // At which each instruction of the block stands.
  IdVector<Index, VariableLocations::Expression> locations_;
  // The locals to look at again, when a value moves or an object's memory changes its state.
  IdVector<NameId, Watchers> value_watchers_;
  IdVector<FrameId, Watchers> object_watchers_;
  Watchers call_watchers_;
  std::vector<Index> woken_;
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_LOCATION_WALK_H_
