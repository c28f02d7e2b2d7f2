// Decides whether loads may be folded into the instruction that uses them.
//
// Folding makes one node of several, so no other node may lie between them:
//
//     load ──value──────────────▶ add
//       └──chain──▶ store ──▶ load ──┘     folding would need the store both before and after
//
// A search goes back from the set's inputs. Edges run from older nodes to newer, so it could stop
// at anything older than the load, were it not for earlier folds: each moved a load down to its
// user, and the load's chain users with it. So the search jumps from a folded load to the node
// that holds it now, and stops only below the oldest such chain user.

#ifndef CHAINDAG_ISEL_FOLD_CHECKER_H_
#define CHAINDAG_ISEL_FOLD_CHECKER_H_

#include <vector>

#include "absl/algorithm/container.h"
#include "uses.h"

namespace chaindag {

// The nodes that one instruction covers. The first is the root, and the newest.
using NodeSet = absl::InlinedVector<NodeId, 8>;

class FoldChecker {
 public:
  enum class Result : uint8_t { kLegal, kCycle, kOrderedReads, kOutOfBudget };
  // A node of a path, and the type of the edge to the next: none if that is a load that it holds.
  struct Hop {
    NodeId node;
    Type edge;
  };

  // A search that would look at more edges than this refuses the fold.
  static constexpr size_t kBudget = 512;

  FoldChecker(const Dag& dag, const Uses& uses) : dag_(dag), uses_(uses) {}

  void BeginFunction();
  void BeginBlock() { oldest_moved_ = NodeId(); }

  Result Check(const NodeSet& set);
  // A shortest path from a member to a member, for a set in which Check found a cycle.
  std::vector<Hop> FindCycle(const NodeSet& set) const;
  void Commit(const NodeSet& set);
  // The holder's instruction computes the node too, so a search that meets one goes on from both.
  void Hold(NodeId node, NodeId holder) { holders_[node] = holder; }
  // The root of the set that the node was folded into, or the node itself.
  NodeId Holder(NodeId id) const { return holders_[id] ? holders_[id] : id; }

  // Calls `visit(member, chain)` with each chain that a member hangs on. It looks through a
  // TokenFactor that joins a member, since that one is on the way from the set back to the set.
  template <typename Visit>
  void ForEachInputChain(const NodeSet& set, Visit visit) const {
    const auto is_member = [&](ValueId chain) {
      return absl::c_linear_search(set, dag_.NodeOf(chain));
    };
    for (const NodeId member : set) {
      const ValueId chain = dag_.ChainIn(dag_.node(member));
      if (!chain) continue;
      const absl::Span<const ValueId> joined = dag_.Operands(dag_.Def(chain));
      if (set.size() > 1 && dag_.Is(chain, Opcode::kTokenFactor) && joined.size() <= kBudget &&
          absl::c_any_of(joined, is_member)) {
        for (const ValueId each : joined) visit(member, each);
      } else {
        visit(member, chain);
      }
    }
  }

 private:
  // Calls `visit(member, value)` with each value that the set takes from outside. Returns whether
  // a chain orders two of the set's reads.
  template <typename Visit>
  bool ForEachInput(const NodeSet& set, Visit visit) const;
  // No path back to the set runs through an older node, unless that one was folded. None if no
  // path can leave the set.
  NodeId Floor(const NodeSet& set) const;
  bool IsWorthVisiting(NodeId id, const NodeSet& set, NodeId floor) const {
    return dag_.IsIn(id, dag_.node(set[0]).block) && (id >= floor || holders_[id]);
  }

  const Dag& dag_;
  const Uses& uses_;
  IdVector<NodeId, NodeId> holders_;
  NodeId oldest_moved_;  // The oldest node that hangs on a load which now lies after it.
  IdVector<NodeId, uint32_t> visited_in_;
  uint32_t search_ = 0;
  std::vector<NodeId> work_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_FOLD_CHECKER_H_
