// Micro-benchmarks of the compiler's stages, on Google Benchmark.
//
//     bench::Suite suite(argc, argv);
//     suite.Add("kernel", *backend, bench::FromIrFile("kernel.ll"), {.chains =
//     bench::AllChains()}); return suite.Run();

#ifndef CHAINDAG_BENCHMARK_SUITE_H_
#define CHAINDAG_BENCHMARK_SUITE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchmark/benchmark.h"
#include "chaindag/benchmark/input.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/codegen/compiler.h"

namespace chaindag::bench {

// What is timed. The stages before it run too, off the clock, and those after it do not.
enum class Step : uint8_t {
  kBuild,        // With the chain policy's work. For DAG text, reading it.
  kDependences,  // The dependence graph of the policy `alias` alone, with its oracle.
  kSelect,
  kSchedule,
  kAllocate,
  kThroughSchedule,  // All from the input to selected and scheduled instructions.
};

inline std::vector<ChainKind> AllChains() {
  return {ChainKind::kSerial, ChainKind::kVolatile, ChainKind::kAlias};
}

// There is a benchmark for each step, chain policy and size.
struct Plan {
  std::vector<Step> steps;        // By default, all that the input and the policies have.
  std::vector<ChainKind> chains;  // By default, the policy of `options`.
  std::vector<int64_t> sizes;     // For an input that a lambda writes.
  CompileOptions options;         // Such as an oracle, a priority, or fewer registers.
};

using Counters = std::map<std::string, double>;
// Does the work once, and gives the time of the part that counts. The first call only warms up. It
// alone is given counters to fill.
using Timer = std::function<absl::StatusOr<std::chrono::nanoseconds>(Counters* counters)>;

// Google Benchmark has one list of benchmarks, so there can be only one suite at a time.
class Suite {
 public:
  // Takes Google Benchmark's options from the command line.
  Suite(int argc, char** argv);
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  ~Suite();

  // The other arguments. If there are some and nobody takes them, Run fails.
  std::vector<std::string> TakeArguments();

  // Adds benchmarks with names such as NAME/isel/alias/size:16. The back end, and all that the
  // options point to, must last until Run returns.
  void Add(const std::string& name, const Backend& backend, const Input& input,
           const Plan& plan = {});
  // Adds one benchmark of anything else.
  void AddTimer(const std::string& name, Timer timer);
  // Records that benchmarks of this name could not be added. Run then fails, and runs nothing.
  void Refuse(const std::string& name, absl::string_view cause);

  // Prints the results, or hands them to `reporter`. Returns an exit status, which is 0 only if
  // some benchmark ran and none failed.
  int Run(::benchmark::BenchmarkReporter* reporter = nullptr);
  // Each refusal and failure so far, as "NAME: CAUSE".
  const std::vector<std::string>& errors() const { return errors_; }

 private:
  std::vector<std::string> arguments_;
  std::vector<std::string> errors_;
};

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_SUITE_H_
