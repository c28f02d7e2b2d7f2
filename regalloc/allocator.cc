#include "chaindag/regalloc/allocator.h"

#include "assigner.h"
#include "chaindag/dag/status.h"
#include "checker.h"
#include "coalescer.h"
#include "invokes.h"
#include "live_ins.h"
#include "live_ranges.h"
#include "rewriter.h"
#include "ssa_destruction.h"

namespace chaindag {

struct RegisterAllocator::Passes {
  Passes(MachineFunction& allocated, AllocationOptions options)
      : function(allocated),
        check(options.check),
        destruction(allocated),
        ranges(allocated),
        coalescer(allocated, ranges),
        assigner(allocated, ranges, options),
        rewriter(allocated, ranges, counters) {}

  MachineFunction& function;
  bool check;
  Counters counters;
  SsaDestruction destruction;
  LiveRanges ranges;
  Coalescer coalescer;
  Assigner assigner;
  Rewriter rewriter;
};

RegisterAllocator::RegisterAllocator(MachineFunction& function, AllocationOptions options)
    : passes_(std::make_unique<Passes>(function, options)) {}

RegisterAllocator::~RegisterAllocator() = default;

absl::Status RegisterAllocator::Run(UnitMask reserved, std::vector<LiveIn>* live_ins) {
  Passes& passes = *passes_;
  std::optional<AllocationChecker> checker;
  if (passes.check) checker.emplace(passes.function);
  const InvokesAsTerminators invokes(passes.function);
  passes.destruction.Run();
  passes.ranges.Compute(passes.destruction.values());
  if (live_ins != nullptr) ListLiveIns(passes.function, passes.ranges, *live_ins);
  passes.coalescer.Run();
  CHAINDAG_RETURN_IF_ERROR(passes.assigner.Run(reserved));
  passes.rewriter.Rewrite(passes.assigner);
  if (live_ins != nullptr) {
    PlaceLiveIns(passes.ranges, passes.destruction.values(), passes.coalescer.leaders(),
                 passes.assigner.assignment(), passes.rewriter.slots(), *live_ins);
  }
  if (checker) CHAINDAG_RETURN_IF_ERROR(checker->Check());
  passes.rewriter.ExpandPseudos(/*has_notes=*/passes.check);
  return absl::OkStatus();
}

const RegisterAllocator::Counters& RegisterAllocator::counters() const { return passes_->counters; }

}  // namespace chaindag
