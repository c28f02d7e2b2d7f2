#include "block_layout.h"

#include <algorithm>

namespace chaindag {
namespace {

constexpr int kMaxSkips = 8;
constexpr size_t kMaxIndirectTail = 12;
// Each copy has all the edges, so their number grows as its square.
constexpr size_t kMaxIndirectTargets = 512;
constexpr float kCold = 1e-3F;
// A loop is turned round only for a clear gain, since that costs a jump on the way in.
constexpr float kBackEdge = 0.6F;
// Falling through saves a whole instruction where the block has only one way out.
constexpr float kOnlyEdge = 1.1F;

}  // namespace

void BlockLayout::Run(bool optimize_for_size) {
  SkipEmptyBlocks();
  if (!optimize_for_size) CopyShortTails();
  DropUnreachable();
  info_.resize(function_.num_blocks());
  uint32_t rank = 0;
  for (const BlockId id : function_.layout) info_[id] = {.rank = rank++, .other_end = id};
  FormChains();
  OrderChains();
}

void BlockLayout::SkipEmptyBlocks() {
  for (const BlockId id : function_.layout) {
    for (Successor& edge : function_.block(id).successors) {
      for (int skips = 0; skips < kMaxSkips; ++skips) {
        const MachineBlock& next = function_.block(edge.block);
        if (next.label || !EndsInJump(next) || next.instrs.size() != 1) break;
        edge.block = next.successors[0].block;
      }
    }
  }
}

// An interpreter's computed goto predicts far better from the end of each handler than from one
// shared place.
void BlockLayout::CopyShortTails() {
  for (const BlockId id : function_.layout) {
    if (!EndsInJump(function_.block(id))) continue;
    const BlockId tail_id = function_.block(id).successors[0].block;
    const MachineBlock& tail = function_.block(tail_id);
    const auto can_repeat = [&](InstrId instr) {
      return function_.instr(instr).opcode != kInlineAsm;
    };
    if (tail.jump_table || tail.successors.size() <= 2 ||
        tail.successors.size() > kMaxIndirectTargets || tail.instrs.size() > kMaxIndirectTail ||
        !std::ranges::all_of(tail.instrs, can_repeat)) {
      continue;
    }
    MachineBlock& block = function_.block(id);
    block.instrs.pop_back();
    for (const InstrId instr : tail.instrs) block.instrs.push_back(function_.Clone(instr));
    block.successors = tail.successors;
  }
}

void BlockLayout::DropUnreachable() {
  info_.assign(function_.num_blocks(), {});
  chains_ = {{0, function_.layout[0]}};
  info_[function_.layout[0]].rank = 1;
  while (!chains_.empty()) {
    const BlockId id = chains_.back().second;
    chains_.pop_back();
    for (const Successor& edge : function_.block(id).successors) {
      if (std::exchange(info_[edge.block].rank, 1) == 0) chains_.emplace_back(0, edge.block);
    }
  }
  std::erase_if(function_.layout, [&](BlockId id) { return info_[id].rank == 0; });
  function_.UpdatePredecessors();
}

void BlockLayout::FormChains() {
  edges_.clear();
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    if (!function_.HasDirectBranch(id)) continue;
    for (const Successor& edge : block.successors) {
      float weight =
          block.frequency * edge.probability * (block.successors.size() == 1 ? kOnlyEdge : 1);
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
void BlockLayout::OrderChains() {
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
