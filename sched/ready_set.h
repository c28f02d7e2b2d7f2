// The units whose successors are all scheduled.
//
// Live flags can block thousands of ready units at once, and free them a step later. So units are
// grouped by the flags that they touch, and a blocked group is passed over as a whole. Those that
// would close a range are grouped apart too, so that a look at the front of each group finds some.

#ifndef CHAINDAG_SCHED_READY_SET_H_
#define CHAINDAG_SCHED_READY_SET_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "graph.h"

namespace chaindag::sched {

class ReadySet {
 public:
  struct Entry {
    // The later in the source, the higher. Constants and empty units, whose place in the source
    // means nothing, are above all others.
    uint32_t rank;
    UnitId unit;
  };
  struct Group {
    FlagsMask flags = 0;
    bool has_users = false;
    std::vector<Entry> heap;  // The highest rank is first.
  };
  static constexpr uint32_t kConstantRank = uint32_t{1} << 30;
  static constexpr uint32_t kEmptyRank = uint32_t{1} << 31;

  explicit ReadySet(Graph& graph) : graph_(graph) {}

  void Clear();
  void Add(UnitId id);
  // Leaves the unit waiting.
  void Remove(UnitId id);

  size_t size() const { return size_; }
  // Requires that there is just one.
  UnitId only() const { return UnitId(sum_); }
  absl::Span<const Group> groups() const { return groups_; }
  Entry entry(UnitId id) const { return groups_[graph_.unit(id).group].heap[graph_.unit(id).slot]; }

  // Appends up to `limit` ready units that read the flags and leave them as they are.
  void AppendReaders(RangeId flags, size_t limit, std::vector<Entry>& readers);

 private:
  uint32_t GroupFor(const Unit& unit);
  // Puts the entry into the hole at `slot`, or as far above or below as its rank demands.
  void Settle(std::vector<Entry>& heap, size_t slot, Entry entry);

  Graph& graph_;
  std::vector<Group> groups_;
  size_t size_ = 0;
  uint32_t sum_ = 0;  // Of the units' indices.
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_READY_SET_H_
