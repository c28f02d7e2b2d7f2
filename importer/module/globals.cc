#include "module/globals.h"

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "llvm/IR/Constants.h"
#include "module/initializer.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

// `list` holds entries of a priority, a function and a key.
absl::Status ImportStructors(const llvm::GlobalVariable& list,
                             void (Compiler::*add)(SymbolId, uint16_t, SymbolId),
                             SymbolTable& symbols, Compiler& compiler) {
  for (const llvm::Value* operand : list.getInitializer()->operand_values()) {
    const auto* entry = llvm::dyn_cast<llvm::ConstantStruct>(operand);
    if (entry == nullptr || entry->getOperand(1)->isNullValue()) continue;
    const auto* priority = llvm::dyn_cast<llvm::ConstantInt>(entry->getOperand(0));
    const SymbolId function = symbols.Find(*entry->getOperand(1));
    if (priority == nullptr || !function) {
      return Unsupported(absl::StrCat("the entry ", Spelling(*entry)));
    }
    const auto* key = llvm::dyn_cast<llvm::GlobalValue>(entry->getOperand(2)->stripPointerCasts());
    // The module that defines the key has the entry too.
    if (key != nullptr && key->isDeclarationForLinker()) continue;
    (compiler.*add)(function, priority->getLimitedValue(UINT16_MAX),
                    key != nullptr ? symbols.Find(*key) : SymbolId());
  }
  return absl::OkStatus();
}

LinkerRules RulesOf(const llvm::GlobalVariable& variable, SymbolTable& symbols) {
  LinkerRules rules = {.is_excluded = variable.hasMetadata(llvm::LLVMContext::MD_exclude)};
  if (const llvm::MDNode* associated = variable.getMetadata(llvm::LLVMContext::MD_associated)) {
    const auto* other =
        llvm::mdconst::dyn_extract_or_null<llvm::GlobalValue>(associated->getOperand(0));
    const llvm::GlobalObject* object = other != nullptr ? other->getAliaseeObject() : nullptr;
    rules.kept_with = object != nullptr ? symbols.Find(*object) : SymbolId();
  }
  return rules;
}

absl::Status ImportVariable(const llvm::GlobalVariable& variable, SymbolTable& symbols,
                            Compiler& compiler) {
  if (variable.isDeclarationForLinker()) return absl::OkStatus();
  const llvm::StringRef list = variable.hasAppendingLinkage() ? variable.getName() : "";
  if (list == "llvm.global_ctors") {
    return ImportStructors(variable, &Compiler::AddConstructor, symbols, compiler);
  }
  if (list == "llvm.global_dtors") {
    return ImportStructors(variable, &Compiler::AddDestructor, symbols, compiler);
  }
  if (IsCompilerDirective(variable)) return absl::OkStatus();
  const absl::StatusOr<Initializer> initializer =
      ImportInitializer(*variable.getInitializer(), variable.getDataLayout(), symbols);
  if (!initializer.ok()) return initializer.status();
  return compiler.DefineGlobal(symbols.Find(variable), *initializer, RulesOf(variable, symbols));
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

// For -frecord-command-line: a table of strings, of which the first is empty.
absl::Status ImportCommandLines(const llvm::Module& module, Compiler& compiler) {
  const llvm::NamedMDNode* lines = module.getNamedMetadata("llvm.commandline");
  if (lines == nullptr || lines->getNumOperands() == 0) return absl::OkStatus();
  std::string table(1, '\0');
  for (const llvm::MDNode* line : lines->operands()) {
    table += llvm::cast<llvm::MDString>(line->getOperand(0))->getString();
    table += '\0';
  }
  const SymbolId symbol = compiler.module().Add({.linkage = Symbol::Linkage::kPrivate,
                                                 .is_constant = true,
                                                 .size = table.size(),
                                                 .section = ".GCC.command.line"});
  return compiler.DefineGlobal(symbol, {.chunks = {{.bytes = std::move(table)}}});
}

}  // namespace

absl::Status ImportGlobals(const llvm::Module& module, SymbolTable& symbols, Compiler& compiler) {
  for (const llvm::GlobalVariable& variable : module.globals()) {
    CHAINDAG_RETURN_IF_ERROR(Within(variable, ImportVariable(variable, symbols, compiler)));
  }
  for (const llvm::GlobalAlias& alias : module.aliases()) {
    CHAINDAG_RETURN_IF_ERROR(Within(alias, ImportAlias(alias, symbols, compiler)));
  }
  for (const llvm::GlobalIFunc& ifunc : module.ifuncs())
    compiler.DefineAlias(symbols.Find(ifunc), symbols.Find(*ifunc.getResolverFunction()), 0);
  return ImportCommandLines(module, compiler);
}

}  // namespace chaindag::importer
