// The choice of the next unit.

#ifndef CHAINDAG_SCHED_PRIORITY_H_
#define CHAINDAG_SCHED_PRIORITY_H_

#include <cstdint>
#include <memory>

#include "chaindag/sched/schedule_priority.h"
#include "graph.h"
#include "partial_schedule.h"

namespace chaindag::sched {

class Priority {
 public:
  virtual ~Priority() = default;

  virtual void BeginBlock(const MachineFunction& /*function*/) {}
  // A ready unit that no live flags block, or none if it finds none.
  virtual UnitId Choose(PartialSchedule& schedule) = 0;
};

// Register pressure, then latency, then source order.
std::unique_ptr<Priority> MakePressurePriority();

// Source order, but for constants and the producers of flags, which go right above their users.
std::unique_ptr<Priority> MakeSourcePriority();

// Any unit, with equal chances.
std::unique_ptr<Priority> MakeRandomPriority(uint64_t seed);

// Whichever unit `chooser` wants.
std::unique_ptr<Priority> MakeCustomPriority(SchedulePriority& chooser);

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_PRIORITY_H_
