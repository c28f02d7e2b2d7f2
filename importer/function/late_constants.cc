#include "function/late_constants.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace chaindag::importer {
namespace {

// One round settles all code without loops. Another sees what the death of a loop leads to.
constexpr int kMaxRounds = 8;

bool IsQuery(llvm::Intrinsic::ID id) {
  return id == llvm::Intrinsic::is_constant || id == llvm::Intrinsic::objectsize;
}

}  // namespace

llvm::ConstantInt* AnswerTo(const llvm::Instruction& query) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&query);
  if (call == nullptr || !IsQuery(call->getIntrinsicID())) return nullptr;
  if (call->getIntrinsicID() == llvm::Intrinsic::is_constant) {
    return llvm::ConstantInt::getBool(call->getContext(),
                                      llvm::isa<llvm::ConstantData>(call->getArgOperand(0)));
  }
  const bool wants_minimum = llvm::cast<llvm::ConstantInt>(call->getArgOperand(1))->isOne();
  const llvm::ObjectSizeOpts options = {
      .EvalMode = wants_minimum ? llvm::ObjectSizeOpts::Mode::Min : llvm::ObjectSizeOpts::Mode::Max,
      .NullIsUnknownSize = llvm::cast<llvm::ConstantInt>(call->getArgOperand(2))->isOne()};
  auto* type = llvm::cast<llvm::IntegerType>(call->getType());
  uint64_t size = 0;
  if (llvm::getObjectSize(call->getArgOperand(0), size, call->getDataLayout(), nullptr, options) &&
      llvm::isUIntN(type->getBitWidth(), size)) {
    return llvm::ConstantInt::get(type, size);
  }
  return llvm::ConstantInt::getSigned(type, wants_minimum ? 0 : -1);
}

// Every block counts as live until it is shown not to be, so it is safe to stop after any round.
void LateConstants::Analyze(const llvm::Function& function) {
  if (module_ != function.getParent()) FindQueries(*function.getParent());
  constants_.clear();
  only_successors_.clear();
  if (!functions_with_queries_.contains(&function)) return;

  const llvm::ReversePostOrderTraversal<const llvm::Function*> blocks(&function);
  bool has_changed = true;
  for (int round = 0; has_changed && round < kMaxRounds; ++round) {
    FindLiveBlocks(function);
    has_changed = false;
    for (const llvm::BasicBlock* block : blocks) has_changed |= Sweep(*block);
  }
}

void LateConstants::FindQueries(const llvm::Module& module) {
  module_ = &module;
  functions_with_queries_.clear();
  for (const llvm::Function& function : module) {
    if (!IsQuery(function.getIntrinsicID())) continue;
    for (const llvm::User* user : function.users()) {
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user))
        functions_with_queries_.insert(call->getFunction());
    }
  }
}

void LateConstants::FindLiveBlocks(const llvm::Function& function) {
  live_ = {&function.getEntryBlock()};
  llvm::SmallVector<const llvm::BasicBlock*> pending = {&function.getEntryBlock()};
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.pop_back_val();
    for (const llvm::BasicBlock* next : llvm::successors(block)) {
      if (!IsRuledOut(*block, *next) && live_.insert(next).second) pending.push_back(next);
    }
  }
}

bool LateConstants::Sweep(const llvm::BasicBlock& block) {
  const auto leads_here = [&](const llvm::BasicBlock* from) { return IsLive(*from, block); };
  if (!block.isEntryBlock() && llvm::none_of(llvm::predecessors(&block), leads_here))
    live_.erase(&block);
  if (!live_.contains(&block)) return false;

  bool has_changed = false;
  for (const llvm::Instruction& instruction : block) {
    if (!instruction.getType()->isIntegerTy() || Find(instruction) != nullptr) continue;
    if (llvm::ConstantInt* constant = Fold(instruction))
      has_changed |= constants_.try_emplace(&instruction, constant).second;
  }
  if (const llvm::BasicBlock* successor = Decide(*block.getTerminator()))
    has_changed |= only_successors_.try_emplace(&block, successor).second;
  return has_changed;
}

llvm::ConstantInt* LateConstants::ValueOf(llvm::Value* operand) const {
  auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operand);
  return constant != nullptr ? constant : Find(*operand);
}

llvm::ConstantInt* LateConstants::Fold(const llvm::Instruction& instruction) const {
  if (llvm::ConstantInt* answer = AnswerTo(instruction)) return answer;
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return FoldPhi(*phi);
  llvm::SmallVector<llvm::Value*, 4> operands;
  bool has_folded_operand = false;
  for (llvm::Value* operand : instruction.operands()) {
    llvm::ConstantInt* constant = Find(*operand);
    has_folded_operand |= constant != nullptr;
    operands.push_back(constant != nullptr ? constant : operand);
  }
  if (!has_folded_operand) return nullptr;
  // It only reads the instruction.
  llvm::Value* simpler = llvm::simplifyInstructionWithOperands(
      const_cast<llvm::Instruction*>(&instruction), operands,
      llvm::SimplifyQuery(instruction.getDataLayout()).getWithoutUndef());
  return simpler != nullptr ? ValueOf(simpler) : nullptr;
}

llvm::ConstantInt* LateConstants::FoldPhi(const llvm::PHINode& phi) const {
  llvm::ConstantInt* common = nullptr;
  for (const llvm::Use& input : phi.incoming_values()) {
    if (input == &phi || !IsLive(*phi.getIncomingBlock(input), *phi.getParent())) continue;
    llvm::ConstantInt* constant = ValueOf(input);
    if (constant == nullptr || (common != nullptr && constant != common)) return nullptr;
    common = constant;
  }
  return common;
}

const llvm::BasicBlock* LateConstants::Decide(const llvm::Instruction& terminator) const {
  if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    const llvm::ConstantInt* value = ValueOf(choice->getCondition());
    return value != nullptr ? choice->findCaseValue(value)->getCaseSuccessor() : nullptr;
  }
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (branch == nullptr || branch->isUnconditional()) return nullptr;
  const llvm::ConstantInt* condition = ValueOf(branch->getCondition());
  return condition != nullptr ? branch->getSuccessor(condition->isOne() ? 0 : 1) : nullptr;
}

}  // namespace chaindag::importer
