// What the builder keeps about the function that it is building, besides the DAG.

#ifndef CHAINDAG_BUILDER_FUNCTION_STATE_H_
#define CHAINDAG_BUILDER_FUNCTION_STATE_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/builder/builder.h"
#include "chaindag/builder/lowering_hooks.h"

namespace chaindag {

struct FunctionState {
  FunctionOptions options;
  Signature signature;
  absl::Status status;
  // The front end's number for what is being built, by which an alias oracle knows an access.
  uint32_t operation_number = MemOperand::kNoOperation;

  // What it was called with.
  std::vector<Value> arguments;
  Value hidden_result;        // Where its results go, if not in registers.
  int64_t incoming_size = 0;  // Of its arguments on the stack.
  VarArgs var_args;

  // Its frame.
  Value canary;  // The address, if it has one.
  // Placeholders for two constants that a dynamic allocation needs, and only the end can tell.
  ValueId outgoing_size;
  ValueId stack_mask;

  // Its phis.
  std::vector<PhiInput> phi_inputs;  // By the front end's blocks, until the function ends.
  std::vector<uint32_t> num_phis;    // By block.
};

// While it lives, accesses carry this number instead of the front end's. By default they carry
// none. That is for those that lowering makes for itself, such as the copy of an argument: the
// oracle's answers about the front end's operation do not hold for them.
class OperationScope {
 public:
  explicit OperationScope(FunctionState& function, uint32_t number = MemOperand::kNoOperation)
      : function_(function), outer_(std::exchange(function.operation_number, number)) {}
  OperationScope(const OperationScope&) = delete;
  OperationScope& operator=(const OperationScope&) = delete;
  ~OperationScope() { function_.operation_number = outer_; }

 private:
  FunctionState& function_;
  const uint32_t outer_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_FUNCTION_STATE_H_
