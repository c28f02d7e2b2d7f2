// Chooses the accesses that also move their pointer: post-indexed and pre-indexed addressing.
//
//     v = load p;  q = add p, 4          v, q = LOAD [p], 4
//     q = add p, 4;  v = load q          v, q = LOAD [p, 4]!
//
// The sum's users then depend on the access. So all of them must come after it, or there might be a
// cycle. It pays only if something needs the sum in a register, and nothing later needs `p`.

#ifndef CHAINDAG_ISEL_ADDRESS_UPDATES_H_
#define CHAINDAG_ISEL_ADDRESS_UPDATES_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/isel/updating_pattern.h"
#include "chaindag/target/target.h"
#include "fold_checker.h"
#include "matcher.h"
#include "uses.h"

namespace chaindag {

class AddressUpdates {
 public:
  AddressUpdates(const Dag& dag, const Target& target, Uses& uses, FoldChecker& folds)
      : dag_(dag), target_(target), uses_(uses), folds_(folds) {}

  // Marks each choice in the uses, and lets the access hold its sum.
  void Choose();
  // For an access that is so marked.
  void GetMatch(NodeId access, Match& match) const;

 private:
  struct Update {
    const Pattern* pattern = nullptr;
    ValueId root;  // The access, or its sign extension.
    ValueId sum;
  };
  // A value's first and last users in the block that is being looked at. Phis do not count.
  struct Users {
    uint64_t survey = 0;  // The rest holds only if this is the latest.
    NodeId first;
    NodeId last;            // Without those that add a constant to it, or take its halves.
    NodeId last_displaced;  // The last access at a constant distance from it.
  };

  void ListSums();
  void Survey(BlockId block);
  void Consider(ValueId sum);
  // Whether the node is a load or a store at `address`, and may move it.
  bool Suits(NodeId id, ValueId address, PointerStep step) const;
  // Whether the pointer's old value is needed after the access, which would take a copy.
  bool Outlives(ValueId pointer, NodeId access, ValueId sum) const;
  bool TryToJoin(NodeId access, ValueId sum, PointerStep step);
  // The sign extension that alone uses what the node loads, or none.
  ValueId ExtensionOf(const Node& access) const;

  const Dag& dag_;
  const Target& target_;
  Uses& uses_;
  FoldChecker& folds_;
  IdVector<ValueId, Users> users_;
  uint64_t survey_ = 0;
  std::vector<ValueId> sums_;
  absl::flat_hash_map<NodeId, Update> updates_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_ADDRESS_UPDATES_H_
