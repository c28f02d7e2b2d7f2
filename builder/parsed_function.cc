// A function that comes as text. Selection takes for granted what the builder guarantees, so that
// is checked here: legal types, runs of glue, and operands that dominate their users.

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/parse.h"
#include "chaindag/dag/print.h"
#include "control/dominators.h"
#include "lowering.h"

namespace chaindag {
namespace {

using enum Opcode;

const char* FaultInGlue(const Dag& dag, const Node& node) {
  const ValueId glue = dag.GlueIn(node);
  const Opcode from = glue ? dag.Def(glue).opcode : kEntryToken;
  const bool calls = node.opcode == kCall || node.opcode == kInlineAsm;
  const bool is_copy = node.opcode == kCopyToReg || node.opcode == kCopyFromReg;
  if (dag.TypeOf(node.result(node.num_results - 1)).is_glue() && !calls && !is_copy) {
    return "this opcode gives no glue";
  }
  if (!glue || node.opcode == kBr) return nullptr;  // The verifier has seen to an invoke's.
  if (node.opcode == kCopyFromReg) {
    const bool follows_call =
        from == kCall || from == kInlineAsm || (from == kCopyFromReg && dag.GlueIn(dag.Def(glue)));
    return follows_call ? nullptr : "only a call's results may be copied under glue";
  }
  if (!calls && !is_copy && node.opcode != kReturn && node.opcode != kTailCall) {
    return "this opcode takes no glue";
  }
  return from == kCopyToReg ? nullptr : "its glue must come from a CopyToReg";
}

bool FitsInstruction(const Dag& dag, const Target& target, const Node& node) {
  using Kind = OperandDesc::Kind;
  const InstrDesc& desc = target.instr(node.imm);
  if (node.imm < kNumPseudos || desc.num_outputs == 0 || desc.is_terminator || desc.is_call ||
      node.num_results != 1 || !target.IsLegal(dag.TypeOf(node.first_result)) ||
      desc.num_outputs + node.num_operands != desc.operands.size()) {
    return false;
  }
  return std::ranges::equal(desc.operands.subspan(desc.num_outputs), dag.Operands(node),
                            [&](const OperandDesc& input, ValueId value) {
                              if (input.kind == Kind::kImmediate) return dag.Is(value, kConstant);
                              if (input.kind == Kind::kSymbol) return dag.Is(value, kSymbol);
                              return input.kind != Kind::kCondition && input.kind != Kind::kBlock &&
                                     target.IsLegal(dag.TypeOf(value));
                            });
}

const char* FaultIn(const Dag& dag, const Target& target, const Dominators& dominators,
                    const Node& node) {
  const auto is_illegal = [&](ValueId value) {
    const Type type = dag.TypeOf(value);
    return (type.is_integer() || type.is_float()) && !target.IsLegal(type);
  };
  for (const ValueId result : node.results()) {
    if (is_illegal(result)) return "the target has no register for this type";
  }
  for (const ValueId operand : dag.Operands(node)) {
    const BlockId home = dag.Def(operand).block;
    if (home && !dominators.Dominates(home, node.block)) {
      return "an operand is not computed on every path to this node";
    }
  }
  if (node.opcode == kMachine && !FitsInstruction(dag, target, node)) {
    return "the node does not fit the instruction, which must compute one value";
  }
  return FaultInGlue(dag, node);
}

// A copy with no operands reads the register as its block finds it. `edges` has the edge of an
// invoke that leads to each block, if one does.
const char* FaultInLiveIn(const Node& node, const absl::flat_hash_map<BlockId, uint32_t>& edges,
                          const std::optional<ExceptionRegisters>& registers) {
  if (node.opcode != kCopyFromReg || node.num_operands != 0 || node.block == BlockId(0))
    return nullptr;
  const auto edge = edges.find(node.block);
  if (edge == edges.end()) return "only the entry block can read an argument's register";
  const bool is_set = edge->second == kReturnEdge || !registers ||
                      node.reg() == registers->exception || node.reg() == registers->selector;
  return is_set ? nullptr : "the unwinder leaves nothing in this register";
}

absl::Status CheckForSelection(const Dag& dag, const Target& target, const LoweringHooks& hooks) {
  if (!dag.function()) return absl::InvalidArgumentError("the function has no name");
  const auto fault_at = [&](const char* cause, NodeId id) {
    return absl::InvalidArgumentError(
        absl::StrCat(cause, ": ", PrintNode(dag, id, target.names())));
  };
  const Dominators dominators(dag);
  absl::flat_hash_map<BlockId, uint32_t> invoke_edges;
  for (const BlockId id : dag.block_order()) {
    if (!dag.block(id).invoke) continue;
    for (const uint32_t edge : {kReturnEdge, kUnwindEdge})
      invoke_edges[dag.block(id).successors[edge].block] = edge;
  }
  const std::optional<ExceptionRegisters> registers = hooks.RegistersAtLandingPad();
  IdVector<NodeId, bool> is_glued(dag.num_nodes());
  for (const NodeId id : is_glued.ids()) {
    if (const char* fault = FaultInLiveIn(dag.node(id), invoke_edges, registers))
      return fault_at(fault, id);
    if (const char* fault = FaultIn(dag, target, dominators, dag.node(id))) {
      return fault_at(fault, id);
    }
    if (const ValueId glue = dag.GlueIn(dag.node(id))) is_glued[dag.NodeOf(glue)] = true;
  }
  for (const NodeId id : is_glued.ids()) {
    if (dag.node(id).opcode == kCopyToReg && !is_glued[id] && !dag.ChainOut(dag.node(id))) {
      return fault_at("nothing takes this copy's glue, so it would be lost", id);
    }
  }
  for (const PhiInput& input : dag.phi_inputs) {
    const BlockId home = dag.Def(input.value).block;
    if (home && !dominators.Dominates(home, input.from)) {
      return fault_at("an input is not computed on every path to its edge", dag.NodeOf(input.phi));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Builder::ParseFunction(absl::string_view text) {
  Lowering& lowering = *lowering_;
  lowering.Reset({}, {.assume_valid_ssa = true});  // CheckForSelection sees to that.
  lowering.function.status = ParseDag(text, lowering.dag, target().names());
  if (status().ok()) lowering.function.status = CheckForSelection(dag(), target(), lowering.hooks);
  lowering.function.blocks.resize(dag().num_blocks());
  return EndFunction();
}

}  // namespace chaindag
