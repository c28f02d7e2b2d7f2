// Gets the scheduler going again when live flags block every ready unit.
//
// With P the producer of the flags, R their reader and B a blocked unit, in program order:
//
//     backtrack    P  R  B                  unless R needs B
//     clone        P  B  P' R               unless P makes an access
//     unfold       load  P  B  P' R         P and P' share what was loaded
//     copy         P save  B  restore  R
//
// It always ends. Backtracking has a budget. A clone or a restore is placed at once and for good,
// and a load or a save joins the unit of P, so nothing new ever waits to be scheduled. A restore
// ends a range, and a clone trades one for those that P reads, which start higher in the graph.

#ifndef CHAINDAG_SCHED_UNBLOCKER_H_
#define CHAINDAG_SCHED_UNBLOCKER_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/machine/function.h"
#include "chaindag/sched/scheduler.h"
#include "graph.h"
#include "partial_schedule.h"

namespace chaindag::sched {

class Unblocker {
 public:
  Unblocker(Graph& graph, PartialSchedule& schedule) : graph_(graph), schedule_(schedule) {}

  // Starts on a newly built graph.
  void Start(MachineFunction& function);
  // Takes one step. The next choice may find everything blocked still.
  absl::Status Unblock();

  const Scheduler::Counters& counters() const { return counters_; }

 private:
  bool Backtrack(UnitId blocked);
  // Whether the unit placed at `position` depends on `blocked`, or the budget ran out.
  bool MayDependOn(size_t position, UnitId blocked);

  // Frees the first of these live registers, if it can.
  bool Evict(FlagsMask flags);
  // The fold to undo before the unit is cloned, or null.
  const FoldDesc* FoldIn(UnitId id) const;
  bool CanClone(UnitId id) const;
  bool IsCheapToClone(RangeId flags) const;
  bool CanCopy(RangeId flags) const;
  void Unfold(UnitId id, const FoldDesc& fold);
  void Clone(UnitId id);
  InstrId CloneWithFreshOutputs(InstrId id);
  void DropIfUnused(UnitId id);
  void Copy(RangeId flags);
  // Has the scheduled readers of the flags read another register.
  void Redirect(RangeId flags, VReg replacement);

  Graph& graph_;
  PartialSchedule& schedule_;
  MachineFunction* function_ = nullptr;
  Scheduler::Counters counters_;

  size_t settled_ = 0;  // So many placements cannot be taken back.
  int64_t backtrack_budget_ = 0;
  uint32_t searches_ = 0;
  uint32_t evictions_in_a_row_ = 0;

  std::vector<ReadySet::Entry> blocked_;
  std::vector<InstrId> instrs_;
  std::vector<std::pair<VReg, VReg>> renamed_;  // From the original's outputs to the clone's.
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_UNBLOCKER_H_
