// Each block is drawn on its own. A value of another block appears as an *outside* node, and so
// does a phi of another block that takes one of this block's values. A phi lists its inputs.

#include "trace/graphs.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Graph = FunctionTrace::Graph;
using Piece = FunctionTrace::Piece;
using EdgeKind = FunctionTrace::Edge::Kind;

EdgeKind KindOf(Type type) {
  if (type.is_chain()) return EdgeKind::kChain;
  if (type.is_glue()) return EdgeKind::kGlue;
  return type.is_flags() ? EdgeKind::kFlags : EdgeKind::kValue;
}

size_t AddNode(Graph& graph, Piece piece) {
  graph.nodes.push_back(std::move(piece));
  return graph.nodes.size() - 1;
}

size_t AddOutside(Graph& graph, Piece piece) {
  return AddNode(
      graph,
      {.text = std::move(piece.text), .computes = std::move(piece.computes), .is_outside = true});
}

// The lines that a terminator's node ends with.
std::string Destinations(const Annotator& annotator, absl::Span<const Successor> successors,
                         bool is_direct) {
  std::string text;
  for (const Successor& successor : successors) {
    absl::StrAppend(&text, is_direct && !text.empty() ? "\nelse " : "\nto ",
                    annotator.NameOf(successor.block));
  }
  return text;
}

// The builder leaves nodes that nothing reaches, such as each lane of a vector compare.
IdVector<NodeId, uint8_t> LiveNodes(const Dag& dag) {
  IdVector<NodeId, uint8_t> live(dag.num_nodes());
  for (const BlockId block : dag.block_order()) live[dag.block(block).terminator] = true;
  for (const PhiInput& input : dag.phi_inputs)
    live[dag.NodeOf(input.phi)] = live[dag.NodeOf(input.value)] = true;
  for (uint32_t index = dag.num_nodes(); index-- > 0;) {
    if (!live[NodeId(index)]) continue;
    for (const ValueId operand : dag.Operands(dag.node(NodeId(index))))
      live[dag.NodeOf(operand)] = true;
  }
  return live;
}

class DagDrawer {
 public:
  explicit DagDrawer(Annotator& annotator)
      : annotator_(annotator),
        dag_(annotator.dag()),
        source_(annotator.source()),
        graphs_(dag_.num_blocks()),
        places_(dag_.num_nodes()) {}

  std::vector<Graph> Draw() {
    const IdVector<NodeId, uint8_t> live = LiveNodes(dag_);
    for (const NodeId id : live.ids()) {
      if (live[id] && dag_.node(id).block) AddWithOperands(id);
    }
    for (const PhiInput& input : dag_.phi_inputs) AddEdgeToPhi(input);
    std::vector<Graph> ordered;
    for (const BlockId block : dag_.block_order()) {
      ordered.push_back(std::move(graphs_[block]));
      ordered.back().block = block;
      ordered.back().heading = annotator_.Heading(block);
    }
    return ordered;
  }

 private:
  std::string Title(NodeId id) const {
    const Node& node = dag_.node(id);
    const Target& target = annotator_.function().target();
    std::string text = source_.Describe(dag_, id);
    if (node.opcode == Opcode::kCopyFromReg || node.opcode == Opcode::kCopyToReg)
      absl::StrAppend(&text, "\n$", target.reg(node.reg()).name);
    if (node.opcode == Opcode::kMachine) absl::StrAppend(&text, " ", target.instr(node.imm).name);
    return text;
  }

  std::string ShortName(NodeId id) const {
    if (IsLeaf(dag_.node(id).opcode)) return source_.Describe(dag_, id);
    const std::string name = source_.ValueName(id);
    return name.empty() ? absl::StrCat("t", id.index()) : name;
  }

  std::string Label(NodeId id) {
    const Node& node = dag_.node(id);
    std::string text = Title(id);
    for (const ValueId operand : dag_.Operands(node)) {
      if (dag_.Is(operand, Opcode::kCondition))
        absl::StrAppend(&text, " ", NameOf(dag_.Def(operand).cond()));
    }
    if (const auto phi = annotator_.PhiInputs().find(id); phi != annotator_.PhiInputs().end()) {
      for (const PhiInput& input : phi->second)
        absl::StrAppend(&text, "\n", ShortName(dag_.NodeOf(input.value)), " from bb.",
                        input.from.index());
    }
    if (IsTerminator(node.opcode)) {
      text += Destinations(annotator_, dag_.block(node.block).successors,
                           node.opcode != Opcode::kBrIndirect);
    }
    std::vector<std::string> types;
    for (const ValueId result : node.results()) types.push_back(dag_.TypeOf(result).name());
    return absl::StrCat(text, "\nt", id.index(), ": ", absl::StrJoin(types, ","));
  }

  // Each leaf is drawn once for each use, which keeps edges short.
  size_t PlaceIn(BlockId block, NodeId id) {
    const Node& node = dag_.node(id);
    if (node.block == block) return places_[id];
    const auto [entry, is_new] = visitors_.try_emplace({block, id});
    if (is_new || (!node.block && id != dag_.NodeOf(Dag::EntryToken()))) {
      const std::string number = IsLeaf(node.opcode) ? "" : absl::StrCat(" (t", id.index(), ")");
      const std::string name = node.block ? source_.ValueName(id) : "";
      entry->second = AddOutside(
          graphs_[block], annotator_.OfNodes((name.empty() ? Title(id) : name) + number, {id}));
    }
    return entry->second;
  }

  void AddWithOperands(NodeId id) {
    const Node& node = dag_.node(id);
    Graph& graph = graphs_[node.block];
    places_[id] = AddNode(graph, annotator_.OfNodes(Label(id), {id}));
    for (const ValueId operand : dag_.Operands(node)) {
      if (dag_.Is(operand, Opcode::kCondition) || dag_.Is(operand, Opcode::kBlock)) continue;
      graph.edges.push_back(
          {PlaceIn(node.block, dag_.NodeOf(operand)), places_[id], KindOf(dag_.TypeOf(operand))});
    }
  }

  // It is drawn in the block that computes the value.
  void AddEdgeToPhi(const PhiInput& input) {
    const NodeId value = dag_.NodeOf(input.value);
    const NodeId phi = dag_.NodeOf(input.phi);
    const BlockId block = dag_.node(value).block;
    if (!block || !fed_phis_.insert({value, phi}).second) return;
    Graph& graph = graphs_[block];
    const size_t to =
        dag_.node(phi).block == block
            ? places_[phi]
            : AddOutside(graph, annotator_.OfNodes(absl::StrCat(Title(phi), "\nin bb.",
                                                                dag_.node(phi).block.index()),
                                                   {phi}));
    graph.edges.push_back({places_[value], to, EdgeKind::kPhi});
  }

  Annotator& annotator_;
  const Dag& dag_;
  const SourceMap& source_;
  IdVector<BlockId, Graph> graphs_;
  IdVector<NodeId, size_t> places_;  // In the graph of the node's own block.
  absl::flat_hash_map<std::pair<BlockId, NodeId>, size_t> visitors_;
  absl::flat_hash_set<std::pair<NodeId, NodeId>> fed_phis_;
};

// Moves each node after its inputs, and otherwise keeps their order. Units are in the order of
// their roots, so one into which a load was folded may follow a unit that must wait for that load.
Graph InTopologicalOrder(Graph graph) {
  std::vector<std::vector<size_t>> inputs(graph.nodes.size());
  for (const FunctionTrace::Edge& edge : graph.edges) {
    if (edge.kind != EdgeKind::kPhi) inputs[edge.to].push_back(edge.from);
  }
  std::vector<Piece> nodes;
  std::vector<std::optional<size_t>> places(graph.nodes.size());
  for (size_t root = 0; root < graph.nodes.size(); ++root) {
    for (std::vector<size_t> path = {root}; !path.empty();) {
      const size_t node = path.back();
      if (!inputs[node].empty()) {
        path.push_back(inputs[node].back());
        inputs[node].pop_back();
        continue;
      }
      path.pop_back();
      if (places[node]) continue;
      places[node] = nodes.size();
      nodes.push_back(std::move(graph.nodes[node]));
    }
  }
  graph.nodes = std::move(nodes);
  for (FunctionTrace::Edge& edge : graph.edges)
    edge = {*places[edge.from], *places[edge.to], edge.kind};
  return graph;
}

// Draws one block.
class SelectionDrawer {
 public:
  // `values` has a piece for each virtual register.
  SelectionDrawer(Annotator& annotator, const IdVector<VReg, Piece>& values)
      : annotator_(annotator), function_(annotator.function()), values_(values) {}

  Graph Draw(const SelectedBlock& selected, absl::Span<const Annotator::Phi> phis) {
    graph_.block = selected.block;
    graph_.heading = annotator_.Heading(selected.block);
    for (const Annotator::Phi& phi : phis) AddPhi(phi);
    for (const InstrId copy : selected.live_in_copies) AddInstr(copy);
    AddUnits(selected);
    const MachineBlock& block = function_.block(selected.block);
    if (!block.successors.empty()) {
      const InstrId terminator = selected.InstrsOf(selected.units.back()).back();
      const bool is_direct = absl::c_any_of(
          function_.operands(terminator),
          [](const Operand& operand) { return operand.kind == Operand::Kind::kSuccessor; });
      graph_.nodes.back().text += Destinations(annotator_, block.successors, is_direct);
    }
    for (const PhiMove& move : block.phi_moves)
      AddEdgeToPhi(move, block.successors[move.successor].block);
    for (const auto& [reg, node] : readers_) {
      const auto [writer, is_new] = writers_.try_emplace(reg);
      if (is_new) writer->second = AddOutside(graph_, values_[reg]);
      graph_.edges.push_back(
          {writer->second, node, function_.IsFlags(reg) ? EdgeKind::kFlags : EdgeKind::kValue});
    }
    return InTopologicalOrder(std::move(graph_));
  }

 private:
  void AddPhi(const Annotator::Phi& phi) {
    std::string text = absl::StrCat("phi %", phi.reg.index());
    for (const auto& [reg, from] : phi.inputs)
      absl::StrAppend(&text, "\n%", reg.index(), " from bb.", from.index());
    writers_[phi.reg] = AddNode(graph_, annotator_.OfPhi(std::move(text), phi.reg));
  }

  // The name and the outputs. Edges show the inputs, and the schedule has the whole text.
  size_t AddInstr(InstrId id) {
    std::string text = PrintInstr(function_, id);
    const absl::string_view name = function_.desc(id).name;
    if (function_.instr(id).opcode != kCopy) {
      const size_t equals = text.find(absl::StrCat(" = ", name));
      text = equals == std::string::npos ? std::string(name)
                                         : absl::StrCat(name, "\n", text.substr(0, equals));
    } else {
      text = absl::StrReplaceAll(text, {{" = ", " =\n"}});
    }
    const size_t node = AddNode(graph_, annotator_.OfInstr(std::move(text), id));
    for (const Operand& operand : function_.operands(id)) {
      if (!operand.is_virtual()) continue;
      if (operand.is_def) {
        writers_.try_emplace(operand.vreg(), node);
      } else {
        readers_.emplace_back(operand.vreg(), node);
      }
    }
    return node;
  }

  void AddUnits(const SelectedBlock& selected) {
    std::vector<std::pair<size_t, size_t>> units;  // The first node of each, and the last.
    for (const SelectedBlock::Unit& unit : selected.units) {
      const size_t first = graph_.nodes.size();
      if (unit.num_instrs == 0) AddNode(graph_, {.text = "TokenFactor"});
      for (const InstrId instr : selected.InstrsOf(unit)) {
        const size_t node = AddInstr(instr);
        if (node != first) graph_.edges.push_back({node - 1, node, EdgeKind::kGlue});
      }
      units.emplace_back(first, graph_.nodes.size() - 1);
    }
    for (const SelectedBlock::OrderEdge& edge : selected.order)
      graph_.edges.push_back(
          {units[edge.before].second, units[edge.after].first, EdgeKind::kChain});
  }

  void AddEdgeToPhi(const PhiMove& move, BlockId to) {
    const auto writer = writers_.find(move.from);
    if (writer == writers_.end()) return;
    const std::string text = absl::StrCat("phi %", move.to.index(), "\nin bb.", to.index());
    const size_t phi = to == graph_.block ? writers_.at(move.to)
                                          : AddOutside(graph_, annotator_.OfPhi(text, move.to));
    graph_.edges.push_back({writer->second, phi, EdgeKind::kPhi});
  }

  Annotator& annotator_;
  const MachineFunction& function_;
  const IdVector<VReg, Piece>& values_;
  Graph graph_;
  absl::flat_hash_map<VReg, size_t> writers_;
  std::vector<std::pair<VReg, size_t>> readers_;
};

IdVector<VReg, Piece> ValuesOf(Annotator& annotator, absl::Span<const SelectedBlock> blocks) {
  const MachineFunction& function = annotator.function();
  IdVector<VReg, Piece> values(function.num_vregs());
  for (const VReg reg : values.ids())
    values[reg] = annotator.OfPhi(absl::StrCat("%", reg.index()), reg);
  const auto note = [&](InstrId id) {
    for (const Operand& operand : function.operands(id)) {
      if (operand.is_virtual() && operand.is_def)
        values[operand.vreg()].computes = annotator.OfInstr("", id).computes;
    }
  };
  for (const SelectedBlock& block : blocks) {
    absl::c_for_each(block.live_in_copies, note);
    absl::c_for_each(block.instrs, note);
  }
  return values;
}

}  // namespace

Graph DrawFlow(const Annotator& annotator) {
  const MachineFunction& function = annotator.function();
  Graph graph;
  IdVector<BlockId, size_t> places(function.num_blocks());
  for (const BlockId id : function.layout)
    places[id] = AddNode(
        graph,
        {.text = absl::StrCat("bb.", id.index(), "\n", annotator.WordsFor(id)), .block = id});
  for (const BlockId id : function.layout) {
    for (const Successor& next : function.block(id).successors) {
      const auto [from, to] = std::pair(places[id], places[next.block]);
      graph.edges.push_back({from, to, to <= from ? EdgeKind::kBack : EdgeKind::kBranch});
    }
  }
  return graph;
}

std::vector<Graph> DrawDag(Annotator& annotator) { return DagDrawer(annotator).Draw(); }

std::vector<Graph> DrawSelected(Annotator& annotator, absl::Span<const SelectedBlock> blocks) {
  const IdVector<VReg, Piece> values = ValuesOf(annotator, blocks);
  const IdVector<BlockId, std::vector<Annotator::Phi>> phis = annotator.Phis();
  std::vector<Graph> graphs;
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block)
    graphs.push_back(SelectionDrawer(annotator, values).Draw(*block, phis[block->block]));
  return graphs;
}

}  // namespace chaindag
