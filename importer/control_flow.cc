// The order of blocks, their phis and their terminators.

#include <algorithm>

#include "function_importer.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ProfDataUtils.h"

namespace chaindag::importer {
namespace {

constexpr size_t kMaxOpenCountdowns = 4;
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

// A depth-first search. It takes successors from last to first, so that the reverse of its
// post-order resembles the source.
void FunctionImporter::OrderBlocks() {
  const auto enter = [&](const llvm::BasicBlock& block) {
    if (std::exchange(StateOf(block).reachable, true)) return;
    CollectPhiInputs(block);
    search_path_.emplace_back(&block, block.getTerminator()->getNumSuccessors());
  };
  countdowns_.clear();
  late_constants_.Analyze(*function_);
  enter(function_->getEntryBlock());
  while (!search_path_.empty()) {
    auto& [block, successors_left] = search_path_.back();
    if (successors_left > 0) {
      const llvm::BasicBlock& next = *block->getTerminator()->getSuccessor(--successors_left);
      if (!late_constants_.IsRuledOut(*block, next)) enter(next);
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
      if (late_constants_.IsRuledOut(*phi.getIncomingBlock(i), block)) continue;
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
  BlockState& from = StateOf(predecessor);
  from.is_imported = true;
  for (uint32_t i = from.first_input; i != kNoInput; i = phi_inputs_[i].next) {
    const PhiInput& input = phi_inputs_[i];
    if (const llvm::ConstantInt* constant = late_constants_.Find(*input.phi)) {
      Set(*input.phi, Get(constant));
      continue;
    }
    const Values phis = PhisOf(*input.phi);
    Values values = GetAll(input.value);
    if (const auto* first = llvm::dyn_cast<llvm::ConstantInt>(input.value)) {
      if (const Value left = OpenCountdownAt(*input.phi, *first)) values[0] = left;
    } else if (!countdowns_.empty()) {
      if (const Value left = CloseCountdown(*input.phi)) values[0] = left;
    }
    if (!ok()) {
      instruction_ = input.phi;
      return;
    }
    for (size_t leaf = 0; leaf < phis.size(); ++leaf) {
      builder_->AddIncoming(phis[leaf], from.id, values[leaf]);
    }
  }
}

// These three give none for a phi or a compare that belongs to no countdown.
//
// The limit and the phi both dominate the compare. So a limit that is imported before the loop
// is entered dominates the loop, and is the same in every turn.
Value FunctionImporter::OpenCountdownAt(const llvm::PHINode& phi, const llvm::ConstantInt& first) {
  const std::optional<Countdown> countdown = AsCountdown(phi, first);
  if (!countdown || countdowns_.size() == kMaxOpenCountdowns) return {};
  const llvm::Value* limit = countdown->compare->getOperand(1);
  const auto* made = llvm::dyn_cast<llvm::Instruction>(limit);
  if (made != nullptr && (made->isTerminator() || !StateOf(*made->getParent()).is_imported))
    return {};
  countdowns_.push_back({*countdown, Value()});
  return builder_->Binary(Opcode::kSub, Get(limit), static_cast<int64_t>(countdown->before_first));
}

Value FunctionImporter::StepCountdown(const llvm::CmpInst& compare) {
  const auto open = std::ranges::find(countdowns_, &compare, &OpenCountdown::compare);
  if (open == countdowns_.end()) return {};
  open->left = builder_->Binary(Opcode::kSub, Get(open->phi), static_cast<int64_t>(open->step));
  return open->left;
}

Value FunctionImporter::CloseCountdown(const llvm::PHINode& phi) {
  const auto open = std::ranges::find(countdowns_, &phi, &OpenCountdown::phi);
  if (open == countdowns_.end()) return {};
  const Value left = open->left;
  countdowns_.erase(open);
  return left;
}

const llvm::Value* FunctionImporter::InputOf(const llvm::PHINode& phi,
                                             const llvm::BasicBlock& predecessor) {
  uint32_t i = StateOf(predecessor).first_input;
  while (phi_inputs_[i].phi != &phi) i = phi_inputs_[i].next;
  return phi_inputs_[i].value;
}

void FunctionImporter::ImportBranch(const llvm::BranchInst& branch) {
  FeedPhis(*branch.getParent());
  if (const llvm::BasicBlock* only = late_constants_.OnlySuccessor(*branch.getParent()))
    return builder_->Branch(IdOf(only));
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
  if (function_->getReturnType()->isIntegerTy(1)) ReturnConditionByEdge(branch);
}

// Optimisers turn `if (c) { ...; return true; } ...; return false;` into a return of `c`. As a phi
// of constants again, it needs no register on the way.
void FunctionImporter::ReturnConditionByEdge(const llvm::BranchInst& branch) {
  const auto* condition = llvm::dyn_cast<llvm::CmpInst>(branch.getCondition());
  if (condition == nullptr || !condition->hasNUses(2) ||
      condition->getParent() != branch.getParent() ||
      branch.getSuccessor(0) == branch.getSuccessor(1)) {
    return;
  }
  const auto exit = llvm::find_if(condition->users(), llvm::IsaPred<llvm::ReturnInst>);
  if (exit == condition->user_end()) return;
  const llvm::BasicBlock* join = llvm::cast<llvm::ReturnInst>(*exit)->getParent();
  if (!StateOf(*join).reachable) return;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, bool>, 4> inputs;
  for (const llvm::BasicBlock* from : llvm::predecessors(join)) {
    if (!StateOf(*from).reachable) continue;
    const std::optional<bool> outcome = OutcomeOn(branch, from, join);
    if (!outcome || inputs.size() == kMaxBlocksSearched) return;
    inputs.emplace_back(from, *outcome);
  }
  const Value phi = builder_->Phi(IdOf(join), i1);
  for (const auto& [from, outcome] : inputs) {
    const BlockId id = IdOf(from);
    builder_->AddIncoming(phi, id, builder_->Constant(i1, outcome ? 1 : 0));
  }
  Set(*condition, phi);
}

void FunctionImporter::ImportSwitch(const llvm::SwitchInst& choice) {
  FeedPhis(*choice.getParent());
  if (const llvm::BasicBlock* only = late_constants_.OnlySuccessor(*choice.getParent()))
    return builder_->Branch(IdOf(only));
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
