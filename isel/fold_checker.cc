#include "fold_checker.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace chaindag {

void FoldChecker::BeginFunction() {
  holders_.assign(dag_.num_nodes(), NodeId());
  visited_in_.assign(dag_.num_nodes(), 0);
  search_ = 0;
}

NodeId FoldChecker::Floor(const NodeSet& set) const {
  // Each member but the root has one use of its value, so only a chain can leave the set.
  NodeId oldest;
  for (const NodeId member : absl::MakeConstSpan(set).subspan(1)) {
    const ValueId chain = dag_.ChainOut(dag_.node(member));
    if (chain && uses_[chain].count != 0) oldest = std::min(oldest, member);
  }
  return oldest ? std::min(oldest, oldest_moved_) : oldest;
}

template <typename Visit>
bool FoldChecker::ForEachInput(const NodeSet& set, Visit visit) const {
  // An instruction reads before it does what its root does, but in no order that we know.
  bool orders_two_reads = false;
  ForEachInputChain(set, [&](NodeId member, ValueId chain) {
    if (!absl::c_linear_search(set, dag_.NodeOf(chain))) {
      visit(member, chain);
    } else if (member != set[0]) {
      orders_two_reads = true;
    }
  });
  for (const NodeId member : set) {
    for (const ValueId operand : dag_.Operands(dag_.node(member))) {
      if (!dag_.TypeOf(operand).is_chain() && !absl::c_linear_search(set, dag_.NodeOf(operand)))
        visit(member, operand);
    }
  }
  return orders_two_reads;
}

FoldChecker::Result FoldChecker::Check(const NodeSet& set) {
  const NodeId floor = Floor(set);
  if (!floor) return Result::kLegal;
  work_.clear();
  if (ForEachInput(
          set, [&](NodeId /*member*/, ValueId input) { work_.push_back(dag_.NodeOf(input)); })) {
    return Result::kOrderedReads;
  }
  ++search_;
  for (size_t edges = 0; !work_.empty();) {
    const NodeId id = work_.back();
    work_.pop_back();
    if (absl::c_linear_search(set, id)) return Result::kCycle;
    if (!IsWorthVisiting(id, set, floor) || std::exchange(visited_in_[id], search_) == search_)
      continue;
    edges += dag_.node(id).num_operands;
    if (edges > kBudget) return Result::kOutOfBudget;
    if (holders_[id]) work_.push_back(holders_[id]);
    for (const ValueId operand : dag_.Operands(dag_.node(id)))
      work_.push_back(dag_.NodeOf(operand));
  }
  return Result::kLegal;
}

std::vector<FoldChecker::Hop> FoldChecker::FindCycle(const NodeSet& set) const {
  struct Visit {
    Hop hop;
    size_t next;  // The visit that led here, which is nearer to the path's end.
  };
  std::vector<Visit> visits;
  for (const NodeId member : set) visits.push_back({{member, Type()}, 0});
  ForEachInput(set, [&](NodeId member, ValueId input) {
    const auto next = static_cast<size_t>(absl::c_find(set, member) - set.begin());
    visits.push_back({{dag_.NodeOf(input), dag_.TypeOf(input)}, next});
  });
  const NodeId floor = Floor(set);
  absl::flat_hash_set<uint32_t> seen;
  size_t at = set.size();
  for (; !absl::c_linear_search(set, visits[at].hop.node); ++at) {
    const NodeId id = visits[at].hop.node;
    if (!IsWorthVisiting(id, set, floor) || !seen.insert(id.index()).second) continue;
    if (holders_[id]) visits.push_back({{holders_[id], Type()}, at});
    for (const ValueId operand : dag_.Operands(dag_.node(id))) {
      visits.push_back({{dag_.NodeOf(operand), dag_.TypeOf(operand)}, at});
    }
  }
  std::vector<Hop> path;
  for (; at >= set.size(); at = visits[at].next) path.push_back(visits[at].hop);
  path.push_back(visits[at].hop);
  return path;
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
