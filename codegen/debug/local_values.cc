#include "debug/local_values.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "chaindag/emit/scope_tree.h"

namespace chaindag::debug {
namespace {

using Gives = DebugFormula::Gives;

// A local with more is one slice, which a note on a part of it leaves optimised out.
constexpr size_t kMaxSlices = 64;
// No more than this pass from one block to the next, so that the work is not quadratic.
constexpr size_t kMaxFacts = 1024;

// What a note says. An address is that of the whole local, so its bytes do not count.
auto MeaningOf(const Dag& dag, const DebugNote& note) {
  const DebugFormula& formula = note.formula;
  const bool is_address = formula.gives == Gives::kAddress;
  absl::InlinedVector<std::pair<ValueId, uint32_t>, 1> operands;
  for (uint32_t i = note.first_operand; i < note.first_operand + note.num_operands; ++i)
    operands.emplace_back(dag.debug_operands[i].value, dag.debug_operands[i].bits);
  return std::tuple(formula.gives, absl::string_view(formula.expression),
                    is_address ? 0 : formula.first_byte, is_address ? 0 : formula.num_bytes,
                    std::move(operands));
}

// For each block, the earliest node that may still run once it is entered.
IdVector<BlockId, NodeId> FindHorizons(const Dag& dag) {
  IdVector<BlockId, NodeId> horizons(dag.num_blocks());
  const absl::Span<const BlockId> order = dag.block_order();
  for (const BlockId block : order) horizons[block] = dag.block(block).first;
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto block = order.rbegin(); block != order.rend(); ++block) {
      for (const Successor& edge : dag.block(*block).successors) {
        changed |= horizons[edge.block] < horizons[*block];
        horizons[*block] = std::min(horizons[*block], horizons[edge.block]);
      }
    }
  }
  return horizons;
}

}  // namespace

LocalValues::LocalValues(const Dag& dag, const SlotSharing& slots)
    : dag_(dag), info_(dag.module().debug_info) {
  CutLocals();
  ListNotes();
  ListLifetimes(slots);
  FindScopeEnds();
  FindConstantFacts();
  Solve();
  changed_locals.clear();
  for (const Index local : locals_.ids()) changed_locals.push_back(local);
}

// ---- From notes to events ----

void LocalValues::CutLocals() {
  for (const DebugNote& note : dag_.debug_notes) {
    Index& index = indices_[note.local];
    const uint32_t bytes = info_.locals[note.local].bytes;
    if (!index)
      index = locals_.Add({.id = note.local, .bounds = {0, bytes != 0 ? bytes : kOpenEnd}});
    auto& bounds = locals_[index].bounds;
    const DebugFormula& formula = note.formula;
    if (formula.num_bytes != 0)
      bounds.insert(bounds.end(), {formula.first_byte, formula.first_byte + formula.num_bytes});
  }
  for (const Index index : locals_.ids()) {
    auto& bounds = locals_[index].bounds;
    std::ranges::sort(bounds);
    bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
    if (bounds.size() > kMaxSlices + 1) bounds = {0, bounds.back()};
    locals_[index].first_slice = SliceId(slices_.size());
    slices_.resize(slices_.size() + bounds.size() - 1, {.local = index});
  }
}

void LocalValues::ListNotes() {
  absl::flat_hash_map<decltype(MeaningOf(dag_, DebugNote())), uint32_t> firsts;
  IdVector<SliceId, bool> has_home(slices_.size(), false);
  for (uint32_t index = 0; index < dag_.debug_notes.size(); ++index) {
    const DebugNote& note = dag_.debug_notes[index];
    const bool says_nothing = note.num_operands == 0 && note.formula.expression.empty();
    AddEvents(
        index,
        says_nothing ? kNothing : firsts.try_emplace(MeaningOf(dag_, note), index).first->second,
        has_home);
  }
}

void LocalValues::AddEvents(uint32_t index, uint32_t meaning, IdVector<SliceId, bool>& has_home) {
  const DebugNote& note = dag_.debug_notes[index];
  const Local& local = locals_[indices_[note.local]];
  const uint32_t first = note.formula.first_byte;
  const uint32_t end = note.formula.num_bytes != 0 ? first + note.formula.num_bytes : kOpenEnd;
  for (size_t i = 0; i + 1 < local.bounds.size(); ++i) {
    if (local.bounds[i + 1] <= first || local.bounds[i] >= end) continue;
    const SliceId slice(local.first_slice.index() + i);
    const bool covers = local.bounds[i] >= first && local.bounds[i + 1] <= end;
    if (!note.block) {
      // Of two homes, neither can be trusted.
      const bool has_other = has_home[slice] && slices_[slice].note != meaning;
      slices_[slice].note = covers && !has_other ? meaning : kNothing;
      has_home[slice] = true;
    } else if (covers || meaning == kNothing || note.formula.gives != Gives::kAddress) {
      events_.push_back({note.before, slice, covers ? meaning : kNothing});
    }
  }
}

void LocalValues::ListLifetimes(const SlotSharing& slots) {
  std::vector<Event> lifetimes;
  for (const NodeId id : IdRange<NodeId>(0, dag_.num_nodes())) {
    const Node& node = dag_.node(id);
    if (node.opcode != Opcode::kMarker) continue;
    const MemOperand& marker = dag_.mem_operand(dag_.MemOperandOf(node));
    const FrameId object(marker.object.id);
    if (marker.kind != MemOperand::Kind::kLifetime || !slots.SharedSlotOf(object)) continue;
    SliceId& slice = object_slices_[object];
    if (!slice) slice = slices_.Add({.object = object});
    lifetimes.push_back({id, slice, marker.ends_lifetime ? kNothing : 0});
  }
  std::vector<Event> all(events_.size() + lifetimes.size());
  std::ranges::merge(events_, lifetimes, all.begin(), {}, &Event::before, &Event::before);
  events_ = std::move(all);
}

void LocalValues::FindScopeEnds() {
  if (locals_.empty()) return;
  ScopeTree tree(info_);
  tree.BeginFunction(info_.locals[locals_.front().id].scope);
  IdVector<ScopeId, NodeId> ends;
  const auto end_of = [&](PositionId position) -> NodeId& {
    const ScopeId scope = tree.ScopeOf(position);
    ends.resize(tree.scopes().size(), NodeId(0));
    return ends[scope];
  };
  for (const NodeId id : IdRange<NodeId>(0, dag_.num_nodes())) {
    if (const PositionId position = dag_.PositionOf(id)) end_of(position) = id;
  }
  for (size_t index = ends.size(); index-- > 1;) {
    NodeId& outer = ends[tree.scopes()[ScopeId(index)].parent];
    outer = std::max(outer, ends[ScopeId(index)]);
  }
  for (Slice& slice : slices_) {
    if (slice.local) slice.last_use = end_of(info_.locals[locals_[slice.local].id].scope);
  }
}

// Such as a parameter that is never assigned.
void LocalValues::FindConstantFacts() {
  const NodeId end_of_entry = dag_.block(BlockId(0)).terminator;
  IdVector<SliceId, uint32_t> notes(slices_.size(), kNothing);
  IdVector<SliceId, bool> is_seen(slices_.size(), false);
  for (const Event& event : events_) {
    const bool holds =
        is_seen[event.slice] ? notes[event.slice] == event.note : event.before <= end_of_entry;
    notes[event.slice] = holds ? event.note : kNothing;
    is_seen[event.slice] = true;
  }
  for (const SliceId slice : notes.ids()) {
    if (notes[slice] != kNothing) everywhere_.emplace_back(slice.index(), notes[slice]);
  }
}

void LocalValues::Solve() {
  const IdVector<BlockId, NodeId> horizons = FindHorizons(dag_);
  at_start_ = SolveForward(dag_, dag_.block_order(), [&](BlockId block, Facts& facts) {
    std::erase_if(facts, [&](const Fact& fact) {
      return slices_[SliceId(fact.first)].last_use < horizons[block];
    });
    BeginBlock(block, facts);
    PassEvents(dag_.block(block).terminator);
    changed_locals.clear();
    changed_objects.clear();
    Facts at_end;
    for (const SliceId slice : touched_) {
      if (slices_[slice].note != kNothing) at_end.emplace_back(slice.index(), slices_[slice].note);
    }
    std::ranges::sort(at_end);
    at_end.erase(std::ranges::unique(at_end).begin(), at_end.end());
    at_end.resize(std::min(at_end.size(), kMaxFacts));
    return at_end;
  });
  block_ = BlockId();
  Load(everywhere_);
}

// ---- Moving about ----

void LocalValues::Set(SliceId id, uint32_t note) {
  Slice& slice = slices_[id];
  if (std::exchange(slice.note, note) == note) return;
  slice.local ? changed_locals.push_back(slice.local) : changed_objects.push_back(slice.object);
}

void LocalValues::Load(const Facts& facts) {
  for (const SliceId slice : touched_) {
    if (!std::ranges::binary_search(facts, slice.index(), {}, &Fact::first)) Set(slice, kNothing);
  }
  touched_.clear();
  for (const auto& [slice, note] : facts) Set(touched_.emplace_back(slice), note);
}

void LocalValues::BeginBlock(BlockId block, const Facts& facts) {
  block_ = block;
  Load(facts);
  next_event_ = std::ranges::lower_bound(events_, dag_.block(block).first, {}, &Event::before) -
                events_.begin();
}

// Backwards too, since the scheduler has its own order.
void LocalValues::PassEvents(NodeId node) {
  for (; next_event_ < events_.size() && events_[next_event_].before <= node; ++next_event_) {
    Event& event = events_[next_event_];
    event.previous = slices_[event.slice].note;
    Set(touched_.emplace_back(event.slice), event.note);
  }
  for (; next_event_ != 0 && events_[next_event_ - 1].before > node; --next_event_) {
    touched_.pop_back();
    Set(events_[next_event_ - 1].slice, events_[next_event_ - 1].previous);
  }
}

void LocalValues::MoveTo(NodeId node) {
  if (!node) {
    if (std::exchange(block_, BlockId())) Load(everywhere_);
    return;
  }
  if (const BlockId block = dag_.node(node).block; block != block_)
    BeginBlock(block, at_start_[block]);
  PassEvents(node);
}

bool LocalValues::OwnsItsSlot(FrameId object) const {
  const auto found = object_slices_.find(object);
  return found == object_slices_.end() || slices_[found->second].note != kNothing;
}

}  // namespace chaindag::debug
