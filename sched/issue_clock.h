// Counts cycles as instructions issue in order, by the machine model's width and units.

#ifndef CHAINDAG_SCHED_ISSUE_CLOCK_H_
#define CHAINDAG_SCHED_ISSUE_CLOCK_H_

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "chaindag/target/tables.h"

namespace chaindag::sched {

class IssueClock {
 public:
  explicit IssueClock(const MachineModel& model) : width_(model.issue_width) {
    for (const ExecutionUnitDesc& unit : model.units) {
      first_copy_.push_back(free_at_.size());
      free_at_.resize(free_at_.size() + unit.count);
    }
    first_copy_.push_back(free_at_.size());
  }

  void Reset() {
    cycle_ = slots_ = 0;
    std::ranges::fill(free_at_, 0);
  }

  // The first cycle, from `ready` on, that has the slots and the units for it.
  uint32_t Earliest(const TimingDesc& timing, uint32_t ready) const {
    const bool fits = slots_ == 0 || (!timing.begins_group && slots_ + timing.slots <= width_);
    uint32_t cycle = std::max(ready, fits ? cycle_ : cycle_ + 1);
    for (const UnitUse use : timing.units) {
      cycle = std::max(cycle, free_at_[first_copy_[use.unit]]);
    }
    return cycle;
  }

  // Returns its cycle.
  uint32_t Issue(const TimingDesc& timing, uint32_t ready) {
    const uint32_t cycle = Earliest(timing, ready);
    for (const UnitUse use : timing.units) {
      const uint32_t until = cycle + use.cycles;
      uint32_t copy = first_copy_[use.unit];
      for (; copy + 1 < first_copy_[use.unit + 1] && free_at_[copy + 1] < until; ++copy)
        free_at_[copy] = free_at_[copy + 1];
      free_at_[copy] = until;
    }
    slots_ = (cycle == cycle_ ? slots_ : 0) + timing.slots;
    for (cycle_ = cycle; slots_ >= width_; slots_ -= width_) ++cycle_;
    if (timing.ends_group && std::exchange(slots_, 0) != 0) ++cycle_;
    return cycle;
  }

 private:
  const uint32_t width_;
  uint32_t cycle_ = 0;
  uint32_t slots_ = 0;             // Taken in this cycle.
  std::vector<uint32_t> free_at_;  // For each copy of each unit, the soonest first.
  std::vector<uint32_t> first_copy_;
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_ISSUE_CLOCK_H_
