// Turns constants into the bytes and relocations that an object file holds.

#ifndef CHAINDAG_IMPORTER_MODULE_INITIALIZER_H_
#define CHAINDAG_IMPORTER_MODULE_INITIALIZER_H_

#include "absl/status/statusor.h"
#include "chaindag/dag/module.h"
#include "llvm/IR/Constant.h"
#include "llvm/IR/DataLayout.h"
#include "module/symbol_table.h"

namespace chaindag::importer {

absl::StatusOr<Initializer> ImportInitializer(const llvm::Constant& constant,
                                              const llvm::DataLayout& layout, SymbolTable& symbols);

// An integer or a pointer as plus - minus + addend, where either symbol may be none.
absl::StatusOr<Initializer::Relocation> ImportRelocation(const llvm::Constant& constant,
                                                         const llvm::DataLayout& layout,
                                                         SymbolTable& symbols);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_MODULE_INITIALIZER_H_
