// The scopes of one compiled function: itself, its lexical blocks, each inlined copy of another
// function, and the blocks of those.

#ifndef CHAINDAG_EMIT_SCOPE_TREE_H_
#define CHAINDAG_EMIT_SCOPE_TREE_H_

#include <cstdint>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/dag/debug_info.h"

namespace chaindag {

using ScopeId = Id<struct ScopeTag>;

struct Scope {
  SubprogramId subprogram;
  PositionId inlined_at;
  DebugEntryId block;  // None for a whole function.
  ScopeId parent;      // It has a lower number.
  uint32_t depth = 0;
};

class ScopeTree {
 public:
  static constexpr ScopeId kOutermost = ScopeId(0);

  explicit ScopeTree(const DebugInfo& info) : info_(info) {}

  // Whether the positions from this one on refer only to what exists. ScopeOf relies on that.
  static absl::Status CheckPositions(const DebugInfo& info, size_t first);

  void BeginFunction(PositionId opening);
  // Adds it, and those around it, if they are new.
  ScopeId ScopeOf(PositionId id);
  const IdVector<ScopeId, Scope>& scopes() const { return scopes_; }

 private:
  using Key = std::tuple<SubprogramId, PositionId, DebugEntryId>;

  Key KeyOf(PositionId id) const;
  Key Around(const Key& key) const;

  const DebugInfo& info_;
  IdVector<ScopeId, Scope> scopes_;
  absl::flat_hash_map<Key, ScopeId> numbers_;
  // The last answer.
  Key last_key_;
  ScopeId last_;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_SCOPE_TREE_H_
