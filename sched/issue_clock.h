// Counts cycles as instructions issue in order, by the machine model's width and units.

#ifndef CHAINDAG_SCHED_ISSUE_CLOCK_H_
#define CHAINDAG_SCHED_ISSUE_CLOCK_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "chaindag/target/tables.h"

namespace chaindag::sched {

class IssueClock {
 public:
  explicit IssueClock(const MachineModel& model) : width_(model.issue_width) {
    for (const ExecutionUnitDesc& unit : model.units) free_at_.emplace_back(unit.count);
  }

  void Reset() {
    cycle_ = slots_ = 0;
    for (std::vector<uint32_t>& copies : free_at_) std::ranges::fill(copies, 0);
  }

  // The first cycle, from `ready` on, that has the slots and the units for it.
  uint32_t Earliest(const TimingDesc& timing, uint32_t ready) const {
    const bool fits = slots_ == 0 || (!timing.begins_group && slots_ + timing.slots <= width_);
    uint32_t cycle = std::max(ready, fits ? cycle_ : cycle_ + 1);
    for (const UnitUse use : timing.units) {
      cycle = std::max(cycle, std::ranges::min(free_at_[use.unit]));
    }
    return cycle;
  }

  // Returns its cycle.
  uint32_t Issue(const TimingDesc& timing, uint32_t ready) {
    const uint32_t cycle = Earliest(timing, ready);
    for (const UnitUse use : timing.units) {
      *std::ranges::min_element(free_at_[use.unit]) = cycle + use.cycles;
    }
    slots_ = (cycle == cycle_ ? slots_ : 0) + timing.slots;
    if (timing.ends_group) slots_ += (width_ - slots_ % width_) % width_;
    cycle_ = cycle + slots_ / width_;
    slots_ %= width_;
    return cycle;
  }

 private:
  const uint32_t width_;
  uint32_t cycle_ = 0;
  uint32_t slots_ = 0;                          // Taken in this cycle.
  std::vector<std::vector<uint32_t>> free_at_;  // For each copy of each unit.
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_ISSUE_CLOCK_H_
