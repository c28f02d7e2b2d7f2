#include "loops/strength_reduction.h"

#include <optional>

#include "loops/plan.h"
#include "loops/rewriter.h"

namespace chaindag {

struct StrengthReduction::Steps {
  Dag& dag;
  const Backend& backend;
  loops::Abilities machine{dag, backend.target(), backend.selection()};
  loops::SimpleLoops finder{dag};
  loops::Survey survey{dag, finder, machine};
  loops::Rewriter rewriter{dag, finder, backend.lowering(), machine};
};

StrengthReduction::StrengthReduction(Dag& dag, const Backend& backend)
    : steps_(new Steps{dag, backend}) {}

StrengthReduction::~StrengthReduction() = default;

void StrengthReduction::Run(bool for_size, SourceMap* source) {
  auto& [dag, backend, machine, finder, survey, rewriter] = *steps_;
  if (!machine.has_arithmetic) return;
  const absl::Span<const loops::Loop> all = finder.Find();
  if (all.empty()) return;
  survey.BeginFunction(dag.block(all.back().header()).first, for_size);
  rewriter.BeginFunction();
  for (const loops::Loop& loop : all) {
    const std::optional<loops::Plan> plan =
        survey.Run(loop) ? ChoosePlan(dag, loop, survey, machine, for_size) : std::nullopt;
    if (plan) {
      rewriter.Run(loop, survey, *plan);
    } else if (finder.IsInLoop(loop.entry)) {
      rewriter.MakePreheader(loop);  // For the constants that are hoisted later.
    }
    if (!plan || plan->ending.kind == loops::Ending::Kind::kKept) rewriter.FreshenTest(loop);
  }
  const IdVector<NodeId, NodeId>& new_ids = rewriter.EndFunction();
  if (source != nullptr) source->Renumber(new_ids);
}

}  // namespace chaindag
