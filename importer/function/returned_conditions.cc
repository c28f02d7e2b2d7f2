#include "function/returned_conditions.h"

#include <optional>

#include "llvm/IR/CFG.h"

namespace chaindag::importer {
namespace {

constexpr size_t kMaxBlocksSearched = 16;

// The branch's latest outcome on every path to the edge from `from` to `to`, or nothing if paths
// differ.
std::optional<bool> OutcomeOn(const llvm::BranchInst& branch, const llvm::BasicBlock* from,
                              const llvm::BasicBlock* to) {
  if (from == branch.getParent()) return to == branch.getSuccessor(0);
  llvm::SmallVector<const llvm::BasicBlock*, kMaxBlocksSearched> blocks = {from};
  std::optional<bool> outcome;
  size_t edges = 0;
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (const llvm::BasicBlock* before : llvm::predecessors(blocks[i])) {
      if (++edges > 2 * kMaxBlocksSearched) return std::nullopt;
      if (before == branch.getParent()) {
        if (outcome) return std::nullopt;
        outcome = blocks[i] == branch.getSuccessor(0);
      } else if (!llvm::is_contained(blocks, before)) {
        blocks.push_back(before);
      }
    }
  }
  return outcome;
}

}  // namespace

void ReturnConditionByEdge(ValueMap& values, BlockMap& blocks, const llvm::BranchInst& branch) {
  Builder& builder = values.builder();
  const auto* condition = llvm::dyn_cast<llvm::CmpInst>(branch.getCondition());
  if (condition == nullptr || !condition->hasNUses(2) ||
      condition->getParent() != branch.getParent() ||
      branch.getSuccessor(0) == branch.getSuccessor(1)) {
    return;
  }
  const auto exit = llvm::find_if(condition->users(), llvm::IsaPred<llvm::ReturnInst>);
  if (exit == condition->user_end()) return;
  const llvm::BasicBlock* join = llvm::cast<llvm::ReturnInst>(*exit)->getParent();
  // A landing pad has no block of the builder's until the first invoke of it is imported.
  if (!blocks.IsReachable(*join) || join->isEHPad()) return;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, bool>, 4> inputs;
  for (const llvm::BasicBlock* from : llvm::predecessors(join)) {
    if (!blocks.IsReachable(*from)) continue;
    const std::optional<bool> outcome = OutcomeOn(branch, from, join);
    if (!outcome || from->isEHPad() || inputs.size() == kMaxBlocksSearched) return;
    inputs.emplace_back(from, *outcome);
  }
  const Value phi = builder.Phi(blocks.IdOf(join), i1);
  for (const auto& [from, outcome] : inputs) {
    const BlockId id = blocks.IdOf(from);
    builder.AddIncoming(phi, id, builder.Constant(i1, outcome ? 1 : 0));
  }
  values.Set(*condition, phi);
}

}  // namespace chaindag::importer
