#include "chaindag/sched/scheduler.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "graph.h"
#include "partial_schedule.h"
#include "priority.h"
#include "source_order.h"
#include "unblocker.h"

namespace chaindag {

class Scheduler::Pass {
 public:
  Pass(const Target& target, ScheduleOptions options)
      : schedule_(target, options.max_registers, graph_),
        unblocker_(graph_, schedule_),
        chosen_(options.priority != nullptr ? sched::MakeCustomPriority(*options.priority)
                : options.random_seed       ? sched::MakeRandomPriority(*options.random_seed)
                                            : nullptr) {}

  absl::Status Run(MachineFunction& function, const SelectedBlock& selected) {
    const bool keeps_order = !function.is_optimized;
    std::vector<InstrId>& instrs = function.block(selected.block).instrs;
    instrs.clear();
    instrs.reserve(selected.live_in_copies.size() + selected.instrs.size());
    for (const InstrId copy : selected.live_in_copies) instrs.push_back(copy);
    // The terminator comes last, which leaves one other unit no choice.
    if (selected.units.size() <= 2) {
      for (const SelectedBlock::Unit& unit : selected.units) {
        for (const InstrId instr : selected.InstrsOf(unit)) instrs.push_back(instr);
      }
      return absl::OkStatus();
    }
    if (keeps_order && !chosen_ && source_order_.Append(function, selected, instrs))
      return absl::OkStatus();

    CHAINDAG_RETURN_IF_ERROR(graph_.Build(function, selected));
    unblocker_.Start(function);
    sched::Priority& priority = chosen_ ? *chosen_ : keeps_order ? *by_source_ : *by_pressure_;
    priority.BeginBlock(function);
    schedule_.Start();
    while (schedule_.ready().size() != 0) {
      if (const sched::UnitId next = Choose(priority)) {
        schedule_.Place(next);
      } else {
        CHAINDAG_RETURN_IF_ERROR(unblocker_.Unblock());
      }
    }
    if (schedule_.sequence().size() != graph_.num_units()) {
      return absl::InternalError(
          absl::StrCat("bb.", selected.block.index(), ": the selected instructions form a cycle"));
    }
    const absl::Span<const sched::UnitId> sequence = schedule_.sequence();
    for (auto unit = sequence.rbegin(); unit != sequence.rend(); ++unit) {
      for (const InstrId instr : graph_.instrs(*unit)) instrs.push_back(instr);
    }
    return absl::OkStatus();
  }

  const Counters& counters() const { return unblocker_.counters(); }

 private:
  sched::UnitId Choose(sched::Priority& priority) {
    if (schedule_.ready().size() != 1) return priority.Choose(schedule_);
    const sched::UnitId only = schedule_.ready().only();
    return schedule_.Blockers(only) == 0 ? only : sched::UnitId();
  }

  sched::SourceOrder source_order_;
  sched::Graph graph_;
  sched::PartialSchedule schedule_;
  sched::Unblocker unblocker_;
  std::unique_ptr<sched::Priority> chosen_;  // By the options, or null.
  std::unique_ptr<sched::Priority> by_pressure_ = sched::MakePressurePriority();
  std::unique_ptr<sched::Priority> by_source_ = sched::MakeSourcePriority();
};

Scheduler::Scheduler(const Target& target, ScheduleOptions options)
    : pass_(std::make_unique<Pass>(target, options)) {}

Scheduler::~Scheduler() = default;

absl::Status Scheduler::Run(MachineFunction& function, const SelectedBlock& selected) {
  return pass_->Run(function, selected);
}

const Scheduler::Counters& Scheduler::counters() const { return pass_->counters(); }

}  // namespace chaindag
