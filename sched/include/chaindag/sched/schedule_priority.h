// A scheduling priority: which of the instructions that are ready goes next.

#ifndef CHAINDAG_SCHED_SCHEDULE_PRIORITY_H_
#define CHAINDAG_SCHED_SCHEDULE_PRIORITY_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "chaindag/machine/function.h"

namespace chaindag {

// The scheduler fills a block from the bottom up, and offers only what is legal. So a priority can
// make code slow, but never wrong.
class SchedulePriority {
 public:
  struct Candidate {
    absl::Span<const InstrId> instrs;  // One, or a run that stays together. Never empty.
    uint32_t stall = 0;                // How long its users would wait for it, if it went here.
    int pressure_change = 0;           // In live registers above it, of the kinds that are scarce.
  };

  virtual ~SchedulePriority() = default;

  // The index of the candidate to put directly above those placed so far. There are at least two,
  // in source order with constants last, so always choosing the last keeps that order.
  virtual size_t ChooseLast(const MachineFunction& function,
                            absl::Span<const Candidate> candidates) = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_SCHED_SCHEDULE_PRIORITY_H_
