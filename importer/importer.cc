#include "chaindag/importer/importer.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "debug/entries.h"
#include "function/function_importer.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "module/globals.h"
#include "module/symbol_table.h"
#include "refusals.h"
#include "size_limits.h"

namespace chaindag {
namespace importer {
namespace {

// The back end has the first look at each, since only it knows what its linker checks.
absl::Status ImportModuleFlags(const llvm::Module& module, Compiler& compiler) {
  llvm::SmallVector<llvm::Module::ModuleFlagEntry, 8> flags;
  module.getModuleFlagsMetadata(flags);
  for (const llvm::Module::ModuleFlagEntry& flag : flags) {
    const auto* number = llvm::mdconst::dyn_extract<llvm::ConstantInt>(flag.Val);
    if (number == nullptr || number->getBitWidth() > 64 ||
        !compiler.OfferModuleFlag(flag.Key->getString().str(), number->getSExtValue())) {
      CHAINDAG_RETURN_IF_ERROR(CheckModuleFlag(flag));
    }
  }
  return absl::OkStatus();
}

ControlFlowProtection ProtectionOf(const llvm::Module& module) {
  const auto is_on = [&](llvm::StringRef name) {
    const llvm::Metadata* flag = module.getModuleFlag(name);
    const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(flag);
    return flag != nullptr && (number == nullptr || !number->isZero());
  };
  return {.branches = is_on("cf-protection-branch"), .returns = is_on("cf-protection-return")};
}

// Of the function that was compiled last.
std::string StackUsageOf(const llvm::Function& function, const Compiler& compiler) {
  const llvm::DISubprogram* source = function.getSubprogram();
  const std::string place = source != nullptr
                                ? absl::StrCat(source->getFilename().str(), ":", source->getLine())
                                : function.getParent()->getSourceFileName();
  return absl::StrCat(place, ":", function.getName().str(), "\t", compiler.frame_size(),
                      compiler.has_dynamic_frame() ? "\tdynamic\n" : "\tstatic\n");
}

absl::Status Import(llvm::Module& module, Compiler& compiler, const ImportOptions& options) {
  CHAINDAG_RETURN_IF_ERROR(CheckModule(module, compiler.backend()));
  CHAINDAG_RETURN_IF_ERROR(ImportModuleFlags(module, compiler));
  if (const ControlFlowProtection asked = ProtectionOf(module); asked.branches || asked.returns)
    CHAINDAG_RETURN_IF_ERROR(compiler.ProtectControlFlow(asked));
  CHAINDAG_RETURN_IF_ERROR(CheckDataSize(module));
  SymbolTable symbols(compiler.module());
  CHAINDAG_RETURN_IF_ERROR(
      symbols.DeclareAll(module, compiler.target(), options.position_independent));
  if (!module.getModuleInlineAsm().empty()) compiler.AppendAssembly(module.getModuleInlineAsm());

  Entries entries(module, compiler.module().debug_info);
  FunctionImporter functions(module.getDataLayout(), symbols, entries, compiler,
                             options.llvm_alias_analysis);
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker() || IsCompilerDirective(function)) continue;
    CHAINDAG_RETURN_IF_ERROR(Within(function, functions.Import(function)));
    if (options.stack_usage != nullptr) *options.stack_usage += StackUsageOf(function, compiler);
  }
  CHAINDAG_RETURN_IF_ERROR(ImportGlobals(module, symbols, compiler));
  entries.Finish(symbols);
  if (options.warn) functions.warnings().Report();
  return absl::OkStatus();
}

}  // namespace
}  // namespace importer

absl::Status ImportModule(llvm::Module& module, Compiler& compiler, const ImportOptions& options) {
  return importer::Import(module, compiler, options);
}

}  // namespace chaindag
