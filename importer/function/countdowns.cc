#include "function/countdowns.h"

#include "llvm/IR/Constants.h"

namespace chaindag::importer {
namespace {

// The user besides `known`, if there are just those two uses.
const llvm::User* OtherUser(const llvm::Value& value, const llvm::User* known) {
  if (!value.hasNUses(2)) return nullptr;
  const llvm::User* first = *value.user_begin();
  return first == known ? *std::next(value.user_begin()) : first;
}

// Whether the limit is known before the loop is entered.
//
// The limit and the phi both dominate the compare. So a limit that is imported before the loop is
// entered dominates the loop, and is the same in every iteration.
bool IsReadyAfter(const llvm::Value& limit, const llvm::BasicBlock& entering,
                  const BlockMap& blocks) {
  const auto* made = llvm::dyn_cast<llvm::Instruction>(&limit);
  return made == nullptr ||
         (!made->isTerminator() && blocks.IsNoLater(*made->getParent(), entering));
}

}  // namespace

std::optional<Countdowns::Counter> Countdowns::AsCounter(const llvm::PHINode& phi,
                                                         const BlockMap& blocks) {
  if (phi.getNumIncomingValues() != 2) return std::nullopt;
  const unsigned back = llvm::isa<llvm::ConstantInt>(phi.getIncomingValue(0)) ? 1 : 0;
  const auto* first = llvm::dyn_cast<llvm::ConstantInt>(phi.getIncomingValue(1 - back));
  const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(phi.getIncomingValue(back));
  if (first == nullptr || sum == nullptr || sum->getOpcode() != llvm::Instruction::Add ||
      sum->getOperand(0) != &phi) {
    return std::nullopt;
  }
  const bool compares_sum = phi.hasOneUse();
  if (!compares_sum && !sum->hasOneUse()) return std::nullopt;
  const auto* compare = llvm::dyn_cast_if_present<llvm::ICmpInst>(
      compares_sum ? OtherUser(*sum, &phi) : OtherUser(phi, sum));
  const auto* step = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1));
  if (compare == nullptr || step == nullptr || !compare->isEquality() ||
      !(phi.getType()->isIntegerTy(32) || phi.getType()->isIntegerTy(64))) {
    return std::nullopt;
  }
  const llvm::Value* compared = compare->getOperand(0);
  const llvm::BasicBlock* latch = phi.getIncomingBlock(back);
  const bool runs_each_turn =
      compare->getParent() == phi.getParent() || compare->getParent() == latch;
  if ((compared != &phi && compared != sum) || !runs_each_turn || !blocks.IsReachable(*latch) ||
      !IsReadyAfter(*compare->getOperand(1), *phi.getIncomingBlock(1 - back), blocks)) {
    return std::nullopt;
  }
  return Counter{&phi, sum, compare, step->getZExtValue(),
                 first->getZExtValue() - (compares_sum ? 0 : step->getZExtValue())};
}

void Countdowns::Analyze(const BlockMap& blocks) {
  counters_.clear();
  for (const llvm::BasicBlock* block : blocks.joins()) {
    for (const llvm::PHINode& phi : block->phis()) {
      const std::optional<Counter> counter = AsCounter(phi, blocks);
      if (!counter || blocks.late_constants().Find(phi) != nullptr) continue;
      counters_.insert({&phi, *counter});
      counters_.insert({counter->sum, *counter});
      counters_.insert({counter->compare, *counter});
    }
  }
}

Value Countdowns::StartOf(const llvm::PHINode& phi) {
  const auto found = counters_.find(&phi);
  if (found == counters_.end()) return {};
  const Counter& counter = found->second;
  return values_.builder().Binary(Opcode::kSub, values_.Get(counter.compare->getOperand(1)),
                                  static_cast<int64_t>(counter.before_first));
}

std::optional<Countdowns::Recovery> Countdowns::Recover(const llvm::Value& value) const {
  const auto found = counters_.find(&value);
  if (found == counters_.end() || &value == found->second.compare) return std::nullopt;
  const Counter& counter = found->second;
  const llvm::Value* limit = counter.compare->getOperand(1);
  const uint64_t addend = counter.compare->getOperand(0) == counter.sum ? 0 : counter.step;
  if (&value == counter.phi || !values_.Find(value).empty()) return Recovery{limit, &value, addend};
  return Recovery{limit, counter.phi, addend + counter.step};
}

// The step is taken at the compare, wherever the sum stands, so that its flags are fresh. The only
// other user of the sum is the phi, on the back edge.
bool Countdowns::Import(const llvm::Instruction& instruction) {
  const auto found = counters_.find(&instruction);
  if (found == counters_.end()) return false;
  const Counter& counter = found->second;
  if (&instruction == counter.sum) return true;
  Builder& builder = values_.builder();
  const Value left =
      builder.Binary(Opcode::kSub, values_.Get(counter.phi), static_cast<int64_t>(counter.step));
  const Cond cond = counter.compare->isTrueWhenEqual() ? Cond::kEq : Cond::kNe;
  values_.Set(*counter.sum, left);
  values_.Set(instruction, builder.Compare(cond, left, builder.Constant(left.type(), 0)));
  return true;
}

}  // namespace chaindag::importer
