// LLVM's debug metadata as DWARF's entries.
//
// Types refer to each other in cycles, and in chains of any length. So asking for a node's entry
// only adds an empty one. Finish fills those in, which may ask for more, and gives each its parent.

#ifndef CHAINDAG_IMPORTER_DEBUG_ENTRIES_H_
#define CHAINDAG_IMPORTER_DEBUG_ENTRIES_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/dag/debug_info.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "module/symbol_table.h"

namespace chaindag::importer {

class Entries {
 public:
  // Describes the unit too. The units of a linked module become one, under the name of the first.
  Entries(const llvm::Module& module, DebugInfo& info);

  DebugInfo& info() const { return info_; }
  SourceFileId FileOf(const llvm::DIFile* file);
  // None for null, and for a file or a unit, which are no scopes in DWARF.
  DebugEntryId EntryOf(const llvm::Metadata* metadata);
  // After the last function: adds the globals, and completes every entry.
  void Finish(SymbolTable& symbols);

 private:
  // entries.cc
  void AddUnits(SymbolTable& symbols);
  void AddGlobal(const llvm::DIGlobalVariableExpression& global, SymbolId symbol);
  DebugEntryId ParentOf(const llvm::DINode& node);
  // Makes these the entry's next children.
  void Adopt(DebugEntryId entry, const llvm::MDTuple* children);
  void Fill(DebugEntryId entry, const llvm::DINode& node);
  void FillSubprogram(DebugEntryId entry, const llvm::DISubprogram& subprogram);
  void FillSignature(DebugEntryId entry, const llvm::DISubprogram& subprogram);
  void FillGlobal(DebugEntryId entry, const llvm::DIGlobalVariable& variable);
  void FillLocal(DebugEntryId entry, const llvm::DILocalVariable& variable);
  void FillTemplateParameter(DebugEntryId entry, const llvm::DITemplateParameter& parameter);

  // types.cc
  void FillType(DebugEntryId entry, const llvm::DIType& type);
  void FillDerived(DebugEntryId entry, const llvm::DIDerivedType& type);
  void FillMember(DebugEntryId entry, const llvm::DIDerivedType& member);
  void FillComposite(DebugEntryId entry, const llvm::DICompositeType& type);
  void FillVariants(DebugEntryId entry, const llvm::DICompositeType& part);
  void FillSubrange(DebugEntryId entry, const llvm::DISubrange& range);
  // Of a function's type or declaration. The first type is the result's.
  void AddParameters(DebugEntryId entry, const llvm::DISubroutineType& type);
  void SetFlags(DebugEntryId entry, llvm::DINode::DIFlags flags);
  void SetNumber(DebugEntryId entry, uint16_t attribute, const llvm::APInt& value,
                 bool is_unsigned);
  void SetConstant(DebugEntryId entry, uint16_t attribute, const llvm::Constant* value,
                   const llvm::DIType* type);

  void SetText(DebugEntryId entry, uint16_t attribute, llvm::StringRef text) {
    out_.SetString(entry, attribute, {text.data(), text.size()});
  }
  void SetLink(DebugEntryId entry, uint16_t attribute, const llvm::Metadata* other) {
    out_.SetEntry(entry, attribute, EntryOf(other));
  }
  void SetPlace(DebugEntryId entry, const llvm::DIFile* file, unsigned line) {
    if (line != 0) out_.SetPlace(entry, FileOf(file), line);
  }

  const llvm::Module& module_;
  DebugInfo& info_;
  DebugEntries& out_;
  llvm::DenseMap<const llvm::DIFile*, SourceFileId> files_;
  absl::flat_hash_map<std::string, SourceFileId> paths_;
  llvm::DenseMap<const llvm::DINode*, DebugEntryId> entries_;
  std::vector<std::pair<DebugEntryId, const llvm::DINode*>> asked_;  // In that order.
  SymbolTable* symbols_ = nullptr;                                   // During Finish.
  DebugEntryId index_type_;
};

// Whether it asks for variables and types, and not just for lines.
inline bool IsFullyDescribed(const llvm::DICompileUnit* unit) {
  return unit != nullptr && unit->getEmissionKind() == llvm::DICompileUnit::FullDebug;
}

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_DEBUG_ENTRIES_H_
