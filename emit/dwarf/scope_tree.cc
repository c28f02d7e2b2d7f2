#include "chaindag/emit/scope_tree.h"

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace chaindag {
namespace {

bool IsBlock(const DebugEntries& entries, DebugEntryId entry) {
  return entries.Contains(entry) && entries.TagOf(entry) == llvm::dwarf::DW_TAG_lexical_block;
}

// Null if it has none.
const char* FaultOf(const DebugInfo& info, PositionId id) {
  const DebugInfo::Position& position = info.positions[id];
  if (position.subprogram.index() >= info.subprograms.size())
    return "subprogram is no subprogram of the module";
  if (position.file.index() >= info.files.size()) return "file is no file of the module";
  if (position.inlined_at && position.inlined_at >= id) return "inlined_at is no earlier position";
  if (position.block && !IsBlock(info.entries, position.block)) return "block is no lexical block";
  const DebugEntryId entry = info.subprograms[position.subprogram].entry;
  if (entry && !info.entries.Contains(entry)) return "subprogram's entry is no entry of the module";
  return nullptr;
}

}  // namespace

absl::Status ScopeTree::CheckPositions(const DebugInfo& info, size_t first) {
  for (const PositionId id : IdRange<PositionId>(first, info.positions.size())) {
    if (const char* fault = FaultOf(info, id))
      return absl::InvalidArgumentError(absl::StrCat("position ", id.index(), ": its ", fault));
  }
  return absl::OkStatus();
}

void ScopeTree::BeginFunction(PositionId opening) {
  scopes_.assign(1, {.subprogram = info_.positions[opening].subprogram});
  numbers_.clear();
  last_ = ScopeId();
}

ScopeTree::Key ScopeTree::KeyOf(PositionId id) const {
  const DebugInfo::Position& position = info_.positions[id];
  return {position.subprogram, position.inlined_at, position.block};
}

// A block lies only within one that was added before it, so that there is no cycle.
ScopeTree::Key ScopeTree::Around(const Key& key) const {
  const auto& [subprogram, inlined_at, block] = key;
  if (!block) return KeyOf(inlined_at);
  const DebugEntryId parent = info_.entries.ParentOf(block);
  return {subprogram, inlined_at,
          parent < block && IsBlock(info_.entries, parent) ? parent : DebugEntryId()};
}

ScopeId ScopeTree::ScopeOf(PositionId id) {
  Key key = KeyOf(id);
  if (last_ && key == last_key_) return last_;
  last_key_ = key;
  absl::InlinedVector<Key, 8> unseen;
  ScopeId scope = kOutermost;
  for (; std::get<PositionId>(key) || std::get<DebugEntryId>(key); key = Around(key)) {
    if (const auto known = numbers_.find(key); known != numbers_.end()) {
      scope = known->second;
      break;
    }
    unseen.push_back(key);
  }
  for (; !unseen.empty(); unseen.pop_back()) {
    const auto& [subprogram, inlined_at, block] = unseen.back();
    scope = scopes_.Add({subprogram, inlined_at, block, scope, scopes_[scope].depth + 1});
    numbers_[unseen.back()] = scope;
  }
  return last_ = scope;
}

}  // namespace chaindag
