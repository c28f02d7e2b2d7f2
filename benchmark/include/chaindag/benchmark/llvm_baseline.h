// LLVM's three instruction selectors beside ours, on the same IR. It comes with the CMake target
// chaindag::llvm_baseline, which alone links LLVM's code generator.

#ifndef CHAINDAG_BENCHMARK_LLVM_BASELINE_H_
#define CHAINDAG_BENCHMARK_LLVM_BASELINE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "chaindag/benchmark/suite.h"

namespace chaindag::bench {

enum class LlvmSelector : uint8_t {
  kSelectionDag,  // As in llc -O2.
  kGlobalIsel,    // As in llc -O2 -global-isel, falling back on SelectionDAG.
  kFastIsel,      // As in llc -O0, falling back on SelectionDAG.
};

struct BaselinePlan {
  std::vector<LlvmSelector> selectors = {LlvmSelector::kSelectionDag, LlvmSelector::kGlobalIsel,
                                         LlvmSelector::kFastIsel};
  std::vector<int64_t> sizes;  // For FromIrText.
  // LLVM's, for functions that name none. Give those that the back end was made with.
  std::string cpu;
  std::string features;    // Such as "+a,-b".
  CompileOptions options;  // Ours.
};

// Adds NAME/chaindag, NAME/SelectionDAG, NAME/GlobalISel and NAME/FastISel. Each times the way from
// IR in memory to selected machine instructions. docs/benchmarks.md says just what that includes.
void AddLlvmBaseline(Suite& suite, const std::string& name, const Backend& backend, const Input& ir,
                     const BaselinePlan& plan = {});

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHMARK_LLVM_BASELINE_H_
