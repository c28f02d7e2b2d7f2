#include "after_ra/redundant_moves.h"

#include <algorithm>

#include "blocks/same_code.h"

namespace chaindag {
namespace {

constexpr size_t kMaxMoves = 16;

}  // namespace

RedundantMoves::RedundantMoves(MachineFunction& function)
    : function_(function), kinds_(function.target().tables().instructions.size(), kNoOpcode) {
  for (const RegisterClassDesc& each : function.target().tables().classes) {
    if (each.is_flags) continue;
    if (each.copy != kNoOpcode) kinds_[each.copy] = each.copy;
    if (each.load != kNoOpcode) kinds_[each.load] = kinds_[each.store] = each.load;
  }
}

void RedundantMoves::Run() {
  if (function_.frame.has_call_that_returns_twice) return;
  BlockId previous;
  for (const BlockId id : function_.layout) {
    MachineBlock& block = function_.block(id);
    if (block.predecessors.size() != 1 || block.predecessors[0] != previous) {
      moves_.clear();
      units_ = 0;
    }
    size_t kept = 0;
    for (const InstrId instr : block.instrs) {
      if (!IsRedundant(instr)) block.instrs[kept++] = instr;
    }
    block.instrs.resize(kept);
    previous = id;
  }
}

RedundantMoves::Move RedundantMoves::AsMove(InstrId id) const {
  const Instr& instr = function_.instr(id);
  const MachineOpcode kind = instr.rematerializable ? instr.opcode : kinds_[instr.opcode];
  if (kind == kNoOpcode) return {};
  const absl::Span<const Operand> operands = function_.operands(id);
  const UnitMask units = function_.UnitsOf(operands[0]);
  if (instr.rematerializable) return {id, kind, FrameId(), units};
  if (operands[1].kind == Operand::Kind::kFrame) {
    const FrameId slot = operands[1].frame();
    if (function_.frame.objects[slot].kind != FrameObject::Kind::kSpill) return {};
    return {id, kind, slot, units};
  }
  // The stack pointer moves without saying so.
  const Target& target = function_.target();
  const UnitMask source = function_.UnitsOf(operands[1]);
  if (operands.size() != 2 || (units & source) != 0 ||
      ((units | source) & target.units(target.properties().stack_pointer)) != 0) {
    return {};
  }
  return {id, kind, FrameId(), units | source};
}

bool RedundantMoves::IsRedundant(InstrId id) {
  const Move move = AsMove(id);
  const auto does_the_same = [&](const Move& known) {
    return known.units == move.units && known.kind == move.kind && known.slot == move.slot &&
           (!function_.instr(id).rematerializable || IsSameCode(function_, id, known.id));
  };
  if ((move.units & units_) != 0 && std::ranges::any_of(moves_, does_the_same)) return true;
  if (units_ != 0) {
    const bool spills = move.slot && !function_.operands(id)[0].is_def;
    Forget(function_.Writes(id), spills ? move.slot : FrameId());
  }
  if (move.id && moves_.size() < kMaxMoves) {
    moves_.push_back(move);
    units_ |= move.units;
  }
  return false;
}

void RedundantMoves::Forget(UnitMask written, FrameId slot) {
  if ((written & units_) == 0 && !slot) return;
  std::erase_if(moves_, [&](const Move& known) {
    return (known.units & written) != 0 || (slot && known.slot == slot);
  });
  units_ = 0;
  for (const Move& known : moves_) units_ |= known.units;
}

}  // namespace chaindag
