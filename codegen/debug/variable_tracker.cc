#include "debug/variable_tracker.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "chaindag/emit/scope_tree.h"
#include "debug/location_walk.h"

namespace chaindag {

struct VariableTracker::State {
  void FindOffsets();
  void LocateHomes(debug::Locator& locator);

  const Dag& dag;
  MachineFunction& function;
  const SlotSharing& slots;
  const FrameLowering& frames;
  debug::Definitions definitions{dag, function};
  std::optional<debug::ValuePlaces> places;
  size_t checked_positions = 0;

  bool follows_values = false;
  std::vector<LiveIn> live_ins;
  debug::FrameOffsets offsets;
  VariableLocations locations;
};

namespace {

// That is all that unoptimised code usually has.
bool IsHomeInFrame(const Dag& dag, const DebugNote& note) {
  return !note.block && note.formula.gives == DebugFormula::Gives::kAddress &&
         note.formula.num_bytes == 0 && note.num_operands == 1 &&
         dag.Is(dag.debug_operands[note.first_operand].value, Opcode::kFrameIndex);
}

}  // namespace

VariableTracker::VariableTracker(const Dag& dag, MachineFunction& function,
                                 const SlotSharing& slots, const FrameLowering& frames)
    : state_(new State{dag, function, slots, frames}) {}

VariableTracker::~VariableTracker() = default;

absl::Status VariableTracker::AfterBuilding(bool keeps_order) {
  const Dag& dag = state_->dag;
  const auto needs_walk = [&](const DebugNote& note) {
    return !keeps_order || !IsHomeInFrame(dag, note);
  };
  // Where there are delay slots, instructions do not run in the order of their block.
  state_->follows_values = state_->function.target().properties().delay_slot_nop == kNoOpcode &&
                           std::ranges::any_of(dag.debug_notes, needs_walk);
  const DebugInfo& info = dag.module().debug_info;
  return ScopeTree::CheckPositions(info,
                                   std::exchange(state_->checked_positions, info.positions.size()));
}

std::vector<LiveIn>* VariableTracker::BeforeAllocation(absl::Span<const VReg> registers) {
  if (!state_->follows_values) return nullptr;
  state_->definitions.BeforeAllocation(registers);
  return &state_->live_ins;
}

void VariableTracker::AfterAllocation() {
  if (state_->follows_values) state_->definitions.AfterAllocation(state_->live_ins);
}

void VariableTracker::State::FindOffsets() {
  const IdVector<FrameId, FrameObject>& objects = function.frame.objects;
  offsets.assign(objects.size(), std::nullopt);
  const std::optional<int64_t> depth = frames.depth();
  locations.has_frame_base = depth.has_value();
  if (!depth) return;
  for (const FrameId id : frames.objects()) offsets[id] = objects[id].offset - *depth;
  for (const FrameId id : objects.ids()) {
    if (objects[id].kind == FrameObject::Kind::kIncomingArgument) offsets[id] = objects[id].offset;
    if (const FrameId slot = slots.SharedSlotOf(id)) offsets[id] = offsets[slot];
  }
}

void VariableTracker::State::LocateHomes(debug::Locator& locator) {
  for (const DebugNote& note : dag.debug_notes) {
    locator.expression.clear();
    if (IsHomeInFrame(dag, note) && locator.Locate(note, 0, 0, /*is_piece=*/false))
      locations.changes.push_back({0, note.local, locations.Keep(locator.expression)});
  }
  VariableLocations::Moment moment = 1;
  for (const BlockId block : function.layout) {
    for (const InstrId id : function.block(block).instrs) {
      debug::DescribeArguments(dag, function, id, moment, locator, locations);
      moment += 2;
    }
  }
}

const VariableLocations& VariableTracker::Locate(bool is_optimized) {
  State& state = *state_;
  VariableLocations& locations = state.locations;
  locations.changes.clear();
  locations.arguments.clear();
  locations.bytes.clear();
  locations.lists_all_calls = is_optimized;
  state.FindOffsets();
  if (!state.follows_values) {
    debug::Locator locator(state.dag, state.function, state.offsets, state.definitions, nullptr);
    // Line tables alone have no use for arguments.
    if (!state.dag.module().debug_info.locals.empty()) state.LocateHomes(locator);
    return locations;
  }
  state.definitions.FindResults();
  debug::ValuePlaces& places =
      state.places ? *state.places : state.places.emplace(state.function, state.definitions);
  places.Solve();
  debug::Locator locator(state.dag, state.function, state.offsets, state.definitions, &places);
  debug::LocationWalk(state.dag, state.function, state.slots, state.definitions, places, locator,
                      locations)
      .Run();
  return locations;
}

}  // namespace chaindag
