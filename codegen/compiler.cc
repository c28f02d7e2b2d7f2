// The pipeline.

#include "chaindag/codegen/compiler.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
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

// The passes, for one CPU.
class Compiler::Pipeline {
 public:
  Pipeline(const Backend& backend, const CompileOptions& options, Module& module,
           ChainPolicy& policy, ModuleWriter& module_writer)
      : backend_(backend),
        backend_status_(CheckBackend(backend)),
        options_(options),
        stages_(ListStages(backend, options_)),
        module_(module),
        builder_(backend.target(), backend.lowering(), module_, policy),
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
        module_writer_(module_writer),
        function_writer_(function_, backend.emission(), module_writer_) {
    if (options_.verify || options_.verify_order) order_.emplace(backend.target());
  }

  void Prepare(const FunctionOptions& options) {
    function_options_ = options;
    function_options_.record_requests |= order_.has_value();
    function_options_.may_merge &= options_.fold_loads;
    if (options_.oracle != nullptr) function_options_.oracle = options_.oracle;
    tables_ = module_writer_.TablesFor(options);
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
        return frames_.Run(tables_, function_options_.naked);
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
        return function_writer_.Write(function_options_, tables_,
                                      Traces() ? &tracer_->extents : nullptr);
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
  const CompileOptions& options_;
  const std::vector<Stage> stages_;
  Module& module_;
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
  ModuleWriter& module_writer_;
  FunctionWriter function_writer_;
  std::optional<OrderChecker> order_;

  std::optional<Tracer> tracer_;
  FunctionOptions function_options_;
  std::string schedule_listing_;
  FrameTables tables_;
  bool has_inline_assembly_ = false;
  uint64_t functions_ = 0;
  uint64_t nodes_ = 0;
  Clock::time_point stage_start_;
  std::array<std::chrono::nanoseconds, kStageNames.size()> times_ = {};
};

struct Compiler::State {
  State(const Backend& machine, CompileOptions compile_options)
      : backend(machine),
        options(std::move(compile_options)),
        built_in_policy(MakeChainPolicy(options.chain)),
        policy(options.chain_policy != nullptr ? *options.chain_policy : *built_in_policy),
        writer(backend, module, options),
        current(AddPipeline(backend)) {}

  Pipeline* AddPipeline(const Backend& cpu) {
    pipelines.push_back(std::make_unique<Pipeline>(cpu, options, module, policy, writer));
    return pipelines.back().get();
  }

  absl::Status Keep(absl::Status result) {
    status.Update(result);
    return result;
  }

  const Backend& backend;
  const CompileOptions options;
  Module module;
  std::unique_ptr<ChainPolicy> built_in_policy;
  ChainPolicy& policy;
  ModuleWriter writer;
  std::vector<std::unique_ptr<Backend>> other_cpus;
  std::vector<std::unique_ptr<Pipeline>> pipelines;  // The first is that of `backend`.
  absl::flat_hash_map<std::pair<std::string, std::string>, Pipeline*> by_cpu_and_features;
  Pipeline* current;
  absl::Status status;
  bool has_module_assembly = false;
};

Compiler::Compiler(const Backend& backend, CompileOptions options)
    : state_(std::make_unique<State>(backend, std::move(options))) {}

Compiler::~Compiler() = default;

absl::Status Compiler::SetCpu(absl::string_view cpu, absl::string_view features) {
  Pipeline*& pipeline = state_->by_cpu_and_features[{std::string(cpu), std::string(features)}];
  if (pipeline == nullptr) {
    absl::StatusOr<std::unique_ptr<Backend>> other = state_->backend.ForCpu(cpu, features);
    if (!other.ok()) return state_->Keep(other.status());
    pipeline = *other == nullptr
                   ? state_->pipelines[0].get()
                   : state_->AddPipeline(*state_->other_cpus.emplace_back(*std::move(other)));
  }
  state_->current = pipeline;
  return absl::OkStatus();
}

Module& Compiler::module() { return state_->module; }

const Backend& Compiler::backend() const { return state_->current->backend_; }

const Target& Compiler::target() const { return backend().target(); }

absl::Span<const Stage> Compiler::pipeline() const { return state_->current->stages_; }

Builder& Compiler::BeginFunction(SymbolId function, const Signature& signature,
                                 const FunctionOptions& options) {
  return state_->current->Begin(function, signature, options);
}

SourceMap* Compiler::source_map() {
  std::optional<Tracer>& tracer = state_->current->tracer_;
  return tracer ? &tracer->source : nullptr;
}

absl::Status Compiler::EndFunction() { return state_->Keep(state_->current->Compile()); }

absl::Status Compiler::CompileDag(absl::string_view text, const FunctionOptions& options) {
  Pipeline& pipeline = *state_->current;
  pipeline.Prepare(options);
  // The builder keeps an error, which ends the first stage.
  if (pipeline.builder_.ParseFunction(text).ok())
    pipeline.TraceIfReported(pipeline.builder_.dag().function());
  return EndFunction();
}

int64_t Compiler::frame_size() const { return state_->current->frames_.frame_size(); }

absl::Status Compiler::DefineGlobal(SymbolId global, const Initializer& initializer,
                                    const LinkerRules& rules) {
  return state_->Keep(state_->writer.DefineGlobal(global, initializer, rules));
}

void Compiler::DefineAlias(SymbolId alias, SymbolId target, int64_t offset) {
  state_->writer.DefineAlias(alias, target, offset);
}

void Compiler::AddConstructor(SymbolId function, uint16_t priority, SymbolId key) {
  state_->writer.AddToArray("init_array", function, priority, key);
}

void Compiler::AddDestructor(SymbolId function, uint16_t priority, SymbolId key) {
  state_->writer.AddToArray("fini_array", function, priority, key);
}

bool Compiler::OfferModuleFlag(absl::string_view name, int64_t value) {
  return state_->backend.emission().TakeModuleFlag(state_->writer.out(), name, value);
}

void Compiler::AppendAssembly(absl::string_view text) {
  state_->has_module_assembly = true;
  state_->writer.AppendAssembly(text);
}

absl::StatusOr<std::string> Compiler::Finish() {
  CHAINDAG_RETURN_IF_ERROR(state_->status);
  return state_->writer.Finish();
}

bool Compiler::has_inline_assembly() const {
  return state_->has_module_assembly ||
         std::ranges::any_of(state_->pipelines, &Pipeline::has_inline_assembly_);
}

std::vector<Statistic> Compiler::statistics() const {
  std::vector<Statistic> sums = state_->pipelines[0]->Statistics();
  for (size_t cpu = 1; cpu < state_->pipelines.size(); ++cpu) {
    const std::vector<Statistic> own = state_->pipelines[cpu]->Statistics();
    for (size_t i = 0; i < sums.size(); ++i) sums[i].value += own[i].value;
  }
  const DependenceGraph::Counters chains = state_->policy.counters();
  sums.insert(sums.begin() + 2,
              {{"chain edges", chains.edges}, {"alias queries", chains.oracle_queries}});
  return sums;
}

std::array<std::chrono::nanoseconds, kStageNames.size()> Compiler::stage_times() const {
  std::array<std::chrono::nanoseconds, kStageNames.size()> sums = {};
  for (const std::unique_ptr<Pipeline>& pipeline : state_->pipelines) {
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += pipeline->times_[i];
  }
  return sums;
}

}  // namespace chaindag
