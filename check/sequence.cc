#include "sequence.h"

#include <algorithm>

#include "chaindag/dag/status.h"
#include "rule.h"

namespace chaindag::check {

void Sequence::BeginBlock(const MachineFunction* function) {
  function_ = function;
  for (std::vector<Entry>& heap : heaps_) heap.clear();
  latest_ = 0;
  guards_reads_ = false;
}

absl::Status Sequence::Add(OperationId id, uint32_t step, Guard guard) {
  const Operation& operation = program_[id];
  const MemOperand& effects = operation.effects;
  if (effects.invariant) return absl::OkStatus();
  const bool only_loads =
      effects.kind == MemOperand::Kind::kAccess && !effects.writes && !effects.is_atomic();
  const Heap own = effects.kind == MemOperand::Kind::kDivision ? kDivisions
                   : operation.is_argument                     ? kArguments
                   : !only_loads                               ? kOthers
                   : effects.is_volatile                       ? kVolatileLoads
                                                               : kPlainLoads;
  const Entry entry = {uint64_t{step} << 32 | operation.node.index(), id, guard};
  if (entry.rank < latest_ && own != kDivisions) {
    const bool uses_stack =
        effects.kind == MemOperand::Kind::kCall || effects.kind == MemOperand::Kind::kStack;
    CHAINDAG_RETURN_IF_ERROR(Meet(entry, kOthers));
    if (own == kOthers || own == kVolatileLoads || (own == kPlainLoads && guards_reads_))
      CHAINDAG_RETURN_IF_ERROR(Meet(entry, kVolatileLoads));
    if (own == kOthers || (own == kVolatileLoads && effects.guards == Guards::kAll))
      CHAINDAG_RETURN_IF_ERROR(Meet(entry, kPlainLoads));
    if (MayBeLast(effects)) CHAINDAG_RETURN_IF_ERROR(Meet(entry, kDivisions));
    if (uses_stack) CHAINDAG_RETURN_IF_ERROR(Meet(entry, kArguments));
  }
  guards_reads_ |= effects.guards == Guards::kAll;
  latest_ = std::max(latest_, entry.rank);
  // The search below relies on the heap's shape, which the standard defines.
  heaps_[own].push_back(entry);
  std::push_heap(heaps_[own].begin(), heaps_[own].end());
  return absl::OkStatus();
}

absl::Status Sequence::Meet(const Entry& earlier, Heap heap) {
  const std::vector<Entry>& entries = heaps_[heap];
  for (work_ = {0}; !work_.empty();) {
    const size_t index = work_.back();
    work_.pop_back();
    if (index >= entries.size() || entries[index].rank <= earlier.rank) continue;
    work_.push_back(2 * index + 1);
    work_.push_back(2 * index + 2);
    const Entry& later = entries[index];
    if (earlier.guard.flags && later.guard == earlier.guard.Opposite()) continue;
    const Binding binding = Bind(program_[earlier.id], program_[later.id]);
    if (binding.reason.empty() || (binding.only_if_aliased && !MayAlias(earlier.id, later.id)))
      continue;
    return Fault(program_.Name(earlier.id), " must come before ", program_.Name(later.id),
                 ", since ", binding.reason,
                 function_ != nullptr ? ", but comes after it" : ", but no chain says so");
  }
  return absl::OkStatus();
}

bool Sequence::MayAlias(OperationId earlier, OperationId later) const {
  const MemOperand& a = program_[earlier].effects;
  const MemOperand& b = program_[later].effects;
  const bool has_sizes = a.size != 0 && b.size != 0;
  if (a.object.is_identified() && b.object.is_identified() && a.object != b.object) {
    // Objects that share a slot both begin at its start.
    const bool share_slot = function_ != nullptr && function_->mem_operands[earlier].object ==
                                                        function_->mem_operands[later].object;
    const bool are_placed = a.base == MemOperand::kObjectStart && b.base == a.base;
    return share_slot && (!are_placed || !has_sizes || Overlap(a, b));
  }
  const bool are_accesses = a.kind == MemOperand::Kind::kAccess && b.kind == a.kind;
  if (are_accesses && a.address_space != b.address_space && (a.is_separate || b.is_separate))
    return false;
  // Addresses, and what an oracle says of them, hold only within one run of a source block.
  if (a.block != b.block || program_[later].node < program_[earlier].node) return true;
  if (AreComparable(a, b)) return Overlap(a, b);
  return oracle_ == nullptr || oracle_->MayAlias(a, b);
}

}  // namespace chaindag::check
