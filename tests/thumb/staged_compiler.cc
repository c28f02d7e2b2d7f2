#include "staged_compiler.h"

#include "after_ra/peepholes.h"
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

namespace chaindag::thumb {
namespace {

// An optional def that is on by default writes the flags though nobody reads them. This blanks
// those, or puts them back. Flags that have readers are in virtual registers, and stay.
void ShowOptionalDefs(MachineFunction& function, bool is_shown) {
  for (size_t index = 0; index < function.num_instrs(); ++index) {
    const InstrId id(index);
    for (const OperandDesc& desc : function.desc(id).operands) {
      Operand& operand = function.operands(id)[desc.position];
      if (desc.kind == OperandDesc::Kind::kOptionalDef && !operand.is_virtual())
        operand = Operand::Def(is_shown ? desc.reg : PhysReg::kNone);
    }
  }
}

}  // namespace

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
  selector.BeginFunction();
  SelectedBlock selected;
  const absl::Span<const BlockId> blocks = builder.dag().block_order();
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    CHAINDAG_RETURN_IF_ERROR(selector.Select(*block, selected));
    if (check_ == OptionalDefCheck::kOff) ShowOptionalDefs(function, false);
    CHAINDAG_RETURN_IF_ERROR(scheduler.Run(function, selected));
    if (check_ == OptionalDefCheck::kOff) ShowOptionalDefs(function, true);
  }
  FlowEstimator(function).Run();
  const absl::Status verdict = VerifyMachineFunction(function, MachineForm::kSsa);

  FrameLowering frames(function, backend_.frames());
  CHAINDAG_RETURN_IF_ERROR(RegisterAllocator(function, {}).Run(frames.ReservedUnits()));
  BlockOrder(function).Run(options.optimize_for_size);
  CHAINDAG_RETURN_IF_ERROR(frames.LayOut({}, options));
  Peepholes(function, backend_).Run(frames.ReservedUnits(), frames.added());
  frames.AddPrologueAndEpilogues();
  if (backend_.predication() != nullptr) Predicate(function, *backend_.predication());
  CHAINDAG_RETURN_IF_ERROR(Placement(function, backend_.emission()).Run());
  FunctionWriter writer(function, backend_.emission(), writer_);
  CHAINDAG_RETURN_IF_ERROR(writer.Write({}));
  return CompiledFunction{
      .verdict = verdict,
      .recovered_flags = scheduler.counters().clones + scheduler.counters().flag_copies,
      .assembly = std::string(writer.last_text())};
}

}  // namespace chaindag::thumb
