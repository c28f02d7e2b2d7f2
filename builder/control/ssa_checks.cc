// What FunctionOptions::assume_valid_ssa takes on trust.

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "control/control.h"

namespace chaindag {

void CheckGivenInputs(DagWriter& writer) {
  const FunctionState& function = writer.function;
  if (function.phi_inputs.empty()) return;
  absl::flat_hash_set<std::pair<BlockId, BlockId>> edges;
  for (const auto& [from, to] : function.asked_edges) edges.emplace(function.blocks[from].name, to);
  const PhiInput* last = nullptr;
  for (const PhiInput& input : function.phi_inputs) {
    const BlockId block = writer.dag.Def(input.phi).block;
    if (!edges.contains({input.from, block})) {
      return writer.Fail(absl::StrCat("AddIncoming: from is block ", input.from.index(),
                                      ", which does not branch to the phi's block ",
                                      block.index()));
    }
    if (last != nullptr && last->phi == input.phi && last->from == input.from &&
        last->value != input.value) {
      return writer.Fail(absl::StrCat("AddIncoming: a phi in block ", block.index(),
                                      " has two different inputs from block ", input.from.index()));
    }
    last = &input;
  }
}

void CheckDominance(DagWriter& writer, const Dominators& dominators) {
  const Dag& dag = writer.dag;
  const auto is_available = [&](BlockId home, BlockId user) {
    return !home || dominators.Dominates(home, user);
  };
  const auto refuse = [&](absl::string_view use, BlockId home, BlockId user) {
    writer.Fail(absl::StrCat(use, " is computed in block ", dag.block(home).source.index(),
                             ", which does not dominate block ", dag.block(user).source.index()));
  };
  for (const auto& [home, user, call, operand] : writer.function.distant_uses) {
    if (!is_available(home, user))
      return refuse(absl::StrCat(call.Spell(), ": ", operand.Spell()), home, user);
  }
  for (const PhiInput& input : dag.phi_inputs) {
    const BlockId home = dag.Def(input.value).block;
    if (!is_available(home, input.from)) return refuse("AddIncoming: value", home, input.from);
  }
  // A use may compute a value again from its operands, as it does a mask.
  for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes())) {
    const Node& node = dag.node(id);
    for (const ValueId operand : dag.Operands(node)) {
      const BlockId home = dag.Def(operand).block;
      if (node.block && !is_available(home, node.block))
        return refuse(absl::StrCat("an operand of ", dag.NameOf(node)), home, node.block);
    }
  }
}

}  // namespace chaindag
