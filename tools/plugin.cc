// The plugin that takes the place of LLVM's back end in clang:
//
//     clang -fpass-plugin=chaindag-plugin.so -O2 -c a.c
//
// Nothing is written until the whole module has compiled, and the importer only reads the module,
// so LLVM can still compile one that we refuse.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "assembler.h"
#include "backends.h"
#include "chaindag/dag/status.h"
#include "chaindag/importer/importer.h"
#include "command_line.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"
#include "machine_choice.h"

namespace chaindag {
namespace {

llvm::cl::opt<bool> strict("chaindag-strict",
                           llvm::cl::desc("Fail on a module that chaindag cannot compile"));

// These leave no trace in the IR, where the importer would find them.
absl::Status CheckOptions(const llvm::TargetMachine& host) {
  const llvm::TargetOptions& options = host.Options;
  const llvm::Reloc::Model relocation = host.getRelocationModel();
  const std::pair<bool, const char*> requests[] = {
      {relocation != llvm::Reloc::Static && relocation != llvm::Reloc::PIC_,
       "a relocation model other than static and pic"},
      {host.getCodeModel() != llvm::CodeModel::Small, "a code model other than small"},
      {options.FloatABIType == llvm::FloatABI::Hard && host.getTargetTriple().isArmMClass(),
       "-mfloat-abi=hard"},
      {options.EmulatedTLS, "-femulated-tls"},
      {!options.UseInitArray, "-fno-use-init-array"},
      {options.NoZerosInBSS, "-fno-zero-initialized-in-bss"},
      {options.EmitStackSizeSection, "-fstack-size-section"},
      {!options.StackUsageOutput.empty(), "-fstack-usage"},
      {options.BBAddrMap, "-fbasic-block-address-map"},
      {options.BBSections != llvm::BasicBlockSection::None, "-fbasic-block-sections"},
      {options.EmitCallGraphSection, "-fexperimental-call-graph-section"},
      {!options.MCOptions.SplitDwarfFile.empty(), "-gsplit-dwarf"}};
  for (const auto& [is_made, name] : requests) {
    if (is_made) return absl::UnimplementedError(absl::StrCat("unsupported: ", name));
  }
  return absl::OkStatus();
}

CompileOptions OptionsOf(const llvm::TargetMachine& host) {
  CompileOptions options = {.function_sections = host.getFunctionSections(),
                            .data_sections = host.getDataSections()};
  if (host.getOptLevel() == llvm::CodeGenOptLevel::None) {
    options.chain = ChainKind::kSerial;
    options.fold_loads = false;
  }
  return options;
}

absl::StatusOr<std::string> Compile(llvm::Module& module, const llvm::TargetMachine& host,
                                    bool emit_object) {
  const std::vector<BackendEntry> backends = BuiltInBackends();
  absl::StatusOr<driver::MachineChoice> machine = driver::ChooseMachine(
      {.position_independent = host.isPositionIndependent()}, module, backends);
  if (!machine.ok()) return machine.status();
  CHAINDAG_RETURN_IF_ERROR(CheckOptions(host));
  // A module with no functions, or with functions that disagree, does not name the machine.
  BackendOptions& options = machine->options;
  if (options.cpu.empty()) options.cpu = host.getTargetCPU();
  if (options.features.empty()) {
    options.features = absl::StrSplit(host.getTargetFeatureString().str(), ',', absl::SkipEmpty());
  }

  const absl::StatusOr<std::unique_ptr<Backend>> backend = machine->entry->create(options);
  if (!backend.ok()) return backend.status();
  CompileOptions compile = OptionsOf(host);
  driver::Assembler assembler;
  if (emit_object) assembler.TakeDataFrom(compile);
  Compiler compiler(**backend, std::move(compile));
  CHAINDAG_RETURN_IF_ERROR(
      ImportModule(module, compiler, {.position_independent = options.position_independent}));
  absl::StatusOr<std::string> assembly = compiler.Finish();
  if (!assembly.ok() || !emit_object) return assembly;
  return assembler.Assemble(*assembly, *machine, compiler.has_inline_assembly());
}

// False leaves the module to LLVM.
bool GenerateCode(llvm::Module& module, llvm::TargetMachine& host, llvm::CodeGenFileType type,
                  llvm::raw_pwrite_stream& out) {
  const absl::StatusOr<std::string> code =
      Compile(module, host, type == llvm::CodeGenFileType::ObjectFile);
  if (code.ok()) {
    if (type != llvm::CodeGenFileType::Null) out << *code;
    return true;
  }
  const std::string message =
      absl::StrCat("chaindag: ", module.getSourceFileName(), ": ", code.status().message(),
                   strict ? "" : "; using LLVM's back end");
  module.getContext().diagnose(
      llvm::DiagnosticInfoGeneric(message, strict ? llvm::DS_Error : llvm::DS_Warning));
  return strict;
}

}  // namespace
}  // namespace chaindag

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {.APIVersion = LLVM_PLUGIN_API_VERSION,
          .PluginName = "chaindag",
          .PluginVersion = CHAINDAG_VERSION,
          .PreCodeGenCallback = chaindag::GenerateCode};
}
