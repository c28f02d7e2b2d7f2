// Invokes, landing pads and personalities.

#ifndef CHAINDAG_IMPORTER_FUNCTION_EXCEPTIONS_H_
#define CHAINDAG_IMPORTER_FUNCTION_EXCEPTIONS_H_

#include "absl/status/statusor.h"
#include "function/block_map.h"
#include "function/calls.h"
#include "function/phis.h"
#include "function/value_map.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

// None if the function needs no exception table.
absl::StatusOr<SymbolId> PersonalityOf(const llvm::Function& function, SymbolTable& symbols);

// The operand of a clause or of llvm.eh.typeid.for. None for a null pointer, and after an error.
SymbolId ExceptionType(ValueMap& values, const llvm::Value& type);

class Exceptions {
 public:
  Exceptions(ValueMap& values, BlockMap& blocks, Phis& phis, Calls& calls)
      : values_(values), blocks_(blocks), phis_(phis), calls_(calls) {}

  void ImportInvoke(const llvm::InvokeInst& invoke);
  void ImportResume(const llvm::ResumeInst& resume);

 private:
  // The first invoke to arrive makes the pad, and gives its instruction a value.
  LandingPad PadOf(const llvm::LandingPadInst& pad);
  Clause ClauseOf(const llvm::Constant& clause);
  // Fails the function unless these are an exception and a selector.
  bool HasUsualType(const llvm::Value& pair);

  ValueMap& values_;
  BlockMap& blocks_;
  Phis& phis_;
  Calls& calls_;
};

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_EXCEPTIONS_H_
