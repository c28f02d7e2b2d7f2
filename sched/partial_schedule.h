// The bottom of a block as scheduled so far, and what is live above it.
//
// A range opens when its first reader is placed and closes when its producer is. An open range of
// flags blocks every unit that would write its register, or that expects other flags there:
//
//     ADDS   ─┐          the producer: closes the range
//     ·       │ live     no shift, compare or call may come here
//     ADCS   ◀┘          placed first: opens it

#ifndef CHAINDAG_SCHED_PARTIAL_SCHEDULE_H_
#define CHAINDAG_SCHED_PARTIAL_SCHEDULE_H_

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/target/target.h"
#include "graph.h"
#include "ready_set.h"

namespace chaindag::sched {

// The lowest register unit of a set.
inline FlagsMask FirstUnit(FlagsMask units) { return units & -units; }

class PartialSchedule {
 public:
  PartialSchedule(const Target& target, uint32_t max_registers, Graph& graph);

  // Starts on a newly built graph, by placing its terminator.
  void Start();
  // Puts a unit above those placed so far. Its successors must all be among them.
  void Place(UnitId id);
  // Takes back the last placement.
  void Retract();
  // Ends an open range of flags without its producer, because its readers have found another.
  void Abandon(RangeId flags);

  const Graph& graph() const { return graph_; }
  ReadySet& ready() { return ready_; }
  // From the bottom up.
  absl::Span<const UnitId> sequence() const { return sequence_; }

  // ---- Flags ----

  FlagsMask live_flags() const { return live_flags_; }
  // The range in the first of these live registers.
  RangeId LiveIn(FlagsMask flags) const { return live_[std::countr_zero(flags)]; }
  // The live flags that keep the unit from being placed now.
  FlagsMask Blockers(UnitId id) const;
  // Appends the ready units that touch live flags and yet are not blocked: producers, and up to
  // `limit` readers of each register.
  void AppendFlagUsers(size_t limit, std::vector<ReadySet::Entry>& users);

  // ---- Register pressure ----

  // Whether some bank of registers has reached its limit.
  bool is_tight() const { return tight_banks_ != 0; }
  // By how many registers placing the unit would change the pressure on such banks.
  int PressureChange(UnitId id) const;

 private:
  // Classes that share registers draw on one bank.
  struct Bank {
    int limit = 0;
    int pressure = 0;
  };
  struct Demand {
    uint8_t bank = 0;
    uint8_t registers = 0;  // Two for a pair; none for flags.
  };

  void Open(RangeId id);
  void Close(RangeId id);
  void AddPressure(const Range& range, int sign);
  int TightDemand(const Range& range) const;

  Graph& graph_;
  ReadySet ready_;
  std::vector<UnitId> sequence_;
  FlagsMask live_flags_ = 0;
  std::array<RangeId, 64> live_;  // By register unit.
  std::vector<Demand> demands_;   // By class.
  std::vector<Bank> banks_;       // By the largest class in each.
  int open_ranges_ = 0;           // Other than flags.
  int tight_banks_ = 0;
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_PARTIAL_SCHEDULE_H_
