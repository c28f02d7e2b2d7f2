// The checker's own account of a function: its operations, and the blocks that they belong to.

#ifndef CHAINDAG_CHECK_PROGRAM_H_
#define CHAINDAG_CHECK_PROGRAM_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/dag.h"

namespace chaindag::check {

// One for each of the DAG's memory operands, under the same id, and then one for each division.
using OperationId = MemOperandId;

struct Operation {
  MemOperand effects;
  Opcode opcode = Opcode::kEntryToken;
  NodeId node;    // None if no node performs it. Nodes are numbered in the input's order.
  BlockId block;  // The DAG's block, which may be one of several for the front end's.
  const Request* request = nullptr;
  // It has to happen, and only once. Plain loads, divisions and notes on the stack need not.
  bool is_required = false;
  bool is_argument = false;  // It stores an argument for the next call.

  bool is_guarded() const {
    return effects.kind == MemOperand::Kind::kAccess && !effects.is_plain();
  }
};

struct ProgramBlock {
  uint32_t num_required = 0;
  uint32_t first_division = 0;  // The index of an operation.
  uint32_t num_divisions = 0;
  // Within one run of the front end's block.
  bool may_be_skipped = false;
  bool may_repeat = false;
  // The first block from here on that has a required operation or a choice of ways.
  BlockId landing;
};

class Program {
 public:
  absl::Status Read(const Dag& dag, std::function<std::string(uint32_t)> describe);

  const Dag& dag() const { return *dag_; }
  const Operation& operator[](OperationId id) const { return operations_[id]; }
  size_t size() const { return operations_.size(); }
  // Later passes add memory operands of their own, for spills.
  bool Knows(MemOperandId id) const {
    return id.index() < dag_->mem_operands().size() && operations_[id].node;
  }
  // None if the node takes no place in the order.
  OperationId OperationOf(NodeId node) const { return of_node_[node]; }
  const ProgramBlock& block(BlockId id) const { return blocks_[id]; }
  // The first that the block requires. It is slow, and so for messages only.
  OperationId FindRequired(BlockId block, const std::function<bool(OperationId)>& test) const;

  // Such as "`%x = load volatile i32, ptr @uart`" or "the volatile 4-byte load from @uart in bb.2".
  std::string Name(OperationId id) const;
  std::string Name(const Request& request) const;

 private:
  absl::Status ReadNode(NodeId id, const Request* request);
  void FindShapes();
  void FindShapes(absl::Span<const BlockId> parts);
  void FindLandings();
  std::string Name(const MemOperand& effects, uint64_t bytes, const Request* request) const;

  const Dag* dag_ = nullptr;
  std::function<std::string(uint32_t)> describe_;
  IdVector<OperationId, Operation> operations_;
  IdVector<NodeId, OperationId> of_node_;
  IdVector<BlockId, ProgramBlock> blocks_;
  IdVector<BlockId, uint32_t> positions_;
  std::vector<BlockId> path_;
};

template <typename... Parts>
absl::Status Fault(const Parts&... parts) {
  return absl::InternalError(absl::StrCat("order check: ", parts...));
}

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_PROGRAM_H_
