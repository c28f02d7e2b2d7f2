// Lists a function's IR in a source map, and says which nodes came of each line.

#ifndef CHAINDAG_IMPORTER_FUNCTION_SOURCE_LINES_H_
#define CHAINDAG_IMPORTER_FUNCTION_SOURCE_LINES_H_

#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "chaindag/builder/builder.h"
#include "chaindag/dag/source_map.h"
#include "function/block_map.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace chaindag::importer {

class SourceLines {
 public:
  // With a null map it is idle until the next function.
  void BeginFunction(const llvm::Function& function, SourceMap* map);
  bool is_wanted() const { return map_ != nullptr; }
  // After an argument or an instruction has been imported as `values`.
  void Note(const llvm::Value& source, absl::Span<const Value> values, const Builder& builder,
            PositionId position);
  // After the last block.
  void NameBlocks(const llvm::Function& function, const BlockMap& blocks);

 private:
  void AddLine(const llvm::Value& value, std::string text);

  SourceMap* map_ = nullptr;
  std::unique_ptr<llvm::ModuleSlotTracker> slots_;  // It numbers the module once.
  absl::flat_hash_map<const llvm::Value*, SourceLineId> lines_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_SOURCE_LINES_H_
