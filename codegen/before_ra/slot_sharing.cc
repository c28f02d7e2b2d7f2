#include "before_ra/slot_sharing.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/inlined_vector.h"

namespace chaindag {
namespace {

// Each batch walks the function. Any objects left over are the smallest, and keep their own slots.
constexpr size_t kMaxBatches = 32;

bool IsLifetime(const MemOperand& operand) { return operand.kind == MemOperand::Kind::kLifetime; }

}  // namespace

void SlotSharing::Run() {
  objects_.clear();
  if (function_.frame.objects.empty() || std::ranges::none_of(function_.mem_operands, IsLifetime)) {
    return;
  }
  markers_.clear();
  objects_.assign(function_.frame.objects.size(), {});
  for (const BlockId block : function_.layout) TakeMarkers(block);
  // A second return leads back into lives that the markers have ended.
  if (!function_.is_optimized || function_.frame.has_call_that_returns_twice) return;
  ChooseCandidates();
  const uint64_t shared_before = shared_;
  for (size_t batch = 0; batch * kBatch + 1 < candidates_.size(); ++batch) {
    FindLive(batch);
    AssignSlots(absl::MakeConstSpan(candidates_).subspan(batch * kBatch, kBatch),
                FindConflicts(batch));
  }
  if (shared_ != shared_before) Rewrite();
}

void SlotSharing::NoteUse(BlockId block, FrameId object, size_t place) {
  Object& known = objects_[object];
  if (std::exchange(known.user, block) != block) {
    known.use = uses_.size();
    uses_.push_back({UINT32_MAX, object});
  }
  uses_[known.use].place = std::min<size_t>(uses_[known.use].place, place);
}

// An access counts where the input had it, if that is earlier. Otherwise the two objects in a slot
// might be accessed in another order than the input's, which the order checker would not accept.
void SlotSharing::TakeMarkers(BlockId block) {
  lifetimes_.clear();
  uses_.clear();
  std::vector<InstrId>& instrs = function_.block(block).instrs;
  for (InstrId& id : instrs) {
    for (const Operand& operand : function_.operands(id)) {
      if (operand.kind == Operand::Kind::kFrame) NoteUse(block, operand.frame(), lifetimes_.size());
    }
    for (const MemOperandId memory : function_.instr(id).memory) {
      if (!memory) break;
      const MemOperand& access = function_.mem_operands[memory];
      if (IsLifetime(access)) {
        lifetimes_.push_back(memory);
        id = InstrId();
      } else if (access.object.kind == MemObject::Kind::kFrame) {
        NoteUse(block, FrameId(access.object.id),
                std::ranges::lower_bound(lifetimes_, memory) - lifetimes_.begin());
      }
    }
  }
  std::erase(instrs, InstrId());

  std::ranges::sort(uses_, {}, &Use::place);
  auto use = uses_.begin();
  for (size_t place = 0;; ++place) {
    for (; use != uses_.end() && use->place == place; ++use)
      markers_.push_back({block, use->object, Marker::Kind::kUse});
    if (place == lifetimes_.size()) return;
    const MemOperand& marker = function_.mem_operands[lifetimes_[place]];
    markers_.push_back({block, FrameId(marker.object.id),
                        marker.ends_lifetime ? Marker::Kind::kEnd : Marker::Kind::kStart});
    objects_[markers_.back().object].is_started |= !marker.ends_lifetime;
  }
}

// An object that no marker starts is live from the function's entry.
void SlotSharing::ChooseCandidates() {
  const IdVector<FrameId, FrameObject>& frame = function_.frame.objects;
  candidates_.clear();
  for (const FrameId id : objects_.ids()) {
    if (objects_[id].user && objects_[id].is_started &&
        (frame[id].kind == FrameObject::Kind::kLocal ||
         frame[id].kind == FrameObject::Kind::kArray)) {
      candidates_.push_back(id);
    }
  }
  std::ranges::sort(candidates_, {}, [&](FrameId id) { return std::pair(-frame[id].size, id); });
  candidates_.resize(std::min(candidates_.size(), kMaxBatches * kBatch));
  for (uint32_t rank = 0; rank < candidates_.size(); ++rank) {
    objects_[candidates_[rank]].rank = rank;
  }
}

SlotSharing::Set SlotSharing::Member(const Marker& marker, size_t batch) const {
  const uint32_t rank = objects_[marker.object].rank;
  return rank / kBatch == batch ? Set{1} << rank % kBatch : 0;
}

// A block is queued again only when one of its two sets has grown, which each can do 64 times. An
// end does not undo a use, since the address may be kept for the object's next life.
void SlotSharing::FindLive(size_t batch) {
  flow_.assign(function_.num_blocks(), {});
  for (const Marker& marker : markers_) {
    Flow& flow = flow_[marker.block];
    const Set member = Member(marker, batch);
    if (marker.kind == Marker::Kind::kUse) {
      flow.uses |= member;
    } else if (marker.kind == Marker::Kind::kStart) {
      flow.starts |= member;
    } else {
      flow.starts &= ~member;
      flow.ends |= member;
    }
  }
  work_ = function_.layout;
  for (size_t next = 0; next < work_.size(); ++next) {
    const BlockId id = work_[next];
    flow_[id].is_queued = false;
    const Set started = (flow_[id].started & ~flow_[id].ends) | flow_[id].starts;
    const Set used = flow_[id].used | flow_[id].uses;
    for (const Successor& successor : function_.block(id).successors) {
      Flow& flow = flow_[successor.block];
      if ((started & ~flow.started) == 0 && (used & ~flow.used) == 0) continue;
      flow.started |= started;
      flow.used |= used;
      if (!std::exchange(flow.is_queued, true)) work_.push_back(successor.block);
    }
  }
}

// Two lives overlap only if one begins within the other.
std::array<SlotSharing::Set, SlotSharing::kBatch> SlotSharing::FindConflicts(size_t batch) {
  std::array<Set, kBatch> conflicts = {};
  for (const Marker& marker : markers_) {
    const Set member = Member(marker, batch);
    Flow& flow = flow_[marker.block];
    if (marker.kind == Marker::Kind::kEnd) {
      flow.started &= ~member;
    } else {
      (marker.kind == Marker::Kind::kUse ? flow.used : flow.started) |= member;
    }
    const Set live = flow.started & flow.used;
    if ((member & live) != 0) conflicts[std::countr_zero(member)] |= live;
  }
  return conflicts;
}

void SlotSharing::AssignSlots(absl::Span<const FrameId> batch,
                              const std::array<Set, kBatch>& conflicts) {
  struct Slot {
    FrameId owner;  // The first and largest.
    Set members;
    Set conflicts;
  };
  absl::InlinedVector<Slot, kBatch> slots;
  for (size_t i = 0; i < batch.size(); ++i) {
    const Set member = Set{1} << i;
    auto* slot = std::ranges::find_if(slots, [&](const Slot& each) {
      return (each.members & conflicts[i]) == 0 && (each.conflicts & member) == 0;
    });
    if (slot == slots.end()) {
      slots.push_back({batch[i], member, conflicts[i]});
      continue;
    }
    slot->members |= member;
    slot->conflicts |= conflicts[i];
    objects_[batch[i]].slot = objects_[slot->owner].slot = slot->owner;
    FrameObject& owner = function_.frame.objects[slot->owner];
    const FrameObject& guest = function_.frame.objects[batch[i]];
    owner.align = std::max(owner.align, guest.align);
    // A slot that ever holds an array must lie with the arrays, next to the canary.
    if (guest.kind == FrameObject::Kind::kArray) owner.kind = guest.kind;
    ++shared_;
  }
}

void SlotSharing::Rewrite() {
  for (const BlockId block : function_.layout) {
    for (const InstrId id : function_.block(block).instrs) {
      for (Operand& operand : function_.operands(id)) {
        if (operand.kind != Operand::Kind::kFrame) continue;
        if (const FrameId slot = objects_[operand.frame()].slot) operand.id = slot.index();
      }
    }
  }
  // An oracle would still take two objects in one slot, or pointers to them, to be apart.
  for (MemOperand& access : function_.mem_operands) {
    const FrameId slot = access.object.kind == MemObject::Kind::kFrame
                             ? objects_[FrameId(access.object.id)].slot
                             : FrameId();
    if (slot) access.object.id = slot.index();
    if (slot || !access.object.is_identified()) access.operation = MemOperand::kNoOperation;
  }
}

}  // namespace chaindag
