#include "warnings.h"

#include "llvm/IR/DiagnosticInfo.h"

namespace chaindag::importer {

void Warnings::NoteCall(const llvm::CallInst& call) {
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (callee != nullptr && !callee->isIntrinsic() && callee->hasFnAttribute("dontcall-warn"))
    calls_.push_back(&call);
}

void Warnings::NoteFrame(const llvm::Function& function, uint64_t size) {
  const uint64_t limit = function.getFnAttributeAsParsedInteger("warn-stack-size", UINT64_MAX);
  if (size > limit) frames_.push_back({&function, size, limit});
}

void Warnings::Report() const {
  for (const llvm::CallInst* call : calls_) llvm::diagnoseDontCall(*call);
  for (const auto& [function, size, limit] : frames_)
    function->getContext().diagnose(llvm::DiagnosticInfoStackSize(*function, size, limit));
}

}  // namespace chaindag::importer
