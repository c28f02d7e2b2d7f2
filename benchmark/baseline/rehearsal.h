// Tries LLVM's code generator in a child process before it is trusted with ours. On some input it
// crashes, and on some GlobalISel goes on until it has used up the machine's memory.

#ifndef CHAINDAG_BENCHMARK_BASELINE_REHEARSAL_H_
#define CHAINDAG_BENCHMARK_BASELINE_REHEARSAL_H_

#include <chrono>
#include <functional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace chaindag::bench {

class Rehearsal {
 public:
  // Calls `work` in a child process. It is an error if that never returns.
  static absl::Status Run(const std::function<void(const Rehearsal&)>& work);

  // Names the function in hand, for that error.
  void Begin(absl::string_view function) const;
  // Ends the child after this much more processor time. Zero lifts the limit.
  void Limit(std::chrono::microseconds time) const;

 private:
  explicit Rehearsal(int pipe) : pipe_(pipe) {}

  int pipe_;
};

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_BASELINE_REHEARSAL_H_
