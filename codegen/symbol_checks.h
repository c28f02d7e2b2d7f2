// Checks the symbols that a front end hands to the Compiler, outside any function.

#ifndef CHAINDAG_CODEGEN_SYMBOL_CHECKS_H_
#define CHAINDAG_CODEGEN_SYMBOL_CHECKS_H_

#include "absl/status/status.h"
#include "chaindag/dag/module.h"
#include "chaindag/emit/linker_rules.h"

namespace chaindag {

absl::Status CheckGlobal(const Module& module, SymbolId global, const Initializer& initializer,
                         const LinkerRules& rules);
absl::Status CheckAlias(const Module& module, SymbolId alias, SymbolId target);
// `call` is AddConstructor or AddDestructor.
absl::Status CheckStructor(const Module& module, const char* call, SymbolId function, SymbolId key);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_SYMBOL_CHECKS_H_
