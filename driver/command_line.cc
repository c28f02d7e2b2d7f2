#include "command_line.h"

#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "images.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Host.h"
#include "output.h"
#include "self_test.h"

namespace chaindag::driver {
namespace {

namespace cl = llvm::cl;

enum class Relocation : uint8_t { kStatic, kPic };
enum class Output : uint8_t { kAssembly, kObject, kBinary, kIntelHex, kReadmemh };
enum class Oracle : uint8_t { kLlvm, kBasic };

// Each registers itself with LLVM's parser as it is constructed.
struct Flags {
  cl::list<std::string> inputs{
      cl::Positional, cl::desc("<input .ll or .bc; for an image, also several, .s and .o>")};
  cl::opt<std::string> output{"o", cl::desc("Output file, or - for standard output"),
                              cl::value_desc("file")};
  cl::opt<char> level{
      "O", cl::Prefix, cl::init('2'), cl::value_desc("level"),
      cl::desc("-O0 builds serial chains, and folds and merges no accesses; -O1 to -O3 are alike")};
  cl::opt<Output> file_type{
      "filetype", cl::desc("Kind of output"), cl::init(Output::kAssembly),
      cl::values(clEnumValN(Output::kAssembly, "asm", "Assembly text (default)"),
                 clEnumValN(Output::kObject, "obj", "An object file"),
                 clEnumValN(Output::kBinary, "bin", "A linked image, as plain bytes"),
                 clEnumValN(Output::kIntelHex, "ihex", "A linked image, as Intel HEX"),
                 clEnumValN(Output::kReadmemh, "memh", "A linked image, for Verilog's $readmemh"))};

  cl::opt<std::string> triple{"mtriple", cl::value_desc("triple"),
                              cl::desc("Target (default: the module's, or else the host's)")};
  cl::opt<std::string> cpu{"mcpu", cl::value_desc("name"),
                           cl::desc("Processor, for functions that name none")};
  cl::list<std::string> features{"mattr", cl::CommaSeparated, cl::value_desc("+a,-b"),
                                 cl::desc("Features to turn on or off")};
  cl::opt<Relocation> relocation{
      "relocation-model", cl::desc("Relocation model (default: follows the module's PIC level)"),
      cl::values(clEnumValN(Relocation::kStatic, "static", "Code for a fixed address"),
                 clEnumValN(Relocation::kPic, "pic", "Position-independent code"))};
  cl::opt<bool> function_sections{"function-sections", cl::desc("A section for each function")};
  cl::opt<bool> data_sections{"data-sections", cl::desc("A section for each variable")};
  cl::opt<std::string> stack_usage{
      "stack-usage-file", cl::value_desc("file"),
      cl::desc("Write the size of each function's frame to this file")};

  cl::list<std::string> patterns{"patterns", cl::value_desc("file.td"),
                                 cl::desc("Add these instructions and patterns to the back end")};
  cl::opt<bool> coverage{
      "coverage", cl::desc("In place of compiling, list what becomes of each operation and type")};

  cl::opt<ChainKind> chain{
      "chain", cl::desc("How memory operations are chained"), cl::init(ChainKind::kAlias),
      cl::values(clEnumValN(ChainKind::kSerial, "serial", "As in LLVM"),
                 clEnumValN(ChainKind::kVolatile, "volatile", "Volatile loads beside plain ones"),
                 clEnumValN(ChainKind::kAlias, "alias", "Only where order matters (default)"))};
  cl::opt<Oracle> oracle{
      "alias-oracle", cl::desc("Who tells accesses apart"), cl::init(Oracle::kLlvm),
      cl::values(clEnumValN(Oracle::kLlvm, "llvm", "LLVM's alias analysis (default)"),
                 clEnumValN(Oracle::kBasic, "basic", "Objects, bases and offsets alone"))};

  cl::opt<PostRaScheduling> post_ra{
      "post-ra-sched", cl::desc("When to schedule after allocation (default: the target's choice)"),
      cl::values(clEnumValN(PostRaScheduling::kOff, "off", "Never"),
                 clEnumValN(PostRaScheduling::kStandard, "standard", "Before branches are relaxed"),
                 clEnumValN(PostRaScheduling::kLate, "late", "Last of all"))};

  cl::opt<bool> print_pipeline{"print-pipeline",
                               cl::desc("Print the stages and their passes, in order")};
  cl::list<std::string> print_after{
      "print-after", cl::CommaSeparated, cl::value_desc("name,..."),
      cl::desc("Print each function after these stages and passes, or all")};
  cl::opt<bool> print_dot{"print-dot", cl::desc("Print each function's DAG as Graphviz input")};
  cl::opt<bool> explain{"explain", cl::desc("Print each fold, made or refused, with its reason")};
  cl::opt<std::string> view{"view", cl::value_desc("file.html"),
                            cl::desc("Write a page that shows a function at each stage")};
  cl::opt<std::string> function{"function", cl::value_desc("name"),
                                cl::desc("The function for --explain and --view")};
  cl::opt<bool> time_passes{"time-passes", cl::desc("Print the time that each pass took")};
  cl::opt<bool> stats{"stats", cl::desc("Print counts of what was done")};

  cl::opt<bool> verify{"verify", cl::desc("Run the verifiers after every pass")};
  cl::opt<bool> verify_order{
      "verify-order",
      cl::desc("Check memory order and flags against the input, after every stage")};
  cl::opt<uint64_t> seed{"random-schedule", cl::value_desc("seed"),
                         cl::desc("Schedule at random, to expose missing dependences")};
  cl::opt<unsigned> max_registers{"max-registers", cl::value_desc("n"),
                                  cl::desc("Allocate only so many registers of each class")};
  SelfTestFlags self_test;
  ImageFlags image;
};

// LLVM's libraries register hundreds of options for passes that we never run, some under names
// that we need.
void RemoveLlvmOptions() {
  std::vector<cl::Option*> foreign;
  for (const auto& entry : cl::getRegisteredOptions()) {
    const llvm::StringRef name = entry.second->ArgStr;
    if (name != "help" && name != "h" && name != "version") foreign.push_back(entry.second);
  }
  for (cl::Option* option : foreign) option->removeArgument();
}

std::string DefaultOutput(llvm::StringRef input, Output type) {
  constexpr const char* kExtensions[] = {".s", ".o", ".bin", ".hex", ".mem"};
  if (input == "-") return "-";
  const llvm::StringRef extension = llvm::sys::path::extension(input);
  if (extension == ".ll" || extension == ".bc" ||
      (extension == ".s" && type != Output::kAssembly) ||
      (extension == ".o" && type > Output::kObject))
    input = input.drop_back(extension.size());
  return absl::StrCat(input.str(), kExtensions[static_cast<size_t>(type)]);
}

std::optional<ImageFormat::Kind> ImageKindOf(Output type) {
  if (type == Output::kBinary) return ImageFormat::Kind::kBinary;
  if (type == Output::kIntelHex) return ImageFormat::Kind::kIntelHex;
  if (type == Output::kReadmemh) return ImageFormat::Kind::kReadmemh;
  return std::nullopt;
}

absl::StatusOr<CompileOptions> CompileOptionsOf(const Flags& flags) {
  if (flags.level < '0' || flags.level > '3') {
    return absl::InvalidArgumentError("the optimisation level must be -O0, -O1, -O2 or -O3");
  }
  CompileOptions options = flags.level == '0' ? CompileOptions::Unoptimized() : CompileOptions();
  if (flags.chain.getNumOccurrences() > 0) options.chain = flags.chain;
  if (flags.post_ra.getNumOccurrences() > 0) options.post_ra_scheduling = flags.post_ra.getValue();
  if (flags.seed.getNumOccurrences() > 0) options.random_schedule_seed = flags.seed.getValue();
  options.function_sections = flags.function_sections;
  options.data_sections = flags.data_sections;
  options.file_type =
      flags.file_type == Output::kAssembly ? FileType::kAssembly : FileType::kObject;
  options.object.warn = [](const std::string& message) {
    llvm::errs() << "warning: " << message << '\n';
  };
  options.verify = flags.verify;
  options.verify_order = flags.verify_order;
  options.max_registers = flags.max_registers;
  options.print_dot = flags.print_dot;
  options.explain = flags.explain;
  options.print = [](absl::string_view text) { llvm::errs().write(text.data(), text.size()); };
  options.reported_function = llvm::StringRef(flags.function).ltrim('@').str();
  options.time_stages = flags.time_passes;
  for (const std::string& name : flags.print_after) {
    if (name == "all") options.print_after.set();
    const auto* stage = std::find(kStageNames.begin(), kStageNames.end(), name);
    if (stage != kStageNames.end()) {
      options.print_after.set(stage - kStageNames.begin());
    } else {
      options.print_after_passes.push_back(name);  // The back end decides which passes exist.
    }
  }
  return options;
}

absl::Status CheckCoverage(const Flags& flags, const Invocation& invocation) {
  if (!flags.inputs.empty() || flags.file_type != Output::kAssembly || !invocation.view.empty()) {
    return absl::InvalidArgumentError(
        "--coverage compiles nothing, so it takes no input, -filetype=obj or --view");
  }
  return absl::OkStatus();
}

// Only an image has several inputs, and its default name is that of the last.
absl::Status ReadFiles(const Flags& flags, Invocation& invocation) {
  const std::optional<ImageFormat::Kind> kind = ImageKindOf(flags.file_type);
  const bool disassembles = flags.image.disassemble;
  if (disassembles && (flags.coverage || flags.self_test.wanted || !flags.view.empty() ||
                       flags.file_type == Output::kObject)) {
    return absl::InvalidArgumentError(
        "--disassemble compiles nothing, so it takes no --coverage, --self-test, --view or "
        "-filetype=obj");
  }
  invocation.links = kind && !disassembles;
  if (flags.inputs.size() > 1 && !invocation.links) {
    return absl::InvalidArgumentError(
        "there are several inputs, but only an image (-filetype=bin, ihex or memh) is made of more "
        "than one");
  }
  std::vector<std::string>& inputs = invocation.image.inputs;
  inputs.assign(flags.inputs.begin(), flags.inputs.end());
  if (inputs.empty() && !flags.self_test.wanted) inputs.emplace_back("-");
  invocation.input =
      inputs.empty() || (invocation.links && flags.self_test.wanted) ? "-" : inputs.back();
  if (invocation.output.empty())
    invocation.output = disassembles ? "-" : DefaultOutput(invocation.input, flags.file_type);
  CHAINDAG_RETURN_IF_ERROR(flags.image.Read(kind, invocation));
  std::vector<std::string> read = inputs;
  read.insert(read.end(), flags.patterns.begin(), flags.patterns.end());
  return CheckPaths(read, {invocation.output, invocation.view, invocation.image.map,
                           invocation.image.data_image, invocation.stack_usage});
}

std::vector<std::string> OptionsForIr(const Flags& flags) {
  const cl::Option* const options[] = {
      &flags.level,         &flags.relocation,     &flags.function_sections,
      &flags.data_sections, &flags.chain,          &flags.oracle,
      &flags.post_ra,       &flags.print_pipeline, std::addressof(flags.print_after),
      &flags.print_dot,     &flags.explain,        &flags.function,
      &flags.stats,         &flags.verify,         &flags.verify_order,
      &flags.seed,          &flags.max_registers};
  std::vector<std::string> given;
  for (const cl::Option* option : options) {
    if (option->getNumOccurrences() != 0)
      given.push_back((option == &flags.level ? "-" : "--") + option->ArgStr.str());
  }
  return given;
}

}  // namespace

std::string TripleWithoutModule(const Invocation& invocation,
                                absl::Span<const BackendEntry> backends) {
  if (invocation.triple.empty() && backends.size() == 1 &&
      !backends[0].handles(llvm::sys::getDefaultTargetTriple()) &&
      backends[0].handles(std::string(backends[0].architecture)))
    return std::string(backends[0].architecture);
  return invocation.triple;
}

absl::StatusOr<Invocation> ParseCommandLine(int argc, char** argv,
                                            absl::Span<const BackendEntry> backends) {
  RemoveLlvmOptions();
  cl::SetVersionPrinter([backends](llvm::raw_ostream& out) {
    out << "chaindag " CHAINDAG_VERSION " (LLVM " LLVM_VERSION_STRING ")\nTargets:";
    for (const BackendEntry& backend : backends) out << ' ' << std::string(backend.architecture);
    out << '\n';
  });
  Flags flags;
  cl::ParseCommandLineOptions(argc, argv,
                              "compiles LLVM IR to assembly, an object file or an image\n");

  absl::StatusOr<CompileOptions> compile = CompileOptionsOf(flags);
  if (!compile.ok()) return compile.status();
  Invocation invocation = {.output = flags.output,
                           .triple = flags.triple,
                           .cpu = flags.cpu,
                           .pattern_files = {flags.patterns.begin(), flags.patterns.end()},
                           .view = flags.view,
                           .stack_usage = flags.stack_usage,
                           .compile = *std::move(compile),
                           .options_for_ir = OptionsForIr(flags),
                           .llvm_alias_analysis = flags.oracle == Oracle::kLlvm,
                           .print_statistics = flags.stats,
                           .print_pipeline = flags.print_pipeline,
                           .print_coverage = flags.coverage};
  if (flags.coverage) CHAINDAG_RETURN_IF_ERROR(CheckCoverage(flags, invocation));
  CHAINDAG_RETURN_IF_ERROR(ReadFiles(flags, invocation));
  if (flags.relocation.getNumOccurrences() > 0) {
    invocation.position_independent = flags.relocation == Relocation::kPic;
  }
  for (const std::string& feature : flags.features) {
    if (feature.empty()) continue;
    const bool has_sign = feature.front() == '+' || feature.front() == '-';
    invocation.features.push_back(has_sign ? feature : "+" + feature);
  }
  absl::StatusOr<std::optional<SelfTestOptions>> self_test = flags.self_test.Read(invocation);
  if (!self_test.ok()) return self_test.status();
  invocation.self_test = *std::move(self_test);
  return invocation;
}

}  // namespace chaindag::driver
