// LLVM's alias analysis as an oracle: BasicAA, TBAA, scoped noalias, and what calls may touch.

#ifndef CHAINDAG_IMPORTER_LLVM_ORACLE_H_
#define CHAINDAG_IMPORTER_LLVM_ORACLE_H_

#include <memory>
#include <vector>

#include "chaindag/alias/oracle.h"
#include "llvm/IR/Function.h"

namespace llvm {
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

  // Many functions raise no question, so each one's analyses wait for its first.
  Analyses& analyses();

  llvm::Function* function_ = nullptr;
  std::vector<const llvm::Instruction*> operations_;
  std::unique_ptr<llvm::TargetLibraryInfoImpl> library_;
  std::unique_ptr<Analyses> analyses_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_LLVM_ORACLE_H_
