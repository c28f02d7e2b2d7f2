// What the functions of one module share. pipeline.cc has what happens to each.

#include "chaindag/codegen/compiler.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/text_streamer.h"
#include "pipeline.h"
#include "symbol_checks.h"

namespace chaindag {

namespace {

// Dumps and traces show a function's text. An object is then made by assembling that.
bool NeedsText(const CompileOptions& options) {
  const bool dumps =
      options.print_after[static_cast<size_t>(Stage::kEmit)] || !options.print_after_passes.empty();
  return options.file_type == FileType::kAssembly || options.trace || (options.print && dumps);
}

// After an error it gives one that writes text, so that the compiler's calls stay safe.
std::unique_ptr<Streamer> MakeStreamer(const Backend& backend, const CompileOptions& options,
                                       const Module& module, absl::Status& status) {
  if (!NeedsText(options)) {
    auto streamer = MakeObjectStreamer(backend.object_target(), module, options.object);
    if (streamer.ok()) return *std::move(streamer);
    status = streamer.status();
  }
  return std::make_unique<TextStreamer>(backend.target(), backend.emission(), module);
}

}  // namespace

struct Compiler::State {
  State(const Backend& machine, CompileOptions compile_options)
      : backend(machine),
        options(std::move(compile_options)),
        built_in_policy(MakeChainPolicy(options.chain)),
        policy(options.chain_policy != nullptr ? *options.chain_policy : *built_in_policy),
        streamer(MakeStreamer(backend, options, module, status)),
        writer(backend.target(), backend.emission(), module, *streamer,
               {backend.lowering().IsPositionIndependent(), options.function_sections,
                options.data_sections}),
        current(AddPipeline(backend)) {}

  Pipeline* AddPipeline(const Backend& cpu) {
    pipelines.push_back(std::make_unique<Pipeline>(cpu, options, module, policy, writer));
    return pipelines.back().get();
  }

  absl::Status Keep(absl::Status result) {
    status.Update(result);
    return result;
  }

  absl::Status Refuse(const char* call, absl::string_view cause) {
    return Keep(absl::FailedPreconditionError(absl::StrCat(call, ": ", cause)));
  }

  absl::Status ExpectUnfinished(const char* call) {
    return is_finished ? Refuse(call, "Finish has given the file already") : absl::OkStatus();
  }

  // No function is being built, and none was added to after its end.
  absl::Status ExpectNoFunction(const char* call) {
    if (is_building) return Refuse(call, "EndFunction must come first");
    for (const auto& pipeline : pipelines) status.Update(pipeline->builder().status());
    return ExpectUnfinished(call);
  }

  void AddToArray(const char* call, absl::string_view array, SymbolId function, uint16_t priority,
                  SymbolId key) {
    if (ExpectUnfinished(call).ok() && Keep(CheckStructor(module, call, function, key)).ok())
      writer.AddToArray(array, function, priority, key);
  }

  const Backend& backend;
  const CompileOptions options;
  Module module;
  std::unique_ptr<ChainPolicy> built_in_policy;
  ChainPolicy& policy;
  absl::Status status;
  std::unique_ptr<Streamer> streamer;
  ModuleWriter writer;
  std::vector<std::unique_ptr<Backend>> other_cpus;
  std::vector<std::unique_ptr<Pipeline>> pipelines;  // The first is that of `backend`.
  absl::flat_hash_map<std::pair<std::string, std::string>, Pipeline*> by_cpu_and_features;
  Pipeline* current;
  SymbolId begun;  // The function of the last BeginFunction.
  bool is_building = false;
  bool is_finished = false;
};

Compiler::Compiler(const Backend& backend, CompileOptions options)
    : state_(std::make_unique<State>(backend, std::move(options))) {}

Compiler::~Compiler() = default;

absl::Status Compiler::SetCpu(absl::string_view cpu, absl::string_view features) {
  CHAINDAG_RETURN_IF_ERROR(state_->ExpectNoFunction("SetCpu"));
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

const Backend& Compiler::backend() const { return state_->current->backend(); }

const Target& Compiler::target() const { return backend().target(); }

absl::Span<const Stage> Compiler::pipeline() const { return state_->current->stages(); }

Builder& Compiler::BeginFunction(SymbolId function, const Signature& signature,
                                 const FunctionOptions& options) {
  const absl::Status may_begin = state_->ExpectNoFunction("BeginFunction");
  state_->is_building = true;
  state_->begun = function;
  Builder& builder = state_->current->Begin(function, signature, options);
  if (!may_begin.ok()) builder.Fail(may_begin.message());
  return builder;
}

SourceMap* Compiler::source_map() { return state_->current->source_map(); }

absl::Status Compiler::EndFunction() {
  if (!std::exchange(state_->is_building, false))
    return state_->Refuse("EndFunction", "no function is being built");
  if (state_->current->builder().dag().function() != state_->begun) {
    return state_->Refuse("EndFunction",
                          "the builder's own BeginFunction or ParseFunction has replaced the "
                          "function; call the Compiler's BeginFunction or CompileDag");
  }
  return state_->Keep(state_->current->Compile());
}

absl::Status Compiler::CompileDag(absl::string_view text, const FunctionOptions& options) {
  CHAINDAG_RETURN_IF_ERROR(state_->ExpectNoFunction("CompileDag"));
  state_->current->Parse(text, options);
  return state_->Keep(state_->current->Compile());
}

int64_t Compiler::frame_size() const { return state_->current->frame_size(); }

bool Compiler::has_dynamic_frame() const {
  return state_->current->builder().dag().frame.has_dynamic_allocation;
}

absl::Status Compiler::ProtectControlFlow(ControlFlowProtection protection) {
  CHAINDAG_RETURN_IF_ERROR(state_->ExpectNoFunction("ProtectControlFlow"));
  return state_->Keep(state_->writer.Protect(protection));
}

absl::Status Compiler::DefineGlobal(SymbolId global, const Initializer& initializer,
                                    const LinkerRules& rules) {
  CHAINDAG_RETURN_IF_ERROR(state_->ExpectUnfinished("DefineGlobal"));
  CHAINDAG_RETURN_IF_ERROR(state_->Keep(CheckGlobal(module(), global, initializer, rules)));
  return state_->Keep(state_->writer.DefineGlobal(global, initializer, rules));
}

void Compiler::DefineAlias(SymbolId alias, SymbolId target, int64_t offset) {
  if (state_->ExpectUnfinished("DefineAlias").ok() &&
      state_->Keep(CheckAlias(module(), alias, target)).ok())
    state_->writer.DefineAlias(alias, target, offset);
}

void Compiler::AddConstructor(SymbolId function, uint16_t priority, SymbolId key) {
  state_->AddToArray("AddConstructor", "init_array", function, priority, key);
}

void Compiler::AddDestructor(SymbolId function, uint16_t priority, SymbolId key) {
  state_->AddToArray("AddDestructor", "fini_array", function, priority, key);
}

bool Compiler::OfferModuleFlag(absl::string_view name, int64_t value) {
  return state_->backend.emission().TakeModuleFlag(state_->streamer->Text(), name, value);
}

void Compiler::AppendAssembly(absl::string_view text) {
  if (!state_->ExpectUnfinished("AppendAssembly").ok()) return;
  state_->writer.AppendAssembly(text);
}

absl::StatusOr<std::string> Compiler::Finish() {
  state_->ExpectNoFunction("Finish").IgnoreError();  // It is kept, unless there was one before.
  CHAINDAG_RETURN_IF_ERROR(state_->status);
  if (state_->options.stop_after.value_or(Stage::kEmit) != Stage::kEmit)
    return absl::FailedPreconditionError("there is no assembly, since `stop_after` is set");
  state_->is_finished = true;
  absl::StatusOr<std::string> file = state_->writer.Finish();
  const CompileOptions& options = state_->options;
  if (!file.ok() || options.file_type == FileType::kAssembly || !NeedsText(options)) return file;
  return Assemble(state_->backend.object_target(), *file, options.object);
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

std::vector<PassInfo> Compiler::passes() const {
  const absl::Span<const Pass> first = state_->pipelines[0]->passes();
  std::vector<PassInfo> sums(first.begin(), first.end());
  for (size_t cpu = 1; cpu < state_->pipelines.size(); ++cpu) {
    auto next = sums.begin();
    for (const Pass& pass : state_->pipelines[cpu]->passes()) {
      const auto same = std::ranges::find(sums, pass.name, &PassInfo::name);
      if (same != sums.end()) same->time += pass.time;
      next = (same != sums.end() ? same : sums.insert(next, pass)) + 1;
    }
  }
  return sums;
}

std::array<std::chrono::nanoseconds, kStageNames.size()> Compiler::stage_times() const {
  std::array<std::chrono::nanoseconds, kStageNames.size()> sums = {};
  for (const PassInfo& pass : passes()) sums[static_cast<size_t>(pass.stage)] += pass.time;
  return sums;
}

}  // namespace chaindag
