#include "loops/simple_loops.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace chaindag::loops {

// Inner loops come first. So a walk stops where another has been, and no block is visited twice.
absl::Span<const Loop> SimpleLoops::Find() {
  loops_.clear();
  if (dag_.phi_inputs.empty()) return {};
  ListEdges();
  for (const BlockId header : std::views::reverse(dag_.block_order())) {
    if (!blocks_[header].is_repeated) continue;
    if (Loop loop; FindBlocks(header, loop)) {
      std::ranges::sort(loop.blocks, {}, [&](BlockId block) { return FirstOf(block); });
      blocks_[header].loop = loops_.size();
      loops_.push_back(std::move(loop));
    }
  }
  for (uint32_t input = 0; !loops_.empty() && input < dag_.phi_inputs.size(); ++input) {
    const uint32_t loop = blocks_[dag_.Def(dag_.phi_inputs[input].phi).block].loop;
    if (loop != kNone) loops_[loop].inputs.push_back(input);
  }
  return loops_;
}

void SimpleLoops::ListEdges() {
  blocks_.assign(dag_.num_blocks(), {});
  edges_.clear();
  for (const BlockId from : dag_.block_order()) {
    for (const Successor& edge : dag_.block(from).successors) {
      BlockInfo& to = blocks_[edge.block];
      to.is_repeated |= FirstOf(edge.block) <= FirstOf(from);
      edges_.push_back({from, std::exchange(to.first_edge, edges_.size())});
    }
  }
}

bool SimpleLoops::FindBlocks(BlockId header, Loop& loop) {
  blocks_[header].header = header;
  // The list begins with the latest block.
  const Edge back = edges_[blocks_[header].first_edge];
  if (back.next == kNone || edges_[back.next].next != kNone) return false;
  loop.entry = edges_[back.next].from;
  const Opcode branch = dag_.node(dag_.block(loop.entry).terminator).opcode;
  if (FirstOf(loop.entry) >= FirstOf(header) || (branch != Opcode::kBr && branch != Opcode::kBrCC))
    return false;

  loop.blocks = {header};
  const auto take_in = [&](BlockId block) {
    if (blocks_[block].header) return blocks_[block].header == header;
    if (FirstOf(block) < FirstOf(header) || blocks_[block].first_edge == kNone) return false;
    blocks_[block].header = header;
    loop.blocks.push_back(block);
    return true;
  };
  if (!take_in(back.from)) return false;
  for (size_t i = 1; i < loop.blocks.size(); ++i) {
    for (uint32_t at = blocks_[loop.blocks[i]].first_edge; at != kNone; at = edges_[at].next) {
      if (!take_in(edges_[at].from)) return false;
    }
  }
  return true;
}

}  // namespace chaindag::loops
