#include "chaindag/dag/exceptions.h"

namespace chaindag {

void ExceptionInfo::Clear() {
  if (personality || !types_.empty() || !clauses_.empty()) *this = {};
}

uint32_t ExceptionInfo::AddType(SymbolId type) {
  const auto [entry, is_new] = numbers_.try_emplace(type, types_.size() + 1);
  if (is_new) types_.push_back(type);
  return entry->second;
}

ClausesId ExceptionInfo::AddClauses(Clauses clauses) {
  for (const Clause& clause : clauses) {
    for (const SymbolId type : clause.types) AddType(type);
  }
  return clauses_.Add(std::move(clauses));
}

}  // namespace chaindag
