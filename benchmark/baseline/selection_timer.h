// Times one of LLVM's instruction selectors.
//
// The passes are llc's own, as far as selection goes. Those that rewrite the IR, such as loop
// strength reduction and CodeGenPrepare, go over the whole module first. They are not timed, since
// chaindag has no such passes. So both sides select one function after another, with nothing else
// to fill or to empty the caches in between. For each function:
//
//     START
//     stack protectors, alias analysis, branch probabilities
//     the selector, and any fallback on SelectionDAG
//     finalize-isel
//     STOP
//     the machine function is freed

#ifndef CHAINDAG_BENCHMARK_BASELINE_SELECTION_TIMER_H_
#define CHAINDAG_BENCHMARK_BASELINE_SELECTION_TIMER_H_

#include <cstdint>
#include <string>

#include "chaindag/benchmark/llvm_baseline.h"

namespace chaindag::bench {

struct LlvmChoice {
  LlvmSelector selector = LlvmSelector::kSelectionDag;
  std::string cpu;
  std::string features;
  bool position_independent = false;
};

Timer MakeSelectionTimer(const Input& ir, int64_t size, const LlvmChoice& choice);

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_BASELINE_SELECTION_TIMER_H_
