// Times one step of the real compiler, which stops after it.

#ifndef CHAINDAG_BENCHMARK_STAGE_TIMER_H_
#define CHAINDAG_BENCHMARK_STAGE_TIMER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/benchmark/suite.h"

namespace chaindag::bench {

// Nothing is read or built until the timer is first called.
Timer MakeStageTimer(const Backend& backend, const Input& input, int64_t size, Step step,
                     const CompileOptions& options);

struct Size {
  int64_t value = 1;
  std::string suffix;  // For the benchmark's name.
};

// There is one even if none is asked for.
std::vector<Size> SizesOf(const std::vector<int64_t>& wanted);
// Null if the input can be made in these sizes.
const char* FaultInSizes(const Input& input, const std::vector<int64_t>& wanted);

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_STAGE_TIMER_H_
