#include "uses.h"

#include <algorithm>

namespace chaindag {
namespace {

constexpr uint32_t kEnd = UINT32_MAX;

}  // namespace

[[gnu::always_inline]] inline void Uses::Note(const Dag& dag, ValueId value, NodeId user) {
  OfValue& uses = values_[value];
  ++uses.count;
  uses.first_user = std::min(uses.first_user, user);
  uses.last_user = std::max(uses.last_user, user);
  if (uses.count > 1) return;  // Its first use has reached all that this one would.
  const NodeId id = dag.NodeOf(value);
  const Node& def = dag.node(id);
  if (!def.block) return;
  const bool only_orders = def.opcode == Opcode::kLoad && value != def.first_result &&
                           dag.mem_operand(dag.MemOperandOf(def)).is_plain();
  const uint8_t fresh =
      (only_orders ? kChainOperands : kChainOperands | kDataOperands) & ~reached_[id];
  if (fresh == 0) return;
  reached_[id] |= fresh;
  work_.emplace_back(id, fresh);
}

inline void Uses::VisitData(const Dag& dag, NodeId id) {
  const Node& node = dag.node(id);
  for (uint32_t input = first_input_[id]; input != kEnd; input = next_input_[input]) {
    Note(dag, dag.phi_inputs[input].value, id);
    values_[dag.phi_inputs[input].value].feeds_phi = true;
  }
  for (const ValueId operand : dag.Operands(node)) {
    if (!dag.TypeOf(operand).is_chain()) Note(dag, operand, id);
  }
  if (node.opcode == Opcode::kLoad || IsLikeStore(node.opcode)) {
    ++values_[dag.Operands(node).back()].as_address;
  } else if (InfoOf(node.opcode).has(OpcodeInfo::kExchanges)) {
    ++values_[dag.DataOperand(node.first_result, 0)].as_address;
  } else if (AddsConstant(dag, node)) {
    constant_sums_.push_back(node.first_result);
  }
}

void Uses::Count(const Dag& dag) {
  values_.assign(dag.num_values(), {});
  reached_.assign(dag.num_nodes(), 0);
  first_input_.assign(dag.num_nodes(), kEnd);
  next_input_.clear();
  constant_sums_.clear();
  for (const PhiInput& input : dag.phi_inputs) {
    const auto index = static_cast<uint32_t>(next_input_.size());
    next_input_.push_back(std::exchange(first_input_[dag.NodeOf(input.phi)], index));
  }
  for (const BlockId block : dag.block_order()) {
    work_.emplace_back(dag.block(block).terminator, kChainOperands | kDataOperands);
    while (!work_.empty()) {
      const auto [id, operands] = work_.back();
      work_.pop_back();
      if ((operands & kDataOperands) != 0) VisitData(dag, id);
      if ((operands & kChainOperands) == 0) continue;
      for (const ValueId operand : dag.Operands(dag.node(id))) {
        if (!dag.TypeOf(operand).is_chain()) break;
        Note(dag, operand, id);
      }
    }
  }
  for (const ValueId sum : constant_sums_) {
    if (values_[sum].count != values_[sum].as_address) continue;
    uint8_t& count = values_[dag.Operands(dag.Def(sum))[0]].as_base;
    if (count != UINT8_MAX) ++count;
  }
}

}  // namespace chaindag
