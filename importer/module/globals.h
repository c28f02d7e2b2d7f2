// What a module defines besides functions: variables, aliases, and lists of constructors.

#ifndef CHAINDAG_IMPORTER_MODULE_GLOBALS_H_
#define CHAINDAG_IMPORTER_MODULE_GLOBALS_H_

#include "absl/status/status.h"
#include "chaindag/codegen/compiler.h"
#include "llvm/IR/Module.h"
#include "module/symbol_table.h"

namespace chaindag::importer {

absl::Status ImportGlobals(const llvm::Module& module, SymbolTable& symbols, Compiler& compiler);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_MODULE_GLOBALS_H_
