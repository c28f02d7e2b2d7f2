#include "function/phis.h"

namespace chaindag::importer {

// Sorts inputs by predecessor once. To search a phi for each edge would be quadratic.
void Phis::BeginFunction(const llvm::Function& function) {
  inputs_.clear();
  first_inputs_.assign(function.getMaxBlockNumber(), kNoInput);
  at_fault_ = nullptr;
  masks_.clear();
  for (const llvm::BasicBlock* block : blocks_.joins()) {
    for (const llvm::PHINode& phi : block->phis()) {
      for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
        const llvm::BasicBlock& predecessor = *phi.getIncomingBlock(i);
        if (blocks_.late_constants().IsRuledOut(predecessor, *block)) continue;
        uint32_t& first = first_inputs_[predecessor.getNumber()];
        inputs_.push_back({&phi, phi.getIncomingValue(i), first});
        first = inputs_.size() - 1;
      }
    }
  }
}

// The widest lanes that leave it in one register, which is what a vectoriser's compares mostly
// give.
Type Phis::Carrier(Type type) const {
  if (type.element() != i1 || type.lanes() == 1) return type;
  const Target& target = values_.builder().target();
  Type carrier = type;
  for (const Type element : {i8, i16, i32}) {
    const Type vector = target.VectorOf(element, type.lanes());
    if (target.HasCondition(Opcode::kCompareLanes, target.VectorOf(element), Cond::kSgt) &&
        (carrier == type || vector.lanes() >= type.lanes())) {
      carrier = type.WithElement(element);
    }
  }
  return carrier;
}

void Phis::Arrive(const llvm::PHINode& phi) {
  const auto mask = masks_.find(&phi);
  if (mask == masks_.end()) return;
  values_.Set(phi, values_.builder().AsMask(mask->second));
}

Values Phis::PhisOf(const llvm::PHINode& phi) {
  if (phi.getType()->isVectorTy()) {
    if (const Type type = values_.TypeOf(phi.getType()); Carrier(type) != type) {
      Value& mask = masks_[&phi];
      if (!mask) mask = values_.builder().Phi(blocks_.IdOf(phi.getParent()), Carrier(type));
      return {mask};
    }
  }
  Values phis = values_.Find(phi);
  if (!phis.empty()) return phis;
  for (const TypeMap::Leaf& leaf : values_.LeavesOf(phi.getType())) {
    phis.push_back(values_.builder().Phi(blocks_.IdOf(phi.getParent()), leaf.type));
  }
  values_.SetAll(phi, phis);
  return phis;
}

void Phis::Feed(const llvm::BasicBlock& predecessor, const llvm::BasicBlock* only) {
  for (uint32_t i = first_inputs_[predecessor.getNumber()]; i != kNoInput; i = inputs_[i].next) {
    const Input& input = inputs_[i];
    if (only != nullptr && input.phi->getParent() != only) continue;
    if (const llvm::ConstantInt* constant = blocks_.late_constants().Find(*input.phi)) {
      values_.Set(*input.phi, values_.Get(constant));
      continue;
    }
    const Values phis = PhisOf(*input.phi);
    Values incoming = values_.GetAll(input.value);
    if (llvm::isa<llvm::ConstantInt>(input.value)) {
      // A counter that counts down starts at its distance from the limit.
      if (const Value start = countdowns_.StartOf(*input.phi)) incoming[0] = start;
    }
    if (!values_.ok()) {
      at_fault_ = input.phi;
      return;
    }
    for (size_t leaf = 0; leaf < phis.size(); ++leaf) {
      if (incoming[leaf].type() != phis[leaf].type())
        incoming[leaf] = values_.builder().Resize(Opcode::kSext, incoming[leaf], phis[leaf].type());
      values_.builder().AddIncoming(phis[leaf], blocks_.Find(predecessor), incoming[leaf]);
    }
  }
}

const llvm::Value* Phis::InputOf(const llvm::PHINode& phi,
                                 const llvm::BasicBlock& predecessor) const {
  uint32_t i = first_inputs_[predecessor.getNumber()];
  while (inputs_[i].phi != &phi) i = inputs_[i].next;
  return inputs_[i].value;
}

}  // namespace chaindag::importer
