#include "address_updates.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "matcher.h"

namespace chaindag {

void AddressUpdates::Choose() {
  if (!target_.updates_addresses()) return;
  updates_.clear();
  users_.assign(dag_.num_values(), {});
  for (const BlockId block : dag_.block_order()) {
    Survey(block);
    for (const ValueId sum : sums_) Consider(sum);
  }
}

void AddressUpdates::Survey(BlockId block) {
  sums_.clear();
  const NodeId last = dag_.block(block).terminator;
  for (const NodeId id : IdRange<NodeId>(dag_.block(block).first.index(), last.index() + 1)) {
    if (!dag_.IsIn(id, block) || (!uses_.IsLive(id) && id != last)) continue;
    const Node& node = dag_.node(id);
    const bool adds_constant =
        IsSum(node.opcode) && dag_.Is(dag_.Operands(node)[1], Opcode::kConstant);
    if (adds_constant) sums_.push_back(node.first_result);
    for (const ValueId operand : dag_.Operands(node)) {
      Users& users = users_[operand];
      if (users.block != block) users = {block, id};
      if (!adds_constant && node.opcode != Opcode::kHalves) users.last = id;
    }
  }
}

bool AddressUpdates::HasPattern(const Node& access, AddressUpdate update) const {
  const MemOperand& memory = dag_.mem_operand(dag_.MemOperandOf(access));
  if (target_.OrdersItself(access.opcode, memory.ordering, memory.size)) return false;
  const Type first_operand = dag_.TypeOf(dag_.DataOperands(access)[0]);
  const auto fits = [&](const Pattern* pattern) {
    const MatchStep& root = pattern->match[0];
    const bool needs_plain = root.plain_only || pattern->repeats_access;
    return root.update == update && root.memory_bytes == memory.size &&
           root.address_space == memory.address_space && pattern->match[1].type == first_operand &&
           (!needs_plain || memory.is_plain()) &&
           (!root.aligned_only || memory.align() >= memory.size);
  };
  return absl::c_any_of(target_.PatternsFor(access.opcode, ResultType(dag_, access)), fits);
}

bool AddressUpdates::Suits(NodeId id, ValueId address, uint64_t bytes, AddressUpdate update) const {
  if (!id) return false;
  const Node& node = dag_.node(id);
  if ((node.opcode != Opcode::kLoad && node.opcode != Opcode::kStore) ||
      dag_.Operands(node).back() != address ||
      uses_[node.first_result].update != AddressUpdate::kNone ||
      dag_.mem_operand(dag_.MemOperandOf(node)).size != bytes) {
    return false;
  }
  if (node.opcode == Opcode::kStore) {
    // Many machines cannot store the register that they update, or a part of it.
    const ValueId value = dag_.DataOperands(node)[0];
    const bool converts = InfoOf(dag_.Def(value).opcode).has(OpcodeInfo::kConverts);
    const ValueId stored = converts ? dag_.DataOperand(value, 0) : value;
    const bool is_first = update == AddressUpdate::kPreDecrement;
    if (stored == address || (is_first && stored == dag_.DataOperand(address, 0))) return false;
  }
  return HasPattern(node, update);
}

void AddressUpdates::Consider(ValueId sum) {
  const ValueId pointer = dag_.DataOperand(sum, 0);
  const int64_t step = dag_.Def(dag_.DataOperand(sum, 1)).imm;
  if (!dag_.Def(pointer).block || uses_[sum].count == uses_[sum].as_address) return;
  if (dag_.Is(sum, Opcode::kSplitAdd)) {
    // If anything else uses the sum's halves, the addition is made anyway.
    const ValueId pair = dag_.DataOperand(sum, 2);
    const auto is_shared = [&](ValueId half) { return uses_[half].count != 1; };
    if (absl::c_any_of(dag_.Operands(dag_.Def(pair)), is_shared)) return;
  }
  const NodeId last_of_pointer = users_[pointer].last;
  const NodeId first_of_sum =
      users_[sum].block == dag_.Def(sum).block ? users_[sum].first : NodeId();
  const AddressUpdate update =
      step > 0 ? AddressUpdate::kPostIncrement : AddressUpdate::kPreDecrement;
  const NodeId access = step > 0 ? last_of_pointer : first_of_sum;
  // An id of none is greater than any other.
  const bool is_in_order =
      step > 0 ? access < first_of_sum : !last_of_pointer || last_of_pointer < access;
  const uint64_t bytes = step > 0 ? step : -static_cast<uint64_t>(step);
  if (!is_in_order || !Suits(access, step > 0 ? pointer : sum, bytes, update)) return;
  uses_[dag_.node(access).first_result].update = update;
  uses_[sum].is_updated_address = true;
  updates_[access] = {pointer, sum};
  folds_.Hold(dag_.NodeOf(sum), access);
}

}  // namespace chaindag
