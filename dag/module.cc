#include "chaindag/dag/module.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag {

SymbolId Module::Add(Symbol symbol) {
  // A private symbol gets a local label, so a library call never binds to it.
  if (symbol.linkage != Symbol::Linkage::kPrivate) {
    by_name_.try_emplace(symbol.name, SymbolId(symbols_.size()));
  }
  return symbols_.Add(std::move(symbol));
}

SymbolId Module::AddLabel() {
  return Add({.kind = Symbol::Kind::kLabel, .linkage = Symbol::Linkage::kPrivate});
}

SymbolId Module::Find(absl::string_view name) const {
  const auto known = by_name_.find(name);
  return known != by_name_.end() ? known->second : SymbolId();
}

SymbolId Module::LibraryFunction(absl::string_view name) {
  if (const SymbolId known = Find(name)) return known;
  return Add({.name = std::string(name), .kind = Symbol::Kind::kFunction});
}

SymbolId Module::PoolConstant(absl::string_view bytes) {
  SymbolId& symbol = by_bytes_[bytes];
  if (!symbol) {
    symbol = Add({.linkage = Symbol::Linkage::kPrivate,
                  .is_constant = true,
                  .address_is_insignificant = true,
                  .align = static_cast<uint32_t>(bytes.size()),
                  .size = bytes.size()});
    pool_.push_back({symbol, std::string(bytes)});
  }
  return symbol;
}

std::string Module::DisplayName(SymbolId id) const {
  return symbols_[id].name.empty() ? absl::StrCat(id.index()) : symbols_[id].name;
}

}  // namespace chaindag
