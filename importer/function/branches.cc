#include "function/branches.h"

#include <algorithm>

#include "function/inline_asm.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ProfDataUtils.h"
#include "refusals.h"

namespace chaindag::importer {
namespace {

constexpr size_t kMaxBlocksSearched = 16;

// Which way the branch went last, if the edge from `from` to `to` can only be reached one way.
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

void Branches::ImportBranch(const llvm::BranchInst& branch) {
  Builder& builder = values_.builder();
  phis_.Feed(*branch.getParent());
  if (const llvm::BasicBlock* only = blocks_.late_constants().OnlySuccessor(*branch.getParent()))
    return builder.Branch(blocks_.IdOf(only));
  const BlockId if_true = blocks_.IdOf(branch.getSuccessor(0));
  if (branch.isUnconditional()) return builder.Branch(if_true);

  std::optional<float> probability;
  uint64_t taken = 0;
  uint64_t not_taken = 0;
  if (llvm::extractBranchWeights(branch, taken, not_taken) && taken + not_taken != 0) {
    probability = static_cast<float>(taken) / static_cast<float>(taken + not_taken);
  }
  const BlockId if_false = blocks_.IdOf(branch.getSuccessor(1));
  builder.Branch(values_.Get(branch.getCondition()), if_true, if_false, probability);
  if (branch.getFunction()->getReturnType()->isIntegerTy(1)) ReturnConditionByEdge(branch);
}

// Optimisers turn `if (c) { ...; return true; } ...; return false;` into a return of `c`. As a phi
// of constants again, it needs no register on the way.
void Branches::ReturnConditionByEdge(const llvm::BranchInst& branch) {
  Builder& builder = values_.builder();
  const auto* condition = llvm::dyn_cast<llvm::CmpInst>(branch.getCondition());
  if (condition == nullptr || !condition->hasNUses(2) ||
      condition->getParent() != branch.getParent() ||
      branch.getSuccessor(0) == branch.getSuccessor(1)) {
    return;
  }
  const auto exit = llvm::find_if(condition->users(), llvm::IsaPred<llvm::ReturnInst>);
  if (exit == condition->user_end()) return;
  const llvm::BasicBlock* join = llvm::cast<llvm::ReturnInst>(*exit)->getParent();
  if (!blocks_.IsReachable(*join)) return;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, bool>, 4> inputs;
  for (const llvm::BasicBlock* from : llvm::predecessors(join)) {
    if (!blocks_.IsReachable(*from)) continue;
    const std::optional<bool> outcome = OutcomeOn(branch, from, join);
    if (!outcome || inputs.size() == kMaxBlocksSearched) return;
    inputs.emplace_back(from, *outcome);
  }
  const Value phi = builder.Phi(blocks_.IdOf(join), i1);
  for (const auto& [from, outcome] : inputs) {
    const BlockId id = blocks_.IdOf(from);
    builder.AddIncoming(phi, id, builder.Constant(i1, outcome ? 1 : 0));
  }
  values_.Set(*condition, phi);
}

void Branches::ImportSwitch(const llvm::SwitchInst& choice) {
  Builder& builder = values_.builder();
  phis_.Feed(*choice.getParent());
  if (const llvm::BasicBlock* only = blocks_.late_constants().OnlySuccessor(*choice.getParent()))
    return builder.Branch(blocks_.IdOf(only));
  llvm::SmallVector<uint32_t, 16> weights;
  llvm::extractBranchWeights(choice, weights);
  // A profile's zero means rare, not impossible.
  const auto weight = [&](unsigned successor) {
    return successor < weights.size() ? std::max(static_cast<float>(weights[successor]), 0.5F) : 1;
  };

  const bool is_wide = choice.getCondition()->getType()->getIntegerBitWidth() > 64;
  cases_.clear();
  for (const auto& arm : choice.cases()) {
    cases_.push_back({.value = is_wide ? arm.getCaseIndex() : arm.getCaseValue()->getSExtValue(),
                      .target = blocks_.IdOf(arm.getCaseSuccessor()),
                      .weight = weight(arm.getSuccessorIndex())});
  }
  if (cases_.empty()) return builder.Branch(blocks_.IdOf(choice.getDefaultDest()));
  const bool is_exhaustive = llvm::isa<llvm::UnreachableInst>(choice.getDefaultDest()->front());
  const BlockId otherwise = is_exhaustive ? BlockId() : blocks_.IdOf(choice.getDefaultDest());
  builder.Switch(is_wide ? NumberOfCase(choice) : values_.Get(choice.getCondition()), cases_,
                 otherwise, weight(0));
}

// The index of the case that matches, or -1: an operand narrow enough for the builder's switch.
Value Branches::NumberOfCase(const llvm::SwitchInst& choice) {
  Builder& builder = values_.builder();
  const Value operand = values_.Get(choice.getCondition());
  Value number = builder.Constant(i32, -1);
  for (const auto& arm : choice.cases()) {
    const Value matches = builder.Compare(Cond::kEq, operand, values_.Get(arm.getCaseValue()));
    number = builder.Select(matches, builder.Constant(i32, arm.getCaseIndex()), number);
  }
  return number;
}

void Branches::ImportIndirectBranch(const llvm::IndirectBrInst& branch) {
  Builder& builder = values_.builder();
  if (branch.getNumDestinations() == 0) return builder.Unreachable();
  phis_.Feed(*branch.getParent());
  absl::InlinedVector<BlockId, 16> targets;
  for (const llvm::BasicBlock* target : branch.successors())
    targets.push_back(blocks_.IdOf(target));
  builder.IndirectBranch(values_.Get(branch.getAddress()), targets);
}

void Branches::ImportAsmGoto(const llvm::CallBrInst& call) {
  Builder& builder = values_.builder();
  values_.Require(CheckCall(call, values_.types().hooks()));
  if (!call.isInlineAsm()) return values_.Refuse("callbr of anything but inline assembly");
  Values results = ImportAsm(values_, call);
  if (!values_.ok()) return;
  Value exit;
  if (call.getNumIndirectDests() != 0) {
    exit = results.back();
    results.pop_back();
  }
  values_.SetAll(call, results);
  phis_.Feed(*call.getParent());
  const BlockId next = blocks_.IdOf(call.getDefaultDest());
  if (!exit) return builder.Branch(next);
  cases_.clear();
  for (unsigned i = 0; i < call.getNumIndirectDests(); ++i) {
    cases_.push_back({.value = i + 1, .target = blocks_.IdOf(call.getIndirectDest(i))});
  }
  builder.Switch(exit, cases_, next);
}

}  // namespace chaindag::importer
