// Reads a function a line at a time: its version, declarations and blocks.

#include "chaindag/dag/parse.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "chaindag/dag/verify.h"
#include "declarations.h"
#include "exceptions.h"
#include "node_reader.h"
#include "scanner.h"
#include "words.h"

namespace chaindag {
namespace text {
namespace {

class Parser {
 public:
  Parser(absl::string_view text, Dag& dag, const TargetNames& names)
      : in_(text),
        dag_(dag),
        declarations_(in_, dag, names, text.size()),
        nodes_(in_, dag, declarations_, names.pointer_type) {}

  absl::Status Run() {
    if (in_.NextStatement() && in_.AcceptWord("dag")) ReadVersion();
    while (in_.NextStatement()) {
      ReadStatement();
      EndLine();
    }
    if (dag_.block_order().empty() || !has_begun_) {
      in_.Fail(in_.Here(), "the text has no block: the first starts with \"bb.0:\"");
    }
    CheckLastBlockEnded();
    if (!in_.ok()) return in_.status();
    nodes_.Finish();
    declarations_.KeepNumbers();
    if (in_.ok()) Verify();
    return in_.status();
  }

 private:
  void EndLine() {
    if (!in_.AtLineEnd()) in_.Expected("the end of the line");
  }

  void ReadVersion() {
    const Scanner::Place place = in_.Here();
    const uint64_t version = in_.Unsigned(UINT64_MAX);
    if (version == 0) in_.Fail(place, "format versions count from 1");
    if (version > kDagTextVersion) {
      in_.Fail(place,
               absl::StrCat("the text has format version ", version,
                            ", but this chaindag reads only up to version ", kDagTextVersion));
    }
    EndLine();
  }

  void BeginFunction(SymbolId function) {
    dag_.Reset(function);
    has_begun_ = true;
  }

  void ReadStatement() {
    const Scanner::Place place = in_.Here();
    if (in_.AcceptWord("symbol")) return declarations_.DeclareSymbol();
    if (in_.PeekWord() == "dag" || (has_begun_ && in_.PeekWord() == "function")) {
      return in_.Fail(place, "a text holds one function, and this line belongs at its top");
    }
    if (in_.AcceptWord("function")) {
      return BeginFunction(in_.AtLineEnd() ? SymbolId()
                                           : declarations_.ReadSymbol(Symbol::Kind::kFunction));
    }
    if (!has_begun_) BeginFunction(dag_.module().LibraryFunction("f"));
    if (ReadPersonalityLine(in_, declarations_, dag_.exceptions)) return;
    if (in_.AcceptWord("frame")) return declarations_.DescribeFrame();
    if (absl::StartsWith(in_.PeekWord(), "frame.")) return declarations_.DeclareFrameObject();
    if (absl::StartsWith(in_.PeekWord(), "bb.")) return ReadBlockHeader();
    nodes_.ReadNode();
  }

  void CheckLastBlockEnded() {
    if (!in_.ok() || !dag_.current_block()) return;
    in_.Fail(headers_[dag_.current_block()],
             absl::StrCat("bb.", dag_.current_block().index(), " has no terminator"));
  }

  void ReadBlockHeader() {
    CheckLastBlockEnded();
    const Scanner::Place place = in_.Here();
    const BlockId id = declarations_.ReadBlock();
    if (dag_.block_order().empty() && id != BlockId(0)) in_.Fail(place, "the first block is bb.0");
    if (!headers_.try_emplace(id, place).second) in_.Fail(place, "the block is defined twice");
    in_.Expect(":");
    if (!in_.ok()) return;
    dag_.BeginBlock(id);
    if (in_.Accept("->")) ReadSuccessors(id);
    if (!in_.Accept("{")) return;
    do {
      if (in_.AcceptWord("source")) {
        const BlockId source = declarations_.ReadBlock();
        dag_.block(id).source = source;
      } else if (in_.AcceptWord("label")) {
        dag_.block(id).label = declarations_.ReadSymbol(Symbol::Kind::kLabel);
      } else if (!dag_.block(id).jump_table && in_.AcceptWord("table")) {
        ReadJumpTable(id);
      } else if (!dag_.block(id).invoke && in_.AcceptWord("invoke")) {
        dag_.block(id).invoke = dag_.exceptions.AddClauses(ReadClauses(in_, declarations_));
      } else {
        in_.Expected("source, label, table or invoke");
      }
    } while (in_.Accept(","));
    in_.Expect("}");
  }

  void ReadSuccessors(BlockId id) {
    constexpr float kEven = -1;
    absl::InlinedVector<Successor, 2> successors;
    do {
      const BlockId block = declarations_.ReadBlock();
      successors.push_back({block, in_.AtNumber() ? in_.Probability() : kEven});
    } while (in_.Accept(","));
    for (Successor& each : successors) {
      if (each.probability == kEven) each.probability = 1 / static_cast<float>(successors.size());
    }
    dag_.block(id).successors = std::move(successors);
  }

  void ReadJumpTable(BlockId id) {
    absl::flat_hash_map<BlockId, uint32_t> positions;
    for (const Successor& successor : dag_.block(id).successors) {
      positions.try_emplace(successor.block, positions.size());
    }
    JumpTable table = {.symbol = declarations_.ReadSymbol(Symbol::Kind::kLabel),
                       .relative = in_.AcceptWord("relative")};
    in_.Expect("[");
    do {
      const Scanner::Place place = in_.Here();
      const auto position = positions.find(declarations_.ReadBlock());
      if (position == positions.end()) return in_.Fail(place, "this block is no successor");
      table.entries.push_back(position->second);
    } while (in_.Accept(","));
    in_.Expect("]");
    dag_.block(id).jump_table = dag_.jump_tables.size();
    dag_.jump_tables.push_back(std::move(table));
  }

  void Verify() {
    for (const BlockId id : dag_.block_order()) {
      for (const Successor& successor : dag_.block(id).successors) {
        if (headers_.contains(successor.block)) continue;
        return in_.Fail(nodes_.PlaceOf(dag_.block(id).terminator),
                        absl::StrCat("bb.", successor.block.index(), " is never defined"));
      }
    }
    const absl::Status status = VerifyDag(dag_);
    if (status.ok()) return;
    const auto blamed = [&](absl::string_view what) -> std::optional<uint32_t> {
      const auto payload = status.GetPayload(what);
      uint32_t index = 0;
      if (payload && absl::SimpleAtoi(std::string(*payload), &index)) return index;
      return std::nullopt;
    };
    const std::optional<uint32_t> node = blamed(kFaultyNode);
    in_.Fail(
        node ? nodes_.PlaceOf(NodeId(*node)) : headers_[BlockId(blamed(kFaultyBlock).value_or(0))],
        status.message());
  }

  Scanner in_;
  Dag& dag_;
  Declarations declarations_;
  NodeReader nodes_;
  bool has_begun_ = false;
  absl::flat_hash_map<BlockId, Scanner::Place> headers_;
};

}  // namespace
}  // namespace text

absl::Status ParseDag(absl::string_view text, Dag& dag, const TargetNames& names) {
  dag.Reset(SymbolId());
  dag.target_nodes = names.nodes;
  absl::Status status = text::Parser(text, dag, names).Run();
  if (!status.ok()) dag.Reset(SymbolId());
  return status;
}

}  // namespace chaindag
