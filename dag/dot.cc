#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "chaindag/dag/print.h"
#include "text/node_printer.h"

namespace chaindag {
namespace {

// Graphviz reads escapes and HTML entities even in a quoted label.
std::string Quoted(const std::string& text) {
  return absl::StrCat(
      "\"",
      absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}}),
      "\"");
}

const char* EdgeStyle(Type type) {
  if (type.is_chain()) return " [color=blue, style=dashed]";
  if (type.is_glue()) return " [color=red, style=bold]";
  return type.is_flags() ? " [color=darkgreen]" : "";
}

std::string NodeStatement(const Dag& dag, NodeId id, const TargetNames& names) {
  const Node& node = dag.node(id);
  text::NodePrinter printer(dag, names);
  std::string label = printer.Title(node);
  if (!IsLeaf(node.opcode))
    absl::StrAppend(&label, "\n", printer.Name(id), ": ", printer.ResultTypes(node));
  const MemOperandId operand = dag.MemOperandOf(node);
  const bool is_volatile = operand && dag.mem_operand(operand).is_volatile;
  return absl::StrCat("    t", id.index(), " [label=", Quoted(label),
                      is_volatile ? ", style=filled, fillcolor=gold" : "", "];\n");
}

}  // namespace

std::string PrintDot(const Dag& dag, const TargetNames& names) {
  std::string floating;
  std::string edges;
  IdVector<BlockId, std::string> clusters(dag.num_blocks());
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    (node.block ? clusters[node.block] : floating) += NodeStatement(dag, id, names);
    for (const ValueId operand : dag.Operands(node)) {
      absl::StrAppend(&edges, "  t", dag.NodeOf(operand).index(), " -> t", id.index(),
                      EdgeStyle(dag.TypeOf(operand)), ";\n");
    }
  }
  for (const PhiInput& input : dag.phi_inputs) {
    absl::StrAppend(&edges, "  t", dag.NodeOf(input.value).index(), " -> t",
                    dag.NodeOf(input.phi).index(), " [style=dotted, constraint=false];\n");
  }
  const std::string name = dag.function() ? dag.module().DisplayName(dag.function()) : "";
  std::string text =
      absl::StrCat("digraph {\n  label=", Quoted(name), ";\n  node [shape=box];\n", floating);
  for (const BlockId id : dag.block_order()) {
    absl::StrAppend(&text, "  subgraph cluster_", id.index(), " {\n    label=\"bb.", id.index(),
                    "\";\n", clusters[id], "  }\n");
  }
  return absl::StrCat(text, edges, "}\n");
}

}  // namespace chaindag
