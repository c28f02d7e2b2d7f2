// Blocks and their phis.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/phi_order.h"
#include "control/control.h"
#include "lowering.h"

namespace chaindag {

BlockId Builder::AddBlock() {
  if (lowering_->function.is_open) return lowering_->AddBlock();
  CallCheck(*lowering_, "AddBlock").InFunction();
  return {};
}

// It works after an error too, since an expansion that is under way goes on adding nodes.
void Builder::BeginBlock(BlockId block) {
  Dag& dag = lowering_->dag;
  if (!lowering_->function.is_open || dag.current_block() || !lowering_->IsBlock(block) ||
      dag.block(block).first) {
    CallCheck(*lowering_, "BeginBlock")
        .InFunction()
        .That(!dag.current_block(), "block ", current_block().index(), " has no terminator yet")
        .KnownBlock("block", block)
        .That(false, "block ", block.index(), " was begun before");
    return;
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
  const CallCheck check(*lowering_, "BindLabel");
  if (!check.InFunction().KnownBlock("block", block).KnownSymbol("label", label)) return;
  SymbolId& bound = lowering_->dag.block(block).label;
  if (bound == label) return;
  check.That(dag().module()[label].kind == Symbol::Kind::kLabel, "label is not from AddLabel")
      .That(block != BlockId(0), "block is the entry block, which no branch may reach")
      .That(!bound, "block ", block.index(), " has a label already")
      .That(lowering_->bound_labels.insert(label).second, "label is bound to another block");
  if (!check) return;
  bound = label;
  lowering_->function.labelled_blocks.push_back(block);
}

Value Builder::Phi(BlockId block, Type type) {
  const CallCheck check(*lowering_, "Phi");
  check.InFunction()
      .KnownBlock("block", block)
      .That(block != BlockId(0), "block is the entry block, which has no predecessors")
      .ValueType("type", type);
  if (!check) return Undef(type);
  FunctionState& function = lowering_->function;
  const Value phi = lowering_->AddPhis(block, type);
  function.blocks[block].num_phis +=
      Parts::IsSingle(phi) ? 1 : lowering_->parts.LayoutOf(type).count;
  if (!function.options.assume_valid_ssa) function.phi_types.emplace(Parts::Identity(phi), type);
  return phi;
}

void Builder::AddIncoming(Value phi, BlockId from, Value value) {
  const CallCheck check(*lowering_, "AddIncoming");
  check.InFunction().Owned("phi", phi).KnownBlock("from", from).Owned("value", value);
  if (const FunctionState& function = lowering_->function; !function.options.assume_valid_ssa) {
    const auto known = function.phi_types.find(Parts::Identity(phi));
    check.That(known != function.phi_types.end() && known->second == phi.type(),
               "phi is not from Phi");
  }
  if (!check.HasType("value", value, phi.type())) return;
  const PartList phis = lowering_->parts.Split(phi);
  const PartList inputs = lowering_->parts.Split(value);
  for (size_t i = 0; i < phis.size(); ++i)
    lowering_->function.phi_inputs.push_back({from, phis[i], inputs[i]});
}

void ResolvePhiInputs(DagWriter& writer) {
  Dag& dag = writer.dag;
  PhiInputsByEdge given;
  given.Sort(dag, writer.function.phi_inputs);
  if (!writer.function.options.assume_valid_ssa) {
    std::ranges::copy(given.all(), writer.function.phi_inputs.begin());
    CheckGivenInputs(writer);
  }
  const auto phi_block = [&](const PhiInput& input) { return dag.Def(input.phi).block; };

  for (const BlockId block : dag.block_order()) {
    for (const Successor& successor : dag.block(block).successors) {
      const BlockId to = successor.block;
      if (!dag.block(to).terminator) {
        return writer.Fail(absl::StrCat("EndFunction: block ", to.index(),
                                        " was never built, and block ",
                                        dag.block(block).source.index(), " branches to it"));
      }
      const uint32_t num_phis = writer.function.blocks[to].num_phis;
      if (num_phis == 0) continue;
      const BlockId source = writer.function.blocks[block].name;
      const size_t first = dag.phi_inputs.size();
      const absl::Span<const PhiInput> inputs = given.From(source);
      ValueId last_phi;  // An input may have been given twice.
      for (const PhiInput& input : std::ranges::equal_range(inputs, to, {}, phi_block)) {
        if (std::exchange(last_phi, input.phi) != input.phi)
          dag.phi_inputs.emplace_back(block, input.phi, input.value);
      }
      if (dag.phi_inputs.size() - first != num_phis) {
        return writer.Fail(absl::StrCat("EndFunction: a phi in block ", to.index(),
                                        " has no input from block ", source.index()));
      }
    }
  }
}

}  // namespace chaindag
