#include "chaindag/isel/updating_pattern.h"

#include "matcher.h"

namespace chaindag {
namespace {

// `steps` begins with the access, and its operands follow.
bool TakesStep(absl::Span<const MatchStep> steps, const MemOperand& memory, PointerStep step) {
  const AddressUpdate update = steps[0].update;
  if (update == AddressUpdate::kNone || ComesFirst(update) != step.comes_first) return false;
  if (!IsIndexed(update)) return step.bytes == (step.comes_first ? -1 : 1) * int64_t{memory.size};
  const MatchStep& constant = steps[memory.writes ? 3 : 2];
  return !memory.is_atomic() && constant.min <= step.bytes && step.bytes <= constant.max &&
         (step.bytes & constant.mask) == constant.match;
}

}  // namespace

const Pattern* UpdatingPattern(const Dag& dag, const Target& target, const Node& access,
                               PointerStep step, bool extends) {
  const MemOperand& memory = dag.mem_operand(dag.MemOperandOf(access));
  if (target.OrdersItself(access.opcode, memory.ordering, memory.size)) return nullptr;
  const Type first_operand = dag.TypeOf(dag.DataOperands(access)[0]);
  const Opcode root = extends ? Opcode::kSextInReg : access.opcode;
  for (const Pattern* pattern : target.PatternsFor(root, ResultType(dag, access))) {
    const absl::Span<const MatchStep> steps = pattern->match.subspan(extends ? 1 : 0);
    if (steps.empty() || !TakesStep(steps, memory, step)) continue;
    const MatchStep& own = steps[0];
    const bool needs_plain = own.plain_only || pattern->repeats_access;
    if (own.memory_bytes == memory.size && own.address_space == memory.address_space &&
        steps[1].type == first_operand && (!needs_plain || memory.is_plain()) &&
        (!own.aligned_only || memory.align() >= memory.size)) {
      return pattern;
    }
  }
  return nullptr;
}

}  // namespace chaindag
