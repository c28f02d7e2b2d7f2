// Puts the selected instructions of a block in order, before registers are allocated.

#ifndef CHAINDAG_SCHED_SCHEDULER_H_
#define CHAINDAG_SCHED_SCHEDULER_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "chaindag/machine/function.h"
#include "chaindag/machine/selected.h"
#include "chaindag/sched/schedule_priority.h"
#include "chaindag/target/target.h"

namespace chaindag {

struct ScheduleOptions {
  // Choose at random among the legal orders, to expose missing edges. A seed gives the same
  // schedules on every platform.
  std::optional<uint64_t> random_seed;
  // How many registers of a class the allocator may use. 0 means all.
  uint32_t max_registers = 0;
  // Chooses in place of the built-in priority and the random one. It must outlive the scheduler.
  SchedulePriority* priority = nullptr;
};

// A bottom-up list scheduler. It weighs register pressure, then latency, then source order, and
// keeps every other writer of a flags register away from between a producer and its readers.
//
// It keeps its storage, so use one for all blocks and functions.
class Scheduler {
 public:
  // What it took to get on when live flags blocked every ready unit, over all runs.
  struct Counters {
    uint64_t backtracks = 0;
    uint64_t clones = 0;
    uint64_t unfolds = 0;
    uint64_t flag_copies = 0;
  };

  explicit Scheduler(const Target& target, ScheduleOptions options = {});
  ~Scheduler();

  // Fills the block with its live-in copies and then its instructions. Fails if some flags can be
  // neither kept, recomputed nor copied. In unoptimised code, the built-in priority weighs only
  // source order, so that each line is done before the next begins.
  absl::Status Run(MachineFunction& function, const SelectedBlock& selected);

  const Counters& counters() const;

 private:
  class Pass;
  std::unique_ptr<Pass> pass_;
};

}  // namespace chaindag

#endif  // CHAINDAG_SCHED_SCHEDULER_H_
