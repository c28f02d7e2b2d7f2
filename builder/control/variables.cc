#include "control/variables.h"

#include "scalar/scalar.h"

namespace chaindag {

void Variables::Clear() {
  states_.clear();
  parts_.clear();
  has_placeholders_ = false;
}

Variable Variables::Declare(Type type) {
  const Layout layout = writer_.parts.LayoutOf(type);
  const ValueId zero = ZeroOf(writer_, layout.part);
  // No edge leads to the entry, so it needs no placeholder.
  states_.push_back(
      {parts_.size(), BlockId(0), writer_.parts.Join(type, PartList(layout.count, zero))});
  parts_.resize(parts_.size() + layout.count, {.zero = zero});
  return {type, static_cast<uint32_t>(states_.size() - 1), writer_.parts.stamp()};
}

bool Variables::IsOwn(const CallCheck& check, Variable variable) const {
  return static_cast<bool>(
      check.That(static_cast<bool>(variable), "variable is an empty Variable")
          .That(variable.stamp_ == writer_.parts.stamp(), "variable is another function's"));
}

void Variables::Set(Variable variable, Value value) {
  State& state = states_[variable.index_];
  const BlockId block = writer_.dag.current_block();
  if (state.block == block && state.value == value) return;
  state.block = block;
  state.value = value;
  VariablePart* part = &parts_[state.first_part];
  for (const ValueId held : writer_.parts.Split(value)) {
    std::vector<VariablePart::Mention>& writes = (part++)->writes;
    if (!writes.empty() && writes.back().block == block) writes.pop_back();
    writes.push_back({block, held});
  }
}

Value Variables::Get(Variable variable) {
  State& state = states_[variable.index_];
  const BlockId block = writer_.dag.current_block();
  if (state.block == block) return state.value;
  state.block = block;
  state.value = writer_.AddPhis(block, variable.type());
  VariablePart* part = &parts_[state.first_part];
  for (const ValueId placeholder : writer_.parts.Split(state.value))
    (part++)->reads.push_back({block, placeholder});
  has_placeholders_ = true;
  return state.value;
}

Variable Builder::Declare(Type type) {
  if (!CallCheck(*lowering_, "Declare").InFunction().ValueType("type", type)) return {};
  return lowering_->variables.Declare(type);
}

void Builder::Set(Variable variable, Value value) {
  const CallCheck check = Accept(*lowering_, "Set");
  if (lowering_->variables.IsOwn(check, variable) && check.Operand("value", value, variable.type()))
    lowering_->variables.Set(variable, value);
}

Value Builder::Get(Variable variable) {
  if (!lowering_->variables.IsOwn(Accept(*lowering_, "Get"), variable))
    return Undef(variable.type());
  return lowering_->variables.Get(variable);
}

}  // namespace chaindag
