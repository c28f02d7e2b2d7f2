#include "tracer.h"

#include <algorithm>
#include <iterator>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Graph = FunctionTrace::Graph;
using EdgeKind = FunctionTrace::Edge::Kind;

EdgeKind KindOf(Type type) {
  if (type.is_chain()) return EdgeKind::kChain;
  if (type.is_glue()) return EdgeKind::kGlue;
  return type.is_flags() ? EdgeKind::kFlags : EdgeKind::kValue;
}

size_t AddNode(Graph& graph, FunctionTrace::Piece piece) {
  graph.nodes.push_back(std::move(piece));
  return graph.nodes.size() - 1;
}

// The builder leaves nodes that nothing reaches, such as each lane of a vector compare.
IdVector<NodeId, uint8_t> LiveNodes(const Dag& dag) {
  IdVector<NodeId, uint8_t> live(dag.num_nodes());
  for (const BlockId block : dag.block_order()) live[dag.block(block).terminator] = true;
  for (const PhiInput& input : dag.phi_inputs) live[dag.NodeOf(input.value)] = true;
  for (uint32_t index = dag.num_nodes(); index-- > 0;) {
    if (!live[NodeId(index)]) continue;
    for (const ValueId operand : dag.Operands(dag.node(NodeId(index))))
      live[dag.NodeOf(operand)] = true;
  }
  return live;
}

void SortUnique(std::vector<SourceLineId>& lines) {
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
}

}  // namespace

Tracer::Piece Tracer::PieceOf(std::string text, absl::Span<const NodeId> nodes) const {
  Piece piece = {.text = std::move(text)};
  for (const NodeId id : nodes) {
    const Node& node = dag_.node(id);
    absl::c_copy(source.LinesOf(id), std::back_inserter(piece.computes));
    for (const ValueId operand : dag_.DataOperands(node)) {
      absl::c_copy(source.LinesOf(dag_.NodeOf(operand)), std::back_inserter(piece.reads));
    }
    const MemOperandId memory = dag_.MemOperandOf(node);
    piece.is_volatile |= memory && dag_.mem_operand(memory).is_volatile;
  }
  SortUnique(piece.computes);
  SortUnique(piece.reads);
  return piece;
}

Tracer::Piece Tracer::PieceOf(std::string text, InstrId id) const {
  if (id.index() >= report.covers.size()) return {.text = std::move(text)};
  Piece piece = PieceOf(std::move(text), report.covers[id]);
  // Of several instructions for one match, only one makes the access.
  piece.is_volatile &= static_cast<bool>(function_.instr(id).memory[0]);
  return piece;
}

void Tracer::FollowReplacements() {
  report.covers.resize(function_.num_instrs());
  for (const auto& [old, fresh] : replacements_) report.covers[fresh] = report.covers[old];
  replacements_.clear();
}

std::vector<Tracer::Piece> Tracer::Folds() const {
  std::vector<const SelectionReport::Fold*> order;
  for (const SelectionReport::Fold& fold : report.folds) order.push_back(&fold);
  std::ranges::sort(order, {}, [](const auto* fold) { return std::pair(fold->root, fold); });
  std::vector<Piece> pieces;
  BlockId block;
  for (const SelectionReport::Fold* fold : order) {
    if (const BlockId own = dag_.node(fold->root).block; own && own != block) {
      block = own;
      pieces.push_back({.text = absl::StrCat("bb.", block.index(), ":")});
    }
    std::vector<NodeId> nodes = fold->nodes;
    nodes.push_back(fold->root);
    pieces.push_back(
        PieceOf(fold->refusal.empty()
                    ? absl::StrCat("  folded ", fold->what)
                    : absl::StrCat("  refused ", fold->what, "\n    because ",
                                   absl::StrReplaceAll(fold->refusal, {{"\n", "\n      "}})),
                nodes));
    pieces.back().reads.clear();
    pieces.back().is_volatile = false;
  }
  if (pieces.empty()) pieces.push_back({.text = "  no pattern offers a fold"});
  return pieces;
}

std::string Tracer::Explanation() const {
  std::string text =
      absl::StrCat("*** Folds in @",
                   absl::Utf8SafeCEscape(dag_.module().DisplayName(dag_.function())), " ***\n");
  for (const Piece& piece : Folds()) absl::StrAppend(&text, piece.text, "\n");
  return text;
}

// Each leaf is drawn once for each use, which keeps edges short.
std::vector<Graph> Tracer::DrawDag() const {
  IdVector<BlockId, Graph> graphs(dag_.num_blocks());
  IdVector<NodeId, size_t> places(dag_.num_nodes());
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, size_t> visitors;  // By block and node.
  const auto add = [&](BlockId block, NodeId id) {
    const Node& node = dag_.node(id);
    std::string text = source.Describe(dag_, id);
    if (node.opcode == Opcode::kCopyFromReg || node.opcode == Opcode::kCopyToReg) {
      absl::StrAppend(&text, " $", function_.target().reg(node.reg()).name);
    } else if (node.opcode == Opcode::kMachine) {
      absl::StrAppend(&text, " ", function_.target().instr(node.imm).name);
    }
    if (node.block == block) {
      std::vector<std::string> types;
      for (const ValueId result : node.results()) types.push_back(dag_.TypeOf(result).name());
      absl::StrAppend(&text, "\nt", id.index(), ": ", absl::StrJoin(types, ","));
    } else if (!IsLeaf(node.opcode)) {
      absl::StrAppend(&text, " (t", id.index(), ")");
    }
    Piece piece = PieceOf(std::move(text), {id});
    piece.is_outside = node.block != block;
    if (piece.is_outside)
      piece = {.text = piece.text, .computes = piece.computes, .is_outside = true};
    return AddNode(graphs[block], std::move(piece));
  };
  const IdVector<NodeId, uint8_t> live = LiveNodes(dag_);
  for (const NodeId id : IdRange<NodeId>(0, dag_.num_nodes())) {
    const BlockId block = dag_.node(id).block;
    if (!block || !live[id]) continue;
    places[id] = add(block, id);
    for (const ValueId operand : dag_.Operands(dag_.node(id))) {
      const NodeId def = dag_.NodeOf(operand);
      size_t from = places[def];
      if (!dag_.node(def).block && operand != Dag::EntryToken()) {
        from = add(block, def);
      } else if (dag_.node(def).block != block) {
        const auto [entry, is_new] = visitors.try_emplace({block.index(), def.index()});
        if (is_new) entry->second = add(block, def);
        from = entry->second;
      }
      graphs[block].edges.push_back({from, places[id], KindOf(dag_.TypeOf(operand))});
    }
  }
  std::vector<Graph> ordered;
  for (const BlockId block : dag_.block_order()) {
    ordered.push_back(std::move(graphs[block]));
    ordered.back().block = block;
  }
  return ordered;
}

void Tracer::NoteSelected(const SelectedBlock& selected) {
  Graph& graph = trace_.selected.emplace_back();
  graph.block = selected.block;
  absl::flat_hash_map<uint32_t, size_t> writers;  // By virtual register.
  std::vector<std::pair<VReg, size_t>> readers;
  const auto add = [&](InstrId id) {
    std::string text = PrintInstr(function_, id);
    // The name and the outputs. Edges show the inputs, and the schedule has the whole text.
    const absl::string_view name = function_.desc(id).name;
    if (function_.instr(id).opcode != kCopy) {
      const size_t equals = text.find(absl::StrCat(" = ", name));
      text = equals == std::string::npos ? std::string(name)
                                         : absl::StrCat(name, "\n", text.substr(0, equals));
    }
    const size_t node = AddNode(graph, PieceOf(std::move(text), id));
    for (const Operand& operand : function_.operands(id)) {
      if (!operand.is_virtual()) continue;
      if (operand.is_def) {
        writers.try_emplace(operand.id, node);
      } else {
        readers.emplace_back(operand.vreg(), node);
      }
    }
    return node;
  };
  for (const InstrId copy : selected.live_in_copies) add(copy);
  std::vector<std::pair<size_t, size_t>> units;  // The first node of each, and the last.
  for (const SelectedBlock::Unit& unit : selected.units) {
    const size_t first = graph.nodes.size();
    if (unit.num_instrs == 0) AddNode(graph, {.text = "TokenFactor"});
    for (const InstrId instr : selected.InstrsOf(unit)) {
      const size_t node = add(instr);
      if (node != first) graph.edges.push_back({node - 1, node, EdgeKind::kGlue});
    }
    units.emplace_back(first, graph.nodes.size() - 1);
  }
  for (const SelectedBlock::OrderEdge& edge : selected.order) {
    graph.edges.push_back({units[edge.before].second, units[edge.after].first, EdgeKind::kChain});
  }
  for (const auto& [reg, node] : readers) {
    const auto [writer, is_new] = writers.try_emplace(reg.index(), graph.nodes.size());
    if (is_new) AddNode(graph, {.text = absl::StrCat("%", reg.index()), .is_outside = true});
    graph.edges.push_back(
        {writer->second, node, function_.IsFlags(reg) ? EdgeKind::kFlags : EdgeKind::kValue});
  }
}

void Tracer::NoteSchedule() {
  FollowReplacements();
  report.phis.resize(function_.num_vregs());
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    trace_.schedule.push_back({.text = absl::StrCat("bb.", id.index(), ":")});
    for (const InstrId instr : block.instrs) {
      trace_.schedule.push_back(PieceOf(absl::StrCat("  ", PrintInstr(function_, instr)), instr));
    }
    for (const PhiMove& move : block.phi_moves) {
      const NodeId phi = report.phis[move.to];
      trace_.schedule.push_back(
          PieceOf(absl::StrCat("  phi %", move.to.index(), " = %", move.from.index(), " into bb.",
                               block.successors[move.successor].block.index()),
                  absl::MakeConstSpan(&phi, phi ? 1 : 0)));
    }
  }
}

void Tracer::ListAssembly(absl::string_view assembly) {
  auto extent = extents.begin();
  for (const absl::string_view line : absl::StrSplit(assembly, '\n', absl::SkipEmpty())) {
    const auto offset = static_cast<size_t>(line.data() - assembly.data());
    while (extent != extents.end() && extent->end <= offset) ++extent;
    const bool is_instr = extent != extents.end() && extent->begin <= offset;
    trace_.assembly.push_back(is_instr ? PieceOf(std::string(line), extent->instr)
                                       : Piece{.text = std::string(line)});
    if (is_instr && absl::StartsWith(line, "\t") && !absl::StartsWith(line, "\t.")) {
      ++trace_.instructions;
    }
  }
}

FunctionTrace Tracer::Finish(absl::string_view assembly) {
  FollowReplacements();
  trace_.source = source.lines();
  trace_.dag = DrawDag();
  std::ranges::reverse(trace_.selected);
  trace_.folds = Folds();
  ListAssembly(assembly);
  return std::move(trace_);
}

}  // namespace chaindag
