// What a front end says of its variables becomes notes beside the DAG.

#include <algorithm>

#include "lowering.h"

namespace chaindag {
namespace {

bool CheckNote(const CallCheck& check, const DebugInfo& info, LocalId local,
               absl::Span<const Value> operands, const DebugFormula& formula) {
  if (!check.That(local.index() < info.locals.size(), "local is no local of the module"))
    return false;
  const auto& [entry, scope, bytes] = info.locals[local];
  check.That(info.entries.Contains(entry), "the local's entry is no entry of the module")
      .That(scope.index() < info.positions.size(), "the local's scope is no position of the module")
      .Enumerator("formula.gives", formula.gives, DebugFormula::Gives::kBytes)
      .That(formula.gives != DebugFormula::Gives::kBytes || operands.empty(),
            "a formula that gives bytes takes no operands")
      .That(operands.size() <= 1 || !formula.expression.empty(),
            "several operands need an expression")
      .That(formula.num_bytes != 0 || formula.first_byte == 0, "first_byte needs num_bytes")
      .That(uint64_t{formula.first_byte} + formula.num_bytes <= (bytes != 0 ? bytes : UINT32_MAX),
            "the formula's bytes lie outside the local");
  for (size_t i = 0; i < operands.size(); ++i)
    check.Owned(OperandName("operands[]", i), operands[i]);
  return static_cast<bool>(check);
}

// Returns false for a value whose parts, side by side, are not what memory would hold.
bool AddParts(Lowering& lowering, Value value) {
  const Type type = value.type();
  const Layout layout = lowering.parts.LayoutOf(type);
  const bool big_endian = lowering.target.properties().big_endian;
  if (type.is_vector() && (layout.part.element() != type.element() || big_endian)) return false;
  std::vector<DebugNote::Operand>& operands = lowering.dag.debug_operands;
  uint32_t bits_left = type.bits();
  for (const ValueId part : lowering.parts.Split(value)) {
    operands.push_back({part, std::min(bits_left, layout.part.bits())});
    bits_left -= operands.back().bits;
  }
  if (big_endian) std::reverse(operands.end() - layout.count, operands.end());
  return true;
}

void AddNote(Lowering& lowering, BlockId block, LocalId local, absl::Span<const Value> operands,
             const DebugFormula& formula) {
  Dag& dag = lowering.dag;
  const auto first = static_cast<uint32_t>(dag.debug_operands.size());
  DebugNote& note = dag.debug_notes.emplace_back(
      DebugNote{local, block, NodeId(dag.num_nodes()), formula, first});
  const bool has_parts =
      std::ranges::all_of(operands, [&](Value value) { return AddParts(lowering, value); });
  note.num_operands = static_cast<uint32_t>(dag.debug_operands.size()) - first;
  note.is_split = note.num_operands > operands.size();
  // An expression cannot compute with a value that is wider than a register.
  const bool is_plain = formula.expression.empty() && formula.gives == DebugFormula::Gives::kValue;
  if (has_parts && (!note.is_split || is_plain)) return;
  note.num_operands = 0;
  note.formula.expression.clear();
}

}  // namespace

void Builder::DescribeValue(LocalId local, absl::Span<const Value> operands,
                            const DebugFormula& formula) {
  const CallCheck check = Accept(*lowering_, "DescribeValue");
  if (CheckNote(check, dag().module().debug_info, local, operands, formula))
    AddNote(*lowering_, dag().current_block(), local, operands, formula);
}

void Builder::DescribeHome(LocalId local, absl::Span<const Value> operands,
                           const DebugFormula& formula) {
  const CallCheck check(*lowering_, "DescribeHome");
  if (CheckNote(check.InFunction(), dag().module().debug_info, local, operands, formula))
    AddNote(*lowering_, BlockId(), local, operands, formula);
}

}  // namespace chaindag
