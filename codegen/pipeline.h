// The passes for one CPU, which take a function from its DAG to assembly. Pipeline::ListPasses is
// the list. Each pass keeps its storage from one function to the next.

#ifndef CHAINDAG_CODEGEN_PIPELINE_H_
#define CHAINDAG_CODEGEN_PIPELINE_H_

#include <vector>

#include "after_ra/peepholes.h"
#include "after_ra/redundant_moves.h"
#include "before_ra/constant_hoisting.h"
#include "before_ra/sinking.h"
#include "before_ra/slot_sharing.h"
#include "blocks/block_order.h"
#include "blocks/branch_folding.h"
#include "blocks/jump_removal.h"
#include "blocks/tail_sharing.h"
#include "chaindag/isel/selector.h"
#include "chaindag/machine/flow.h"
#include "chaindag/regalloc/allocator.h"
#include "chaindag/sched/post_ra_scheduler.h"
#include "chaindag/sched/scheduler.h"
#include "debug/variable_tracker.h"
#include "frame/debugger_rules.h"
#include "frame/frame_lowering.h"
#include "loops/strength_reduction.h"
#include "pass_scope.h"
#include "place/placement.h"

namespace chaindag {

class Pipeline {
 public:
  // All five must outlive it.
  Pipeline(const Backend& backend, const CompileOptions& options, Module& module,
           ChainPolicy& policy, ModuleWriter& file);

  // Start a function in one of these two ways, and then compile it.
  Builder& Begin(SymbolId symbol, const Signature& signature, const FunctionOptions& options);
  void Parse(absl::string_view dag_text, const FunctionOptions& options);
  absl::Status Compile();

  const Backend& backend() const { return backend_; }
  const Builder& builder() const { return builder_; }
  absl::Span<const Pass> passes() const { return passes_; }
  absl::Span<const Stage> stages() const { return stages_; }
  SourceMap* source_map() { return subject_.tracer ? &subject_.tracer->source : nullptr; }
  int64_t frame_size() const { return frames_.frame_size(); }
  std::vector<Statistic> Statistics() const;

 private:
  void ListPasses();
  // Adds the back end's own passes, and drops those that do not exist or follow `stop_after`.
  void CompleteList();
  // `run` returns a status, or nothing.
  template <typename Run>
  Pass& Add(Stage stage, absl::string_view name, Form leaves, Run run,
            const bool* only_if = nullptr);

  void Prepare(const FunctionOptions& options);
  void TraceIfReported(SymbolId symbol);
  absl::Status EndBuilding();
  absl::Status Select();
  absl::Status Schedule();
  absl::Status Allocate();
  void OrderBlocks();
  void AddPrologue();
  void ResumeFrames();
  void ShareTails();
  void MarkTargets();
  void ScheduleAgain(Form form);
  absl::Status Emit();

  const Backend& backend_;
  absl::Status backend_status_;
  const CompileOptions& options_;
  ModuleWriter& file_;
  Settings settings_;
  std::vector<Pass> passes_;
  std::vector<Stage> stages_;

  Builder builder_;
  StrengthReduction strength_reduction_;
  bool reduces_strength_ = false;
  MachineFunction function_;
  std::vector<SelectedBlock> selected_;
  Selector selector_;
  Scheduler scheduler_;
  FlowEstimator flow_;
  Sinking sinking_;
  ConstantHoisting hoisting_;
  SlotSharing slots_;
  RegisterAllocator allocator_;
  RedundantMoves redundant_moves_;
  BranchFolding branch_folding_;
  BlockOrder block_order_;
  FrameLowering frames_;
  Peepholes peepholes_;
  PostRaScheduler post_ra_;
  TailSharing tails_;
  JumpRemoval jump_removal_;
  Placement placement_;
  DebuggerRules debugger_rules_;
  VariableTracker variables_;
  FunctionWriter writer_;
  PassSubject subject_;

  uint64_t functions_ = 0;
  uint64_t nodes_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PIPELINE_H_
