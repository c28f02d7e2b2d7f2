#include "countdowns.h"

#include "llvm/IR/Constants.h"

namespace chaindag::importer {
namespace {

// The user besides `known`, if there are just those two uses.
const llvm::User* OtherUser(const llvm::Value& value, const llvm::User* known) {
  if (!value.hasNUses(2)) return nullptr;
  const llvm::User* first = *value.user_begin();
  return first == known ? *std::next(value.user_begin()) : first;
}

}  // namespace

std::optional<Countdown> AsCountdown(const llvm::PHINode& phi, const llvm::ConstantInt& first) {
  if (phi.getNumIncomingValues() != 2) return std::nullopt;
  const unsigned back = phi.getIncomingValue(0) == &first ? 1 : 0;
  const auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(phi.getIncomingValue(back));
  if (sum == nullptr || sum->getOpcode() != llvm::Instruction::Add || sum->getOperand(0) != &phi)
    return std::nullopt;
  const bool compares_sum = phi.hasOneUse();
  if (!compares_sum && !sum->hasOneUse()) return std::nullopt;
  const auto* compare = llvm::dyn_cast_if_present<llvm::ICmpInst>(
      compares_sum ? OtherUser(*sum, &phi) : OtherUser(phi, sum));
  const auto* step = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1));
  if (compare == nullptr || step == nullptr || !compare->isEquality() ||
      !(phi.getType()->isIntegerTy(32) || phi.getType()->isIntegerTy(64))) {
    return std::nullopt;
  }
  const llvm::Value* counter = compare->getOperand(0);
  const llvm::BasicBlock* block = compare->getParent();
  if ((counter != &phi && counter != sum) ||
      (block != phi.getParent() && block != phi.getIncomingBlock(back))) {
    return std::nullopt;
  }
  return Countdown{&phi, compare, step->getZExtValue(),
                   first.getZExtValue() - (compares_sum ? 0 : step->getZExtValue())};
}

}  // namespace chaindag::importer
