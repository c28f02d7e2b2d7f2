#include "module/symbol_table.h"

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "known_requests.h"
#include "llvm/IR/Constants.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

Symbol::Linkage LinkageOf(const llvm::GlobalValue& global) {
  if (global.hasPrivateLinkage()) return Symbol::Linkage::kPrivate;
  if (global.hasInternalLinkage()) return Symbol::Linkage::kInternal;
  if (global.hasCommonLinkage()) return Symbol::Linkage::kCommon;
  return global.isWeakForLinker() ? Symbol::Linkage::kWeak : Symbol::Linkage::kExternal;
}

Symbol::Visibility VisibilityOf(const llvm::GlobalValue& global) {
  if (global.hasHiddenVisibility()) return Symbol::Visibility::kHidden;
  return global.hasProtectedVisibility() ? Symbol::Visibility::kProtected
                                         : Symbol::Visibility::kDefault;
}

// The cheaper of the model that the source declares and the one that the kind of output allows.
Symbol::Tls TlsOf(const llvm::GlobalValue& global, bool shared_library) {
  if (!global.isThreadLocal()) return Symbol::Tls::kNone;
  const llvm::GlobalValue::ThreadLocalMode declared = global.getThreadLocalMode();
  if (declared == llvm::GlobalValue::LocalExecTLSModel ||
      (!shared_library && global.isDSOLocal())) {
    return Symbol::Tls::kLocalExec;
  }
  return declared == llvm::GlobalValue::InitialExecTLSModel || !shared_library
             ? Symbol::Tls::kInitialExec
             : Symbol::Tls::kDynamic;
}

// A linker takes no direct reference to what a shared library exports, whatever the compiler was
// promised about interposition.
bool IsReachedDirectly(const llvm::GlobalValue& global, bool shared_library) {
  const bool is_exported = shared_library && !global.isDeclarationForLinker() &&
                           !global.hasLocalLinkage() && global.hasDefaultVisibility();
  return global.isDSOLocal() && !is_exported;
}

llvm::Align AlignmentOf(const llvm::GlobalValue& global) {
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
    return function->getAlign().valueOrOne();
  }
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable == nullptr) return {};
  return variable->isDeclarationForLinker() ? variable->getPointerAlignment(global.getDataLayout())
                                            : global.getDataLayout().getPreferredAlign(variable);
}

absl::StatusOr<Symbol> Describe(const llvm::GlobalValue& global, const Target& target,
                                bool shared_library) {
  CHAINDAG_RETURN_IF_ERROR(CheckGlobal(global, target));
  const uint64_t align = AlignmentOf(global).value();
  if (align > UINT32_MAX) return Unsupported(absl::StrCat("an alignment of ", align));

  llvm::Type* type = global.getValueType();
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  Symbol symbol = {.name = llvm::GlobalValue::dropLLVMManglingEscape(global.getName()).str(),
                   .kind = type->isFunctionTy() ? Symbol::Kind::kFunction : Symbol::Kind::kData,
                   .linkage = LinkageOf(global),
                   .visibility = VisibilityOf(global),
                   .tls = TlsOf(global, shared_library),
                   .dso_local = IsReachedDirectly(global, shared_library),
                   .is_constant = variable != nullptr && variable->isConstant(),
                   .is_alias = llvm::isa<llvm::GlobalAlias, llvm::GlobalIFunc>(global),
                   .address_is_insignificant = global.hasGlobalUnnamedAddr(),
                   .align = static_cast<uint32_t>(align),
                   .address_space = static_cast<uint8_t>(global.getAddressSpace()),
                   .is_ifunc = llvm::isa<llvm::GlobalIFunc>(global)};
  if (type->isSized() && !type->isScalableTy()) {
    symbol.size = global.getDataLayout().getTypeAllocSize(type).getFixedValue();
  }
  if (!symbol.is_alias) {
    symbol.section = global.getSection().str();
    if (const llvm::Comdat* comdat = global.getComdat()) {
      symbol.comdat = comdat->getName().str();
      symbol.keeps_duplicates = comdat->getSelectionKind() == llvm::Comdat::NoDeduplicate;
    }
  }
  return symbol;
}

}  // namespace

bool IsCompilerDirective(const llvm::GlobalValue& global) {
  if (global.getSection() == "llvm.metadata") return true;
  // LLVM keeps names in a table apart, so they are looked at last.
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
    return function->isIntrinsic();
  // The lists append. The others are data for the object file, or are refused.
  return global.hasAppendingLinkage() && global.getName().starts_with("llvm.") &&
         IsAccepted(VerdictOnSpecialGlobal(global.getName()));
}

absl::Status SymbolTable::DeclareAll(const llvm::Module& source, const Target& target,
                                     bool position_independent) {
  const bool shared_library =
      position_independent && source.getPIELevel() == llvm::PIELevel::Default;
  llvm::SmallVector<llvm::GlobalValue*> used;
  llvm::collectUsedGlobalVariables(source, used, /*CompilerUsed=*/false);
  const absl::flat_hash_set<const llvm::GlobalValue*> retained(used.begin(), used.end());

  symbols_.reserve(source.size() + source.global_size() + source.alias_size());
  unsigned unnamed = 0;
  for (const llvm::GlobalValue& global : source.global_values()) {
    if (IsCompilerDirective(global) || (global.isDeclaration() && global.use_empty())) continue;
    absl::StatusOr<Symbol> symbol = Describe(global, target, shared_library);
    if (!symbol.ok()) return Within(global, symbol.status());
    if (symbol->name.empty() && !global.hasPrivateLinkage()) {
      symbol->name = absl::StrCat("__unnamed_", ++unnamed);
    }
    symbol->retained = retained.contains(&global);
    symbols_[&global] = module_.Add(*std::move(symbol));
  }
  return absl::OkStatus();
}

SymbolId SymbolTable::Find(const llvm::Constant& constant) {
  if (const auto* address = llvm::dyn_cast<llvm::BlockAddress>(&constant)) {
    return LabelOf(*address->getBasicBlock());
  }
  if (const auto* unchecked = llvm::dyn_cast<llvm::NoCFIValue>(&constant)) {
    return Find(*unchecked->getGlobalValue());
  }
  if (const auto* equivalent = llvm::dyn_cast<llvm::DSOLocalEquivalent>(&constant)) {
    return Find(*equivalent->getGlobalValue());
  }
  const auto found = symbols_.find(&constant);
  return found != symbols_.end() ? found->second : SymbolId();
}

SymbolId SymbolTable::LabelOf(const llvm::BasicBlock& block) {
  SymbolId& label = symbols_[&block];
  if (!label) label = module_.AddLabel();
  return label;
}

}  // namespace chaindag::importer
