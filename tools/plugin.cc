// The plugin that takes the place of LLVM's back end in clang:
//
//     clang -fpass-plugin=chaindag-plugin.so -O2 -c a.c
//
// Nothing is written until the whole module has compiled, and only strict mode changes the module,
// so LLVM can still compile one that we refuse.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "backends.h"
#include "chaindag/codegen/extra_patterns.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "command_line.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "machine_choice.h"
#include "output.h"
#include "plugin_options.h"

namespace chaindag {
namespace {

llvm::cl::opt<bool> strict("chaindag-strict",
                           llvm::cl::desc("Fail on a module that chaindag cannot compile"));

llvm::cl::opt<ChainKind> chain(
    "chaindag-chain", llvm::cl::desc("How chaindag chains memory operations"),
    llvm::cl::values(clEnumValN(ChainKind::kSerial, "serial", "As in LLVM"),
                     clEnumValN(ChainKind::kVolatile, "volatile",
                                "Volatile loads beside plain ones"),
                     clEnumValN(ChainKind::kAlias, "alias", "Only where order matters (default)")));

llvm::cl::list<std::string> patterns(
    "chaindag-patterns", llvm::cl::value_desc("file.td"),
    llvm::cl::desc("Add these instructions and patterns to chaindag's back end"));

void Diagnose(const llvm::Module& module, absl::string_view text, bool is_error) {
  const std::string message = absl::StrCat("chaindag: ", module.getSourceFileName(), ": ", text);
  module.getContext().diagnose(
      llvm::DiagnosticInfoGeneric(message, is_error ? llvm::DS_Error : llvm::DS_Warning));
}

CompileOptions OptionsOf(const llvm::TargetMachine& host) {
  CompileOptions options = host.getOptLevel() == llvm::CodeGenOptLevel::None
                               ? CompileOptions::Unoptimized()
                               : CompileOptions();
  options.function_sections = host.getFunctionSections();
  options.data_sections = host.getDataSections();
  if (chain.getNumOccurrences() != 0) options.chain = chain;
  return options;
}

// The IR does not say which dialect reaches thread-locals, so a feature tells the back end. One
// that does not know the feature keeps to __tls_get_addr, which links with either.
absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(driver::MachineChoice machine,
                                                       const llvm::TargetMachine& host) {
  if (host.Options.EnableTLSDESC)
    machine.options.features.push_back(machine.overrides.emplace_back("+tls-descriptors"));
  return machine.Create();
}

absl::StatusOr<std::string> Compile(llvm::Module& module, const llvm::TargetMachine& host,
                                    bool emit_object) {
  const std::vector<BackendEntry> backends = BuiltInBackends();
  absl::StatusOr<driver::MachineChoice> machine = driver::ChooseMachine(
      {.position_independent = host.isPositionIndependent()}, module, backends);
  if (!machine.ok()) return machine.status();
  // A module with no functions, or with functions that disagree, does not name the machine.
  BackendOptions& options = machine->options;
  if (options.cpu.empty()) options.cpu = host.getTargetCPU();
  if (options.features.empty()) {
    options.features = absl::StrSplit(host.getTargetFeatureString().str(), ',', absl::SkipEmpty());
  }

  absl::StatusOr<std::unique_ptr<Backend>> backend = CreateBackend(*machine, host);
  if (!backend.ok()) return backend.status();
  CHAINDAG_RETURN_IF_ERROR(CheckHostOptions(host, module, **backend, emit_object));
  for (const std::string& path : patterns) {
    backend = AddPatternFile(*std::move(backend), path);
    if (!backend.ok()) return backend.status();
  }
  CompileOptions compile = OptionsOf(host);
  compile.file_type = emit_object ? FileType::kObject : FileType::kAssembly;
  compile.object.llvm_options = &host.Options.MCOptions;
  compile.object.warn = [&](const std::string& message) {
    module.getContext().diagnose(llvm::DiagnosticInfoInlineAsm(0, message, llvm::DS_Warning));
  };
  Compiler compiler(**backend, std::move(compile));
  const std::string& report = host.Options.StackUsageOutput;
  std::string stack_usage;
  CHAINDAG_RETURN_IF_ERROR(ImportModule(module, compiler,
                                        {.position_independent = options.position_independent,
                                         .stack_usage = report.empty() ? nullptr : &stack_usage}));
  for (const std::string& feature : driver::UnknownFeatures(*machine, **backend, module))
    Diagnose(module, absl::StrCat("ignoring the unknown feature '", feature, "'"), false);
  absl::StatusOr<std::string> code = compiler.Finish();
  if (code.ok() && !report.empty()) {
    std::string subject;
    CHAINDAG_RETURN_IF_ERROR(driver::WriteOutputs({{report, stack_usage}}, subject));
  }
  return code;
}

// What -ffat-lto-objects embeds. A link with -flto compiles that with LLVM and discards our code,
// and the plugin is not told how the object will be linked.
llvm::GlobalVariable* FindBitcodeForLinker(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.getSection() == ".llvm.lto") return &global;
  }
  return nullptr;
}

// False leaves the module to LLVM.
bool GenerateCode(llvm::Module& module, llvm::TargetMachine& host, llvm::CodeGenFileType type,
                  llvm::raw_pwrite_stream& out) {
  // LLVM's back end would drop the added instructions.
  const bool is_strict = strict || !patterns.empty();
  llvm::GlobalVariable* bitcode = FindBitcodeForLinker(module);
  const bool is_fat = bitcode != nullptr;
  if (is_fat && is_strict) {
    llvm::removeFromUsedLists(module, [&](llvm::Constant* used) { return used == bitcode; });
    bitcode->removeDeadConstantUsers();
    bitcode->eraseFromParent();
  }
  const absl::StatusOr<std::string> code =
      Compile(module, host, type == llvm::CodeGenFileType::ObjectFile);
  if (code.ok()) {
    if (is_fat) {
      Diagnose(module,
               is_strict ? "leaving out the bitcode of -ffat-lto-objects, from which LLVM would "
                           "generate the code in a link with -flto"
                         : "the object also holds bitcode, for -ffat-lto-objects, so LLVM will "
                           "generate the code in a link with -flto",
               false);
    }
    if (type != llvm::CodeGenFileType::Null) out << *code;
    return true;
  }
  Diagnose(module,
           absl::StrCat(code.status().message(), is_strict ? "" : "; using LLVM's back end"),
           is_strict);
  return is_strict;
}

// Under -flto and -fembed-bitcode, clang optimises and then writes bitcode, of which a process
// without the plugin makes code. Under -save-temps it writes bitcode too, but has run no passes.
void WatchForBitcode(llvm::PassBuilder& passes) {
  llvm::PassInstrumentationCallbacks* events = passes.getPassInstrumentationCallbacks();
  if (events == nullptr) return;
  passes.registerPipelineStartEPCallback([events](llvm::ModulePassManager&,
                                                  llvm::OptimizationLevel) {
    events->registerBeforeNonSkippedPassCallback([](llvm::StringRef pass, const llvm::Any& unit) {
      const auto* const* module = llvm::any_cast<const llvm::Module*>(&unit);
      if (module == nullptr || !pass.ends_with("BitcodeWriterPass")) return;
      Diagnose(**module,
               "clang is writing bitcode, as for -flto or -fembed-bitcode, so LLVM will generate "
               "the code",
               strict);
    });
  });
}

}  // namespace
}  // namespace chaindag

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {.APIVersion = LLVM_PLUGIN_API_VERSION,
          .PluginName = "chaindag",
          .PluginVersion = CHAINDAG_VERSION,
          .RegisterPassBuilderCallbacks = chaindag::WatchForBitcode,
          .PreCodeGenCallback = chaindag::GenerateCode};
}
