#include "blocks/block_order.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

namespace chaindag {
namespace {

// A block that runs less often than this, for each run of its function, goes to the end.
constexpr float kCold = 1e-3F;
// A loop is turned round only for a clear gain, since that costs a jump on the way in.
constexpr float kBackEdge = 0.6F;
// Falling through saves a whole instruction where the block has only one way out.
constexpr float kOnlyEdge = 1.1F;

}  // namespace

void BlockOrder::Run(bool optimize_for_size) {
  unreachable_.Drop(function_);
  info_.resize(function_.num_blocks());
  uint32_t rank = 0;
  for (const BlockId id : function_.layout) info_[id] = {.rank = rank++, .other_end = id};
  FormChains(optimize_for_size);
  OrderChains();
}

void BlockOrder::Follow(absl::Span<const BlockId> order) {
  unreachable_.Drop(function_);
  info_.assign(function_.num_blocks(), {.rank = UINT32_MAX});
  uint32_t rank = 0;
  for (const BlockId id : order) info_[id].rank = rank++;
  std::ranges::sort(function_.layout, {}, [&](BlockId id) {
    const bool is_added = info_[id].rank == UINT32_MAX;
    return std::pair(info_[is_added ? function_.block(id).predecessors[0] : id].rank, id);
  });
}

// A block with one way out gains the most. Among the others, near neighbours keep branches short.
float BlockOrder::WeightForSize(BlockId from, BlockId to) const {
  const float distance =
      std::abs(static_cast<float>(info_[to].rank) - static_cast<float>(info_[from].rank));
  const MachineBlock& block = function_.block(from);
  return (block.successors.size() == 1 || block.invoke ? 2.0F : 1.0F) + 1 / (2 + distance);
}

void BlockOrder::FormChains(bool optimize_for_size) {
  edges_.clear();
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    if (!function_.HasDirectBranch(id)) continue;
    // No jump is saved by falling into a landing pad.
    const auto ways = absl::MakeConstSpan(block.successors).subspan(0, block.invoke ? 1 : 2);
    for (const Successor& edge : ways) {
      float weight = block.frequency * edge.probability * (ways.size() == 1 ? kOnlyEdge : 1);
      if (optimize_for_size) weight = WeightForSize(id, edge.block);
      if (info_[edge.block].rank <= info_[id].rank) weight *= kBackEdge;
      edges_.push_back({weight, id, edge.block});
    }
  }
  std::ranges::sort(edges_, {}, [&](const Edge& edge) {
    return std::tuple(-edge.weight, info_[edge.from].rank, info_[edge.to].rank);
  });
  for (const auto& [weight, from, to] : edges_) {
    if (info_[from].next || info_[to].previous || info_[from].other_end == to) continue;
    info_[from].next = to;
    info_[to].previous = from;
    const BlockId first = info_[from].other_end;
    const BlockId last = info_[to].other_end;
    info_[first].other_end = last;
    info_[last].other_end = first;
  }
}

// Chains keep the order of their earliest blocks, but those that hardly ever run go last.
void BlockOrder::OrderChains() {
  chains_.clear();
  for (const BlockId first : function_.layout) {
    if (info_[first].previous) continue;
    uint32_t rank = UINT32_MAX;
    float frequency = 0;
    for (BlockId id = first; id; id = info_[id].next) {
      rank = std::min(rank, info_[id].rank);
      frequency = std::max(frequency, function_.block(id).frequency);
    }
    chains_.emplace_back(frequency < kCold ? rank + function_.layout.size() : rank, first);
  }
  std::ranges::sort(chains_);
  function_.layout.clear();
  for (const auto& [rank, first] : chains_) {
    for (BlockId id = first; id; id = info_[id].next) function_.layout.push_back(id);
  }
}

}  // namespace chaindag
