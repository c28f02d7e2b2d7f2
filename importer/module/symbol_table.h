// The symbols of an LLVM module's globals, and the labels of its blocks.

#ifndef CHAINDAG_IMPORTER_MODULE_SYMBOL_TABLE_H_
#define CHAINDAG_IMPORTER_MODULE_SYMBOL_TABLE_H_

#include "absl/status/status.h"
#include "chaindag/dag/module.h"
#include "chaindag/target/target.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace chaindag::importer {

// Whether it only carries information for the compiler, and has no place in the output.
bool IsCompilerDirective(const llvm::GlobalValue& global);

class SymbolTable {
 public:
  explicit SymbolTable(Module& module) : module_(module) {}

  absl::Status DeclareAll(const llvm::Module& source, const Target& target,
                          bool position_independent);

  // The symbol that a global or a block address stands for. None for any other constant.
  SymbolId Find(const llvm::Constant& constant);
  SymbolId LabelOf(const llvm::BasicBlock& block);

 private:
  Module& module_;
  // Its hash keeps neighbouring globals close together, and so in the cache.
  llvm::DenseMap<const llvm::Value*, SymbolId> symbols_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_MODULE_SYMBOL_TABLE_H_
