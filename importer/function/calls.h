// Calls, and the choice of those that become jumps (tail calls).

#ifndef CHAINDAG_IMPORTER_FUNCTION_CALLS_H_
#define CHAINDAG_IMPORTER_FUNCTION_CALLS_H_

#include <optional>
#include <vector>

#include "function/memory.h"
#include "function/phis.h"
#include "function/value_map.h"

namespace chaindag::importer {

class Calls {
 public:
  Calls(ValueMap& values, Memory& memory, const Phis& phis)
      : values_(values), memory_(memory), phis_(phis) {}

  void BeginFunction(const llvm::Function& function);
  // Of a function, an intrinsic or inline assembly. Returns whether it became a tail call, which
  // has ended the block.
  bool Import(const llvm::CallInst& call);
  // The block goes on afterwards.
  void ImportInvoke(const llvm::InvokeInst& invoke, const LandingPad& pad);

 private:
  // Fills `signature_` and `arguments_`. `function` is null for a call through a pointer.
  Builder::Callee Prepare(const llvm::CallBase& call, const llvm::Function* function);
  bool ImportFunctionCall(const llvm::CallInst& call, const llvm::Function* function);
  bool IsInTailPosition(const llvm::CallInst& call);
  bool MayBeTailCall(const llvm::CallInst& call);
  bool TryTailCall(const llvm::CallInst& call, Builder::Callee callee);

  ValueMap& values_;
  Memory& memory_;
  const Phis& phis_;
  const llvm::Function* function_ = nullptr;
  std::optional<bool> allows_tail_calls_;  // Found out at the first candidate.
  // Of the call in hand.
  Signature signature_;
  std::vector<Value> arguments_;
  bool copies_argument_ = false;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_CALLS_H_
