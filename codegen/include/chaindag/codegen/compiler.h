// Compiles one module to assembly or to an object, a function at a time.
//
//     Compiler compiler(backend);
//     const SymbolId f = compiler.module().Add({.name = "f", .kind = Symbol::Kind::kFunction});
//     Builder& builder = compiler.BeginFunction(f, {.parameters = {{i32}}, .results = {{i32}}});
//     builder.Return({builder.Add(builder.Argument(0), 1)});
//     absl::Status status = compiler.EndFunction();
//     absl::StatusOr<std::string> assembly = compiler.Finish();

#ifndef CHAINDAG_CODEGEN_COMPILER_H_
#define CHAINDAG_CODEGEN_COMPILER_H_

#include <array>
#include <bitset>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "chaindag/builder/builder.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/codegen/trace.h"
#include "chaindag/emit/control_flow_protection.h"
#include "chaindag/emit/linker_rules.h"

namespace chaindag {

class SchedulePriority;

// A stage is one pass, or a few that belong together. Compiler::pipeline says which of them a
// function goes through, and in what order.
enum class Stage : uint8_t {
  kBuild,
  kSelect,
  kSchedule,
  kShareSlots,
  kAllocate,
  kLayout,
  kFrame,
  kPredicate,
  kPlace,
  kPostRaSchedule,
  kEmit
};
inline constexpr std::array<absl::string_view, 11> kStageNames = {
    "build", "isel",      "sched", "slots",         "regalloc", "layout",
    "frame", "predicate", "place", "post-ra-sched", "emit"};
constexpr absl::string_view NameOf(Stage stage) { return kStageNames[static_cast<size_t>(stage)]; }

struct PassInfo {
  std::string name;  // That of its stage, if it is the whole of that.
  Stage stage = Stage::kBuild;
  std::chrono::nanoseconds time = {};  // Over all functions so far, if `time_stages` is set.
};

enum class FileType : uint8_t { kAssembly, kObject };

struct CompileOptions {
  // Those of -O0: serial chains, no folds, no merging, and no scheduling after allocation.
  static CompileOptions Unoptimized();

  ChainKind chain = ChainKind::kAlias;
  // Replacements for the built-in ones, and for each function's own oracle. They must outlive the
  // compiler. docs/experiments.md has an example of each.
  ChainPolicy* chain_policy = nullptr;
  AliasOracle* oracle = nullptr;
  SchedulePriority* priority = nullptr;  // Before register allocation.

  bool fold_loads = true;
  bool may_merge = true;  // If false, no function may, whatever FunctionOptions::may_merge says.
  // By default, where the machine model puts it.
  std::optional<PostRaScheduling> post_ra_scheduling;
  bool function_sections = false;
  bool data_sections = false;
  FileType file_type = FileType::kAssembly;  // What Finish gives.
  ObjectOptions object;

  // Runs the verifiers after every pass, and the allocator's symbolic checker.
  bool verify = false;
  // Runs the order checker after every stage. `verify` includes it.
  bool verify_order = false;
  // Schedules at random, which shows up missing dependences.
  std::optional<uint64_t> random_schedule_seed;
  // Allocates only the first so many registers of each class. 0 means all.
  uint32_t max_registers = 0;
  // A pass of the user's own. It runs after each stage that leaves machine code, before the checks.
  std::function<void(Stage, MachineFunction&)> after_stage;
  // Takes each function no further than this stage, for a benchmark. There is then no assembly.
  std::optional<Stage> stop_after;

  std::bitset<kStageNames.size()> print_after;  // By Stage.
  std::vector<std::string> print_after_passes;  // By name, or "all".
  bool print_dot = false;                       // The DAG after kBuild, as Graphviz input.
  bool explain = false;                         // Each fold, made or refused, with its reason.
  std::function<void(absl::string_view)> print;
  // If set, it is given each function's trace.
  std::function<void(FunctionTrace)> trace;
  // The name of the only function to explain or trace. Empty for all.
  std::string reported_function;
  bool time_stages = false;
};

struct Statistic {
  absl::string_view name;
  uint64_t value = 0;
};

class Compiler {
 public:
  // The back end must outlive it.
  explicit Compiler(const Backend& backend, CompileOptions options = {});
  ~Compiler();

  // The functions that follow are for this CPU, with features such as "+a,-b". What is empty is as
  // the back end was made. See Backend::ForCpu. An error leaves the compiler with nothing to
  // finish.
  absl::Status SetCpu(absl::string_view cpu, absl::string_view features);

  Module& module();
  // These two are for the CPU that was set last.
  const Backend& backend() const;
  const Target& target() const;
  absl::Span<const Stage> pipeline() const;
  // Those of every CPU so far, in their order.
  std::vector<PassInfo> passes() const;

  // Build the function's body with the result, which is the same builder for each CPU.
  Builder& BeginFunction(SymbolId function, const Signature& signature,
                         const FunctionOptions& options = {});
  // Null unless the function is explained or traced. A front end fills it as it builds.
  SourceMap* source_map();
  // Takes the function through the whole pipeline. An error says what failed, but not in which
  // function, and leaves the compiler with nothing to finish.
  absl::Status EndFunction();
  // In place of both: compiles a function in the DAG's text form.
  absl::Status CompileDag(absl::string_view text, const FunctionOptions& options = {});

  // The bytes of stack that the last function takes, without dynamic allocations.
  int64_t frame_size() const;
  // Whether it has any of those.
  bool has_dynamic_frame() const;

  // Makes the whole module fit for these checks, as -fcf-protection does, and tells the linker so.
  // It must come before any definition, and fails on a machine that lacks them.
  absl::Status ProtectControlFlow(ControlFlowProtection protection);

  // The symbol gives the size, alignment and section.
  absl::Status DefineGlobal(SymbolId global, const Initializer& initializer,
                            const LinkerRules& rules = {});
  void DefineAlias(SymbolId alias, SymbolId target, int64_t offset);
  // A function to run before or after main. 65535 is the default priority. With a `key`, it runs
  // only if the linker keeps this module's copy of that symbol.
  void AddConstructor(SymbolId function, uint16_t priority, SymbolId key = {});
  void AddDestructor(SymbolId function, uint16_t priority, SymbolId key = {});
  // Offers the back end a fact for the linker to check, such as "wchar_size", by the name of LLVM's
  // module flag. Returns whether it has a use for it.
  bool OfferModuleFlag(absl::string_view name, int64_t value);
  // Text that goes into the output as it is.
  void AppendAssembly(absl::string_view text);

  // The whole file, once: assembly text, or the bytes of an ELF object. Symbols that were never
  // defined are external. It fails if any call before it did, even one that returns nothing.
  absl::StatusOr<std::string> Finish();

  std::vector<Statistic> statistics() const;
  // By Stage, if `time_stages` is set.
  std::array<std::chrono::nanoseconds, kStageNames.size()> stage_times() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_COMPILER_H_
