#include "address_updates.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"

namespace chaindag {

void AddressUpdates::Choose() {
  if (!target_.updates_addresses()) return;
  updates_.clear();
  ListSums();
  if (sums_.empty()) return;
  users_.resize(std::max(users_.size(), dag_.num_values()));
  BlockId surveyed;
  for (const ValueId sum : sums_) {
    if (const BlockId block = dag_.Def(sum).block; std::exchange(surveyed, block) != block)
      Survey(block);
    Consider(sum);
  }
}

// Those that move a pointer by a constant, and that something needs in a register.
void AddressUpdates::ListSums() {
  sums_.clear();
  for (const ValueId sum : uses_.constant_sums()) {
    const Uses::OfValue& uses = uses_[sum];
    const ValueId pointer = dag_.DataOperand(sum, 0);
    if (uses.count != uses.as_address + uses.as_base &&
        uses.as_address + uses_[pointer].as_address != 0 && dag_.Def(pointer).block) {
      sums_.push_back(sum);
    }
  }
  std::ranges::sort(sums_, {}, [&](ValueId sum) { return dag_.NodeOf(sum); });
}

void AddressUpdates::Survey(BlockId block) {
  ++survey_;
  const auto users_of = [&](ValueId value, NodeId user) -> Users& {
    Users& users = users_[value];
    if (users.survey != survey_) users = {survey_, user};
    return users;
  };
  const NodeId last = dag_.block(block).terminator;
  for (const NodeId id : IdRange<NodeId>(dag_.block(block).first.index(), last.index() + 1)) {
    if (!dag_.IsIn(id, block) || (!uses_.IsLive(id) && id != last)) continue;
    const Node& node = dag_.node(id);
    const bool counts = !AddsConstant(dag_, node) && node.opcode != Opcode::kHalves;
    for (const ValueId operand : dag_.Operands(node)) {
      Users& users = users_of(operand, id);
      if (counts) users.last = id;
    }
    if (node.opcode != Opcode::kLoad && node.opcode != Opcode::kStore) continue;
    const ValueId address = dag_.Operands(node).back();
    if (AddsConstant(dag_, dag_.Def(address)) && uses_[address].count == uses_[address].as_address)
      users_of(dag_.DataOperand(address, 0), id).last_displaced = id;
  }
}

void AddressUpdates::Consider(ValueId sum) {
  const ValueId pointer = dag_.DataOperand(sum, 0);
  const int64_t step = dag_.Def(dag_.DataOperand(sum, 1)).imm;
  if (dag_.Is(sum, Opcode::kSplitAdd)) {
    // If anything else uses the sum's halves, the addition is made anyway.
    const ValueId pair = dag_.DataOperand(sum, 2);
    const auto is_shared = [&](ValueId half) { return uses_[half].count != 1; };
    if (absl::c_any_of(dag_.Operands(dag_.Def(pair)), is_shared)) return;
  }
  const NodeId last_of_pointer = users_[pointer].last;
  const NodeId first_of_sum = users_[sum].survey == survey_ ? users_[sum].first : NodeId();
  // An id of none is greater than any other.
  if (last_of_pointer < first_of_sum && TryToJoin(last_of_pointer, sum, {step})) return;
  if (first_of_sum && (!last_of_pointer || last_of_pointer < first_of_sum))
    TryToJoin(first_of_sum, sum, {step, /*comes_first=*/true});
}

bool AddressUpdates::Suits(NodeId id, ValueId address, PointerStep step) const {
  const Node& node = dag_.node(id);
  if ((node.opcode != Opcode::kLoad && node.opcode != Opcode::kStore) ||
      dag_.Operands(node).back() != address || uses_[node.first_result].moves_pointer) {
    return false;
  }
  if (node.opcode == Opcode::kLoad) return true;
  // Many machines cannot store the register that they update, or a part of it. An undef may be in
  // any register.
  const ValueId value = dag_.DataOperands(node)[0];
  const bool converts = InfoOf(dag_.Def(value).opcode).has(OpcodeInfo::kConverts);
  const ValueId stored = converts ? dag_.DataOperand(value, 0) : value;
  return stored != address && !(step.comes_first && stored == dag_.DataOperand(address, 0)) &&
         !dag_.Is(stored, Opcode::kUndef);
}

bool AddressUpdates::Outlives(ValueId pointer, NodeId access, ValueId sum) const {
  const NodeId displaced = users_[pointer].last_displaced;
  return uses_[pointer].feeds_phi || (displaced && displaced > access) ||
         uses_[pointer].last_user > std::max(access, dag_.NodeOf(sum));
}

ValueId AddressUpdates::ExtensionOf(const Node& access) const {
  const Uses::OfValue& uses = uses_[access.first_result];
  if (access.opcode != Opcode::kLoad || uses.count != 1) return {};
  const Node& user = dag_.node(uses.first_user);
  const bool extends = user.opcode == Opcode::kSextInReg && user.block == access.block &&
                       dag_.AsConstant(dag_.Operands(user)[1]) ==
                           8 * dag_.mem_operand(dag_.MemOperandOf(access)).size;
  return extends ? user.first_result : ValueId();
}

bool AddressUpdates::TryToJoin(NodeId access, ValueId sum, PointerStep step) {
  const ValueId pointer = dag_.DataOperand(sum, 0);
  if (!Suits(access, step.comes_first ? sum : pointer, step)) return false;
  const Node& node = dag_.node(access);
  Update update = {UpdatingPattern(dag_, target_, node, step), node.first_result, sum};
  // Where a sum takes two instructions, the update pays even with a copy.
  if (update.pattern == nullptr || (dag_.Is(sum, Opcode::kAdd) && Outlives(pointer, access, sum)))
    return false;
  if (const ValueId extension = ExtensionOf(node)) {
    if (const Pattern* pattern = UpdatingPattern(dag_, target_, node, step, /*extends=*/true))
      update = {pattern, extension, sum};
  }
  uses_[node.first_result].moves_pointer = true;
  for (const ValueId result : {update.root, sum}) {
    if (result == node.first_result) continue;
    uses_[result].is_from_update = true;
    folds_.Hold(dag_.NodeOf(result), access);
  }
  updates_[access] = update;
  return true;
}

// In the pattern, the access takes the pointer as it was, and then the step.
void AddressUpdates::GetMatch(NodeId access, Match& match) const {
  const auto& [pattern, root, sum] = updates_.at(access);
  const size_t address = dag_.node(access).opcode == Opcode::kStore ? 1 : 0;
  match.pattern = pattern;
  match.nodes = {access};
  match.addresses.clear();
  match.new_address = sum;
  match.values[0] = root;
  for (size_t i = 1; i < pattern->match.size(); ++i) {
    const MatchStep& step = pattern->match[i];
    const ValueId parent = match.values[step.parent];
    match.values[i] = dag_.NodeOf(parent) == access && step.operand >= address
                          ? dag_.DataOperand(sum, step.operand - address)
                          : dag_.DataOperand(parent, step.operand);
  }
}

}  // namespace chaindag
