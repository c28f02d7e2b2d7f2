#include "chaindag/driver/driver.h"

#include <chrono>
#include <cstdlib>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "chaindag/codegen/coverage.h"
#include "chaindag/codegen/extra_patterns.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "command_line.h"
#include "heap.h"
#include "input.h"
#include "inspection.h"
#include "last_words.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include "machine_choice.h"
#include "output.h"
#include "pipeline_listing.h"
#include "self_test.h"

namespace chaindag {
namespace driver {
namespace {

class Timings {
 public:
  void Add(absl::string_view name, std::chrono::nanoseconds time) {
    rows_.emplace_back(name, time);
  }

  template <typename Step>
  auto Measure(absl::string_view name, Step step) {
    const Clock::time_point start = Clock::now();
    auto result = step();
    Add(name, Clock::now() - start);
    return result;
  }

  void Print() const {
    const Milliseconds total = Clock::now() - start_;
    const auto print = [&](absl::string_view name, Milliseconds time) {
      llvm::errs() << absl::StrFormat("%10.3f ms %5.1f%%  %s\n", time.count(), 100 * (time / total),
                                      name);
    };
    for (const auto& [name, time] : rows_) print(name, time);
    print("total", total);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;

  Clock::time_point start_ = Clock::now();
  std::vector<std::pair<std::string, Milliseconds>> rows_;
};

std::string ErrorLine(const char* program, absl::string_view message) {
  return absl::StrCat(llvm::sys::path::filename(program).str(), ": error: ", message, "\n");
}

std::string AboutInput(const Invocation& invocation, absl::string_view message) {
  if (!invocation.reads_input()) return std::string(message);
  return absl::StrCat(invocation.input == "-" ? "<stdin>" : invocation.input, ": ", message);
}

absl::Status AboutInput(const Invocation& invocation, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), AboutInput(invocation, status.message())};
}

absl::StatusOr<std::string> GenerateCode(llvm::Module& module, Compiler& compiler,
                                         const Invocation& invocation, const ImportOptions& import,
                                         Timings& timings) {
  CHAINDAG_RETURN_IF_ERROR(CheckPassNames(invocation.compile.print_after_passes, compiler));
  if (invocation.print_pipeline) {
    for (const PipelineRow& row : ListPipeline(compiler)) llvm::errs() << row.name << '\n';
  }
  CHAINDAG_RETURN_IF_ERROR(ImportModule(module, compiler, import));
  for (const PipelineRow& row : ListPipeline(compiler)) timings.Add(row.name, row.time);
  const auto finish = [&] { return compiler.Finish(); };
  const bool is_object = invocation.compile.file_type == FileType::kObject;
  absl::StatusOr<std::string> file = is_object ? timings.Measure("assemble", finish) : finish();
  if (invocation.print_statistics && file.ok()) {
    for (const Statistic& statistic : compiler.statistics()) {
      llvm::errs() << absl::StrFormat("%10d  %s\n", statistic.value, statistic.name);
    }
  }
  return file;
}

absl::StatusOr<llvm::Module*> Load(const char* program, const Invocation& invocation,
                                   Timings& timings) {
  constexpr char kCrash[] = "LLVM crashed while reading it: it is nested too deeply, or damaged";
  const ExitOnCrash on_crash(ErrorLine(program, AboutInput(invocation, kCrash)));
  // To free the IR piece by piece would take a good part of the time that compiling it does.
  auto* context = new llvm::LLVMContext;
  llvm::BuryPointer(context);
  if (!invocation.reads_input()) return EmptyModule(invocation.triple, *context).release();
  const bool shows_names = invocation.compile.explain || !invocation.view.empty();
  absl::StatusOr<std::unique_ptr<llvm::Module>> read = timings.Measure("read", [&] {
    return ReadModule(invocation.input, invocation.triple, shows_names, *context);
  });
  if (!read.ok()) return read.status();
  llvm::Module* module = read->release();  // The context owns it now.
  CHAINDAG_RETURN_IF_ERROR(timings.Measure("verify", [&] { return VerifyModule(*module); }));
  CHAINDAG_RETURN_IF_ERROR(CheckChosenFunction(*module, invocation));
  return module;
}

// What a fatal error in LLVM needs for its message.
struct Activity {
  const char* program;
  std::string subject;
};

absl::Status Write(const std::string& path, const std::string& contents, Activity& activity) {
  activity.subject = absl::StrCat("cannot write '", path, "': ");
  return WriteOutput(path, contents);
}

// Nothing is written until all of it has been made.
absl::Status Compile(llvm::Module& module, const MachineChoice& machine, const Backend& backend,
                     const Invocation& invocation, Timings& timings, Activity& activity) {
  const ImportOptions import = {.llvm_alias_analysis = invocation.llvm_alias_analysis,
                                .position_independent = machine.options.position_independent};
  Compiler compiler(backend, invocation.compile);
  std::string stack_usage;
  ImportOptions reporting = import;
  if (!invocation.stack_usage.empty()) reporting.stack_usage = &stack_usage;
  const absl::StatusOr<std::string> contents =
      GenerateCode(module, compiler, invocation, reporting, timings);
  CHAINDAG_RETURN_IF_ERROR(AboutInput(invocation, contents.status()));
  if (!invocation.view.empty()) {
    const absl::StatusOr<std::string> page =
        timings.Measure("view", [&] { return ViewFunction(module, backend, invocation, import); });
    if (!page.ok()) return page.status();
    CHAINDAG_RETURN_IF_ERROR(Write(invocation.view, *page, activity));
  }
  if (!invocation.stack_usage.empty())
    CHAINDAG_RETURN_IF_ERROR(Write(invocation.stack_usage, stack_usage, activity));
  return Write(invocation.output, *contents, activity);
}

absl::Status Run(int argc, char** argv, absl::Span<const BackendEntry> entries,
                 Activity& activity) {
  Timings timings;
  for (const BackendEntry& entry : entries) {
    if (entry.handles == nullptr || entry.create == nullptr)
      return absl::InvalidArgumentError("a BackendEntry needs both `handles` and `create`");
  }
  LeaveVerificationToUs();
  const absl::StatusOr<Invocation> invocation = ParseCommandLine(argc, argv, entries);
  if (!invocation.ok()) return invocation.status();
  const ExitOnExhaustion on_exhaustion(
      ErrorLine(argv[0], AboutInput(*invocation, "out of memory")));
  const absl::StatusOr<llvm::Module*> module = Load(argv[0], *invocation, timings);
  if (!module.ok()) return AboutInput(*invocation, module.status());
  const absl::StatusOr<MachineChoice> machine = ChooseMachine(*invocation, **module, entries);
  if (!machine.ok()) return AboutInput(*invocation, machine.status());
  absl::StatusOr<std::unique_ptr<Backend>> backend = machine->Create();
  if (!backend.ok()) return AboutInput(*invocation, backend.status());
  for (const std::string& feature : UnknownFeatures(*machine, **backend, **module)) {
    llvm::errs() << "warning: ignoring '" << feature << "', which is not a feature of "
                 << std::string(machine->entry->architecture) << '\n';
  }

  for (const std::string& path : invocation->pattern_files) {
    backend =
        timings.Measure("patterns", [&] { return AddPatternFile(*std::move(backend), path); });
    if (!backend.ok()) return backend.status();
  }
  if (invocation->print_coverage)
    return Write(invocation->output, DescribeCoverage(**backend), activity);
  if (invocation->self_test) {
    const absl::StatusOr<std::string> test = MakeSelfTest(*invocation, **backend);
    return test.ok() ? Write(invocation->output, *test, activity) : test.status();
  }
  CHAINDAG_RETURN_IF_ERROR(Compile(**module, *machine, **backend, *invocation, timings, activity));
  if (invocation->compile.time_stages) timings.Print();
  return absl::OkStatus();
}

// LLVM gives up on some damaged input, and on a failed write, in a way that allows no return.
void ExitOnFatalError(void* data, const char* reason, bool /*wants_crash_report*/) {
  const Activity& activity = *static_cast<const Activity*>(data);
  llvm::errs() << ErrorLine(activity.program, activity.subject + reason);
  llvm::sys::RunInterruptHandlers();  // They remove a half-written temporary file.
  std::_Exit(EXIT_FAILURE);
}

}  // namespace
}  // namespace driver

int RunCompiler(int argc, char** argv, absl::Span<const BackendEntry> backends) {
  driver::PreferHugePages();
  driver::Activity activity = {argv[0]};
  const llvm::ScopedFatalErrorHandler handler(driver::ExitOnFatalError, &activity);
  const absl::Status status = driver::Run(argc, argv, backends, activity);
  if (status.ok()) return EXIT_SUCCESS;
  llvm::errs() << driver::ErrorLine(argv[0], status.message());
  return EXIT_FAILURE;
}

}  // namespace chaindag
