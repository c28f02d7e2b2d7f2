#include "symbol_checks.h"

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

template <typename... Pieces>
absl::Status Unknown(const Pieces&... name) {
  return absl::InvalidArgumentError(absl::StrCat(name..., " is no symbol of the module"));
}

bool IsKnownOrNone(const Module& module, SymbolId symbol) {
  return !symbol || module.Contains(symbol);
}

}  // namespace

absl::Status CheckGlobal(const Module& module, SymbolId global, const Initializer& initializer,
                         const LinkerRules& rules) {
  if (!module.Contains(global)) return Unknown("DefineGlobal: global");
  const Symbol& symbol = module[global];
  if (symbol.kind != Symbol::Kind::kData) {
    return absl::InvalidArgumentError(
        absl::StrCat("DefineGlobal: the kind of @", module.DisplayName(global), " is not kData"));
  }
  if ((symbol.align & (symbol.align - 1)) != 0) {
    return absl::InvalidArgumentError(absl::StrCat("DefineGlobal: the symbol's align is ",
                                                   symbol.align, ", expected a power of two"));
  }
  for (size_t i = 0; i < initializer.relocations.size(); ++i) {
    const Initializer::Relocation& relocation = initializer.relocations[i];
    if (module.Contains(relocation.plus) && IsKnownOrNone(module, relocation.minus)) continue;
    return Unknown("DefineGlobal: initializer.relocations[", i, "].",
                   module.Contains(relocation.plus) ? "minus" : "plus");
  }
  return IsKnownOrNone(module, rules.kept_with.value_or(SymbolId()))
             ? absl::OkStatus()
             : Unknown("DefineGlobal: rules.kept_with");
}

absl::Status CheckAlias(const Module& module, SymbolId alias, SymbolId target) {
  if (!module.Contains(alias)) return Unknown("DefineAlias: alias");
  if (!module.Contains(target)) return Unknown("DefineAlias: target");
  if (module[alias].is_ifunc && module[target].kind != Symbol::Kind::kFunction)
    return absl::InvalidArgumentError("DefineAlias: the target of an ifunc must be a function");
  return alias != target ? absl::OkStatus()
                         : absl::InvalidArgumentError("DefineAlias: target is the alias itself");
}

absl::Status CheckStructor(const Module& module, const char* call, SymbolId function,
                           SymbolId key) {
  if (!module.Contains(function)) return Unknown(call, ": function");
  return IsKnownOrNone(module, key) ? absl::OkStatus() : Unknown(call, ": key");
}

}  // namespace chaindag
