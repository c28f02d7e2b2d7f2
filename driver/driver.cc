#include "chaindag/driver/driver.h"

#include <chrono>
#include <cstdlib>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "assembler.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "command_line.h"
#include "input.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "machine_choice.h"
#include "output.h"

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
  std::vector<std::pair<absl::string_view, Milliseconds>> rows_;
};

absl::StatusOr<std::string> GenerateAssembly(llvm::Module& module, const MachineChoice& machine,
                                             const Invocation& invocation, Timings& timings) {
  const absl::StatusOr<std::unique_ptr<Backend>> backend = machine.entry->create(machine.options);
  if (!backend.ok()) return backend.status();
  Compiler compiler(**backend, invocation.compile);
  const auto name = [](Stage stage) { return kStageNames[static_cast<size_t>(stage)]; };
  if (invocation.print_pipeline) {
    for (const Stage stage : compiler.pipeline()) llvm::errs() << std::string(name(stage)) << '\n';
  }
  CHAINDAG_RETURN_IF_ERROR(
      ImportModule(module, compiler,
                   {.llvm_alias_analysis = invocation.llvm_alias_analysis,
                    .position_independent = machine.options.position_independent}));
  absl::StatusOr<std::string> assembly = compiler.Finish();

  for (const Stage stage : compiler.pipeline()) {
    timings.Add(name(stage), compiler.stage_times()[static_cast<size_t>(stage)]);
  }
  if (invocation.print_statistics && assembly.ok()) {
    for (const Statistic& statistic : compiler.statistics()) {
      llvm::errs() << absl::StrFormat("%10d  %s\n", statistic.value, statistic.name);
    }
  }
  return assembly;
}

// The contents of the output file.
absl::StatusOr<std::string> Compile(const Invocation& invocation,
                                    absl::Span<const BackendEntry> backends, Timings& timings) {
  // To free the IR piece by piece would take a good part of the time that compiling it does.
  auto* context = new llvm::LLVMContext;
  llvm::BuryPointer(context);
  absl::StatusOr<std::unique_ptr<llvm::Module>> read = timings.Measure(
      "read", [&] { return ReadModule(invocation.input, invocation.triple, *context); });
  if (!read.ok()) return read.status();
  llvm::Module& module = *read->release();  // The context owns it now.
  CHAINDAG_RETURN_IF_ERROR(timings.Measure("verify", [&] { return VerifyModule(module); }));

  const absl::StatusOr<MachineChoice> machine = ChooseMachine(invocation, module, backends);
  if (!machine.ok()) return machine.status();
  absl::StatusOr<std::string> assembly = GenerateAssembly(module, *machine, invocation, timings);
  if (!assembly.ok() || !invocation.emit_object) return assembly;
  return timings.Measure("assemble", [&] { return Assemble(*assembly, *machine); });
}

absl::Status Run(int argc, char** argv, absl::Span<const BackendEntry> backends) {
  Timings timings;
  LeaveVerificationToUs();
  const absl::StatusOr<Invocation> invocation = ParseCommandLine(argc, argv, backends);
  if (!invocation.ok()) return invocation.status();

  const absl::StatusOr<std::string> contents = Compile(*invocation, backends, timings);
  if (!contents.ok()) {
    const std::string input = invocation->input == "-" ? "<stdin>" : invocation->input;
    return {contents.status().code(), absl::StrCat(input, ": ", contents.status().message())};
  }
  CHAINDAG_RETURN_IF_ERROR(WriteOutput(invocation->output, *contents));
  if (invocation->compile.time_stages) timings.Print();
  return absl::OkStatus();
}

void PrintError(const char* program, const std::string& message) {
  llvm::errs() << llvm::sys::path::filename(program) << ": error: " << message << '\n';
}

// LLVM gives up on some damaged input in a way that allows no return.
void ExitOnFatalError(void* program, const char* reason, bool /*wants_crash_report*/) {
  PrintError(static_cast<const char*>(program), reason);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace
}  // namespace driver

int RunCompiler(int argc, char** argv, absl::Span<const BackendEntry> backends) {
  const llvm::ScopedFatalErrorHandler handler(driver::ExitOnFatalError, argv[0]);
  const absl::Status status = driver::Run(argc, argv, backends);
  if (status.ok()) return EXIT_SUCCESS;
  driver::PrintError(argv[0], std::string(status.message()));
  return EXIT_FAILURE;
}

}  // namespace chaindag
