// What a processor does that latencies, units and an issue width cannot say.

#ifndef CHAINDAG_SCHED_HAZARDS_H_
#define CHAINDAG_SCHED_HAZARDS_H_

#include "chaindag/machine/function.h"

namespace chaindag {

// Follows the instructions as the scheduler places them after allocation, from the top down. It
// sees all of them in their final order, those that cannot move too. Its state carries over into
// a block that the one before runs on into.
class HazardRecognizer {
 public:
  virtual ~HazardRecognizer() = default;

  // Control arrives by a call or a taken branch.
  virtual void Reset() = 0;
  // What it would waste to place the instruction next. The scheduler takes the lowest cost before
  // it weighs anything else; 0 is neutral, and less than that asks for the instruction now.
  virtual int Cost(const MachineFunction& function, InstrId id) const = 0;
  virtual void Issue(const MachineFunction& function, InstrId id) = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_SCHED_HAZARDS_H_
