#include "chaindag/driver/driver.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iterator>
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
#include "images.h"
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

// What a fatal error in LLVM needs for its message.
struct Activity {
  const char* program;
  std::string subject;
};

// One run of the tool.
class Job {
 public:
  Job(absl::Span<const BackendEntry> entries, Activity& activity, Timings& timings)
      : entries_(entries), activity_(activity), timings_(timings) {}

  // Nothing is written until all of it has been made.
  absl::Status Run(const Invocation& invocation) {
    CHAINDAG_RETURN_IF_ERROR(invocation.links ? Link(invocation) : Translate(invocation));
    if (!invocation.stack_usage.empty()) outputs_.push_back({invocation.stack_usage, stack_usage_});
    if (invocation.reads_input() && !has_compiled_) {
      for (const std::string& option : invocation.options_for_ir)
        llvm::errs() << "warning: ignoring " << option << ", since no input is IR\n";
    }
    CHAINDAG_RETURN_IF_ERROR(WriteOutputs(outputs_, activity_.subject));
    if (invocation.compile.time_stages && invocation.reads_input()) timings_.Print();
    return absl::OkStatus();
  }

 private:
  using File = std::unique_ptr<llvm::MemoryBuffer>;

  // To free the IR piece by piece would take a good part of the time that compiling it does.
  static llvm::LLVMContext& NewContext() {
    auto* context = new llvm::LLVMContext;
    llvm::BuryPointer(context);
    return *context;
  }

  absl::StatusOr<llvm::Module*> Load(const Invocation& invocation, File file) {
    constexpr char kCrash[] = "LLVM crashed while reading it: it is nested too deeply, or damaged";
    const ExitOnCrash on_crash(ErrorLine(activity_.program, AboutInput(invocation, kCrash)));
    const bool shows_names = invocation.compile.explain || !invocation.view.empty();
    llvm::LLVMContext& context = NewContext();
    absl::StatusOr<std::unique_ptr<llvm::Module>> read = timings_.Measure(
        "read", [&] { return ParseModule(*file, invocation.triple, shows_names, context); });
    if (!read.ok()) return read.status();
    file.reset();
    llvm::Module* module = read->release();  // The context owns it now.
    CHAINDAG_RETURN_IF_ERROR(timings_.Measure("verify", [&] { return VerifyModule(*module); }));
    CHAINDAG_RETURN_IF_ERROR(CheckChosenFunction(*module, invocation));
    return module;
  }

  // Sets `machine_` and `backend_`.
  absl::Status Choose(const Invocation& invocation, const llvm::Module& module) {
    absl::StatusOr<MachineChoice> machine = ChooseMachine(invocation, module, entries_);
    if (!machine.ok()) return AboutInput(invocation, machine.status());
    if (backend_ != nullptr && machine->entry != machine_.entry) {
      return absl::InvalidArgumentError(
          AboutInput(invocation,
                     absl::StrCat("it is for ", machine->entry->architecture,
                                  ", but an earlier input is for ", machine_.entry->architecture)));
    }
    machine_ = *std::move(machine);
    absl::StatusOr<std::unique_ptr<Backend>> backend = machine_.Create();
    if (!backend.ok()) return AboutInput(invocation, backend.status());
    for (const std::string& feature : UnknownFeatures(machine_, **backend, module)) {
      llvm::errs() << "warning: ignoring '" << feature << "', which is not a feature of "
                   << std::string(machine_.entry->architecture) << '\n';
    }
    for (const std::string& path : invocation.pattern_files) {
      backend =
          timings_.Measure("patterns", [&] { return AddPatternFile(*std::move(backend), path); });
      if (!backend.ok()) return backend.status();
    }
    backend_ = *std::move(backend);
    return invocation.links || invocation.disassemble ? CheckHasImages(backend_->object_target())
                                                      : absl::OkStatus();
  }

  // For inputs that name no machine, unless an earlier one has.
  absl::Status ChooseWithoutModule(const Invocation& invocation) {
    if (backend_ != nullptr) return absl::OkStatus();
    return Choose(invocation,
                  *EmptyModule(TripleWithoutModule(invocation, entries_), NewContext()));
  }

  absl::StatusOr<std::string> Compile(const Invocation& invocation, File file) {
    has_compiled_ = true;
    const absl::StatusOr<llvm::Module*> module = Load(invocation, std::move(file));
    if (!module.ok()) return AboutInput(invocation, module.status());
    CHAINDAG_RETURN_IF_ERROR(Choose(invocation, **module));
    const ImportOptions import = {.llvm_alias_analysis = invocation.llvm_alias_analysis,
                                  .position_independent = machine_.options.position_independent};
    Compiler& compiler = *new Compiler(*backend_, invocation.compile);
    llvm::BuryPointer(&compiler);  // Like the IR, it is left to the exit.
    ImportOptions reporting = import;
    if (!invocation.stack_usage.empty()) reporting.stack_usage = &stack_usage_;
    absl::StatusOr<std::string> contents =
        GenerateCode(**module, compiler, invocation, reporting, timings_);
    CHAINDAG_RETURN_IF_ERROR(AboutInput(invocation, contents.status()));
    if (invocation.view.empty()) return contents;
    absl::StatusOr<std::string> page = timings_.Measure(
        "view", [&] { return ViewFunction(**module, *backend_, invocation, import); });
    if (!page.ok()) return page.status();
    outputs_.push_back({invocation.view, *std::move(page)});
    return contents;
  }

  absl::StatusOr<std::string> Assemble(const Invocation& invocation,
                                       const llvm::MemoryBuffer& file) {
    CHAINDAG_RETURN_IF_ERROR(ChooseWithoutModule(invocation));
    return chaindag::Assemble(backend_->object_target(), file.getBuffer().str(),
                              invocation.compile.object, file.getBufferIdentifier().str());
  }

  absl::StatusOr<std::string> MakeOutput(const Invocation& invocation) {
    if (!invocation.reads_input()) {
      CHAINDAG_RETURN_IF_ERROR(ChooseWithoutModule(invocation));
      if (invocation.print_coverage) return DescribeCoverage(*backend_);
      return MakeSelfTest(invocation, *backend_);
    }
    absl::StatusOr<File> file = ReadFile(invocation.input);
    if (!file.ok()) return AboutInput(invocation, file.status());
    if (invocation.disassemble) {
      CHAINDAG_RETURN_IF_ERROR(ChooseWithoutModule(invocation));
      absl::StatusOr<std::string> text =
          Disassemble(invocation, backend_->object_target(), (*file)->getBuffer().str());
      CHAINDAG_RETURN_IF_ERROR(AboutInput(invocation, text.status()));
      return text;
    }
    if (invocation.compile.file_type == FileType::kObject && invocation.view.empty() &&
        KindOf(**file) == InputKind::kAssembly)
      return Assemble(invocation, **file);
    return Compile(invocation, *std::move(file));
  }

  absl::Status Translate(const Invocation& invocation) {
    absl::StatusOr<std::string> contents = MakeOutput(invocation);
    if (!contents.ok()) return contents.status();
    outputs_.push_back({invocation.output, *std::move(contents)});
    return absl::OkStatus();
  }

  // IR is compiled first, since it names the machine.
  absl::StatusOr<std::vector<ObjectFile>> MakeObjects(const Invocation& invocation) {
    Invocation each = invocation;
    each.self_test.reset();
    std::vector<ObjectFile> objects;
    std::vector<std::pair<size_t, File>> sources;
    for (const std::string& path : invocation.image.inputs) {
      each.input = path;
      absl::StatusOr<File> file = ReadFile(path);
      if (!file.ok()) return AboutInput(each, file.status());
      ObjectFile& object = objects.emplace_back(ObjectFile{(*file)->getBufferIdentifier().str()});
      const InputKind kind = KindOf(**file);
      if (kind == InputKind::kObject) {
        object.bytes = (*file)->getBuffer();
      } else if (kind == InputKind::kAssembly) {
        sources.emplace_back(objects.size() - 1, *std::move(file));
      } else {
        absl::StatusOr<std::string> compiled = Compile(each, *std::move(file));
        if (!compiled.ok()) return compiled.status();
        object.bytes = *std::move(compiled);
      }
    }
    if (!invocation.view.empty() && outputs_.size() != 1)
      return absl::InvalidArgumentError("--view needs exactly one input of IR");
    for (const auto& [index, file] : sources) {
      absl::StatusOr<std::string> assembled = Assemble(invocation, *file);
      if (!assembled.ok()) return assembled.status();
      objects[index].bytes = *std::move(assembled);
    }
    return objects;
  }

  absl::Status Link(const Invocation& invocation) {
    absl::StatusOr<std::vector<ObjectFile>> objects = MakeObjects(invocation);
    if (!objects.ok()) return objects.status();
    CHAINDAG_RETURN_IF_ERROR(ChooseWithoutModule(invocation));
    if (invocation.self_test) {
      absl::StatusOr<std::string> test = MakeSelfTest(invocation, *backend_);
      if (!test.ok()) return test.status();
      objects->push_back({"the self-test", *std::move(test)});
    }
    absl::StatusOr<std::vector<OutputFile>> files = timings_.Measure(
        "link", [&] { return MakeImage(invocation, backend_->object_target(), *objects); });
    if (files.ok()) std::ranges::move(*files, std::back_inserter(outputs_));
    return files.status();
  }

  const absl::Span<const BackendEntry> entries_;
  Activity& activity_;
  Timings& timings_;
  MachineChoice machine_;
  std::unique_ptr<Backend> backend_;
  std::string stack_usage_;  // Of all the inputs.
  std::vector<OutputFile> outputs_;
  bool has_compiled_ = false;
};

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
  return Job(entries, activity, timings).Run(*invocation);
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
