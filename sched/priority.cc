// Source order is the default, because the optimiser left it sensible and the allocator's hints
// rely on it. The scheduler departs from it only for a reason, and these are they, strongest first:
//
//   1. The producer of live flags goes right above their reader, where the two may fuse.
//   2. A constant goes right above its first user.
//   3. When registers are scarce, the unit that frees most goes next.
//   4. When they are not, and a user would have to wait for the default, another fills the gap.

#include "priority.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

namespace chaindag::sched {
namespace {

using Entry = ReadySet::Entry;

// Whether placing the unit now would have it read a value after the instruction that should have
// taken over that value's register. The allocator would pay with a copy.
bool OutlivesOverwriter(const Graph& graph, UnitId id) {
  for (const EdgeId input : graph.value_inputs(id)) {
    const RangeId range = graph.edge(input).range;
    const UnitId overwriter = range ? graph.range(range).overwriter : UnitId();
    if (overwriter && overwriter > id && graph.unit(overwriter).state != Unit::State::kScheduled) {
      return true;
    }
  }
  return false;
}

class PressurePriority final : public Priority {
 public:
  explicit PressurePriority(bool keeps_order) : keeps_order_(keeps_order) {}

  UnitId Choose(PartialSchedule& schedule) override {
    const Graph& graph = schedule.graph();
    candidates_.clear();
    if (schedule.live_flags() != 0) schedule.AppendFlagUsers(kWindow, candidates_);
    for (const Entry user : candidates_) {
      if ((graph.unit(user.unit).flags_written & schedule.live_flags()) != 0) return user.unit;
    }
    const Entry first = FirstInRank(schedule);
    if (keeps_order_ || !first.unit || first.rank >= ReadySet::kConstantRank) return first.unit;
    if (schedule.is_tight()) return RelievePressure(schedule, first);
    if (graph.unit(first.unit).due > schedule.sequence().size()) return FillGap(schedule, first);
    return first.unit;
  }

 private:
  // How many units of each group are considered.
  static constexpr size_t kWindow = 7;
  // A unit with more inputs is left in its place, so that weighing a candidate takes bounded time.
  static constexpr int kMaxInputs = 16;

  Entry FirstInRank(PartialSchedule& schedule) const {
    Entry first = {};
    const auto consider = [&](Entry entry) {
      if (entry.rank >= first.rank) first = entry;
    };
    for (const Entry user : candidates_) consider(user);
    for (const ReadySet::Group& group : schedule.ready().groups()) {
      if (!group.heap.empty() && (group.flags & schedule.live_flags()) == 0) {
        consider(group.heap[0]);
      }
    }
    return first;
  }

  static bool IsWide(const Graph& graph, UnitId id) {
    int size = static_cast<int>(graph.unit(id).num_outputs);
    for ([[maybe_unused]] const EdgeId input : graph.value_inputs(id)) {
      if (++size > kMaxInputs) return true;
    }
    return size > kMaxInputs;
  }

  void GatherCandidates(PartialSchedule& schedule) {
    for (const ReadySet::Group& group : schedule.ready().groups()) {
      if ((group.flags & schedule.live_flags()) != 0) continue;
      for (const Entry entry : absl::MakeConstSpan(group.heap).subspan(0, kWindow)) {
        candidates_.push_back(entry);
      }
    }
  }

  UnitId RelievePressure(PartialSchedule& schedule, Entry first) {
    const Graph& graph = schedule.graph();
    GatherCandidates(schedule);
    Entry best = first;
    int least = IsWide(graph, first.unit) ? 0 : schedule.PressureChange(first.unit);
    for (const Entry entry : candidates_) {
      // Only a unit that closes a range can help. Any other just opens fewer, for now.
      if (entry.unit == first.unit || !graph.unit(entry.unit).has_users ||
          graph.unit(entry.unit).is_call || IsWide(graph, entry.unit)) {
        continue;
      }
      const int change =
          schedule.PressureChange(entry.unit) + (OutlivesOverwriter(graph, entry.unit) ? 1 : 0);
      if (change < least || (change == least && entry.rank > best.rank)) {
        best = entry;
        least = change;
      }
    }
    return best.unit;
  }

  // Swapping two units between the same two calls changes nothing that lives across a call.
  UnitId FillGap(PartialSchedule& schedule, Entry first) {
    const Graph& graph = schedule.graph();
    const Unit& delayed = graph.unit(first.unit);
    if (delayed.is_call) return first.unit;
    GatherCandidates(schedule);
    Entry best = {};
    for (const Entry entry : candidates_) {
      const Unit& unit = graph.unit(entry.unit);
      if (entry.rank >= best.rank && unit.due <= schedule.sequence().size() && !unit.is_call &&
          unit.calls_before == delayed.calls_before && unit.flags_read == 0 &&
          !IsWide(graph, entry.unit) && !OutlivesOverwriter(graph, entry.unit)) {
        best = entry;
      }
    }
    return best.unit ? best.unit : first.unit;
  }

  const bool keeps_order_;  // Only the first two reasons count.
  std::vector<Entry> candidates_;
};

class RandomPriority final : public Priority {
 public:
  explicit RandomPriority(uint64_t seed) : random_(seed) {}

  UnitId Choose(PartialSchedule& schedule) override {
    flag_users_.clear();
    schedule.AppendFlagUsers(kMaxReaders, flag_users_);
    const auto free_units = [&](const ReadySet::Group& group) {
      return (group.flags & schedule.live_flags()) == 0 ? group.heap.size() : 0;
    };
    size_t count = flag_users_.size();
    for (const ReadySet::Group& group : schedule.ready().groups()) count += free_units(group);
    if (count == 0) return {};

    // The standard fixes the engine's output, but not that of its distributions.
    size_t choice = random_() % count;
    for (const ReadySet::Group& group : schedule.ready().groups()) {
      if (choice < free_units(group)) return group.heap[choice].unit;
      choice -= free_units(group);
    }
    return flag_users_[choice].unit;
  }

 private:
  // Further ready readers of the same live flags wait for their turn.
  static constexpr size_t kMaxReaders = 32;

  std::mt19937_64 random_;
  std::vector<Entry> flag_users_;
};

class CustomPriority final : public Priority {
 public:
  explicit CustomPriority(SchedulePriority& chooser) : chooser_(chooser) {}

  void BeginBlock(const MachineFunction& function) override { function_ = &function; }

  UnitId Choose(PartialSchedule& schedule) override {
    const Graph& graph = schedule.graph();
    entries_.clear();
    schedule.AppendFlagUsers(kWindow, entries_);
    for (const ReadySet::Group& group : schedule.ready().groups()) {
      if ((group.flags & schedule.live_flags()) != 0) continue;
      const auto front = absl::MakeConstSpan(group.heap).subspan(0, kWindow);
      entries_.insert(entries_.end(), front.begin(), front.end());
    }
    if (entries_.empty()) return {};
    std::ranges::sort(entries_, {}, [](Entry entry) { return std::pair(entry.rank, entry.unit); });
    // A unit without instructions ranks highest, and only hides the choices above it.
    const UnitId last = entries_.back().unit;
    if (entries_.size() == 1 || graph.instrs(last).empty()) return last;

    candidates_.clear();
    const auto placed = static_cast<uint32_t>(schedule.sequence().size());
    for (const Entry entry : entries_) {
      candidates_.push_back({.instrs = graph.instrs(entry.unit),
                             .stall = std::max(graph.unit(entry.unit).due, placed) - placed,
                             .pressure_change = schedule.PressureChange(entry.unit)});
    }
    const size_t choice = chooser_.ChooseLast(*function_, candidates_);
    return choice < entries_.size() ? entries_[choice].unit : last;
  }

 private:
  // How many units of each group are offered, so that a step takes bounded time.
  static constexpr size_t kWindow = 128;

  SchedulePriority& chooser_;
  const MachineFunction* function_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<SchedulePriority::Candidate> candidates_;
};

}  // namespace

std::unique_ptr<Priority> MakePressurePriority() {
  return std::make_unique<PressurePriority>(/*keeps_order=*/false);
}

std::unique_ptr<Priority> MakeSourcePriority() {
  return std::make_unique<PressurePriority>(/*keeps_order=*/true);
}

std::unique_ptr<Priority> MakeRandomPriority(uint64_t seed) {
  return std::make_unique<RandomPriority>(seed);
}

std::unique_ptr<Priority> MakeCustomPriority(SchedulePriority& chooser) {
  return std::make_unique<CustomPriority>(chooser);
}

}  // namespace chaindag::sched
