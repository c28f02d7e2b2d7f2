#include "trace/listings.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Piece = FunctionTrace::Piece;

// The block whose label the line defines or mentions, as FunctionWriter spells it, or none.
BlockId LabelIn(absl::string_view line, const MachineFunction& function) {
  const std::string prefix = absl::StrCat(".LBB", function.symbol().index(), "_");
  const size_t at = line.find(prefix);
  if (at == absl::string_view::npos) return {};
  line.remove_prefix(at + prefix.size());
  uint32_t index = 0;
  const bool is_number =
      absl::SimpleAtoi(line.substr(0, line.find_first_not_of("0123456789")), &index);
  return is_number && index < function.num_blocks() ? BlockId(index) : BlockId();
}

}  // namespace

std::vector<Piece> ListInput(Annotator& annotator) {
  std::vector<Piece> pieces;
  BlockId block;
  for (const SourceLineId id : annotator.source().lines().ids()) {
    Piece& piece = pieces.emplace_back(annotator.OfLine(id));
    if (const BlockId opened = annotator.source().lines()[id].block) {
      block = opened;
      piece.is_heading = true;
      piece.note = absl::StrCat("bb.", block.index());
    }
    piece.block = block;
  }
  return pieces;
}

std::vector<Piece> ListFolds(Annotator& annotator, absl::Span<const SelectionReport::Fold> folds) {
  std::vector<const SelectionReport::Fold*> order;
  for (const SelectionReport::Fold& fold : folds) order.push_back(&fold);
  std::ranges::sort(order, {}, [](const auto* fold) { return std::pair(fold->root, fold); });
  std::vector<Piece> pieces;
  BlockId block;
  for (const SelectionReport::Fold* fold : order) {
    if (const BlockId own = annotator.dag().node(fold->root).block; own && own != block) {
      block = own;
      pieces.push_back(annotator.Heading(block));
      pieces.back().note.clear();
    }
    std::vector<NodeId> nodes = fold->nodes;
    nodes.push_back(fold->root);
    Piece& piece = pieces.emplace_back(annotator.OfNodes(
        fold->refusal.empty()
            ? absl::StrCat("  folded ", fold->what)
            : absl::StrCat("  refused ", fold->what, "\n    because ",
                           absl::StrReplaceAll(fold->refusal, {{"\n", "\n      "}})),
        nodes));
    piece.reads.clear();
    piece.is_volatile = false;
    piece.block = block;
  }
  if (pieces.empty()) pieces.push_back({.text = "  no pattern offers a fold"});
  return pieces;
}

std::vector<Piece> ListCode(Annotator& annotator) {
  const MachineFunction& function = annotator.function();
  const IdVector<BlockId, std::vector<Annotator::Phi>> phis = annotator.Phis();
  std::vector<Piece> pieces;
  for (const BlockId id : function.layout) {
    pieces.push_back(annotator.Heading(id));
    for (const Annotator::Phi& phi : phis[id]) {
      std::string text = absl::StrCat("  %", phi.reg.index(), " = phi");
      for (const char* separator = ""; const auto& [reg, from] : phi.inputs)
        absl::StrAppend(&text, std::exchange(separator, ","), "\n%", reg.index(), " from ",
                        annotator.NameOf(from));
      pieces.emplace_back(annotator.OfPhi(std::move(text), phi.reg)).block = id;
    }
    const std::vector<InstrId>& instrs = function.block(id).instrs;
    for (const InstrId instr : instrs) {
      const std::string text = instr == instrs.back() ? annotator.TerminatorText(instr, id)
                                                      : PrintInstr(function, instr);
      pieces.emplace_back(annotator.OfInstr(absl::StrCat("  ", text), instr)).block = id;
    }
  }
  return pieces;
}

void ListAssembly(Annotator& annotator, absl::string_view assembly,
                  absl::Span<const FunctionWriter::Extent> extents, FunctionTrace& trace) {
  const MachineFunction& function = annotator.function();
  const auto* extent = extents.begin();
  BlockId block;
  bool has_begun = false;
  for (const absl::string_view line : absl::StrSplit(assembly, '\n', absl::SkipEmpty())) {
    const auto offset = static_cast<size_t>(line.data() - assembly.data());
    while (extent != extents.end() && extent->end <= offset) ++extent;
    const bool is_instr = extent != extents.end() && extent->begin <= offset;
    Piece piece = is_instr ? annotator.OfInstr(std::string(line), extent->instr)
                           : Piece{.text = std::string(line)};
    BlockId label = LabelIn(line, function);
    if (!is_instr && absl::EndsWith(line, ":")) {
      // The first label is the function's own.
      if (!std::exchange(has_begun, true)) label = function.layout[0];
      piece.is_heading = static_cast<bool>(label);
    }
    if (label) piece.note = annotator.WordsFor(label);
    if (piece.is_heading) {
      block = label;
    } else if (extent == extents.end()) {
      block = {};
    }
    piece.block = block;
    trace.assembly.push_back(std::move(piece));
    if (is_instr && absl::StartsWith(line, "\t") && !absl::StartsWith(line, "\t."))
      ++trace.instructions;
  }
}

}  // namespace chaindag
