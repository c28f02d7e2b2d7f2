#include "loops/abilities.h"

#include <bit>
#include <utility>

#include "absl/algorithm/container.h"
#include "chaindag/isel/updating_pattern.h"

namespace chaindag::loops {
namespace {

using enum Opcode;

bool ComparesRegisters(const Pattern* branch) {
  return absl::c_any_of(branch->match, [&](const MatchStep& step) {
    return branch->match[step.parent].opcode == kCmpU && step.operand == 1 &&
           step.kind == MatchStep::Kind::kRegister;
  });
}

}  // namespace

Abilities::Abilities(const Dag& dag, const Target& machine, const SelectionHooks& hooks)
    : target(machine),
      word(machine.pointer_type()),
      has_arithmetic(machine.HalfOf(word).is_none() && machine.IsLegal(kAdd, word) &&
                     machine.IsLegal(kSub, word) && machine.Compares(word)),
      has_shifts(machine.IsLegal(kShl, word)),
      has_products(machine.IsLegal(kMul, word)),
      compares_in_branch(absl::c_any_of(machine.PatternsFor(kBrCC, Type()), ComparesRegisters)),
      dag_(dag),
      hooks_(hooks) {
  if (!has_arithmetic) return;
  for (const PhysReg reg : machine.reg_class(machine.ClassFor(word)).registers) {
    ++registers;
    if ((machine.units(reg) & ~machine.callee_saved_units()) == 0) ++preserved_registers;
  }
}

// Those of the patterns that are the access and no more.
const Abilities::Modes& Abilities::ModesOf(const Node& access) {
  const MemOperand& memory = dag_.mem_operand(dag_.MemOperandOf(access));
  const bool stores = access.opcode == kStore;
  const Type type = dag_.TypeOf(stores ? dag_.DataOperands(access)[0] : access.first_result);
  const uint64_t kind =
      uint64_t{type.raw()} << 32 | memory.size << 9 | memory.address_space << 1 | (stores ? 1 : 0);
  for (const auto& [known, modes] : modes_) {
    if (known == kind) return modes;
  }
  Modes& modes = modes_.emplace_back(kind, Modes()).second;
  for (const Pattern* pattern : target.PatternsFor(access.opcode, stores ? Type() : type)) {
    const absl::Span<const MatchStep> steps = pattern->match;
    if (steps.size() == (stores ? 3 : 2) && steps.back().kind == MatchStep::Kind::kAddress &&
        steps[0].memory_bytes == memory.size && steps[0].address_space == memory.address_space &&
        (!stores || (steps[1].type == type && steps[1].kind == MatchStep::Kind::kRegister)) &&
        !absl::c_linear_search(modes, steps.back().index)) {
      modes.push_back(steps.back().index);
    }
  }
  return modes;
}

bool Abilities::Takes(NodeId access, AddressShape shape) {
  // The hooks see no DAG, so any two values will do.
  Address address = {.base = ValueId(1), .offset = SignExtend(shape.offset, word.bits())};
  unsigned parts = address.offset != 0 ? Address::kOffset : 0U;
  if (shape.index_shift) {
    if (std::cmp_greater_equal(*shape.index_shift, std::bit_width(target.max_scale())))
      return false;
    address.index = ValueId(2);
    address.shift = *shape.index_shift;
    parts |= Address::kIndex | (address.shift != 0 ? Address::kScale : 0U);
  }
  if (parts == 0) return true;
  address.operations = std::popcount(parts);
  return absl::c_any_of(ModesOf(dag_.node(access)), [&](uint8_t mode) {
    return (parts & ~hooks_.AddressParts(mode)) == 0 && hooks_.IsLegalAddress(mode, address);
  });
}

bool Abilities::Moves(NodeId access, int64_t step, bool comes_first) const {
  return target.updates_addresses() &&
         UpdatingPattern(dag_, target, dag_.node(access), {step, comes_first}) != nullptr;
}

}  // namespace chaindag::loops
