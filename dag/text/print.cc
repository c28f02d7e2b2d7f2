// A whole function as text, with all that ParseDag needs to make it again.

#include "chaindag/dag/print.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exceptions.h"
#include "node_printer.h"
#include "words.h"

namespace chaindag {
namespace text {
namespace {

using Words = std::vector<std::string>;

// `before`, the words that are not empty, and `after`. Nothing at all if there are none.
std::string Listed(absl::string_view before, Words words, absl::string_view after = "") {
  std::erase(words, "");
  return words.empty() ? "" : absl::StrCat(before, absl::StrJoin(words, ", "), after);
}

template <typename Number>
std::string Unless(Number value, int usual, absl::string_view word) {
  return value == static_cast<Number>(usual) ? "" : absl::StrCat(word, " ", value);
}

std::string BlockName(BlockId id) { return absl::StrCat("bb.", id.index()); }

Words SymbolProperties(const Module& module, SymbolId id, bool is_numbered) {
  const auto pooled = std::ranges::lower_bound(module.pool(), id, {}, &Module::PoolEntry::symbol);
  if (pooled != module.pool().end() && pooled->symbol == id) {
    return {absl::StrCat("pool ", Quoted(absl::BytesToHexString(pooled->bytes)))};
  }
  const Symbol& symbol = module[id];
  Words words;
  const auto add_string = [&](absl::string_view word, const std::string& value) {
    if (!value.empty()) words.push_back(absl::StrCat(word, " ", Quoted(value)));
  };
  if (is_numbered) add_string("name", symbol.name);
  words.emplace_back(WordFor(kSymbolKinds, symbol.kind));
  words.emplace_back(WordFor(kLinkages, symbol.linkage));
  words.emplace_back(WordFor(kVisibilities, symbol.visibility));
  words.emplace_back(WordFor(kTlsModels, symbol.tls));
  for (const auto& [word, flag] : kSymbolFlags) {
    if (symbol.*flag) words.emplace_back(word);
  }
  words.push_back(Unless(symbol.size, 0, "size"));
  words.push_back(Unless(symbol.align, 1, "align"));
  words.push_back(Unless<int>(symbol.address_space, 0, "addrspace"));
  add_string("section", symbol.section);
  add_string("comdat", symbol.comdat);
  return words;
}

std::string FrameText(const Frame& frame) {
  Words words = {Unless(frame.outgoing_size, 0, "outgoing"),
                 Unless(frame.outgoing_align, 1, "outgoing_align"),
                 Unless<int>(frame.handler, 0, "handler")};
  for (const auto& [word, flag] : kFrameFlags) {
    if (frame.*flag) words.emplace_back(word);
  }
  if (frame.callee_saved) words.push_back("callee_saved " + frame.callee_saved->ToHex());
  for (const UnitMask& units : frame.call_clobbers)
    words.push_back("call_clobbers " + units.ToHex());
  std::string text = Listed("frame: ", words, "\n");
  for (const FrameId id : frame.objects.ids()) {
    const FrameObject& object = frame.objects[id];
    text += Listed(
        absl::StrCat("frame.", id.index(), ": "),
        {std::string(WordFor(kFrameObjectKinds, object.kind)), absl::StrCat("size ", object.size),
         Unless(object.align, 1, "align"), Unless(object.offset, 0, "offset")},
        "\n");
  }
  return text;
}

std::string BlockHeader(const Dag& dag, BlockId id, SymbolSpeller& symbols) {
  const Block& block = dag.block(id);
  Words successors;
  for (const auto& [to, probability] : block.successors) {
    std::string& text = successors.emplace_back(BlockName(to));
    if (probability == 1 / static_cast<float>(block.successors.size())) continue;
    // The fewest digits that read back as the same float.
    std::array<char, 32> digits = {' '};
    text.append(digits.data(), std::to_chars(&digits[1], &digits.back(), probability).ptr);
  }
  Words details;
  if (block.source != id) details.push_back(absl::StrCat("source ", BlockName(block.source)));
  if (block.label) details.push_back(absl::StrCat("label ", symbols(block.label)));
  if (block.invoke)
    details.push_back("invoke " + ClausesText(dag.exceptions.clauses(block.invoke), symbols));
  if (block.jump_table) {
    const JumpTable& table = dag.jump_tables[*block.jump_table];
    Words entries;
    for (const uint32_t entry : table.entries) {
      entries.push_back(BlockName(block.successors[entry].block));
    }
    details.push_back(absl::StrCat("table ", symbols(table.symbol),
                                   table.relative ? " relative" : "", Listed(" [", entries, "]")));
  }
  return absl::StrCat(BlockName(id), ":", Listed(" -> ", successors), Listed(" {", details, "}"),
                      "\n");
}

// From the line that names the function to the end.
std::string Body(const Dag& dag, NodePrinter& printer) {
  IdVector<NodeId, std::vector<PhiInput>> inputs(dag.num_nodes());
  for (const PhiInput& input : dag.phi_inputs) inputs[dag.NodeOf(input.phi)].push_back(input);
  std::vector<NodeId> floating;
  IdVector<BlockId, std::vector<NodeId>> phis(dag.num_blocks());
  IdVector<BlockId, std::vector<NodeId>> others(dag.num_blocks());
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    if (IsLeaf(node.opcode) && node.opcode != Opcode::kEntryToken) continue;
    (node.block ? (node.opcode == Opcode::kPhi ? phis : others)[node.block] : floating)
        .push_back(id);
  }

  std::string text = "function";
  if (dag.function()) absl::StrAppend(&text, " ", printer.symbols(dag.function()));
  absl::StrAppend(&text, "\n", PersonalityLine(dag.exceptions, printer.symbols),
                  FrameText(dag.frame));
  const auto append = [&](const std::vector<NodeId>& nodes) {
    for (const NodeId id : nodes) {
      absl::StrAppend(&text, "  ", printer.Brief(id));
      for (const PhiInput& input : inputs[id]) {
        absl::StrAppend(&text, " [", printer.Operand(input.value), ", ", BlockName(input.from),
                        "]");
      }
      absl::StrAppend(&text, printer.Details(dag.node(id)), "\n");
    }
  };
  append(floating);
  for (const BlockId id : dag.block_order()) {
    text += BlockHeader(dag, id, printer.symbols);
    append(phis[id]);
    append(others[id]);
  }
  return text;
}

}  // namespace
}  // namespace text

std::string PrintDag(const Dag& dag, const TargetNames& names) {
  text::NodePrinter printer(dag, names);
  const std::string body = text::Body(dag, printer);
  std::string head = absl::StrCat("dag ", dag.exceptions.personality ? 2 : 1, "\n");
  for (const SymbolId id : printer.symbols.mentioned()) {
    const std::string spelling = printer.symbols(id);
    const bool is_numbered = absl::ascii_isdigit(spelling[1]);
    absl::StrAppend(&head, "symbol ", spelling,
                    text::Listed(": ", text::SymbolProperties(dag.module(), id, is_numbered)),
                    "\n");
  }
  return head + body;
}

}  // namespace chaindag
