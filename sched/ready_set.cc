#include "ready_set.h"

#include <utility>

namespace chaindag::sched {

void ReadySet::Clear() {
  if (size_ == 0) return;
  for (Group& group : groups_) group.heap.clear();
  size_ = 0;
  sum_ = 0;
}

uint32_t ReadySet::GroupFor(const Unit& unit) {
  const FlagsMask flags = unit.flags_read | unit.flags_written;
  uint32_t index = 0;
  for (const Group& group : groups_) {
    if (group.flags == flags && group.has_users == unit.has_users) return index;
    ++index;
  }
  groups_.push_back({.flags = flags, .has_users = unit.has_users});
  return index;
}

void ReadySet::Settle(std::vector<Entry>& heap, size_t slot, Entry entry) {
  const auto move_hole_to = [&](size_t other) {
    heap[slot] = heap[other];
    graph_.unit(heap[slot].unit).slot = std::exchange(slot, other);
  };
  while (slot > 0 && heap[(slot - 1) / 2].rank < entry.rank) move_hole_to((slot - 1) / 2);
  for (size_t child = 2 * slot + 1; child < heap.size(); child = 2 * slot + 1) {
    if (child + 1 < heap.size() && heap[child + 1].rank > heap[child].rank) ++child;
    if (heap[child].rank < entry.rank) break;
    move_hole_to(child);
  }
  heap[slot] = entry;
  graph_.unit(entry.unit).slot = slot;
}

void ReadySet::Add(UnitId id) {
  Unit& unit = graph_.unit(id);
  unit.state = Unit::State::kReady;
  unit.group = GroupFor(unit);
  ++size_;
  sum_ += id.index();
  const uint32_t bonus = unit.num_instrs == 0 ? kEmptyRank : unit.is_constant ? kConstantRank : 0;
  std::vector<Entry>& heap = groups_[unit.group].heap;
  heap.emplace_back();
  Settle(heap, heap.size() - 1, {id.index() + bonus, id});

  const FlagsMask only_read = unit.flags_read & ~unit.flags_written;
  if (only_read == 0) return;
  for (const EdgeId input : graph_.value_inputs(id)) {
    Edge& edge = graph_.edge(input);
    if (!edge.range || edge.is_listed_ready) continue;
    Range& range = graph_.range(edge.range);
    if ((range.flags & only_read) == 0) continue;
    edge.is_listed_ready = true;
    edge.next_ready_reader = std::exchange(range.ready_readers, input);
  }
}

void ReadySet::Remove(UnitId id) {
  Unit& unit = graph_.unit(id);
  unit.state = Unit::State::kWaiting;
  --size_;
  sum_ -= id.index();
  std::vector<Entry>& heap = groups_[unit.group].heap;
  const Entry last = heap.back();
  heap.pop_back();
  if (last.unit != id) Settle(heap, unit.slot, last);
}

void ReadySet::AppendReaders(RangeId flags, size_t limit, std::vector<Entry>& readers) {
  EdgeId* link = &graph_.range(flags).ready_readers;
  while (*link && limit != 0) {
    Edge& edge = graph_.edge(*link);
    if (graph_.unit(edge.to).state == Unit::State::kReady) {
      readers.push_back(entry(edge.to));
      link = &edge.next_ready_reader;
      --limit;
    } else {
      edge.is_listed_ready = false;
      *link = edge.next_ready_reader;
    }
  }
}

}  // namespace chaindag::sched
