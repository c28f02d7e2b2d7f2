#include "debug/positions.h"

#include <algorithm>

#include "debug/formulas.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"

namespace chaindag::importer {

PositionId Positions::BeginFunction(const llvm::Function& function) {
  has_variables_ = false;
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  const llvm::DICompileUnit* unit = subprogram != nullptr ? subprogram->getUnit() : nullptr;
  if (unit == nullptr || unit->getEmissionKind() == llvm::DICompileUnit::NoDebug) return {};
  positions_.clear();
  const SourceFileId file = entries_.FileOf(subprogram->getFile());
  if (IsFullyDescribed(unit)) DeclareVariablesOf(function);
  return info_.positions.Add(
      {.subprogram = SubprogramOf(*subprogram), .file = file, .line = subprogram->getScopeLine()});
}

// ---- Variables and blocks ----

void Positions::DeclareVariablesOf(const llvm::Function& function) {
  Variables variables;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record :
         llvm::filterDbgVars(instruction.getDbgRecordRange()))
      variables.push_back(record.getVariable());
  }
  has_variables_ = !variables.empty();
  NoteScopes(variables);
  for (const llvm::DILocalVariable* variable : variables)
    SubprogramOf(*variable->getScope()->getSubprogram());
  Declare(variables);
}

void Positions::NoteScopes(const Variables& variables) {
  for (const llvm::DILocalVariable* variable : variables) {
    const llvm::DILocalScope* scope = variable->getScope()->getNonLexicalBlockFileScope();
    if (!llvm::isa<llvm::DISubprogram>(scope)) blocks_.try_emplace(scope);
  }
}

// Parameters come first, in their order.
void Positions::Declare(Variables& variables) {
  std::erase_if(variables, [&](const llvm::DILocalVariable* variable) {
    return static_cast<bool>(info_.entries.ParentOf(entries_.EntryOf(variable)));
  });
  std::ranges::sort(variables, {}, [&](const llvm::DILocalVariable* variable) {
    return std::pair(variable->getArg() - 1, entries_.EntryOf(variable));
  });
  for (const llvm::DILocalVariable* variable : variables) {
    const DebugEntryId entry = entries_.EntryOf(variable);
    if (info_.entries.ParentOf(entry)) continue;
    const DebugEntryId block = BlockOf(variable->getScope());
    info_.entries.SetParent(
        entry, block ? block : entries_.EntryOf(variable->getScope()->getSubprogram()));
  }
}

DebugEntryId Positions::BlockOf(const llvm::DILocalScope* scope) {
  llvm::SmallVector<DebugEntryId*, 4> unmade;
  DebugEntryId block;
  while (const auto* inner = llvm::dyn_cast<llvm::DILexicalBlockBase>(scope)) {
    if (const auto found = blocks_.find(inner); found != blocks_.end()) {
      block = found->second;
      if (block) break;
      unmade.push_back(&found->second);
    }
    scope = inner->getScope();
  }
  for (DebugEntryId* made : llvm::reverse(unmade))
    block = *made = info_.entries.Add(llvm::dwarf::DW_TAG_lexical_block,
                                      block ? block : entries_.EntryOf(scope));
  return block;
}

LocalId Positions::AddLocal(const llvm::DILocalVariable& variable,
                            const llvm::DILocation* inlined_at) {
  const PositionId call = Intern(inlined_at);
  const SubprogramId subprogram = SubprogramOf(*variable.getScope()->getSubprogram());
  const PositionId scope = info_.positions.Add({.subprogram = subprogram,
                                                .file = info_.subprograms[subprogram].file,
                                                .inlined_at = call,
                                                .block = BlockOf(variable.getScope())});
  return info_.locals.Add({entries_.EntryOf(&variable), scope, SizeOf(variable)});
}

// ---- Positions and functions ----

PositionId Positions::Find(const llvm::DILocation* location) {
  return location == nullptr || location->getLine() == 0 ? PositionId() : Intern(location);
}

PositionId Positions::Intern(const llvm::DILocation* location) {
  llvm::SmallVector<const llvm::DILocation*, 8> unseen;
  PositionId position;
  for (; location != nullptr; location = location->getInlinedAt()) {
    if (const auto known = positions_.find(location); known != positions_.end()) {
      position = known->second;
      break;
    }
    unseen.push_back(location);
  }
  for (const llvm::DILocation* each : llvm::reverse(unseen)) {
    position = info_.positions.Add({.subprogram = SubprogramOf(*each->getScope()->getSubprogram()),
                                    .file = entries_.FileOf(each->getFile()),
                                    .line = each->getLine(),
                                    .column = each->getColumn(),
                                    .inlined_at = position,
                                    .block = BlockOf(each->getScope())});
    positions_[each] = position;
  }
  return position;
}

// An optimised function lists its variables, so that those which have vanished are still known.
SubprogramId Positions::SubprogramOf(const llvm::DISubprogram& subprogram) {
  SubprogramId& id = subprograms_[&subprogram];
  if (id) return id;
  const llvm::StringRef name =
      subprogram.getName().empty() ? subprogram.getLinkageName() : subprogram.getName();
  id = info_.subprograms.Add(
      {name.str(), entries_.FileOf(subprogram.getFile()), subprogram.getLine()});
  if (!IsFullyDescribed(subprogram.getUnit())) return id;
  info_.subprograms[id].entry = entries_.EntryOf(&subprogram);
  Variables variables;
  for (const llvm::Metadata* kept : subprogram.getRetainedNodes()) {
    if (const auto* variable = llvm::dyn_cast_if_present<llvm::DILocalVariable>(kept))
      variables.push_back(variable);
  }
  NoteScopes(variables);
  Declare(variables);
  return id;
}

}  // namespace chaindag::importer
