#include "chaindag/importer/importer.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "function_importer.h"
#include "initializer.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "refusals.h"
#include "size_limits.h"
#include "symbol_table.h"

namespace chaindag {
namespace importer {
namespace {

// `list` holds entries of a priority, a function and a key.
absl::Status ImportStructors(const llvm::GlobalVariable& list,
                             void (Compiler::*add)(SymbolId, uint16_t), SymbolTable& symbols,
                             Compiler& compiler) {
  for (const llvm::Value* operand : list.getInitializer()->operand_values()) {
    const auto* entry = llvm::dyn_cast<llvm::ConstantStruct>(operand);
    if (entry == nullptr || entry->getOperand(1)->isNullValue()) continue;
    const auto* priority = llvm::dyn_cast<llvm::ConstantInt>(entry->getOperand(0));
    const SymbolId function = symbols.Find(*entry->getOperand(1));
    if (priority == nullptr || !function) {
      return Unsupported(absl::StrCat("the entry ", Spelling(*entry)));
    }
    (compiler.*add)(function, priority->getLimitedValue(UINT16_MAX));
  }
  return absl::OkStatus();
}

absl::Status ImportVariable(const llvm::GlobalVariable& variable, SymbolTable& symbols,
                            Compiler& compiler) {
  if (variable.isDeclarationForLinker()) return absl::OkStatus();
  if (variable.getName() == "llvm.global_ctors") {
    return ImportStructors(variable, &Compiler::AddConstructor, symbols, compiler);
  }
  if (variable.getName() == "llvm.global_dtors") {
    return ImportStructors(variable, &Compiler::AddDestructor, symbols, compiler);
  }
  if (IsCompilerDirective(variable)) return absl::OkStatus();
  const absl::StatusOr<Initializer> initializer =
      ImportInitializer(*variable.getInitializer(), variable.getDataLayout(), symbols);
  if (!initializer.ok()) return initializer.status();
  return compiler.DefineGlobal(symbols.Find(variable), *initializer);
}

absl::Status ImportAlias(const llvm::GlobalAlias& alias, SymbolTable& symbols, Compiler& compiler) {
  if (alias.isDeclarationForLinker() || IsCompilerDirective(alias)) return absl::OkStatus();
  const absl::StatusOr<Initializer::Relocation> target =
      ImportRelocation(*alias.getAliasee(), alias.getDataLayout(), symbols);
  if (!target.ok()) return target.status();
  if (!target->plus || target->minus) return Unsupported("an alias that lies in no symbol");
  compiler.DefineAlias(symbols.Find(alias), target->plus, target->addend);
  return absl::OkStatus();
}

absl::Status Import(llvm::Module& module, Compiler& compiler, const ImportOptions& options) {
  CHAINDAG_RETURN_IF_ERROR(CheckModule(module, compiler.target()));
  CHAINDAG_RETURN_IF_ERROR(CheckDataSize(module));
  SymbolTable symbols(compiler.module());
  CHAINDAG_RETURN_IF_ERROR(symbols.DeclareAll(module, options.position_independent));
  if (!module.getModuleInlineAsm().empty()) compiler.AppendAssembly(module.getModuleInlineAsm());

  FunctionImporter functions(module.getDataLayout(), symbols, compiler,
                             options.llvm_alias_analysis);
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker() || IsCompilerDirective(function)) continue;
    CHAINDAG_RETURN_IF_ERROR(Within(function, functions.Import(function)));
  }
  for (const llvm::GlobalVariable& variable : module.globals()) {
    CHAINDAG_RETURN_IF_ERROR(Within(variable, ImportVariable(variable, symbols, compiler)));
  }
  for (const llvm::GlobalAlias& alias : module.aliases()) {
    CHAINDAG_RETURN_IF_ERROR(Within(alias, ImportAlias(alias, symbols, compiler)));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace importer

absl::Status ImportModule(llvm::Module& module, Compiler& compiler, const ImportOptions& options) {
  return importer::Import(module, compiler, options);
}

}  // namespace chaindag
