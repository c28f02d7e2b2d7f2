#include "pipeline.h"

#include <algorithm>
#include <bitset>
#include <type_traits>

#include "absl/strings/str_cat.h"
#include "after_ra/predication.h"
#include "before_ra/predicate_runs.h"
#include "blocks/jump_threading.h"
#include "blocks/tail_duplication.h"
#include "chaindag/dag/status.h"
#include "chaindag/target/essentials.h"
#include "own_passes.h"
#include "place/branch_targets.h"
#include "place/delay_slots.h"
#include "place/literal_reach.h"

namespace chaindag {

// One line for each pass: its stage, its name, the form that it leaves, what it does, and the
// setting without which a function skips it. Some exist only on some machines.
void Pipeline::ListPasses() {
  using enum Stage;
  using enum Form;
  const PredicationHooks* predication = backend_.predication();
  const PostRaScheduling post_ra = PostRaSchedulingFor(options_, backend_.target());
  const Stage last_stage = post_ra == PostRaScheduling::kLate ? kPostRaSchedule : kPlace;
  const bool has_delay_slots = backend_.target().properties().delay_slot_nop != kNoOpcode;
  const bool has_marks = backend_.emission().BranchTargetMark() != kNoOpcode;
  const bool* optimizes = &settings_.optimizes;
  const bool* moves_code = &settings_.moves_code;
  const bool* shares_tails = &settings_.shares_tails;
  MachineFunction& code = function_;

  // clang-format off
  Add(kBuild,      "build",           kDag,       [&] { return EndBuilding(); });
  Add(kBuild,      "reduce-strength", kDag,       [&] { strength_reduction_.Run(!settings_.for_speed, source_map()); }, &reduces_strength_);
  Add(kSelect,     "isel",            kSelected,  [&] { return Select(); });

  Add(kSchedule,   "list-sched",      kSsa,       [&] { return Schedule(); });
  Add(kSchedule,   "predicate-runs",  kSsa,       [&] { GatherPredicateRuns(code); }).exists = predication != nullptr;
  Add(kSchedule,   "frequencies",     kSsa,       [&] { flow_.Run(); });
  Add(kSchedule,   "sink",            kSsa,       [&] { sinking_.Run(); }, optimizes);
  Add(kSchedule,   "hoist",           kSsa,       [&] { hoisting_.Run(); }, optimizes);

  Add(kShareSlots, "slots",           kSsa,       [&] { slots_.Run(); });
  Add(kAllocate,   "regalloc",        kAllocated, [&] { return Allocate(); });

  Add(kLayout,     "redundant-moves", kAllocated, [&] { redundant_moves_.Run(); });
  Add(kLayout,     "thread-jumps",    kAllocated, [&] { ThreadJumps(code, settings_.optimizes ? nullptr : &builder_.dag()); });
  Add(kLayout,     "fold-branches",   kAllocated, [&] { branch_folding_.Run(); }, optimizes);
  Add(kLayout,     "duplicate-tails", kAllocated, [&] { DuplicateComputedGotos(code); }, moves_code);
  Add(kLayout,     "order-blocks",    kAllocated, [&] { OrderBlocks(); });

  Add(kFrame,      "lay-out-frame",   kFramed,    [&] { return frames_.LayOut(settings_.tables, settings_.builder); });
  Add(kFrame,      "shrink-wrap",     kFramed,    [&] { frames_.ShrinkWrap(); }, moves_code);
  Add(kFrame,      "peephole",        kFramed,    [&] { peepholes_.Run(frames_.ReservedUnits(), frames_.added()); });
  Add(kFrame,      "prologue",        kFramed,    [&] { AddPrologue(); });

  Add(kPredicate,  "predicate",       kFramed,    [&, predication] { Predicate(code, *predication); }).exists = predication != nullptr;
  Add(kPostRaSchedule, "post-ra-sched", kFramed, [&] { ScheduleAgain(kFramed); }).exists = post_ra == PostRaScheduling::kStandard;

  Add(kPlace,      "share-tails",     kFramed,    [&] { ShareTails(); }, shares_tails);
  Add(kPlace,      "rethread-jumps",  kFramed,    [&] { ThreadJumps(code); }, shares_tails);
  Add(kPlace,      "reorder-blocks",  kFramed,    [&] { block_order_.Run(/*optimize_for_size=*/true); }, shares_tails);
  Add(kPlace,      "remove-jumps",    kFramed,    [&] { jump_removal_.Run(); }, moves_code);
  Add(kPlace,      "mark-targets",    kFramed,    [&] { MarkTargets(); }, &settings_.marks_branch_targets).exists = has_marks;
  Add(kPlace,      "resume-frames",   kFramed,    [&] { ResumeFrames(); });
  Add(kPlace,      "relax-branches",  kPlaced,    [&] { return placement_.Run(); });
  Add(kPostRaSchedule, "post-ra-sched", kPlaced, [&] { ScheduleAgain(kPlaced); }).exists = post_ra == PostRaScheduling::kLate;
  Add(last_stage,  "delay-slots",     kPlaced,    [&] { FillDelaySlots(code); }).exists = has_delay_slots;

  Add(kEmit,       "emit",            kText,      [&] { return Emit(); });
  // clang-format on
}

absl::Status Pipeline::Compile() {
  CHAINDAG_RETURN_IF_ERROR(backend_status_);
  for (Pass& pass : passes_) {
    PassScope scope(pass, subject_);
    const bool is_skipped = pass.only_if != nullptr && !*pass.only_if;
    CHAINDAG_RETURN_IF_ERROR(scope.Finish(is_skipped ? absl::OkStatus() : pass.run()));
  }
  return absl::OkStatus();
}

// ---- The passes that take more than one call ----

absl::Status Pipeline::EndBuilding() {
  CHAINDAG_RETURN_IF_ERROR(builder_.EndFunction());
  ++functions_;
  nodes_ += builder_.dag().num_nodes();
  function_.is_described = static_cast<bool>(settings_.builder.position);
  if (!function_.is_described) return absl::OkStatus();
  debugger_rules_.BeginFunction();
  return variables_.AfterBuilding(options_.chain == ChainKind::kSerial &&
                                  options_.chain_policy == nullptr && !settings_.optimizes);
}

// From the last block to the first, since a node is selected only if a user has asked for it.
absl::Status Pipeline::Select() {
  const Dag& dag = builder_.dag();
  function_.is_optimized = settings_.optimizes;
  function_.optimize_for_size = !settings_.for_speed;
  if (subject_.tracer) {
    selector_.BeginFunction(subject_.tracer->source, subject_.tracer->report);
  } else {
    selector_.BeginFunction();
  }
  const absl::Span<const BlockId> blocks = dag.block_order();
  if (selected_.size() < blocks.size()) selected_.resize(blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i)
    CHAINDAG_RETURN_IF_ERROR(selector_.Select(blocks[blocks.size() - 1 - i], selected_[i]));
  subject_.selected = absl::MakeConstSpan(selected_).first(blocks.size());
  return absl::OkStatus();
}

absl::Status Pipeline::Schedule() {
  for (const SelectedBlock& block : subject_.selected)
    CHAINDAG_RETURN_IF_ERROR(scheduler_.Run(function_, block));
  return absl::OkStatus();
}

absl::Status Pipeline::Allocate() {
  if (!function_.is_described) return allocator_.Run(frames_.ReservedUnits());
  CHAINDAG_RETURN_IF_ERROR(
      allocator_.Run(frames_.ReservedUnits(), variables_.BeforeAllocation(selector_.registers())));
  variables_.AfterAllocation();
  return absl::OkStatus();
}

void Pipeline::OrderBlocks() {
  settings_.optimizes ? block_order_.Run(!settings_.for_speed)
                      : block_order_.Follow(builder_.dag().block_order());
}

void Pipeline::AddPrologue() {
  frames_.AddPrologueAndEpilogues();
  if (settings_.tables.is_for_debugger) debugger_rules_.TakeOut();
  const auto [profiler, style] = settings_.builder.profiler;
  if (!profiler) return;
  const MachineOpcode call =
      backend_.lowering().ProfilerCallFor(style).value_or(ProfilerCall()).before_prologue;
  if (call != kNoOpcode) frames_.AddEntryCall(call, profiler);
}

void Pipeline::ResumeFrames() {
  frames_.ResumeAfterEpilogues();
  if (settings_.tables.is_for_debugger) debugger_rules_.TakeOut();
}

void Pipeline::MarkTargets() {
  MarkBranchTargets(function_, backend_.emission(), !settings_.builder.is_only_called_directly);
}

void Pipeline::ShareTails() {
  if (subject_.order) subject_.order->Freeze(function_);
  tails_.Run();
}

void Pipeline::ScheduleAgain(Form form) {
  if (form == Form::kPlaced) PinDistantLiteralLoads(function_);
  BasicOracle basic;
  AliasOracle* oracle = settings_.builder.oracle;
  const Pass& pass = *std::ranges::find(passes_, NameOf(Stage::kPostRaSchedule), &Pass::name);
  subject_.listing.clear();
  post_ra_.Run(oracle != nullptr ? *oracle : basic,
               IsDumped(pass, options_) ? &subject_.listing : nullptr);
}

absl::Status Pipeline::Emit() {
  const bool is_traced = subject_.tracer && options_.trace;
  if (settings_.tables.is_for_debugger) debugger_rules_.PutBack();
  const VariableLocations* variables =
      function_.is_described ? &variables_.Locate(settings_.optimizes) : nullptr;
  return writer_.Write({!settings_.for_speed, settings_.builder.position, settings_.tables,
                        settings_.builder.prefix, variables},
                       is_traced ? &subject_.tracer->extents : nullptr);
}

// ---- Setting up ----

namespace {

std::bitset<256> FramelessModes(const Backend& backend) {
  std::bitset<256> modes;
  for (size_t mode = 0; mode < backend.target().tables().address_modes.size(); ++mode)
    modes[mode] =
        !backend.selection().IsLegalAddress(static_cast<uint8_t>(mode), {.frame = FrameId(0)});
  return modes;
}

absl::Status DropPassesAfter(Stage stage, std::vector<Pass>& passes) {
  while (!passes.empty() && passes.back().stage != stage) passes.pop_back();
  if (!passes.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot stop after '", NameOf(stage), "': the pipeline has no such stage"));
}

// A mode that is only used for spills need not be legal anywhere. One that is for some particular
// registers, and refuses stack objects, is a mistake there.
absl::Status CheckSpills(const Backend& backend) {
  const Target& target = backend.target();
  const std::bitset<256> frameless = FramelessModes(backend);
  for (const RegisterClassDesc& desc : target.tables().classes) {
    for (const MachineOpcode move : {desc.load, desc.store}) {
      if (move == kNoOpcode) continue;
      const OperandDesc& last = target.instr(move).operands.back();
      if (last.kind == OperandDesc::Kind::kAddress && frameless[last.mode] &&
          last.reg_class != target.properties().address_registers) {
        return absl::InvalidArgumentError(
            absl::StrCat(target.instr(move).name, " is in the Moves of ", desc.name,
                         ", but IsLegalAddress says that ",
                         target.tables().address_modes[last.mode], " cannot address the stack"));
      }
    }
  }
  return absl::OkStatus();
}

// What the passes take for granted, whatever the function.
absl::Status CheckBackend(const Backend& backend) {
  CHAINDAG_RETURN_IF_ERROR(CheckEssentials(backend.target()));
  CHAINDAG_RETURN_IF_ERROR(CheckSpills(backend));
  return backend.frames().Check();
}

}  // namespace

template <typename Run>
Pass& Pipeline::Add(Stage stage, absl::string_view name, Form leaves, Run run,
                    const bool* only_if) {
  Pass& pass = passes_.emplace_back(Pass{{std::string(name), stage}, leaves, only_if});
  if constexpr (std::is_void_v<decltype(run())>) {
    pass.run = [run] {
      run();
      return absl::OkStatus();
    };
  } else {
    pass.run = run;
  }
  return pass;
}

void Pipeline::CompleteList() {
  for (const MachinePass& own : backend_.passes()) {
    backend_status_.Update(InsertOwnPass(
        passes_, own, [this, own] { return own.RunOn(function_, frames_.ReservedUnits()); }));
  }
  std::erase_if(passes_, [](const Pass& pass) { return !pass.exists; });
  if (options_.stop_after) backend_status_.Update(DropPassesAfter(*options_.stop_after, passes_));
  for (size_t i = 0; i < passes_.size(); ++i) {
    passes_[i].ends_stage = i + 1 == passes_.size() || passes_[i + 1].stage != passes_[i].stage;
    if (passes_[i].ends_stage) stages_.push_back(passes_[i].stage);
  }
}

Pipeline::Pipeline(const Backend& backend, const CompileOptions& options, Module& module,
                   ChainPolicy& policy, ModuleWriter& file)
    : backend_(backend),
      backend_status_(CheckBackend(backend)),
      options_(options),
      file_(file),
      builder_(backend.target(), backend.lowering(), module, policy),
      strength_reduction_(builder_.finished_dag(), backend),
      function_(backend.target(), module),
      selector_(builder_.dag(), function_, backend.selection(), options.fold_loads),
      scheduler_(backend.target(),
                 {options.random_schedule_seed, options.max_registers, options.priority}),
      flow_(function_),
      sinking_(function_),
      hoisting_(function_, flow_),
      slots_(function_),
      allocator_(function_, {options.max_registers, options.verify, FramelessModes(backend)}),
      redundant_moves_(function_),
      branch_folding_(function_),
      block_order_(function_),
      frames_(function_, backend.frames()),
      peepholes_(function_, backend),
      post_ra_(function_, backend.MakeHazardRecognizer(),
               {options.random_schedule_seed, options.chain == ChainKind::kSerial,
                options.chain_policy != nullptr}),
      tails_(function_),
      jump_removal_(function_),
      placement_(function_, backend.emission()),
      debugger_rules_(function_),
      variables_(builder_.dag(), function_, slots_, frames_),
      writer_(function_, backend.emission(), file),
      subject_{options, settings_, builder_.dag(), function_, writer_} {
  if (options.verify || options.verify_order) subject_.order.emplace(backend.target());
  ListPasses();
  CompleteList();
}

void Pipeline::Prepare(const FunctionOptions& options) {
  settings_ = SettingsFor(options, options_, backend_.target(), file_);
  subject_.tracer.reset();
  if (options_.time_stages) subject_.begun = std::chrono::steady_clock::now();
}

void Pipeline::TraceIfReported(SymbolId symbol) {
  const bool reports = (options_.explain && options_.print) || options_.trace;
  if (reports && function_.module().Contains(symbol) &&
      (options_.reported_function.empty() ||
       options_.reported_function == function_.module()[symbol].name)) {
    subject_.tracer.emplace(builder_.dag(), function_);
  }
}

Builder& Pipeline::Begin(SymbolId symbol, const Signature& signature,
                         const FunctionOptions& options) {
  Prepare(options);
  reduces_strength_ = settings_.builder.may_merge;
  TraceIfReported(symbol);
  builder_.BeginFunction(symbol, signature, settings_.builder);
  return builder_;
}

void Pipeline::Parse(absl::string_view dag_text, const FunctionOptions& options) {
  Prepare(options);
  reduces_strength_ = false;  // The text is selected as it stands.
  // The builder keeps an error, which ends the first pass.
  if (builder_.ParseFunction(dag_text).ok()) TraceIfReported(builder_.dag().function());
}

std::vector<Statistic> Pipeline::Statistics() const {
  const Selector::Counters& selection = selector_.counters();
  const Scheduler::Counters& scheduling = scheduler_.counters();
  const RegisterAllocator::Counters& allocation = allocator_.counters();
  return {{"functions", functions_},
          {"nodes", nodes_},
          {"patterns tried", selection.patterns_tried},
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
          {"instructions", writer_.instructions()}};
}

}  // namespace chaindag
