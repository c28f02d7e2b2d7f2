// Blocks and their phis.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "control/control.h"
#include "lowering.h"

namespace chaindag {

BlockId Builder::AddBlock() { return lowering_->AddBlock(); }

void Builder::BeginBlock(BlockId block) {
  Dag& dag = lowering_->dag;
  if (dag.current_block()) return Fail("a block was begun before the last one had its terminator");
  if (!lowering_->IsBlock(block) || dag.block(block).first) {
    return Fail("BeginBlock needs a block that was not begun before");
  }
  dag.BeginBlock(block);
  lowering_->policy.BeginBlock(*lowering_->function.options.oracle);
  lowering_->stores.BeginBlock();
}

BlockId Builder::current_block() const {
  const absl::Span<const BlockId> begun = dag().block_order();
  return begun.empty() ? BlockId() : lowering_->function.blocks[begun.back()].name;
}

void Builder::BindLabel(BlockId block, SymbolId label) {
  if (!lowering_->IsBlock(block)) return Fail("BindLabel needs a block");
  lowering_->dag.block(block).label = label;
}

Value Builder::Phi(BlockId block, Type type) {
  if (!IsValueType(type) || !lowering_->IsBlock(block) || block == BlockId(0)) {
    Fail("a phi needs a value's type, and a block other than the entry");
    return {};
  }
  const Layout layout = lowering_->parts.LayoutOf(type);
  PartList parts(layout.count);
  for (ValueId& part : parts) {
    part = lowering_->dag.Phi(block, layout.part);
    if (type.element() == i1) lowering_->nodes.known().AssumeZeroExtended(part, 1);
  }
  lowering_->function.blocks[block].num_phis += layout.count;
  return lowering_->parts.Join(type, parts);
}

void Builder::AddIncoming(Value phi, BlockId from, Value value) {
  const PartList phis = PartsOf(phi);
  if (!phi || phi.type() != value.type() || !dag().Is(phis[0], Opcode::kPhi)) {
    return Fail("AddIncoming needs a phi and a value of its type");
  }
  const PartList inputs = PartsOf(value);
  for (size_t i = 0; i < phis.size(); ++i)
    lowering_->function.phi_inputs.push_back({from, phis[i], inputs[i]});
}

void ResolvePhiInputs(DagWriter& writer) {
  Dag& dag = writer.dag;
  std::vector<PhiInput>& given = writer.function.phi_inputs;
  const auto edge = [&](const PhiInput& input) {
    return std::pair(input.from, dag.Def(input.phi).block);
  };
  const auto key = [&](const PhiInput& input) { return std::pair(edge(input), input.phi); };
  std::ranges::sort(given, {}, key);
  given.erase(std::ranges::unique(given, {}, key).begin(), given.end());

  for (const BlockId block : dag.block_order()) {
    for (const Successor& successor : dag.block(block).successors) {
      const BlockId to = successor.block;
      if (!dag.block(to).terminator) {
        return writer.Fail(absl::StrCat("block ", to.index(), " was never built"));
      }
      const uint32_t num_phis = writer.function.blocks[to].num_phis;
      if (num_phis == 0) continue;
      const BlockId source = writer.function.blocks[block].name;
      const auto inputs = std::ranges::equal_range(given, std::pair(source, to), {}, edge);
      if (inputs.size() != num_phis) {
        return writer.Fail(absl::StrCat("a phi in block ", to.index(), " has no input from block ",
                                        source.index()));
      }
      for (const PhiInput& input : inputs)
        dag.phi_inputs.push_back({block, input.phi, input.value});
    }
  }
}

}  // namespace chaindag
