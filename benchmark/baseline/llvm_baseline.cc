#include "chaindag/benchmark/llvm_baseline.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "selection_timer.h"
#include "stage_timer.h"

namespace chaindag::bench {

void AddLlvmBaseline(Suite& suite, const std::string& name, const Backend& backend, const Input& ir,
                     const BaselinePlan& plan) {
  constexpr std::array kNames = {"SelectionDAG", "GlobalISel", "FastISel"};
  if (!ir.is_ir()) return suite.Refuse(name, "LLVM's selectors need IR as their input");
  if (const char* fault = FaultInSizes(ir, plan.sizes)) return suite.Refuse(name, fault);
  for (const Size& size : SizesOf(plan.sizes)) {
    suite.AddTimer(absl::StrCat(name, "/chaindag", size.suffix),
                   MakeStageTimer(backend, ir, size.value, Step::kThroughSchedule, plan.options));
    for (const LlvmSelector selector : plan.selectors) {
      const LlvmChoice choice = {selector, plan.cpu, plan.features,
                                 backend.lowering().IsPositionIndependent()};
      suite.AddTimer(absl::StrCat(name, "/", kNames[static_cast<size_t>(selector)], size.suffix),
                     MakeSelectionTimer(ir, size.value, choice));
    }
  }
}

}  // namespace chaindag::bench
