// Chooses the accesses that also move their pointer: post-increment and pre-decrement addressing.
//
//     v = load p;  q = add p, 1          v, q = LOAD p+
//     q = add p, -1;  v = load q         v, q = LOAD -p
//
// The sum's users then depend on the access. So all of them must come after it, or there might be a
// cycle. It pays only if something needs the sum in a register, and nothing later needs `p`.

#ifndef CHAINDAG_ISEL_ADDRESS_UPDATES_H_
#define CHAINDAG_ISEL_ADDRESS_UPDATES_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "chaindag/target/target.h"
#include "fold_checker.h"
#include "uses.h"

namespace chaindag {

class AddressUpdates {
 public:
  struct Update {
    ValueId before;
    ValueId after;
  };

  AddressUpdates(const Dag& dag, const Target& target, Uses& uses, FoldChecker& folds)
      : dag_(dag), target_(target), uses_(uses), folds_(folds) {}

  // Marks each choice in the uses, and lets the access hold its sum.
  void Choose();
  // For an access that is so marked.
  Update Of(NodeId access) const { return updates_.at(access); }

 private:
  // A value's first and last users in the block that is being looked at. Phis do not count.
  struct Users {
    BlockId block;
    NodeId first;
    NodeId last;  // Without those that add a constant to it, or take its halves.
  };

  void Survey(BlockId block);
  void Consider(ValueId sum);
  bool HasPattern(const Node& access, AddressUpdate update) const;
  // Whether the node is a load or a store of so many bytes at `address`, with a pattern for this.
  bool Suits(NodeId id, ValueId address, uint64_t bytes, AddressUpdate update) const;

  const Dag& dag_;
  const Target& target_;
  Uses& uses_;
  FoldChecker& folds_;
  IdVector<ValueId, Users> users_;
  std::vector<ValueId> sums_;
  absl::flat_hash_map<NodeId, Update> updates_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_ADDRESS_UPDATES_H_
