// The memory dependence graph of one block, built forwards.
//
// The operations since the last barrier sit in a window of 64 slots, so any set of them is one
// word: the loads and the stores of each identified object, those of unknown objects, and each
// operation's ancestors. A new operation looks only at the lists that can matter, newest first,
// and skips whatever an edge that it already has implies:
//
//     store a[0]    store a[i]    load a[0]       gets one edge, to a[i], which follows a[0]
//
// A full window becomes a barrier, and a spent budget of oracle queries answers "may alias".
// Both only add order.

#ifndef CHAINDAG_ALIAS_DEPENDENCE_GRAPH_H_
#define CHAINDAG_ALIAS_DEPENDENCE_GRAPH_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/alias/oracle.h"
#include "chaindag/dag/mem_operand.h"

namespace chaindag {

class DependenceGraph {
 public:
  // The caller's name for an operation.
  using Handle = uint32_t;

  static constexpr unsigned kWindow = 64;
  static constexpr unsigned kQueriesPerOperation = 32;

  struct Counters {
    uint64_t edges = 0;
    uint64_t oracle_queries = 0;
  };

  // Starts an empty block.
  void Reset(AliasOracle& oracle);

  // The operations that `operation` must follow directly. The span lasts until the next call.
  absl::Span<const Handle> Predecessors(const MemOperand& operation);

  // Appends the operation last given to Predecessors. One that nothing later must follow, such as
  // a division, need not be appended.
  void Append(const MemOperand& operation, Handle handle);

  const Counters& counters() const { return counters_; }

 private:
  using Slots = uint64_t;

  struct Entry {
    MemOperand operation;
    Handle handle;
    Slots ancestors;
  };
  // The plain accesses of one object.
  struct Accesses {
    MemObject object;
    Slots loads = 0;
    Slots stores = 0;
  };

  void ClearWindow();
  bool ClosesWindow(const MemOperand& operation) const;
  Slots Candidates(const MemOperand& operation) const;
  Accesses& AccessesOf(const MemObject& object);

  AliasOracle* oracle_ = nullptr;
  absl::InlinedVector<Entry, kWindow> window_;
  absl::InlinedVector<Accesses, 8> objects_;  // The unknown bucket is one of them.
  Slots special_ = 0;                         // Everything but plain accesses.
  Slots found_ancestors_ = 0;
  absl::InlinedVector<Handle, kWindow> found_;
  std::optional<Handle> barrier_;
  Counters counters_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ALIAS_DEPENDENCE_GRAPH_H_
