#include "chains.h"

#include <algorithm>
#include <utility>

#include "chaindag/dag/status.h"

namespace chaindag::check {

absl::Status ChainChecker::Check(const Program& program, Sequence& sequence) {
  CHAINDAG_RETURN_IF_ERROR(merges_.Read(program, program.dag().merged_accesses));
  CHAINDAG_RETURN_IF_ERROR(merges_.CheckBytes(program));
  nodes_.assign(program.dag().num_nodes(), {});
  for (const BlockId block : program.dag().block_order()) {
    Link(program, block);
    CHAINDAG_RETURN_IF_ERROR(Run(program, sequence));
  }
  return absl::OkStatus();
}

// Values order their users too, and a DAG that was written by hand may rely on that.
void ChainChecker::Link(const Program& program, BlockId block) {
  const Dag& dag = program.dag();
  users_.clear();
  ready_.clear();
  const Block& extent = dag.block(block);
  for (const NodeId id : IdRange<NodeId>(extent.first.index(), extent.terminator.index())) {
    if (!dag.IsIn(id, block)) continue;
    for (const ValueId operand : dag.Operands(dag.node(id))) {
      const NodeId def = dag.NodeOf(operand);
      if (!dag.IsIn(def, block)) continue;
      ++nodes_[id].waits_for;
      users_.push_back({id, std::exchange(nodes_[def].first_user, users_.size())});
    }
    if (nodes_[id].waits_for == 0) ready_.push_back(id);
  }
  std::ranges::make_heap(ready_);
}

absl::Status ChainChecker::Run(const Program& program, Sequence& sequence) {
  sequence.BeginBlock(nullptr);
  while (!ready_.empty()) {
    std::ranges::pop_heap(ready_);
    const NodeId id = ready_.back();
    ready_.pop_back();
    if (const OperationId operation = program.OperationOf(id))
      CHAINDAG_RETURN_IF_ERROR(Perform(program, operation, sequence));
    for (uint32_t user = nodes_[id].first_user; user != kEnd; user = users_[user].next) {
      if (--nodes_[users_[user].node].waits_for != 0) continue;
      ready_.push_back(users_[user].node);
      std::ranges::push_heap(ready_);
    }
  }
  return absl::OkStatus();
}

// A store that was merged happens only with its whole.
absl::Status ChainChecker::Perform(const Program& program, OperationId id,
                                   Sequence& sequence) const {
  if (program[id].opcode == Opcode::kTokenFactor) return absl::OkStatus();
  for (const MergedAccess& merge : merges_.PartsOf(id))
    CHAINDAG_RETURN_IF_ERROR(sequence.Add(merge.part));
  return sequence.Add(id);
}

}  // namespace chaindag::check
