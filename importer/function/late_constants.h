// What becomes constant once llvm.is.constant and llvm.objectsize have their answers.
//
// Without optimisation those reach the code generator, and headers rely on it to drop the code that
// the answers leave dead, which often cannot be compiled:
//
//     if (__builtin_constant_p(n)) asm("" : : "i"(n));
//
// The module is not changed.

#ifndef CHAINDAG_IMPORTER_FUNCTION_LATE_CONSTANTS_H_
#define CHAINDAG_IMPORTER_FUNCTION_LATE_CONSTANTS_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

// Of a call to one of the two intrinsics. Null for any other instruction.
llvm::ConstantInt* AnswerTo(const llvm::Instruction& query);

class LateConstants {
 public:
  // It finds nothing in a function that calls neither.
  void Analyze(const llvm::Function& function);

  // Null unless the instruction was folded.
  llvm::ConstantInt* Find(const llvm::Value& value) const { return constants_.lookup(&value); }
  // Null unless the block's branch or switch was decided.
  const llvm::BasicBlock* OnlySuccessor(const llvm::BasicBlock& block) const {
    return only_successors_.lookup(&block);
  }
  bool IsRuledOut(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const {
    const llvm::BasicBlock* only = OnlySuccessor(from);
    return only != nullptr && only != &to;
  }

 private:
  void FindQueries(const llvm::Module& module);
  void FindLiveBlocks(const llvm::Function& function);
  // Whether it has found anything new.
  bool Sweep(const llvm::BasicBlock& block);
  bool IsLive(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const {
    return live_.contains(&from) && !IsRuledOut(from, to);
  }
  llvm::ConstantInt* ValueOf(llvm::Value* operand) const;
  llvm::ConstantInt* Fold(const llvm::Instruction& instruction) const;
  llvm::ConstantInt* FoldPhi(const llvm::PHINode& phi) const;
  const llvm::BasicBlock* Decide(const llvm::Instruction& terminator) const;

  const llvm::Module* module_ = nullptr;
  llvm::DenseSet<const llvm::Function*> functions_with_queries_;
  llvm::DenseSet<const llvm::BasicBlock*> live_;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantInt*> constants_;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*> only_successors_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_LATE_CONSTANTS_H_
