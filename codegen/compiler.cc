// The pipeline.

#include "chaindag/codegen/compiler.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "block_layout.h"
#include "chaindag/check/order_checker.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"
#include "chaindag/dag/verify.h"
#include "chaindag/isel/selector.h"
#include "chaindag/machine/flow.h"
#include "chaindag/machine/print.h"
#include "chaindag/machine/verify.h"
#include "chaindag/regalloc/allocator.h"
#include "chaindag/sched/post_ra_scheduler.h"
#include "chaindag/sched/scheduler.h"
#include "constant_hoisting.h"
#include "frame_lowering.h"
#include "function_writer.h"
#include "literal_reach.h"
#include "module_writer.h"
#include "placement.h"
#include "predicate_runs.h"
#include "predication.h"
#include "redundant_moves.h"
#include "slot_sharing.h"
#include "tail_sharing.h"
#include "tracer.h"

namespace chaindag {

namespace {

// What the stages take for granted, whatever the function.
absl::Status CheckBackend(const Backend& backend) {
  const Target& target = backend.target();
  if (target.jump() == kNoOpcode || target.instr(target.jump()).operands.size() != 1) {
    return absl::InvalidArgumentError(
        "the machine needs an instruction with one operand and the pattern (br bb:$to)");
  }
  return backend.frames().Check();
}

// Scheduling after allocation has one placement, and so cannot run twice.
std::vector<Stage> ListStages(const Backend& backend, const CompileOptions& options) {
  const PostRaScheduling post_ra =
      options.post_ra_scheduling.value_or(backend.target().model().post_ra_scheduling);
  std::vector<Stage> stages = {Stage::kBuild,      Stage::kSelect,   Stage::kSchedule,
                               Stage::kShareSlots, Stage::kAllocate, Stage::kLayout,
                               Stage::kFrame};
  if (backend.predication() != nullptr) stages.push_back(Stage::kPredicate);
  if (post_ra == PostRaScheduling::kStandard) stages.push_back(Stage::kPostRaSchedule);
  stages.push_back(Stage::kPlace);
  if (post_ra == PostRaScheduling::kLate) stages.push_back(Stage::kPostRaSchedule);
  stages.push_back(Stage::kEmit);
  return stages;
}

}  // namespace

class Compiler::Pipeline {
 public:
  Pipeline(const Backend& backend, CompileOptions options)
      : backend_(backend),
        backend_status_(CheckBackend(backend)),
        options_(std::move(options)),
        stages_(ListStages(backend, options_)),
        built_in_policy_(MakeChainPolicy(options_.chain)),
        policy_(options_.chain_policy != nullptr ? options_.chain_policy : built_in_policy_.get()),
        builder_(backend.target(), backend.lowering(), module_, *policy_),
        function_(backend.target(), module_),
        selector_(builder_.dag(), function_, backend.selection(), options_.fold_loads),
        scheduler_(backend.target(),
                   {options_.random_schedule_seed, options_.max_registers, options_.priority}),
        flow_(function_),
        hoisting_(function_),
        slots_(function_),
        allocator_(function_, {options_.max_registers, options_.verify}),
        redundant_moves_(function_),
        layout_(function_),
        frames_(function_, backend.frames()),
        tails_(function_),
        placement_(function_, backend.emission()),
        post_ra_(function_, backend.MakeHazardRecognizer(),
                 {options_.random_schedule_seed, options_.chain == ChainKind::kSerial,
                  options_.chain_policy != nullptr}),
        module_writer_(backend, module_, options_),
        function_writer_(function_, backend.emission(), module_writer_) {
    if (options_.verify || options_.verify_order) order_.emplace(backend.target());
  }

  void Prepare(const FunctionOptions& options) {
    function_options_ = options;
    function_options_.record_requests |= order_.has_value();
    function_options_.may_merge &= options_.fold_loads;
    if (options_.oracle != nullptr) function_options_.oracle = options_.oracle;
    function_options_.unwind_tables = module_writer_.DescribesFrame(options);
    if (options_.time_stages) stage_start_ = Clock::now();
    tracer_.reset();
  }

  void TraceIfReported(SymbolId symbol) {
    if ((Explains() || options_.trace) && (options_.reported_function.empty() ||
                                           options_.reported_function == module_[symbol].name)) {
      tracer_.emplace(builder_.dag(), function_);
    }
  }

  Builder& Begin(SymbolId symbol, const Signature& signature, FunctionOptions options) {
    Prepare(options);
    TraceIfReported(symbol);
    options.oracle = function_options_.oracle;
    options.record_requests = function_options_.record_requests;
    options.may_merge = function_options_.may_merge;
    builder_.BeginFunction(symbol, signature, options);
    return builder_;
  }

  absl::Status Compile() {
    CHAINDAG_RETURN_IF_ERROR(backend_status_);
    for (const Stage stage : stages_) {
      CHAINDAG_RETURN_IF_ERROR(Run(stage));
      // Selection is timed and printed block by block, in turn with scheduling.
      if (stage != Stage::kSelect) CHAINDAG_RETURN_IF_ERROR(Finished(stage));
    }
    return absl::OkStatus();
  }

  std::vector<Statistic> Statistics() const {
    const Selector::Counters& selection = selector_.counters();
    const Scheduler::Counters& scheduling = scheduler_.counters();
    const RegisterAllocator::Counters& allocation = allocator_.counters();
    return {{"functions", functions_},
            {"nodes", nodes_},
            {"chain edges", policy_->counters().edges},
            {"alias queries", policy_->counters().oracle_queries},
            {"folded loads", selection.folded_loads},
            {"fused load-op-stores", selection.fused_stores},
            {"folds refused as cycles", selection.refused_cycles},
            {"scheduler backtracks", scheduling.backtracks},
            {"cloned flag producers", scheduling.clones},
            {"unfolded loads", scheduling.unfolds},
            {"flag copies", scheduling.flag_copies},
            {"shared stack slots", slots_.shared()},
            {"spills", allocation.spills},
            {"reloads", allocation.reloads},
            {"folded reloads", allocation.folded_reloads},
            {"rematerialised constants", allocation.rematerialized},
            {"register copies", allocation.copies},
            {"instructions", function_writer_.instructions()}};
  }

 private:
  friend class Compiler;
  using Clock = std::chrono::steady_clock;

  absl::Status Run(Stage stage) {
    switch (stage) {
      case Stage::kBuild:
        return builder_.EndFunction();
      case Stage::kSelect:
        return SelectAndSchedule();
      case Stage::kSchedule:
        if (backend_.predication() != nullptr) GatherPredicateRuns(function_);
        flow_.Run();
        if (!function_options_.optimize_for_size) hoisting_.Run();
        break;
      case Stage::kShareSlots:
        slots_.Run();
        break;
      case Stage::kAllocate:
        return allocator_.Run(frames_.ReservedUnits());
      case Stage::kLayout:
        redundant_moves_.Run();
        layout_.Run(function_options_.optimize_for_size);
        break;
      case Stage::kFrame:
        return frames_.Run(function_options_.unwind_tables, function_options_.naked);
      case Stage::kPredicate:
        Predicate(function_, *backend_.predication());
        break;
      case Stage::kPlace:
        return Place();
      case Stage::kPostRaSchedule:
        ScheduleAfterAllocation();
        break;
      case Stage::kEmit:
        for (const InlineAsm& block : function_.asm_blocks)
          has_inline_assembly_ |= !block.text.empty();
        return function_writer_.Write(function_options_, Traces() ? &tracer_->extents : nullptr);
    }
    return absl::OkStatus();
  }

  // Selection's output lasts only until the block is scheduled.
  absl::Status SelectAndSchedule() {
    ++functions_;
    nodes_ += builder_.dag().num_nodes();
    if (tracer_) {
      selector_.BeginFunction(tracer_->source, tracer_->report);
    } else {
      selector_.BeginFunction();
    }
    std::string dump;
    const absl::Span<const BlockId> blocks = builder_.dag().block_order();
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      CHAINDAG_RETURN_IF_ERROR(selector_.Select(*block, selected_));
      Charge(Stage::kSelect);
      if (Prints(Stage::kSelect)) dump.insert(0, PrintSelected(function_, selected_));
      if (Traces()) tracer_->NoteSelected(selected_);
      CHAINDAG_RETURN_IF_ERROR(scheduler_.Run(function_, selected_));
      Charge(Stage::kSchedule);
    }
    if (Prints(Stage::kSelect)) {
      Print(Stage::kSelect,
            absl::StrCat("function @", module_.DisplayName(function_.symbol()), "\n", dump));
    }
    return absl::OkStatus();
  }

  absl::Status Place() {
    if (function_options_.optimize_for_size && function_options_.may_merge && !SchedulesLate()) {
      if (order_) order_->Freeze(function_);
      tails_.Run();
      layout_.Reorder();
    }
    if (!function_options_.optimize_for_size) layout_.CopyShortExits();
    frames_.ResumeAfterEpilogues();
    return placement_.Run();
  }

  bool SchedulesLate() const { return stages_[stages_.size() - 2] == Stage::kPostRaSchedule; }

  void ScheduleAfterAllocation() {
    if (SchedulesLate()) PinDistantLiteralLoads(function_);
    BasicOracle basic;
    schedule_listing_.clear();
    post_ra_.Run(function_options_.oracle != nullptr ? *function_options_.oracle : basic,
                 Prints(Stage::kPostRaSchedule) ? &schedule_listing_ : nullptr);
  }

  bool FollowsPlacement(Stage stage) const {
    return std::ranges::find(stages_, stage) > std::ranges::find(stages_, Stage::kPlace);
  }

  // Times, dumps and verifies a stage.
  absl::Status Finished(Stage stage) {
    if (options_.after_stage && stage != Stage::kBuild && stage != Stage::kEmit)
      options_.after_stage(stage, function_);
    Charge(stage);
    if (stage == Stage::kBuild && options_.print_dot && options_.print) {
      options_.print(PrintDot(builder_.dag(), backend_.target().names()));
    }
    if (tracer_) Report(stage);
    if (Prints(stage)) Print(stage, Dump(stage));
    if (!order_) return absl::OkStatus();
    absl::Status status = options_.verify ? Verify(stage) : absl::OkStatus();
    if (status.ok()) status = CheckOrder(stage);
    if (options_.time_stages) stage_start_ = Clock::now();
    return status.ok()
               ? status
               : absl::InternalError(absl::StrCat("after ", NameOf(stage), ": ", status.message()));
  }

  bool Explains() const { return options_.explain && options_.print; }
  bool Traces() const { return tracer_ && options_.trace; }
  void Report(Stage stage) {
    if (stage == Stage::kSchedule && Explains()) options_.print(tracer_->Explanation());
    if (stage == Stage::kSchedule && Traces()) tracer_->NoteSchedule();
    if (stage == Stage::kEmit && Traces())
      options_.trace(tracer_->Finish(function_writer_.last_text()));
  }

  void Charge(Stage stage) {
    if (!options_.time_stages) return;
    const Clock::time_point now = Clock::now();
    times_[static_cast<size_t>(stage)] += now - std::exchange(stage_start_, now);
  }

  static absl::string_view NameOf(Stage stage) { return kStageNames[static_cast<size_t>(stage)]; }
  bool Prints(Stage stage) const {
    return options_.print_after[static_cast<size_t>(stage)] && options_.print;
  }
  void Print(Stage stage, absl::string_view dump) const {
    options_.print(absl::StrCat("*** After ", NameOf(stage), " ***\n", dump));
  }

  std::string Dump(Stage stage) const {
    if (stage == Stage::kBuild) return PrintDag(builder_.dag(), backend_.target().names());
    if (stage == Stage::kPostRaSchedule) {
      return absl::StrCat("function @", module_.DisplayName(function_.symbol()), "\n",
                          schedule_listing_);
    }
    return stage == Stage::kEmit ? std::string(function_writer_.last_text())
                                 : PrintFunction(function_);
  }

  absl::Status Verify(Stage stage) const {
    if (stage == Stage::kBuild) return VerifyDag(builder_.dag());
    // The verifier wants one terminator at the end of each block, which placement does not leave.
    if (stage == Stage::kPlace || FollowsPlacement(stage)) return absl::OkStatus();
    return VerifyMachineFunction(function_, stage < Stage::kAllocate ? MachineForm::kSsa
                                            : stage >= Stage::kFrame ? MachineForm::kFinal
                                                                     : MachineForm::kAllocated);
  }

  absl::Status CheckOrder(Stage stage) {
    if (stage == Stage::kEmit) return absl::OkStatus();
    if (stage == Stage::kBuild) {
      return order_->Begin(builder_.dag(), function_options_.oracle,
                           function_options_.describe_operation);
    }
    const bool is_placed = stage == Stage::kPlace || FollowsPlacement(stage);
    return order_->Check(
        function_, is_placed ? OrderChecker::Branches::kPlaced : OrderChecker::Branches::kImplied);
  }

  const Backend& backend_;
  const absl::Status backend_status_;
  const CompileOptions options_;
  const std::vector<Stage> stages_;
  Module module_;
  std::unique_ptr<ChainPolicy> built_in_policy_;
  ChainPolicy* policy_;
  Builder builder_;
  MachineFunction function_;
  SelectedBlock selected_;
  Selector selector_;
  Scheduler scheduler_;
  FlowEstimator flow_;
  ConstantHoisting hoisting_;
  SlotSharing slots_;
  RegisterAllocator allocator_;
  RedundantMoves redundant_moves_;
  BlockLayout layout_;
  FrameLowering frames_;
  TailSharing tails_;
  Placement placement_;
  PostRaScheduler post_ra_;
  ModuleWriter module_writer_;
  FunctionWriter function_writer_;
  std::optional<OrderChecker> order_;

  std::optional<Tracer> tracer_;
  FunctionOptions function_options_;
  std::string schedule_listing_;
  absl::Status status_;
  bool has_inline_assembly_ = false;
  uint64_t functions_ = 0;
  uint64_t nodes_ = 0;
  Clock::time_point stage_start_;
  std::array<std::chrono::nanoseconds, kStageNames.size()> times_ = {};
};

Compiler::Compiler(const Backend& backend, CompileOptions options)
    : pipeline_(std::make_unique<Pipeline>(backend, std::move(options))) {}

Compiler::~Compiler() = default;

Module& Compiler::module() { return pipeline_->module_; }

const Backend& Compiler::backend() const { return pipeline_->backend_; }

const Target& Compiler::target() const { return pipeline_->backend_.target(); }

absl::Span<const Stage> Compiler::pipeline() const { return pipeline_->stages_; }

Builder& Compiler::BeginFunction(SymbolId function, const Signature& signature,
                                 const FunctionOptions& options) {
  return pipeline_->Begin(function, signature, options);
}

SourceMap* Compiler::source_map() {
  return pipeline_->tracer_ ? &pipeline_->tracer_->source : nullptr;
}

absl::Status Compiler::EndFunction() {
  absl::Status status = pipeline_->Compile();
  pipeline_->status_.Update(status);
  return status;
}

absl::Status Compiler::CompileDag(absl::string_view text, const FunctionOptions& options) {
  pipeline_->Prepare(options);
  // The builder keeps an error, which ends the first stage.
  if (pipeline_->builder_.ParseFunction(text).ok())
    pipeline_->TraceIfReported(pipeline_->builder_.dag().function());
  return EndFunction();
}

absl::Status Compiler::DefineGlobal(SymbolId global, const Initializer& initializer) {
  absl::Status status = pipeline_->module_writer_.DefineGlobal(global, initializer);
  pipeline_->status_.Update(status);
  return status;
}

void Compiler::DefineAlias(SymbolId alias, SymbolId target, int64_t offset) {
  pipeline_->module_writer_.DefineAlias(alias, target, offset);
}

void Compiler::AddConstructor(SymbolId function, uint16_t priority) {
  pipeline_->module_writer_.AddToArray("init_array", function, priority);
}

void Compiler::AddDestructor(SymbolId function, uint16_t priority) {
  pipeline_->module_writer_.AddToArray("fini_array", function, priority);
}

void Compiler::AppendAssembly(absl::string_view text) {
  pipeline_->has_inline_assembly_ = true;
  pipeline_->module_writer_.AppendAssembly(text);
}

absl::StatusOr<std::string> Compiler::Finish() {
  CHAINDAG_RETURN_IF_ERROR(pipeline_->status_);
  return pipeline_->module_writer_.Finish();
}

bool Compiler::has_inline_assembly() const { return pipeline_->has_inline_assembly_; }

std::vector<Statistic> Compiler::statistics() const { return pipeline_->Statistics(); }

std::array<std::chrono::nanoseconds, kStageNames.size()> Compiler::stage_times() const {
  return pipeline_->times_;
}

}  // namespace chaindag
