// LLVM's alias analysis as an oracle: BasicAA, TBAA, scoped noalias, and what calls may touch.

#ifndef CHAINDAG_IMPORTER_LLVM_ORACLE_H_
#define CHAINDAG_IMPORTER_LLVM_ORACLE_H_

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "chaindag/alias/oracle.h"
#include "llvm/IR/Function.h"

namespace llvm {
class AssumptionCache;
class TargetLibraryInfoImpl;
}  // namespace llvm

namespace chaindag::importer {

class LlvmOracle : public AliasOracle {
 public:
  LlvmOracle();
  ~LlvmOracle() override;

  void BeginFunction(llvm::Function& function);
  // A new MemOperand::operation, which stands for the instruction.
  uint32_t Number(const llvm::Instruction& instruction) {
    operations_.push_back(&instruction);
    return operations_.size() - 1;
  }
  const llvm::Instruction& InstructionOf(uint32_t operation) const {
    return *operations_[operation];
  }

  bool MayAlias(const MemOperand& earlier, const MemOperand& later) override;

 private:
  struct Analyses;
  struct Answer {
    std::pair<uint64_t, uint64_t> question = {UINT64_MAX, UINT64_MAX};
    bool may_alias = false;
  };

  bool Ask(const MemOperand& earlier, const MemOperand& later);

  // Many functions raise no question, so each one's analyses wait for its first.
  Analyses& analyses();

  llvm::Function* function_ = nullptr;
  std::vector<const llvm::Instruction*> operations_;
  std::unique_ptr<llvm::TargetLibraryInfoImpl> library_;
  std::unique_ptr<llvm::AssumptionCache> assumptions_;
  std::unique_ptr<Analyses> analyses_;
  // The parts of a split access all ask the same, and so does the second scheduler. An answer lasts
  // until another takes its place.
  std::array<Answer, 1024> answers_;
  uint64_t earlier_operations_ = 0;  // In other functions.
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_LLVM_ORACLE_H_
