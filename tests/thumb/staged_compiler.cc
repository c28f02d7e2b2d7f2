#include "staged_compiler.h"

#include "after_ra/predication.h"
#include "blocks/block_order.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/function_writer.h"
#include "chaindag/isel/selector.h"
#include "chaindag/machine/flow.h"
#include "chaindag/machine/verify.h"
#include "chaindag/regalloc/allocator.h"
#include "chaindag/sched/scheduler.h"
#include "frame/frame_lowering.h"
#include "place/placement.h"

namespace chaindag {

class SchedulerTestPeer {
 public:
  static void OverlookOptionalDefs(Scheduler& scheduler) { scheduler.OverlookOptionalDefs(); }
};

namespace thumb {

absl::StatusOr<CompiledFunction> StagedCompiler::Compile(const std::string& name,
                                                         const Signature& signature,
                                                         absl::FunctionRef<Value(Builder&)> body,
                                                         uint64_t seed) {
  const FunctionOptions options = {.unwind_tables = false};
  const auto policy = MakeChainPolicy(options_.chain);
  Builder builder(backend_.target(), backend_.lowering(), module_, *policy);
  builder.BeginFunction(module_.Add({.name = name, .kind = Symbol::Kind::kFunction}), signature,
                        options);
  builder.Return({body(builder)});
  CHAINDAG_RETURN_IF_ERROR(builder.EndFunction());

  MachineFunction function(backend_.target(), module_);
  Selector selector(builder.dag(), function, backend_.selection(), options_.fold_loads);
  Scheduler scheduler(backend_.target(), {.random_seed = seed});
  if (check_ == OptionalDefCheck::kOff) SchedulerTestPeer::OverlookOptionalDefs(scheduler);
  selector.BeginFunction();
  SelectedBlock selected;
  const absl::Span<const BlockId> blocks = builder.dag().block_order();
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    CHAINDAG_RETURN_IF_ERROR(selector.Select(*block, selected));
    CHAINDAG_RETURN_IF_ERROR(scheduler.Run(function, selected));
  }
  FlowEstimator(function).Run();
  const absl::Status verdict = VerifyMachineFunction(function, MachineForm::kSsa);

  FrameLowering frames(function, backend_.frames());
  CHAINDAG_RETURN_IF_ERROR(RegisterAllocator(function, {}).Run(frames.ReservedUnits()));
  BlockOrder(function).Run(options.optimize_for_size);
  CHAINDAG_RETURN_IF_ERROR(frames.Run({}, options.naked));
  if (backend_.predication() != nullptr) Predicate(function, *backend_.predication());
  CHAINDAG_RETURN_IF_ERROR(Placement(function, backend_.emission()).Run());
  FunctionWriter writer(function, backend_.emission(), writer_);
  CHAINDAG_RETURN_IF_ERROR(writer.Write({}));
  return CompiledFunction{
      .verdict = verdict,
      .recovered_flags = scheduler.counters().clones + scheduler.counters().flag_copies,
      .assembly = std::string(writer.last_text())};
}

}  // namespace thumb
}  // namespace chaindag
