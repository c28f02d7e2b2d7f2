#include "control/frontiers.h"

#include <algorithm>
#include <functional>

namespace chaindag {

Frontiers::Frontiers(const Dag& dag, const Dominators& dominators) : dominators_(dominators) {
  IdVector<BlockId, uint32_t> last_source(dag.num_blocks(), kNoKey);
  std::vector<uint32_t> keys;
  for (const BlockId from : dominators.by_number()) {
    first_edge_.push_back(targets_.size());
    for (const Successor& successor : dag.block(from).successors) {
      const BlockId to = successor.block;
      const uint32_t last = std::exchange(last_source[to], dominators.first(from));
      const uint32_t above = dominators.first(dominators.parent(to));
      keys.push_back(last != kNoKey ? last : above);
      by_scope_.emplace_back(above, targets_.size());
      targets_.push_back(to);
    }
  }
  first_edge_.push_back(targets_.size());
  std::ranges::sort(by_scope_, std::greater());
  least_.resize(keys.size());
  least_.insert(least_.end(), keys.begin(), keys.end());
  for (size_t i = keys.size(); i-- > 1;) least_[i] = std::min(least_[2 * i], least_[2 * i + 1]);
}

void Frontiers::SetKey(size_t leaf, uint32_t key) {
  least_[leaf] = key;
  for (size_t i = leaf / 2; i > 0; i /= 2) least_[i] = std::min(least_[2 * i], least_[2 * i + 1]);
}

void Frontiers::Take(BlockId block, std::vector<BlockId>& frontier) {
  const size_t first_leaf = targets_.size();
  const uint32_t limit = dominators_.first(block);
  const auto take_under = [&](size_t root) {
    while (least_[root] < limit) {
      size_t leaf = root;
      while (leaf < first_leaf) leaf = least_[2 * leaf] < limit ? 2 * leaf : 2 * leaf + 1;
      frontier.push_back(targets_[leaf - first_leaf]);
      taken_.emplace_back(leaf, least_[leaf]);
      SetKey(leaf, kNoKey);
    }
  };
  // These subtrees cover the range exactly.
  for (size_t low = first_leaf + first_edge_[limit],
              high = first_leaf + first_edge_[dominators_.end(block)];
       low < high; low /= 2, high /= 2) {
    if (low % 2 != 0) take_under(low++);
    if (high % 2 != 0) take_under(--high);
  }
}

void Frontiers::Confine(BlockId scope) {
  for (; !by_scope_.empty() && by_scope_.back().first < dominators_.first(scope);
       by_scope_.pop_back())
    SetKey(targets_.size() + by_scope_.back().second, kNoKey);
}

void Frontiers::Restore() {
  for (const auto& [leaf, key] : taken_) SetKey(leaf, key);
  taken_.clear();
}

}  // namespace chaindag
