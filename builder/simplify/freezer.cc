#include "simplify/freezer.h"

#include <algorithm>

namespace chaindag {

void Freezer::Clear() {
  visited_.clear();
  phis_.clear();
}

bool Freezer::CanDefine(Type type) const {
  if (type.is_vector()) return target_.IsLegal(Opcode::kVectorZero, type, Type());
  return type.is_integer() || target_.IsLegal(Opcode::kFloatZero, type, Type());
}

void Freezer::Freeze(ValueId value) {
  visited_.resize(dag_.num_nodes());
  pending_.push_back(value);
  while (!pending_.empty()) {
    const ValueId next = pending_.back();
    pending_.pop_back();
    if (visited_[dag_.NodeOf(next).index()]) continue;
    visited_[dag_.NodeOf(next).index()] = true;
    const Node& node = dag_.Def(next);
    if (node.opcode == Opcode::kPhi) {
      phis_.push_back(next);
    } else if (node.opcode == Opcode::kUndef) {
      if (CanDefine(dag_.TypeOf(next))) dag_.DefineAsZero(next);
    } else if (!dag_.ChainIn(node)) {  // A load or a call gives its result once.
      for (const ValueId operand : dag_.DataOperands(node)) pending_.push_back(operand);
    }
  }
}

void Freezer::Forward(ValueId phi, ValueId value) {
  const size_t node = dag_.NodeOf(phi).index();
  if (node < visited_.size() && visited_[node]) Freeze(value);
}

void Freezer::Finish() {
  if (phis_.empty()) return;
  std::vector<PhiInput> inputs = dag_.phi_inputs;
  std::ranges::sort(inputs, {}, &PhiInput::phi);
  while (!phis_.empty()) {
    const ValueId phi = phis_.back();
    phis_.pop_back();
    for (const PhiInput& input : std::ranges::equal_range(inputs, phi, {}, &PhiInput::phi))
      Freeze(input.value);
  }
}

}  // namespace chaindag
