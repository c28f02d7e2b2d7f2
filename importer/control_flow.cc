// The order of blocks, their phis and their terminators.

#include "function_importer.h"
#include "llvm/IR/ProfDataUtils.h"

namespace chaindag::importer {

// A depth-first search. It takes successors from last to first, so that the reverse of its
// post-order resembles the source.
void FunctionImporter::OrderBlocks() {
  const auto enter = [&](const llvm::BasicBlock& block) {
    if (std::exchange(StateOf(block).reachable, true)) return;
    CollectPhiInputs(block);
    search_path_.emplace_back(&block, block.getTerminator()->getNumSuccessors());
  };
  enter(function_->getEntryBlock());
  while (!search_path_.empty()) {
    auto& [block, successors_left] = search_path_.back();
    if (successors_left > 0) {
      enter(*block->getTerminator()->getSuccessor(--successors_left));
    } else {
      post_order_.push_back(block);
      search_path_.pop_back();
    }
  }
}

// Sorts inputs by predecessor once. To search a phi for each edge would be quadratic.
void FunctionImporter::CollectPhiInputs(const llvm::BasicBlock& block) {
  for (const llvm::PHINode& phi : block.phis()) {
    for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
      uint32_t& first = StateOf(*phi.getIncomingBlock(i)).first_input;
      phi_inputs_.push_back({&phi, phi.getIncomingValue(i), first});
      first = phi_inputs_.size() - 1;
    }
  }
}

BlockId FunctionImporter::IdOf(const llvm::BasicBlock* block) {
  BlockId& id = StateOf(*block).id;
  if (!id) id = builder_->AddBlock();
  return id;
}

Values FunctionImporter::PhisOf(const llvm::PHINode& phi) {
  if (const auto known = values_.find(&phi); known != values_.end()) return {known->second};
  if (aggregates_.contains(&phi)) return GetAll(&phi);
  Values phis;
  for (const TypeMap::Leaf& leaf : LeavesOf(phi.getType())) {
    phis.push_back(builder_->Phi(IdOf(phi.getParent()), leaf.type));
  }
  SetAll(phi, phis);
  return phis;
}

// This comes before the terminator, since a constant input may need instructions.
void FunctionImporter::FeedPhis(const llvm::BasicBlock& predecessor) {
  const BlockState& from = StateOf(predecessor);
  for (uint32_t i = from.first_input; i != kNoInput; i = phi_inputs_[i].next) {
    const PhiInput& input = phi_inputs_[i];
    const Values phis = PhisOf(*input.phi);
    const Values values = GetAll(input.value);
    if (!ok()) {
      instruction_ = input.phi;
      return;
    }
    for (size_t leaf = 0; leaf < phis.size(); ++leaf) {
      builder_->AddIncoming(phis[leaf], from.id, values[leaf]);
    }
  }
}

const llvm::Value* FunctionImporter::InputOf(const llvm::PHINode& phi,
                                             const llvm::BasicBlock& predecessor) {
  uint32_t i = StateOf(predecessor).first_input;
  while (phi_inputs_[i].phi != &phi) i = phi_inputs_[i].next;
  return phi_inputs_[i].value;
}

void FunctionImporter::ImportBranch(const llvm::BranchInst& branch) {
  FeedPhis(*branch.getParent());
  const BlockId if_true = IdOf(branch.getSuccessor(0));
  if (branch.isUnconditional()) return builder_->Branch(if_true);

  std::optional<float> probability;
  uint64_t taken = 0;
  uint64_t not_taken = 0;
  if (llvm::extractBranchWeights(branch, taken, not_taken) && taken + not_taken != 0) {
    probability = static_cast<float>(taken) / static_cast<float>(taken + not_taken);
  }
  const BlockId if_false = IdOf(branch.getSuccessor(1));
  builder_->Branch(Get(branch.getCondition()), if_true, if_false, probability);
}

void FunctionImporter::ImportSwitch(const llvm::SwitchInst& choice) {
  FeedPhis(*choice.getParent());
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
                      .target = IdOf(arm.getCaseSuccessor()),
                      .weight = weight(arm.getSuccessorIndex())});
  }
  if (cases_.empty()) return builder_->Branch(IdOf(choice.getDefaultDest()));
  const bool is_exhaustive = llvm::isa<llvm::UnreachableInst>(choice.getDefaultDest()->front());
  const BlockId otherwise = is_exhaustive ? BlockId() : IdOf(choice.getDefaultDest());
  builder_->Switch(is_wide ? NumberOfCase(choice) : Get(choice.getCondition()), cases_, otherwise,
                   weight(0));
}

// The index of the case that matches, or -1: an operand narrow enough for the builder's switch.
Value FunctionImporter::NumberOfCase(const llvm::SwitchInst& choice) {
  const Value operand = Get(choice.getCondition());
  Value number = builder_->Constant(i32, -1);
  for (const auto& arm : choice.cases()) {
    const Value matches = builder_->Compare(Cond::kEq, operand, Get(arm.getCaseValue()));
    number = builder_->Select(matches, builder_->Constant(i32, arm.getCaseIndex()), number);
  }
  return number;
}

void FunctionImporter::ImportIndirectBranch(const llvm::IndirectBrInst& branch) {
  if (branch.getNumDestinations() == 0) return builder_->Unreachable();
  FeedPhis(*branch.getParent());
  absl::InlinedVector<BlockId, 16> targets;
  for (const llvm::BasicBlock* target : branch.successors()) targets.push_back(IdOf(target));
  builder_->IndirectBranch(Get(branch.getAddress()), targets);
}

void FunctionImporter::BindLabels() {
  for (const llvm::BasicBlock& block : *function_) {
    if (!block.hasAddressTaken()) continue;
    // Nothing jumps there, but the address must exist all the same.
    const bool is_dead = !StateOf(block).id;
    builder_->BindLabel(IdOf(&block), symbols_.LabelOf(block));
    if (is_dead) {
      builder_->BeginBlock(IdOf(&block));
      builder_->Unreachable();
    }
  }
}

}  // namespace chaindag::importer
