#include "partial_schedule.h"

#include <algorithm>
#include <utility>

namespace chaindag::sched {
namespace {

UnitMask UnitsOfClass(const Target& target, const RegisterClassDesc& reg_class) {
  UnitMask units = 0;
  for (const PhysReg reg : reg_class.registers) units |= target.units(reg);
  return units;
}

}  // namespace

PartialSchedule::PartialSchedule(const Target& target, uint32_t max_registers, Graph& graph)
    : graph_(graph), ready_(graph) {
  const absl::Span<const RegisterClassDesc> classes = target.tables().classes;
  for (size_t index = 0; index < classes.size(); ++index) {
    const RegisterClassDesc& own = classes[index];
    // Classes that overlap share one count of pressure, their *bank*. It is that of the class with
    // the smallest registers, so a pair counts as two of those.
    const auto width = [&](size_t each) {
      const absl::Span<const PhysReg> registers = classes[each].registers;
      return registers.empty() ? 1 : static_cast<int>(target.unit_list(registers[0]).size());
    };
    const UnitMask own_units = UnitsOfClass(target, own);
    size_t bank = index;
    for (size_t other = 0; other < classes.size(); ++other) {
      if ((own_units & UnitsOfClass(target, classes[other])) != 0 &&
          std::pair(width(other), other) < std::pair(width(bank), bank)) {
        bank = other;
      }
    }
    const int registers = width(index) / width(bank);
    demands_.push_back({static_cast<uint8_t>(bank),
                        static_cast<uint8_t>(own.is_flags ? 0 : std::max(registers, 1))});

    // A bank is *tight* when half of it is in use. The other half is left for values that live
    // through the block, which the scheduler cannot see.
    size_t usable = own.registers.size();
    if (max_registers != 0) usable = std::min<size_t>(usable, max_registers);
    banks_.push_back({.limit = std::max(static_cast<int>(usable / 2), 1)});
  }
}

void PartialSchedule::Start() {
  ready_.Clear();
  sequence_.clear();
  live_flags_ = 0;
  if (open_ranges_ != 0) {
    for (Bank& bank : banks_) bank.pressure = 0;
    open_ranges_ = tight_banks_ = 0;
  }
  const UnitId terminator(graph_.num_units() - 1);
  for (const UnitId id : IdRange<UnitId>(0, terminator.index())) {
    if (graph_.unit(id).successors_left == 0) ready_.Add(id);
  }
  Place(terminator);
}

void PartialSchedule::AddPressure(const Range& range, int sign) {
  const Demand demand = demands_[static_cast<size_t>(range.reg_class)];
  Bank& bank = banks_[demand.bank];
  tight_banks_ -= bank.pressure >= bank.limit ? 1 : 0;
  bank.pressure += sign * demand.registers;
  tight_banks_ += bank.pressure >= bank.limit ? 1 : 0;
  open_ranges_ += sign;
}

void PartialSchedule::Open(RangeId id) {
  const Range& range = graph_.range(id);
  if (range.flags == 0) return AddPressure(range, 1);
  live_flags_ |= range.flags;
  live_[std::countr_zero(range.flags)] = id;
}

void PartialSchedule::Close(RangeId id) {
  const Range& range = graph_.range(id);
  if (range.flags == 0) return AddPressure(range, -1);
  live_flags_ &= ~range.flags;
}

// Puts the unit above all that is scheduled. Its results are then no longer live, and its inputs
// are.
void PartialSchedule::Place(UnitId id) {
  Unit& unit = graph_.unit(id);
  if (unit.state == Unit::State::kReady) ready_.Remove(id);
  unit.state = Unit::State::kScheduled;
  const auto position = static_cast<uint32_t>(sequence_.size());
  sequence_.push_back(id);

  const FlagsMask live_below = live_flags_;
  for (const RangeId output : graph_.outputs(id)) {
    if (graph_.range(output).scheduled_readers) Close(output);
  }
  for (const EdgeId input : graph_.inputs(id)) {
    Edge& edge = graph_.edge(input);
    if (!edge.from) continue;
    Unit& producer = graph_.unit(edge.from);
    if (edge.range) {
      Range& range = graph_.range(edge.range);
      --range.readers_left;
      edge.next_scheduled_reader = std::exchange(range.scheduled_readers, input);
      if (!edge.next_scheduled_reader) {
        // The links of a carry chain leave no gap, so they count as one range.
        const bool continues = (live_below & range.flags) != 0;
        range.opened_at = continues ? graph_.range(LiveIn(range.flags)).opened_at : position;
        Open(edge.range);
      }
      producer.due = std::max(producer.due, position + edge.latency);
    }
    if (--producer.successors_left == 0) ready_.Add(edge.from);
  }
}

// Undoes the last Place, for backtracking.
void PartialSchedule::Retract() {
  const UnitId id = sequence_.back();
  sequence_.pop_back();
  for (const EdgeId input : graph_.inputs(id)) {
    const Edge& edge = graph_.edge(input);
    if (!edge.from) continue;
    if (graph_.unit(edge.from).successors_left++ == 0) ready_.Remove(edge.from);
    if (!edge.range) continue;
    Range& range = graph_.range(edge.range);
    ++range.readers_left;
    range.scheduled_readers = edge.next_scheduled_reader;
    if (!range.scheduled_readers) Close(edge.range);
  }
  for (const RangeId output : graph_.outputs(id)) {
    if (graph_.range(output).scheduled_readers) Open(output);
  }
  ready_.Add(id);
}

void PartialSchedule::Abandon(RangeId flags) {
  Close(flags);
  graph_.range(flags).scheduled_readers = EdgeId();
}

FlagsMask PartialSchedule::Blockers(UnitId id) const {
  const Unit& unit = graph_.unit(id);
  FlagsMask blockers = 0;
  for (FlagsMask rest = (unit.flags_written | unit.flags_read) & live_flags_; rest != 0;
       rest &= rest - 1) {
    const FlagsMask flags = FirstUnit(rest);
    const RangeId live = LiveIn(flags);
    if (graph_.range(live).producer == id) continue;
    if ((unit.flags_written & flags) != 0 || graph_.FlagsInput(id, flags) != live) {
      blockers |= flags;
    }
  }
  return blockers;
}

void PartialSchedule::AppendFlagUsers(size_t limit, std::vector<ReadySet::Entry>& users) {
  for (FlagsMask rest = live_flags_; rest != 0; rest &= rest - 1) {
    const auto first = static_cast<ptrdiff_t>(users.size());
    const UnitId producer = graph_.range(LiveIn(rest)).producer;
    if (graph_.unit(producer).state == Unit::State::kReady) users.push_back(ready_.entry(producer));
    ready_.AppendReaders(LiveIn(rest), limit, users);
    // A unit that touches several live registers is listed under the first.
    const auto is_unwanted = [&](ReadySet::Entry entry) {
      const Unit& unit = graph_.unit(entry.unit);
      return ((unit.flags_read | unit.flags_written) & live_flags_ & ~rest) != 0 ||
             Blockers(entry.unit) != 0;
    };
    users.erase(std::remove_if(users.begin() + first, users.end(), is_unwanted), users.end());
  }
}

int PartialSchedule::TightDemand(const Range& range) const {
  const Demand demand = demands_[static_cast<size_t>(range.reg_class)];
  const Bank& bank = banks_[demand.bank];
  return bank.pressure >= bank.limit ? demand.registers : 0;
}

int PartialSchedule::PressureChange(UnitId id) const {
  int change = 0;
  for (const RangeId output : graph_.outputs(id)) {
    if (graph_.range(output).scheduled_readers) change -= TightDemand(graph_.range(output));
  }
  for (const EdgeId input : graph_.value_inputs(id)) {
    const Edge& edge = graph_.edge(input);
    // A constant is placed directly above its readers, so it adds no lasting pressure.
    if (!edge.from || !edge.range || graph_.unit(edge.from).is_constant) continue;
    if (!graph_.range(edge.range).scheduled_readers)
      change += TightDemand(graph_.range(edge.range));
  }
  return change;
}

}  // namespace chaindag::sched
