#include "chaindag/dag/print.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "node_text.h"

namespace chaindag {
namespace {

std::string SymbolText(const Module& module, SymbolId symbol) {
  return absl::StrCat("@", absl::Utf8SafeCEscape(module.DisplayName(symbol)));
}

std::string OffsetText(int64_t offset) { return offset == 0 ? "" : absl::StrFormat("%+d", offset); }

const char* ActionText(const MemOperand& operand) {
  static constexpr const char* kKinds[] = {"",      "fence",    "call",     "asm",
                                           "stack", "lifetime", "division", "exit"};
  if (operand.kind != MemOperand::Kind::kAccess) return kKinds[static_cast<int>(operand.kind)];
  if (!operand.writes) return "load";
  return operand.reads ? "update" : "store";
}

std::string PayloadText(const Dag& dag, const Node& node, const TargetNames& names) {
  switch (node.opcode) {
    case Opcode::kConstant:
      return absl::StrCat(node.imm);
    case Opcode::kSymbol:
      return absl::StrCat(node.symbol() ? SymbolText(dag.module(), node.symbol()) : "?",
                          OffsetText(node.imm),
                          node.variant != 0 ? absl::StrCat(", variant ", node.variant) : "");
    case Opcode::kFrameIndex:
      return absl::StrCat(node.ref);
    case Opcode::kCopyFromReg:
    case Opcode::kCopyToReg:
      return absl::StrCat("$",
                          names.reg ? std::string(names.reg(node.reg())) : absl::StrCat(node.imm));
    case Opcode::kMachine:
      return names.instruction ? std::string(names.instruction(node.imm)) : absl::StrCat(node.imm);
    case Opcode::kInlineAsm:
      return absl::StrCat("\"", absl::Utf8SafeCEscape(dag.asm_blocks[node.imm].text), "\"");
    default:
      break;
  }
  const MemOperandId operand = dag.MemOperandOf(node);
  return operand ? PrintMemOperand(dag.module(), dag.mem_operand(operand)) : "";
}

std::string OperandText(const Dag& dag, ValueId value, const TargetNames& names) {
  const Node& def = dag.Def(value);
  if (IsLeaf(def.opcode) && def.opcode != Opcode::kEntryToken) return NodeTitle(dag, def, names);
  const uint32_t result = value.index() - def.first_result.index();
  return absl::StrCat("t", dag.NodeOf(value).index(), result != 0 ? absl::StrCat(":", result) : "");
}

}  // namespace

std::string PrintMemOperand(const Module& module, const MemOperand& operand) {
  static constexpr const char* kOrderings[] = {"",         "unordered ", "monotonic ", "acquire ",
                                               "release ", "acq_rel ",   "seq_cst "};
  std::string text =
      absl::StrCat(operand.is_volatile ? "volatile " : "", operand.invariant ? "invariant " : "",
                   kOrderings[static_cast<int>(operand.ordering)], ActionText(operand));
  if (operand.kind == MemOperand::Kind::kAccess) {
    absl::StrAppend(&text, " ", operand.size, ", align ", operand.align());
  }
  if (operand.object.is_identified()) {
    absl::StrAppend(&text, ", ",
                    operand.object.kind == MemObject::Kind::kGlobal
                        ? SymbolText(module, SymbolId(operand.object.id))
                        : absl::StrCat("frame.", operand.object.id),
                    operand.base == MemOperand::kObjectStart ? OffsetText(operand.offset) : "+?");
  }
  return text;
}

std::string ResultTypes(const Dag& dag, const Node& node) {
  std::vector<std::string> types;
  for (const ValueId result : node.results()) types.push_back(dag.TypeOf(result).name());
  return absl::StrJoin(types, ",");
}

std::string NodeTitle(const Dag& dag, const Node& node, const TargetNames& names) {
  if (node.opcode == Opcode::kCondition) return std::string(NameOf(node.cond()));
  if (node.opcode == Opcode::kBlock) return absl::StrCat("bb.", node.ref);
  std::string title(InfoOf(node.opcode).name);
  if (IsLeaf(node.opcode) && node.opcode != Opcode::kEntryToken) {
    absl::StrAppend(&title, ":", ResultTypes(dag, node));
  }
  const std::string payload = PayloadText(dag, node, names);
  return payload.empty() ? title : absl::StrCat(title, "<", payload, ">");
}

std::string PrintNode(const Dag& dag, NodeId id, const TargetNames& names) {
  const Node& node = dag.node(id);
  std::string line = absl::StrCat("t", id.index(), ": ", ResultTypes(dag, node), " = ",
                                  NodeTitle(dag, node, names));
  const char* separator = " ";
  for (const ValueId operand : dag.Operands(node)) {
    absl::StrAppend(&line, separator, OperandText(dag, operand, names));
    separator = ", ";
  }
  return line;
}

std::string PrintDag(const Dag& dag, const TargetNames& names) {
  IdVector<NodeId, std::string> inputs(dag.num_nodes());
  for (const PhiInput& input : dag.phi_inputs) {
    absl::StrAppend(&inputs[dag.NodeOf(input.phi)], " [", OperandText(dag, input.value, names),
                    ", bb.", input.from.index(), "]");
  }
  std::string text = absl::StrCat(
      "function ", dag.function() ? SymbolText(dag.module(), dag.function()) : "", "\n");
  IdVector<BlockId, std::string> bodies(dag.num_blocks());
  IdVector<BlockId, std::string> phis(dag.num_blocks());
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    if (IsLeaf(node.opcode) && node.opcode != Opcode::kEntryToken) continue;
    std::string* place = &text;
    if (node.block) place = node.opcode == Opcode::kPhi ? &phis[node.block] : &bodies[node.block];
    absl::StrAppend(place, "  ", PrintNode(dag, id, names), inputs[id], "\n");
  }
  for (const BlockId id : dag.block_order()) {
    absl::StrAppend(&text, "bb.", id.index(), ":");
    const char* separator = " -> ";
    for (const Successor& successor : dag.block(id).successors) {
      absl::StrAppend(&text, separator, "bb.", successor.block.index());
      separator = ", ";
    }
    absl::StrAppend(&text, "\n", phis[id], bodies[id]);
  }
  return text;
}

}  // namespace chaindag
