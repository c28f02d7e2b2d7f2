// What the builder keeps about the function that it is building, besides the DAG.

#ifndef CHAINDAG_BUILDER_FUNCTION_STATE_H_
#define CHAINDAG_BUILDER_FUNCTION_STATE_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/builder/builder.h"
#include "chaindag/builder/lowering_hooks.h"
#include "operand_name.h"

namespace chaindag {

struct FunctionState {
  FunctionOptions options;
  Signature signature;
  absl::Status status;
  bool is_open = false;  // It was begun, and has not ended.
  // The front end's number for what is being built, by which an alias oracle knows an access.
  uint32_t operation_number = MemOperand::kNoOperation;
  bool is_strict_float = false;  // Builder::StrictFloat is under way.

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

  // Its blocks and phis.
  struct BlockState {
    uint32_t num_phis = 0;
    // The block that whoever builds here thinks it is in. Lowering continues a block in others
    // unseen, so phi inputs are given by this name.
    BlockId name;
    bool leads_to_pad = false;  // An invoke unwinds through it.
  };
  IdVector<BlockId, BlockState> blocks;
  std::vector<PhiInput> phi_inputs;  // By those names, until the function ends.
  int expansion_depth = 0;           // How many ExpansionBlocks are alive.
  std::vector<BlockId> labelled_blocks;
  struct Pad {
    LandingPad pad;
    ClausesId clauses;
  };
  absl::flat_hash_map<BlockId, Pad> pads;

  // What the checks of SSA need. None of it is kept under `assume_valid_ssa`.
  struct DistantUse {
    BlockId home;
    BlockId user;
    CallName call;
    OperandName operand;
  };
  std::vector<DistantUse> distant_uses;  // Of values from other blocks than the user's own.
  std::vector<std::pair<BlockId, BlockId>> asked_edges;  // With those that are simplified away.
  absl::flat_hash_map<uint32_t, Type> phi_types;         // By Parts::Identity.
  // An operand with this stamp needs no second look. Without `assume_valid_ssa` none has it.
  uint64_t unchecked_stamp = UINT64_MAX;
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
