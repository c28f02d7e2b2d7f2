#include "chaindag/dag/verify.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/print.h"
#include "chaindag/dag/status.h"
#include "text/words.h"

namespace chaindag {
namespace {

absl::Status Blame(absl::string_view what, uint32_t index, absl::string_view message) {
  absl::Status status = absl::InternalError(message);
  const std::string digits = absl::StrCat(index);
  status.SetPayload(what, absl::Cord(absl::string_view(digits)));
  return status;
}

absl::Status BadNode(const Dag& dag, NodeId id, const char* cause) {
  return Blame(text::kFaultyNode, id.index(), absl::StrCat(cause, ": ", PrintNode(dag, id)));
}

absl::Status BadBlock(BlockId id, const char* cause) {
  return Blame(text::kFaultyBlock, id.index(), absl::StrCat("bb.", id.index(), " ", cause));
}

bool FollowsDirectly(const Dag& dag, NodeId earlier, NodeId later) {
  for (const NodeId id : IdRange<NodeId>(earlier.index() + 1, later.index())) {
    if (dag.IsIn(id, dag.node(later).block)) return false;
  }
  return true;
}

absl::Status VerifyEdges(const Dag& dag, NodeId id) {
  const Node& node = dag.node(id);
  for (const ValueId operand : dag.Operands(node)) {
    if (operand.index() >= dag.num_values() || dag.NodeOf(operand) >= id) {
      return absl::InternalError(absl::StrCat("t", id.index(), " is older than its operand"));
    }
  }
  for (const ValueId operand : dag.Operands(node)) {
    const Type type = dag.TypeOf(operand);
    const BlockId home = dag.Def(operand).block;
    if (home && home != node.block && !type.is_integer() && !type.is_float()) {
      return BadNode(dag, id, "a chain, glue or flags come from another block");
    }
    if (type.is_glue() && !FollowsDirectly(dag, dag.NodeOf(operand), id)) {
      return BadNode(dag, id, "a node lies between two that are glued");
    }
    if (node.opcode == Opcode::kTokenFactor && !type.is_chain()) {
      return BadNode(dag, id, "a TokenFactor joins something that is no chain");
    }
  }
  return absl::OkStatus();
}

// `types` are those of its results and then its operands.
absl::Status VerifyTargetNode(const Dag& dag, NodeId id, absl::Span<const Type> types) {
  const Node& node = dag.node(id);
  const TargetNodeDesc& desc = dag.target_nodes[node.imm];
  if (dag.DataOperands(node).size() != desc.operands.size() ||
      types.first(types.size() - desc.operands.size()) != desc.results ||
      types.last(desc.operands.size()) != desc.operands) {
    return BadNode(dag, id, "the types are not those that the node was declared with");
  }
  const bool has_chains = dag.ChainIn(node) && dag.ChainOut(node) && dag.MemOperandOf(node);
  if (desc.is_chained() ? has_chains : !dag.ChainIn(node) && !dag.ChainOut(node))
    return absl::OkStatus();
  return BadNode(dag, id, desc.is_chained() ? "the node needs a chain" : "the node takes no chain");
}

absl::Status VerifyNode(const Dag& dag, NodeId id) {
  CHAINDAG_RETURN_IF_ERROR(VerifyEdges(dag, id));
  const Node& node = dag.node(id);
  absl::InlinedVector<Type, 6> types;
  for (const ValueId result : node.results()) {
    const Type type = dag.TypeOf(result);
    if (!type.is_chain() && !type.is_glue()) types.push_back(type);
  }
  for (const ValueId operand : dag.DataOperands(node)) types.push_back(dag.TypeOf(operand));
  if (node.opcode == Opcode::kTarget) return VerifyTargetNode(dag, id, types);
  if (!FitsSignature(node.opcode, types))
    return BadNode(dag, id, "the types do not fit the opcode");

  if ((IsMemory(node.opcode) || IsTerminator(node.opcode)) && !dag.ChainIn(node)) {
    return BadNode(dag, id, "the node needs a chain");
  }
  if (IsMemory(node.opcode) && (!dag.MemOperandOf(node) || !dag.ChainOut(node))) {
    return BadNode(dag, id, "the node needs a memory operand and a chain result");
  }
  if ((node.opcode == Opcode::kLoad || node.opcode == Opcode::kStore) &&
      dag.mem_operand(dag.MemOperandOf(node)).size > types[0].bytes()) {
    return BadNode(dag, id, "the access is wider than its value");
  }
  return absl::OkStatus();
}

// An effect that the terminator does not follow would be dropped as dead code.
absl::Status VerifyEffectsAreKept(const Dag& dag, BlockId id, IdVector<NodeId, bool>& followed) {
  const Block& block = dag.block(id);
  followed[block.terminator] = true;
  for (uint32_t index = block.terminator.index() + 1; index-- > block.first.index();) {
    const NodeId node_id(index);
    if (!dag.IsIn(node_id, id)) continue;
    const Node& node = dag.node(node_id);
    const MemOperandId operand = dag.MemOperandOf(node);
    if (followed[node_id]) {
      for (const ValueId input : dag.Operands(node)) followed[dag.NodeOf(input)] = true;
    } else if (operand && dag.ChainOut(node) && !dag.mem_operand(operand).is_plain_load()) {
      return BadNode(dag, node_id,
                     "the terminator does not follow this operation, which the chain policy or the "
                     "text must join into its chain");
    }
  }
  return absl::OkStatus();
}

// See exceptions.h for the shape.
absl::Status VerifyInvoke(const Dag& dag, BlockId id,
                          const IdVector<BlockId, uint32_t>& num_predecessors) {
  const Block& block = dag.block(id);
  const Node& exit = dag.node(block.terminator);
  const ValueId glue = exit.opcode == Opcode::kBr ? dag.GlueIn(exit) : ValueId();
  if (!block.invoke)
    return glue ? BadBlock(id, "has glue on its br, but is no invoke") : absl::OkStatus();
  if (!dag.exceptions.personality) return BadBlock(id, "is an invoke, which needs a personality");
  if (!glue || !dag.Is(glue, Opcode::kCall) || dag.ChainIn(exit) != dag.ChainOut(dag.Def(glue)))
    return BadBlock(id, "is an invoke, so it must end in a br with the chain and glue of a call");
  if (!dag.mem_operand(dag.MemOperandOf(dag.Def(glue))).may_not_return)
    return BadNode(dag, dag.NodeOf(glue), "an invoke's call must be marked may_not_return");
  const auto is_own = [&](const Successor& edge) {
    return num_predecessors[edge.block] == 1 && !dag.block(edge.block).label;
  };
  if (block.successors.size() != 2 || !std::ranges::all_of(block.successors, is_own))
    return BadBlock(id, "is an invoke, so it needs two successors that nothing else reaches");
  return absl::OkStatus();
}

absl::Status VerifyEdgesAndPhis(const Dag& dag) {
  absl::flat_hash_set<std::pair<BlockId, BlockId>> edges;
  IdVector<BlockId, uint32_t> num_predecessors(dag.num_blocks());
  for (const BlockId id : dag.block_order()) {
    for (const Successor& successor : dag.block(id).successors) {
      if (!dag.block(successor.block).terminator) return BadBlock(successor.block, "is unfinished");
      if (!edges.emplace(id, successor.block).second) return BadBlock(id, "repeats a successor");
      ++num_predecessors[successor.block];
    }
  }
  for (const BlockId id : dag.block_order())
    CHAINDAG_RETURN_IF_ERROR(VerifyInvoke(dag, id, num_predecessors));
  IdVector<NodeId, uint32_t> num_inputs(dag.num_nodes());
  for (const PhiInput& input : dag.phi_inputs) {
    const NodeId phi = dag.NodeOf(input.phi);
    if (!edges.contains({input.from, dag.node(phi).block})) {
      return BadNode(dag, phi, "an input comes from a block that is no predecessor");
    }
    if (dag.block(input.from).invoke) return BadNode(dag, phi, "an invoke's successor has no phis");
    if (dag.TypeOf(input.phi) != dag.TypeOf(input.value)) {
      return BadNode(dag, phi, "an input has another type");
    }
    ++num_inputs[phi];
  }
  for (const NodeId id : num_inputs.ids()) {
    const Node& node = dag.node(id);
    if (node.opcode == Opcode::kPhi && num_inputs[id] != num_predecessors[node.block]) {
      return BadNode(dag, id, "a phi needs one input for each predecessor");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status VerifyDag(const Dag& dag) {
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    CHAINDAG_RETURN_IF_ERROR(VerifyNode(dag, id));
  }
  IdVector<NodeId, bool> followed(dag.num_nodes());
  for (const BlockId id : dag.block_order()) {
    if (!dag.block(id).terminator) return BadBlock(id, "has no terminator");
    CHAINDAG_RETURN_IF_ERROR(VerifyEffectsAreKept(dag, id, followed));
  }
  return VerifyEdgesAndPhis(dag);
}

}  // namespace chaindag
