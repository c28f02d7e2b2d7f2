#include "trace/annotator.h"

#include <algorithm>
#include <iterator>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Piece = FunctionTrace::Piece;

constexpr size_t kPredecessorsShown = 5;

void SortUnique(std::vector<SourceLineId>& lines) {
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
}

}  // namespace

void Annotator::AddPosition(Piece& piece, PositionId id) {
  const DebugInfo& info = dag_.module().debug_info;
  for (; id; id = info.positions[id].inlined_at) {
    const DebugInfo::Position& given = info.positions[id];
    const auto [entry, is_new] =
        subprogram_numbers_.try_emplace({given.subprogram, given.file}, subprograms_.size());
    if (is_new) {
      const DebugInfo::Subprogram& subprogram = info.subprograms[given.subprogram];
      subprograms_.push_back({.name = subprogram.name,
                              .file = info.files[given.file],
                              .directory = info.directory,
                              .line = subprogram.file == given.file ? subprogram.line : 0});
    }
    const FunctionTrace::Position position = {entry->second, given.line};
    if (!absl::c_linear_search(piece.positions, position)) piece.positions.push_back(position);
  }
}

Piece Annotator::OfLine(SourceLineId id) {
  const SourceMap::Line& line = source_.lines()[id];
  Piece piece = {.text = line.text, .computes = {id}};
  AddPosition(piece, line.position);
  return piece;
}

Piece Annotator::OfNodes(std::string text, absl::Span<const NodeId> nodes) {
  Piece piece = {.text = std::move(text)};
  const auto read = [&](ValueId value) {
    absl::c_copy(source_.LinesOf(dag_.NodeOf(value)), std::back_inserter(piece.reads));
  };
  for (const NodeId id : nodes) {
    const Node& node = dag_.node(id);
    absl::c_copy(source_.LinesOf(id), std::back_inserter(piece.computes));
    absl::c_for_each(dag_.DataOperands(node), read);
    if (const auto phi = PhiInputs().find(id); phi != PhiInputs().end()) {
      for (const PhiInput& input : phi->second) read(input.value);
    }
    const MemOperandId memory = dag_.MemOperandOf(node);
    piece.is_volatile |= memory && dag_.mem_operand(memory).is_volatile;
    // A phi or a floating node has the position of whatever first needed it.
    if (!node.block) continue;
    if (node.opcode != Opcode::kPhi) AddPosition(piece, dag_.PositionOf(id));
    for (const SourceLineId line : source_.LinesOf(id))
      AddPosition(piece, source_.lines()[line].position);
  }
  SortUnique(piece.computes);
  SortUnique(piece.reads);
  return piece;
}

Piece Annotator::OfInstr(std::string text, InstrId id) {
  Piece piece = OfNodes(std::move(text), report_.covers[id]);
  // Of several instructions for one match, only one makes the access.
  piece.is_volatile &= static_cast<bool>(function_.instr(id).memory[0]);
  AddPosition(piece, function_.PositionOf(id));
  return piece;
}

Piece Annotator::OfPhi(std::string text, VReg reg) {
  if (reg.index() >= report_.phis.size() || !report_.phis[reg]) return {.text = std::move(text)};
  return OfNodes(std::move(text), {report_.phis[reg]});
}

std::string Annotator::WordsFor(BlockId id) const {
  const absl::Span<const Successor> successors = function_.block(id).successors;
  const bool is_added = id.index() >= dag_.num_blocks();
  const std::string name =
      source_.BlockName(dag_, is_added && successors.size() == 1 ? successors[0].block : id);
  if (name.empty()) return "";
  if (is_added) return absl::StrCat("before ", name);
  return dag_.block(id).source == id ? name : absl::StrCat("in ", name);
}

std::string Annotator::NameOf(BlockId id) const {
  const std::string words = WordsFor(id);
  return absl::StrCat("bb.", id.index(), words.empty() ? "" : absl::StrCat(" (", words, ")"));
}

Piece Annotator::Heading(BlockId id) const {
  std::vector<std::string> from;
  for (const BlockId each : function_.block(id).predecessors)
    from.push_back(absl::StrCat("bb.", each.index()));
  if (from.size() > kPredecessorsShown + 1) {
    from[kPredecessorsShown] = absl::StrCat("and ", from.size() - kPredecessorsShown, " more");
    from.resize(kPredecessorsShown + 1);
  }
  return {.text = absl::StrCat(NameOf(id), ":"),
          .is_heading = true,
          .block = id,
          .note = from.empty() ? "" : absl::StrCat("from ", absl::StrJoin(from, ", "))};
}

std::string Annotator::TerminatorText(InstrId id, BlockId block) const {
  std::string text = PrintInstr(function_, id);
  const MachineBlock& own = function_.block(block);
  std::vector<std::string> others;
  std::vector<std::pair<std::string, std::string>> named;
  for (size_t i = 0; i < own.successors.size(); ++i) {
    const auto is_it = [&](const Operand& operand) {
      return operand.kind == Operand::Kind::kSuccessor && operand.id == i;
    };
    if (absl::c_any_of(function_.operands(id), is_it)) {
      named.emplace_back(absl::StrCat("successor.", i), NameOf(own.successors[i].block));
    } else {
      others.push_back(NameOf(own.successors[i].block));
    }
  }
  absl::StrReplaceAll(named, &text);
  if (others.empty()) return text;
  return absl::StrCat(text, named.empty() ? ", to " : ", else ", absl::StrJoin(others, ", "));
}

IdVector<BlockId, std::vector<Annotator::Phi>> Annotator::Phis() const {
  IdVector<BlockId, std::vector<Phi>> phis(function_.num_blocks());
  absl::flat_hash_map<VReg, size_t> places;
  for (const BlockId from : function_.layout) {
    const MachineBlock& block = function_.block(from);
    for (const PhiMove& move : block.phi_moves) {
      std::vector<Phi>& own = phis[block.successors[move.successor].block];
      const auto [place, is_new] = places.try_emplace(move.to, own.size());
      if (is_new) own.push_back({.reg = move.to});
      own[place->second].inputs.emplace_back(move.from, from);
    }
  }
  return phis;
}

const absl::flat_hash_map<NodeId, std::vector<PhiInput>>& Annotator::PhiInputs() {
  if (phi_inputs_.empty()) {
    for (const PhiInput& input : dag_.phi_inputs)
      phi_inputs_[dag_.NodeOf(input.phi)].push_back(input);
  }
  return phi_inputs_;
}

}  // namespace chaindag
