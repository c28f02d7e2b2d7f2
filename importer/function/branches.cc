#include "function/branches.h"

#include <algorithm>

#include "function/inline_asm.h"
#include "function/returned_conditions.h"
#include "llvm/IR/ProfDataUtils.h"
#include "refusals.h"

namespace chaindag::importer {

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
  if (branch.getFunction()->getReturnType()->isIntegerTy(1))
    ReturnConditionByEdge(values_, blocks_, branch);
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
    cases_.push_back({.value = is_wide ? 0 : arm.getCaseValue()->getSExtValue(),
                      .target = blocks_.IdOf(arm.getCaseSuccessor()),
                      .weight = weight(arm.getSuccessorIndex()),
                      .wide = is_wide ? values_.Get(arm.getCaseValue()) : Value()});
  }
  if (cases_.empty()) return builder.Branch(blocks_.IdOf(choice.getDefaultDest()));
  const bool is_exhaustive = llvm::isa<llvm::UnreachableInst>(choice.getDefaultDest()->front());
  const BlockId otherwise = is_exhaustive ? BlockId() : blocks_.IdOf(choice.getDefaultDest());
  builder.Switch(values_.Get(choice.getCondition()), cases_, otherwise, weight(0));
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
