#include "loops/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

namespace chaindag::loops {
namespace {

// All costs are in instructions of one iteration, or of the whole loop when optimising for size.
constexpr float kImpossible = 1e6F;
constexpr float kLeastGain = 0.05F;
constexpr float kRegister = 0.1F;
constexpr float kMissingRegister = 1.5F;
// Of an instruction before the loop. For size it counts a little less, so that speed breaks a tie.
constexpr float kSetupForSpeed = 0.15F;
constexpr float kSetupForSize = 0.9F;
// An access that moves its pointer may have no short encoding.
constexpr float kSizeOfMoving = 0.3F;

// One way to serve a client, and what it adds to the loop.
template <typename How>
struct Option {
  How how;
  Expense expense = {.instructions = kImpossible};  // Its clients are those that remain.
};

// What a stream may choose from.
enum Way : uint8_t { kAsItIs, kByIndex, kByPointer, kNumWays };
using Ways = std::array<Way, kMaxStreams>;

class Planner {
 public:
  Planner(const Dag& dag, const Loop& loop, const Survey& survey, Abilities& machine, bool for_size)
      : dag_(dag), loop_(loop), survey_(survey), machine_(machine), for_size_(for_size) {}

  std::optional<Plan> Run() {
    for (size_t i = 0; i < survey_.streams.size(); ++i)
      streams_.push_back({{{{}, {KeptStream(i)}}, Index(i), Pointer(survey_.streams[i])}});
    ListEndings();
    if (!survey_.results.empty()) ListEndingsWithResults();
    Ways best = {};
    const float as_it_is = CostOf(best, endings_[0]);
    float least = Cheapest(best).first;
    const auto consider = [&](const Ways& ways) {
      const float cost = Cheapest(ways).first;
      if (cost >= least) return;
      least = cost;
      best = ways;
    };
    consider(Preferring(kByPointer));
    consider(Preferring(kByIndex));
    for (size_t i = 0; i < streams_.size(); ++i) {
      for (const Way way : {kAsItIs, kByIndex, kByPointer}) {
        Ways changed = best;
        if (std::exchange(changed[i], way) != way && IsPossible(i, way)) consider(changed);
      }
    }
    const auto [cost, ending] = Cheapest(best);
    if (cost > as_it_is - kLeastGain) return std::nullopt;
    Plan plan = {.ending = ending->how};
    plan.clients |= ending->expense.clients;
    for (size_t i = 0; i < streams_.size(); ++i) {
      plan.streams.push_back(streams_[i][best[i]].how);
      plan.clients |= streams_[i][best[i]].expense.clients;
    }
    return plan;
  }

 private:
  // ---- Weighing ----

  bool IsPossible(size_t stream, Way way) const {
    return streams_[stream][way].expense.instructions < kImpossible;
  }

  Ways Preferring(Way way) const {
    Ways ways = {};
    for (size_t i = 0; i < streams_.size(); ++i)
      ways[i] = IsPossible(i, way) ? way : IsPossible(i, kByPointer) ? kByPointer : kAsItIs;
    return ways;
  }

  // The cost with the best ending, and that ending.
  std::pair<float, const Option<Ending>*> Cheapest(const Ways& ways) const {
    std::pair<float, const Option<Ending>*> best = {CostOf(ways, endings_[0]), endings_.data()};
    for (const Option<Ending>& ending : absl::MakeConstSpan(endings_).subspan(1)) {
      if (ending.how.kind == Ending::Kind::kPointer && ways[ending.how.index] != kByPointer)
        continue;
      if (const float cost = CostOf(ways, ending); cost < best.first) best = {cost, &ending};
    }
    return best;
  }

  float CostOf(const Ways& ways, const Option<Ending>& ending) const {
    Expense total = {.clients = kAllElse};
    const auto add = [&](const Expense& expense) {
      total.instructions += expense.instructions;
      total.setup += expense.setup;
      total.registers += expense.registers;
    };
    for (size_t i = 0; i < streams_.size(); ++i) {
      total.clients |= streams_[i][ways[i]].expense.clients;
      add(streams_[i][ways[i]].expense);
    }
    total.clients |= ending.expense.clients;
    add(ending.expense);
    for (const Expense& expense : survey_.expenses) {
      if ((expense.clients & total.clients) != 0) add(expense);
    }
    return total.instructions + total.setup * (for_size_ ? kSetupForSize : kSetupForSpeed) +
           kRegister * static_cast<float>(total.registers) +
           kMissingRegister * static_cast<float>(std::max(total.registers - free_registers_, 0));
  }

  // A guess at how many registers the values of a single iteration leave.
  int FreeRegisters() const {
    constexpr int kNodesForEach = 12;
    constexpr int kFewest = 2;
    constexpr int kMost = 5;
    if (survey_.has_calls) return machine_.preserved_registers - 1;
    return machine_.registers - std::min(kFewest + survey_.num_nodes / kNodesForEach, kMost);
  }

  // The instructions that put it in a register of its own.
  float SetupFor(const Sum& sum) const {
    if (sum.terms.empty()) return 1;
    float count = sum.constant != 0 ? 0 : -1;
    for (const Sum::Term& term : sum.terms) {
      const uint64_t size = std::min(term.factor, -term.factor);
      const bool shifts = std::has_single_bit(size) && machine_.has_shifts;
      if (!machine_.has_products && (term.times || (size != 1 && !shifts))) return kImpossible;
      count += (size == 1 ? 1.0F
                : shifts  ? 2
                          : 3) +
               (term.times ? 1 : 0) + (dag_.Def(term.value).block ? 0 : 1);
    }
    constexpr float kMayNeedCopy = 0.5F;
    return std::max(count, kMayNeedCopy);
  }

  // ---- Streams ----

  bool AllTake(const Stream& stream, uint64_t bias, std::optional<unsigned> shift = {}) const {
    return std::ranges::all_of(stream.accesses, [&](const Stream::Access& access) {
      return machine_.Takes(access.node, {access.offset - bias, shift});
    });
  }

  // In order of merit: one that leaves the start without a constant, then the least offset, since
  // small positive displacements are the shortest.
  std::optional<uint64_t> BiasFor(const Stream& stream, const Sum& start,
                                  std::optional<unsigned> shift) const {
    const uint64_t least = std::ranges::min(stream.accesses, {}, [](const Stream::Access& access) {
                             return static_cast<int64_t>(access.offset);
                           }).offset;
    const bool is_above = static_cast<int64_t>(least + start.constant) >= 0;
    for (const uint64_t bias : {is_above ? -start.constant : least, least, uint64_t{0}}) {
      if (AllTake(stream, bias, shift)) return bias;
    }
    return std::nullopt;
  }

  Option<Addressing> Index(size_t index) const {
    const Stream& stream = survey_.streams[index];
    const Recurrence& counter = survey_.counters[stream.counter].value;
    const int64_t scale = Ratio(stream.address.step, counter.step).value_or(0);
    if (scale <= 0 || !std::has_single_bit(static_cast<uint64_t>(scale))) return {};
    const unsigned shift = std::countr_zero(static_cast<uint64_t>(scale));
    Sum base = Sum(stream.address.start).Add(counter.start, -scale);
    if (base.terms.empty() || (shift != 0 && !machine_.has_shifts)) return {};
    const std::optional<uint64_t> bias = BiasFor(stream, base, shift);
    if (!bias) return {};
    base.constant += *bias;
    const float setup = SetupFor(base);
    return {{Addressing::Kind::kIndexed, std::move(base), *bias, shift},
            {IndexedStream(index), 0, setup, 1}};
  }

  Option<Addressing> Pointer(const Stream& stream) const {
    const auto& [start, step] = stream.address;
    Option<Addressing> option = {{.start = start}};
    if (const std::optional<Addressing::Kind> kind = MovingAccess(stream)) {
      const bool is_first = kind == Addressing::Kind::kPreIndexed;
      option.how.kind = *kind;
      option.how.bias = is_first ? 0 : stream.accesses.back().offset;
      option.how.start.constant += is_first ? -step.constant : option.how.bias;
      option.expense = {.instructions = for_size_ ? kSizeOfMoving : 0};
    } else if (const std::optional<uint64_t> bias = BiasFor(stream, start, std::nullopt)) {
      option.how.kind = Addressing::Kind::kPointer;
      option.how.bias = *bias;
      option.how.start.constant += *bias;
      option.expense = {.instructions = 1};
    } else {
      return {};
    }
    option.expense.setup = SetupFor(option.how.start) + (step.terms.empty() ? 0 : SetupFor(step));
    option.expense.registers = step.terms.empty() ? 1 : 2;
    return option;
  }

  // The access must run in each iteration, and all the others on one side of it.
  std::optional<Addressing::Kind> MovingAccess(const Stream& stream) const {
    const std::optional<int64_t> step = stream.address.step.AsStep();
    if (!step) return std::nullopt;
    const Stream::Access& first = stream.accesses.front();
    const Stream::Access& last = stream.accesses.back();
    const bool may_be_last = RunsAlways(last.node) && machine_.Moves(last.node, *step, false) &&
                             AllTake(stream, last.offset);
    if (may_be_last && static_cast<int64_t>(last.offset) <= 0)
      return Addressing::Kind::kPostIndexed;
    if (dag_.node(first.node).block == loop_.header() && machine_.Moves(first.node, *step, true) &&
        AllTake(stream, 0)) {
      return Addressing::Kind::kPreIndexed;
    }
    return may_be_last ? std::optional(Addressing::Kind::kPostIndexed) : std::nullopt;
  }

  bool RunsAlways(NodeId id) const {
    return dag_.node(id).block == loop_.header() || dag_.node(id).block == loop_.latch();
  }

  // ---- The exit test ----

  void ListEndings() {
    endings_.push_back({{}, {kKeptTest}});
    if (!survey_.test) return;
    const ExitTest& test = *survey_.test;
    endings_[0].expense.instructions = test.is_stale       ? compare_ + 1
                                       : test.is_with_zero ? 0
                                                           : compare_;
    for (size_t i = 0; i < std::min(survey_.counters.size(), kMaxTestedCounters); ++i)
      AddCounterEnding(i);
    const auto& [first, step] = test.difference;
    Sum left = Sum(first).Add(step, -1).Scaled(static_cast<int64_t>(step.constant) < 0 ? 1 : -1);
    const float setup = SetupFor(left);
    endings_.push_back({{Ending::Kind::kCountdown, std::move(left)}, {0, 1, setup, 1}});
    for (size_t i = 0; i < streams_.size() && endings_.size() < kMaxEndings; ++i) {
      if (!IsPossible(i, kByPointer)) continue;
      if (std::optional<Ending> ending = PointerEnding(i)) {
        const Expense expense = {0, compare_, SetupFor(ending->limit), 1};
        endings_.push_back({*std::move(ending), expense});
      }
    }
  }

  // With an odd ratio, the counter meets its limit in just the iterations in which the test holds.
  void AddCounterEnding(size_t index) {
    const ExitTest& test = *survey_.test;
    const auto& [start, step] = survey_.counters[index].value;
    const int64_t ratio = Ratio(step, test.difference.step).value_or(0);
    if (ratio % 2 == 0 || test.block != loop_.latch()) return;
    Sum limit = Sum(start).Add(step).Add(test.difference.start, -ratio);
    Expense expense = {TestOf(index)};
    if (!limit.is_zero()) expense = {TestOf(index), compare_, SetupFor(limit), 1};
    endings_.push_back({{Ending::Kind::kCounter, std::move(limit), index}, expense});
  }

  void ListEndingsWithResults() {
    float setup = 0;
    for (const Result& result : survey_.results) setup += SetupFor(result.last);
    for (size_t i = 0, count = endings_.size(); i < count; ++i) {
      Option<Ending> other = endings_[i];
      other.how.foresees_results = true;
      other.expense.setup += setup;
      other.expense.registers += static_cast<int>(survey_.results.size());
      endings_[i].expense.clients |= kKeptResults;
      endings_.push_back(std::move(other));
    }
  }

  std::optional<Ending> PointerEnding(size_t index) const {
    const Stream& stream = survey_.streams[index];
    const ExitTest& test = *survey_.test;
    const std::optional<int64_t> ratio = Ratio(stream.address.step, test.difference.step);
    if (!ratio || !CannotComeRound(stream, *ratio)) return std::nullopt;
    const Addressing& pointer = streams_[index][kByPointer].how;
    const bool sees_step = test.block == loop_.latch() ||
                           pointer.kind == Addressing::Kind::kPreIndexed ||
                           (pointer.kind == Addressing::Kind::kPostIndexed &&
                            dag_.node(stream.accesses.back().node).block == test.block);
    Sum limit = pointer.start;
    limit.Add(stream.address.step, sees_step ? 1 : 0).Add(test.difference.start, -*ratio);
    return Ending{Ending::Kind::kPointer, std::move(limit), index, sees_step};
  }

  // A pointer that moves faster than the counter might wrap around, and so meet its limit early.
  bool CannotComeRound(const Stream& stream, int64_t ratio) const {
    if (ratio % 2 != 0) return true;
    const auto& [first, step] = survey_.test->difference;
    const unsigned bits = machine_.word.bits();
    if (const std::optional<int64_t> trips = Ratio(first.Scaled(-1), step); trips > 0) {
      const int64_t distance = *trips * static_cast<int64_t>(stream.address.step.constant);
      return distance == SignExtend(distance, bits);
    }
    // With no other way out, the loop would then have to touch every page of the address space.
    constexpr int64_t kSmallestPage = 256;
    const auto touches = [&](const Stream::Access& access) {
      return RunsAlways(access.node) &&
             dag_.mem_operand(dag_.MemOperandOf(dag_.node(access.node))).is_plain();
    };
    return bits >= 32 && survey_.num_exits == 1 && !survey_.has_calls &&
           std::abs(static_cast<int64_t>(stream.address.step.constant)) <= kSmallestPage &&
           std::ranges::any_of(stream.accesses, touches);
  }

  static constexpr size_t kMaxEndings = 8;

  const Dag& dag_;
  const Loop& loop_;
  const Survey& survey_;
  Abilities& machine_;
  const bool for_size_;
  // Of comparing two registers. A compare with zero is free, since the step has set the flags.
  const float compare_ = machine_.compares_in_branch ? 0 : 1;
  const int free_registers_ = FreeRegisters();
  absl::InlinedVector<std::array<Option<Addressing>, kNumWays>, 4> streams_;
  absl::InlinedVector<Option<Ending>, kMaxEndings> endings_;  // The first is the test as it is.
};

}  // namespace

std::optional<Plan> ChoosePlan(const Dag& dag, const Loop& loop, const Survey& survey,
                               Abilities& machine, bool for_size) {
  return Planner(dag, loop, survey, machine, for_size).Run();
}

}  // namespace chaindag::loops
