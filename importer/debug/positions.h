// LLVM's debug locations as our positions, with the functions and lexical blocks that they lie in.
//
// Only a block that declares a variable counts. So the variables of a function are declared before
// its first position is asked for.

#ifndef CHAINDAG_IMPORTER_DEBUG_POSITIONS_H_
#define CHAINDAG_IMPORTER_DEBUG_POSITIONS_H_

#include <vector>

#include "chaindag/dag/debug_info.h"
#include "debug/entries.h"
#include "llvm/ADT/DenseMap.h"

namespace chaindag::importer {

class Positions {
 public:
  explicit Positions(Entries& entries) : entries_(entries), info_(entries.info()) {}

  // Where it opens, or none if it is not to be described. This comes before its instructions.
  PositionId BeginFunction(const llvm::Function& function);
  // Whether any of its instructions has a record of a variable.
  bool has_variables() const { return has_variables_; }
  // None for null, and for code that stands for several lines.
  PositionId Find(const llvm::DILocation* location);
  // A new local: the variable, in the copy of its function that `inlined_at` made.
  LocalId AddLocal(const llvm::DILocalVariable& variable, const llvm::DILocation* inlined_at);

 private:
  using Variables = std::vector<const llvm::DILocalVariable*>;

  void DeclareVariablesOf(const llvm::Function& function);
  void NoteScopes(const Variables& variables);
  void Declare(Variables& variables);
  PositionId Intern(const llvm::DILocation* location);
  SubprogramId SubprogramOf(const llvm::DISubprogram& subprogram);
  // The innermost block around the scope that counts, or none.
  DebugEntryId BlockOf(const llvm::DILocalScope* scope);

  Entries& entries_;
  DebugInfo& info_;
  llvm::DenseMap<const llvm::DISubprogram*, SubprogramId> subprograms_;
  llvm::DenseMap<const llvm::DILocalScope*, DebugEntryId> blocks_;  // None until it is asked for.
  llvm::DenseMap<const llvm::DILocation*, PositionId> positions_;
  bool has_variables_ = false;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_DEBUG_POSITIONS_H_
