#include "chaindag/benchmark/suite.h"

#include <array>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "stage_timer.h"

namespace chaindag::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::array kStepNames = {"build", "dependences", "isel", "sched", "regalloc", "to-sched"};
constexpr std::array kChainNames = {"serial", "volatile", "alias"};

// Feeds a timer's results to Google Benchmark, which comes back several times for more.
class Sampler {
 public:
  explicit Sampler(Timer timer) : timer_(std::move(timer)) {}

  absl::Status Fill(::benchmark::State& state) {
    if (!warm_up_) warm_up_ = WarmUp();
    CHAINDAG_RETURN_IF_ERROR(*warm_up_);
    for (int64_t batch = BatchSize(); state.KeepRunningBatch(batch); batch = BatchSize()) {
      const Clock::time_point start = Clock::now();
      const absl::StatusOr<std::chrono::nanoseconds> time = timer_(nullptr);
      if (!time.ok()) return time.status();
      spent_ += Clock::now() - start;
      timed_ += *time;
      state.SetIterationTime(Seconds(*time * batch).count());
    }
    for (const auto& [name, value] : counters_) state.counters[name] = value;
    return absl::OkStatus();
  }

 private:
  absl::Status WarmUp() {
    const absl::StatusOr<std::chrono::nanoseconds> time = timer_(&counters_);
    // Such times would never add up to the minimum.
    if (time.ok() && time->count() <= 0) return absl::OutOfRangeError("the timer measured no time");
    return time.status();
  }

  // Google Benchmark goes on until the timed parts add up to its minimum time. That would take
  // minutes where they are a thousandth of the work, so one run then stands for several iterations.
  int64_t BatchSize() const {
    constexpr double kMostSpentPerTimed = 4;
    if (timed_ == Seconds::zero()) return 1;
    return 1 + static_cast<int64_t>(spent_ / timed_ / kMostSpentPerTimed);
  }

  Timer timer_;
  std::optional<absl::Status> warm_up_;
  Counters counters_;
  Seconds spent_ = {};
  Seconds timed_ = {};
};

std::vector<ChainKind> ChainsOf(const Plan& plan) {
  return plan.chains.empty() ? std::vector{plan.options.chain} : plan.chains;
}

bool HasGraph(const Input& input, const Plan& plan) {
  return input.kind != Input::Kind::kDagText && plan.options.chain_policy == nullptr &&
         absl::c_linear_search(ChainsOf(plan), ChainKind::kAlias);
}

std::vector<Step> StepsOf(const Input& input, const Plan& plan) {
  using enum Step;
  if (!plan.steps.empty()) return plan.steps;
  std::vector steps = {kBuild, kDependences, kSelect, kSchedule, kAllocate, kThroughSchedule};
  if (!HasGraph(input, plan)) std::erase(steps, kDependences);
  return steps;
}

// Null if there is none.
const char* FaultIn(const Input& input, const Plan& plan) {
  const bool has_own_policy = plan.options.chain_policy != nullptr;
  if (input.kind == Input::Kind::kDagText && (has_own_policy || !plan.chains.empty()))
    return "DAG text has its chains already, so no chain policy applies to it";
  if (has_own_policy && !plan.chains.empty())
    return "`chains` and `options.chain_policy` cannot both be given";
  if (absl::c_linear_search(plan.steps, Step::kDependences) && !HasGraph(input, plan))
    return "there is a dependence graph only when a lambda or IR is built with the policy `alias`";
  if (plan.options.stop_after) return "`steps` says where to stop, not `options.stop_after`";
  return FaultInSizes(input, plan.sizes);
}

std::string PolicySuffix(const Input& input, const CompileOptions& options) {
  if (input.kind == Input::Kind::kDagText) return "";
  if (options.chain_policy != nullptr) return "/own";
  return absl::StrCat("/", kChainNames[static_cast<size_t>(options.chain)]);
}

}  // namespace

Suite::Suite(int argc, char** argv) {
  ::benchmark::Initialize(&argc, argv);
  if (argc > 1) arguments_.assign(argv + 1, argv + argc);
}

Suite::~Suite() { ::benchmark::ClearRegisteredBenchmarks(); }

std::vector<std::string> Suite::TakeArguments() { return std::exchange(arguments_, {}); }

void Suite::Add(const std::string& name, const Backend& backend, const Input& input,
                const Plan& plan) {
  if (const char* fault = FaultIn(input, plan)) return Refuse(name, fault);
  CompileOptions options = plan.options;
  for (const Step step : StepsOf(input, plan)) {
    for (const ChainKind chain : ChainsOf(plan)) {
      if (step == Step::kDependences && chain != ChainKind::kAlias) continue;
      options.chain = chain;
      for (const Size& size : SizesOf(plan.sizes)) {
        AddTimer(absl::StrCat(name, "/", kStepNames[static_cast<size_t>(step)],
                              PolicySuffix(input, options), size.suffix),
                 MakeStageTimer(backend, input, size.value, step, options));
      }
    }
  }
}

void Suite::AddTimer(const std::string& name, Timer timer) {
  auto run = [this, name, sampler = Sampler(std::move(timer))](::benchmark::State& state) mutable {
    const absl::Status status = sampler.Fill(state);
    if (status.ok()) return;
    state.SkipWithError(std::string(status.message()).c_str());
    const std::string error = absl::StrCat(name, ": ", status.message());
    if (!absl::c_linear_search(errors_, error)) errors_.push_back(error);
  };
  ::benchmark::RegisterBenchmark(name.c_str(), std::move(run))->UseManualTime();
}

void Suite::Refuse(const std::string& name, absl::string_view cause) {
  errors_.push_back(absl::StrCat(name, ": ", cause));
}

int Suite::Run(::benchmark::BenchmarkReporter* reporter) {
  for (const std::string& argument : TakeArguments()) Refuse(argument, "unknown argument");
  const bool has_run = errors_.empty() && ::benchmark::RunSpecifiedBenchmarks(reporter) != 0;
  if (reporter == nullptr) {
    for (const std::string& error : errors_) std::cerr << "error: " << error << '\n';
  }
  return has_run && errors_.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace chaindag::bench
