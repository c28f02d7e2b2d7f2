// LLVM's debug locations as our positions. Variables and types are left out.

#ifndef CHAINDAG_IMPORTER_MODULE_POSITIONS_H_
#define CHAINDAG_IMPORTER_MODULE_POSITIONS_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/debug_info.h"

namespace llvm {
class DIFile;
class DILocation;
class DISubprogram;
class Function;
}  // namespace llvm

namespace chaindag::importer {

class Positions {
 public:
  explicit Positions(DebugInfo& info) : info_(info) {}

  // Where it opens, or none if it is not to be described. This comes before its instructions.
  PositionId BeginFunction(const llvm::Function& function);
  // None for null, and for code that stands for several lines.
  PositionId Find(const llvm::DILocation* location);

 private:
  SourceFileId FileOf(const llvm::DIFile* file);
  SubprogramId SubprogramOf(const llvm::DISubprogram& subprogram);

  DebugInfo& info_;
  absl::flat_hash_map<const llvm::DIFile*, SourceFileId> files_;
  absl::flat_hash_map<std::string, SourceFileId> paths_;
  absl::flat_hash_map<const llvm::DISubprogram*, SubprogramId> subprograms_;
  absl::flat_hash_map<const llvm::DILocation*, PositionId> positions_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_MODULE_POSITIONS_H_
