// A lambda's block or DAG text goes to one compiler again and again, so the stages reuse their
// storage as they do from one function to the next. A module of IR is read afresh for each run, and
// gets a new compiler, as it would in the tool.

#include "stage_timer.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "graph_replay.h"
#include "ir_source.h"

namespace chaindag::bench {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

Stage LastStageOf(Step step) {
  switch (step) {
    case Step::kBuild:
      return Stage::kBuild;
    case Step::kSelect:
      return Stage::kSelect;
    case Step::kDependences:  // The graph is replayed in `after_stage`, which comes no sooner.
    case Step::kSchedule:
    case Step::kThroughSchedule:
      return Stage::kSchedule;
    case Step::kAllocate:
      break;
  }
  return Stage::kAllocate;
}

class StageTimer {
 public:
  StageTimer(const Backend& backend, Input input, int64_t size, Step step, CompileOptions options)
      : backend_(backend),
        input_(std::move(input)),
        size_(size),
        step_(step),
        last_(LastStageOf(step)),
        options_(std::move(options)),
        ir_(input_, size) {}

  absl::StatusOr<nanoseconds> Run(Counters* counters) {
    if (compiler_ == nullptr) MakeCompiler();
    // The counts of a policy of the user's own may not start at zero.
    const std::vector<Statistic> before =
        counters != nullptr ? compiler_->statistics() : std::vector<Statistic>();
    const nanoseconds earlier = TimeSoFar();
    CHAINDAG_RETURN_IF_ERROR(input_.is_ir() ? CompileModule() : CompileFunction());
    const nanoseconds time =
        step_ == Step::kThroughSchedule ? end_ - start_ : TimeSoFar() - earlier;
    if (counters != nullptr) *counters = CountersSince(before);
    if (input_.is_ir()) compiler_.reset();
    return time;
  }

 private:
  void MakeCompiler() {
    CompileOptions options = options_;
    options.stop_after = last_;
    options.time_stages = step_ != Step::kThroughSchedule;
    if (step_ == Step::kDependences) options.chain_policy = &replay_.emplace();
    options.after_stage = [this](Stage stage, MachineFunction& function) {
      if (options_.after_stage) options_.after_stage(stage, function);
      if (replay_) replay_->Replay();
      if (step_ == Step::kThroughSchedule && stage == last_) end_ = Clock::now();
    };
    compiler_ = std::make_unique<Compiler>(backend_, std::move(options));
    if (input_.kind == Input::Kind::kLambda) function_ = compiler_->module().LibraryFunction("f");
    if (input_.kind == Input::Kind::kDagText) dag_text_ = input_.text(size_);
  }

  absl::Status CompileModule() {
    const absl::StatusOr<IrModule> ir = ir_.Read();
    if (!ir.ok()) return ir.status();
    PrepareCpus(*ir->module);
    const ImportOptions options = {
        .position_independent = backend_.lowering().IsPositionIndependent(), .warn = false};
    start_ = Clock::now();
    return ImportModule(*ir->module, *compiler_, options);
  }

  // Makes the tables and passes of each CPU off the clock, as those of the first were.
  void PrepareCpus(const llvm::Module& module) {
    for (const llvm::Function& function : module) {
      if (function.isDeclarationForLinker()) continue;
      const auto attribute = [&](const char* name) {
        return function.getFnAttribute(name).getValueAsString().str();
      };
      // The importer will meet any error again, and say which function has it.
      compiler_->SetCpu(attribute("target-cpu"), attribute("target-features")).IgnoreError();
    }
  }

  absl::Status CompileFunction() {
    start_ = Clock::now();
    if (input_.kind == Input::Kind::kDagText) return compiler_->CompileDag(dag_text_);
    Block block(compiler_->BeginFunction(function_, signature_), compiler_->module(), size_,
                globals_);
    block.builder.Return({input_.block(block)});
    return compiler_->EndFunction();
  }

  nanoseconds TimeSoFar() const {
    return replay_ ? replay_->time() : compiler_->stage_times()[static_cast<size_t>(last_)];
  }

  // Only those of the stages that have run.
  Counters CountersSince(const std::vector<Statistic>& before) const {
    const std::vector<Statistic> after = compiler_->statistics();
    const auto count = [&](absl::string_view name) {
      return static_cast<double>(std::ranges::find(after, name, &Statistic::name)->value -
                                 std::ranges::find(before, name, &Statistic::name)->value);
    };
    Counters counters = {{"nodes", count("nodes")}};
    if (input_.is_ir()) counters["functions"] = count("functions");
    if (input_.kind != Input::Kind::kDagText) {
      counters["edges"] = count("chain edges");
      counters["queries"] = count("alias queries");
    }
    if (step_ >= Step::kSelect) {
      counters["folds"] = count("folded loads") + count("fused load-op-stores");
      counters["patterns"] = count("patterns tried");
    }
    if (step_ == Step::kAllocate) counters["spills"] = count("spills");
    return counters;
  }

  const Backend& backend_;
  const Input input_;
  const int64_t size_;
  const Step step_;
  const Stage last_;
  const CompileOptions options_;
  const Type word_ = backend_.target().pointer_type();
  const Signature signature_ = {.parameters = {{word_}, {word_}, {word_}, {word_}},
                                .results = {{word_}}};

  IrSource ir_;
  std::string dag_text_;
  SymbolId function_;
  std::vector<SymbolId> globals_;
  std::optional<GraphReplay> replay_;
  std::unique_ptr<Compiler> compiler_;
  // The end is that of the last function's schedule, which leaves out a module's variables.
  Clock::time_point start_;
  Clock::time_point end_;
};

}  // namespace

Timer MakeStageTimer(const Backend& backend, const Input& input, int64_t size, Step step,
                     const CompileOptions& options) {
  return [timer = std::make_shared<StageTimer>(backend, input, size, step, options)](
             Counters* counters) { return timer->Run(counters); };
}

std::vector<Size> SizesOf(const std::vector<int64_t>& wanted) {
  if (wanted.empty()) return {Size()};
  std::vector<Size> sizes;
  for (const int64_t size : wanted) sizes.push_back({size, absl::StrCat("/size:", size)});
  return sizes;
}

const char* FaultInSizes(const Input& input, const std::vector<int64_t>& wanted) {
  if (!input.block && !input.text && input.path.empty()) return "the input is empty";
  if (!input.has_size && !wanted.empty()) return "`sizes` needs an input that a lambda writes";
  return nullptr;
}

}  // namespace chaindag::bench
