#include "chaindag/machine/flow.h"

#include <algorithm>

namespace chaindag {
namespace {

constexpr float kLoopExit = 1.0F / 12;
constexpr float kDoomed = 1e-4F;
constexpr float kMaxTrips = 32;
// Loops nested deeper than this count for a little less than they should.
constexpr int kMaxPasses = 6;
constexpr float kLeastFrequency = 1e-6F;
constexpr float kGreatestFrequency = 1e15F;

}  // namespace

void FlowEstimator::Run() {
  Search();
  function_.UpdatePredecessors();
  for (auto header = preorder_.rbegin(); header != preorder_.rend(); ++header) FindLoop(*header);
  int depth = 0;
  for (auto id = function_.layout.rbegin(); id != function_.layout.rend(); ++id) {
    Weigh(*id);
    int own = 0;
    for (BlockId loop = function_.block(*id).loop; loop && own < kMaxPasses;
         loop = info_[loop].outer_loop)
      ++own;
    depth = std::max(depth, own);
  }
  // Each pass learns the trip counts of one more level of loops, from the inside.
  for (int pass = 0; pass <= depth; ++pass) Propagate();
}

void FlowEstimator::Search() {
  info_.assign(function_.num_blocks(), {});
  preorder_.clear();
  const auto enter = [&](BlockId block) {
    preorder_.push_back(block);
    info_[block].first = preorder_.size();
    stack_.emplace_back(block, function_.block(block).successors.size());
  };
  enter(function_.layout[0]);
  function_.layout.clear();
  while (!stack_.empty()) {
    auto& [block, left] = stack_.back();
    if (left == 0) {
      info_[block].last = preorder_.size();
      function_.layout.push_back(block);
      stack_.pop_back();
    } else if (const BlockId next = function_.block(block).successors[--left].block;
               info_[next].first == 0) {
      enter(next);
    }
  }
  std::ranges::reverse(function_.layout);
}

BlockId FlowEstimator::Outermost(BlockId block) {
  while (const BlockId outer = info_[block].outermost) {
    if (info_[outer].outermost) info_[block].outermost = info_[outer].outermost;
    block = outer;
  }
  return block;
}

// Inner loops are found first, and then stand for all their blocks. A second way into a loop is
// ignored.
void FlowEstimator::FindLoop(BlockId header) {
  const auto add_predecessors = [&](BlockId block) {
    for (const BlockId predecessor : function_.block(block).predecessors) {
      if (IsAncestor(header, predecessor)) work_.push_back(predecessor);
    }
  };
  add_predecessors(header);
  if (!work_.empty()) function_.block(header).loop = header;
  while (!work_.empty()) {
    const BlockId block = Outermost(work_.back());
    work_.pop_back();
    if (block == header) continue;
    info_[block].outermost = header;
    (function_.block(block).loop ? info_[block].outer_loop : function_.block(block).loop) = header;
    add_predecessors(block);
  }
}

void FlowEstimator::Weigh(BlockId id) {
  MachineBlock& block = function_.block(id);
  bool is_doomed =
      !block.successors.empty() || function_.instr(block.instrs.back()).opcode == kUnreachable;
  float total = 0;
  for (Successor& edge : block.successors) {
    const bool enters_loop =
        function_.block(edge.block).loop == edge.block && !IsAncestor(edge.block, id);
    const BlockId loop =
        enters_loop ? info_[edge.block].outer_loop : function_.block(edge.block).loop;
    is_doomed &= info_[edge.block].is_doomed;
    edge.probability = std::max(edge.probability, kLeastFrequency);
    if (loop != block.loop) edge.probability *= kLoopExit;
    if (info_[edge.block].is_doomed) edge.probability *= kDoomed;
    total += edge.probability;
  }
  for (Successor& edge : block.successors) edge.probability /= total;
  // A call that can only throw is rare, wherever the exception goes.
  if (block.invoke) is_doomed = info_[block.successors[kReturnEdge].block].is_doomed;
  info_[id].is_doomed = is_doomed;
}

void FlowEstimator::Propagate() {
  info_[function_.layout[0]].entering = 1;
  for (const BlockId id : function_.layout) {
    MachineBlock& block = function_.block(id);
    block.frequency = std::clamp(std::exchange(info_[id].entering, 0) * info_[id].trips,
                                 kLeastFrequency, kGreatestFrequency);
    for (const Successor& edge : block.successors) {
      Info& next = info_[edge.block];
      (IsAncestor(edge.block, id) ? next.returning : next.entering) +=
          block.frequency * edge.probability;
    }
  }
  for (const BlockId id : function_.layout) {
    const float repeats = std::exchange(info_[id].returning, 0) / function_.block(id).frequency;
    info_[id].trips = 1 / std::max(1 - repeats, 1 / kMaxTrips);
  }
}

}  // namespace chaindag
