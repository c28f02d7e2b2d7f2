#include "fold_checker.h"

#include <algorithm>

namespace chaindag {

void FoldChecker::BeginFunction() {
  holders_.assign(dag_.num_nodes(), NodeId());
  visited_in_.assign(dag_.num_nodes(), 0);
  search_ = 0;
}

bool FoldChecker::IsLegal(const NodeSet& set) {
  // Each member but the root has one use of its value, so only a chain can leave the set.
  NodeId oldest;
  for (const NodeId member : absl::MakeConstSpan(set).subspan(1)) {
    const ValueId chain = dag_.ChainOut(dag_.node(member));
    if (chain && uses_[chain].count != 0) oldest = std::min(oldest, member);
  }
  if (!oldest) return true;

  // An instruction reads before it does what its root does, but in no order that we know.
  bool orders_two_reads = false;
  work_.clear();
  ForEachInputChain(set, [&](NodeId member, ValueId chain) {
    if (!absl::c_linear_search(set, dag_.NodeOf(chain))) {
      work_.push_back(dag_.NodeOf(chain));
    } else if (member != set[0]) {
      orders_two_reads = true;
    }
  });
  for (const NodeId member : set) {
    for (const ValueId operand : dag_.Operands(dag_.node(member))) {
      const NodeId def = dag_.NodeOf(operand);
      if (!dag_.TypeOf(operand).is_chain() && !absl::c_linear_search(set, def))
        work_.push_back(def);
    }
  }
  return !orders_two_reads && !Reaches(set, std::min(oldest, oldest_moved_));
}

bool FoldChecker::Reaches(const NodeSet& set, NodeId floor) {
  ++search_;
  const BlockId block = dag_.node(set[0]).block;
  for (size_t edges = 0; !work_.empty();) {
    const NodeId id = work_.back();
    work_.pop_back();
    if (absl::c_linear_search(set, id)) return true;
    if (!dag_.IsIn(id, block) || (id < floor && !holders_[id]) ||
        std::exchange(visited_in_[id], search_) == search_) {
      continue;
    }
    edges += dag_.node(id).num_operands;
    if (edges > kBudget) return true;
    if (holders_[id]) work_.push_back(holders_[id]);
    for (const ValueId operand : dag_.Operands(dag_.node(id)))
      work_.push_back(dag_.NodeOf(operand));
  }
  return false;
}

void FoldChecker::Commit(const NodeSet& set) {
  for (const NodeId member : absl::MakeConstSpan(set).subspan(1)) {
    const ValueId chain = dag_.ChainOut(dag_.node(member));
    if (!chain) continue;
    holders_[member] = set[0];
    oldest_moved_ = std::min(oldest_moved_, uses_[chain].first_user);
  }
}

}  // namespace chaindag
