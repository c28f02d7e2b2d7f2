#include "function/block_map.h"

#include <algorithm>

#include "llvm/IR/Instructions.h"

namespace chaindag::importer {
namespace {

// An invoke of llvm.donothing becomes a branch, so its second successor is not reached from there.
unsigned CountLiveSuccessors(const llvm::Instruction& terminator) {
  const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&terminator);
  const bool never_throws =
      invoke != nullptr && invoke->getIntrinsicID() == llvm::Intrinsic::donothing;
  return never_throws ? 1 : terminator.getNumSuccessors();
}

}  // namespace

void BlockMap::BeginFunction(const llvm::Function& function) {
  states_.assign(function.getMaxBlockNumber(), {});
  states_[function.getEntryBlock().getNumber()].id = BlockId(0);
  late_constants_.Analyze(function);
  OrderBlocks(function.getEntryBlock());
  if (!values_.builder().options().may_merge) FollowSource(function);
}

// A depth-first search. It takes successors from last to first, so that the reverse of its
// post-order resembles the source.
void BlockMap::OrderBlocks(const llvm::BasicBlock& entry) {
  const auto enter = [&](const llvm::BasicBlock& block) {
    if (std::exchange(states_[block.getNumber()].is_reachable, true)) return;
    if (llvm::isa<llvm::PHINode>(block.front())) joins_.push_back(&block);
    search_path_.emplace_back(&block, CountLiveSuccessors(*block.getTerminator()));
  };
  order_.clear();
  joins_.clear();
  enter(entry);
  while (!search_path_.empty()) {
    auto& [block, successors_left] = search_path_.back();
    if (successors_left > 0) {
      const llvm::BasicBlock& next = *block->getTerminator()->getSuccessor(--successors_left);
      if (!late_constants_.IsRuledOut(*block, next)) enter(next);
    } else {
      states_[block->getNumber()].post_order = order_.size();
      order_.push_back(block);
      search_path_.pop_back();
    }
  }
  std::ranges::reverse(order_);
}

// A topological sort of the edges that lead forwards in reverse post-order.
void BlockMap::FollowSource(const llvm::Function& function) {
  const auto for_each_later = [&](const llvm::BasicBlock* block, auto visit) {
    const llvm::Instruction& terminator = *block->getTerminator();
    for (unsigned i = 0, count = CountLiveSuccessors(terminator); i < count; ++i) {
      const llvm::BasicBlock* next = terminator.getSuccessor(i);
      if (next != block && IsNoLater(*block, *next)) visit(next);
    }
  };
  const auto hold = [&](const llvm::BasicBlock* block) { ++states_[block->getNumber()].waits; };
  const auto release = [&](const llvm::BasicBlock* block) {
    if (--states_[block->getNumber()].waits == 0) order_.push_back(block);
  };
  for (const llvm::BasicBlock* block : order_) {
    hold(block);
    for_each_later(block, hold);
  }
  order_.clear();
  size_t done = 0;
  for (const llvm::BasicBlock& block : function) {
    if (IsReachable(block)) release(&block);
    while (done < order_.size()) for_each_later(order_[done++], release);
  }
  for (const llvm::BasicBlock* block : order_) states_[block->getNumber()].post_order = --done;
}

BlockId BlockMap::IdOf(const llvm::BasicBlock* block) {
  BlockId& id = states_[block->getNumber()].id;
  if (!id) id = values_.builder().AddBlock();
  return id;
}

void BlockMap::BindLabels(const llvm::Function& function) {
  Builder& builder = values_.builder();
  for (const llvm::BasicBlock& block : function) {
    if (!block.hasAddressTaken()) continue;
    // Nothing jumps there, but the address must exist all the same.
    const bool is_dead = !Find(block);
    builder.BindLabel(IdOf(&block), values_.symbols().LabelOf(block));
    if (is_dead) {
      builder.BeginBlock(IdOf(&block));
      builder.Unreachable();
    }
  }
}

}  // namespace chaindag::importer
