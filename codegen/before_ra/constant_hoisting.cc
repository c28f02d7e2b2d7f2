#include "before_ra/constant_hoisting.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

// More would only be made again.
constexpr uint8_t kMaxPerLoop = 12;
// By one edge. Only a jump into the middle of a nest enters more than one.
constexpr int kMaxLoopsEntered = 8;

bool MakesAddress(const MachineFunction& function, InstrId id) {
  return absl::c_any_of(function.operands(id), [](const Operand& operand) {
    return operand.kind == Operand::Kind::kSymbol || operand.kind == Operand::Kind::kFrame;
  });
}

// Then the loop would copy the constant in each turn, which is no cheaper than making it.
bool IsOverwrittenBy(const MachineFunction& function, InstrId user, VReg constant) {
  return function.desc(user).commutation.first == kNoIndex &&
         absl::c_any_of(function.operands(user), [&](const Operand& operand) {
           return operand.is_tied && operand.is_virtual() && operand.vreg() == constant;
         });
}

}  // namespace

void ConstantHoisting::Run() {
  loops_.assign(function_.num_blocks(), {});
  for (const BlockId id : function_.layout) {
    if (function_.block(id).loop && !Survey(id)) return;
  }
  for (const BlockId id : function_.layout) {
    MachineBlock& block = function_.block(id);
    if (!block.loop) continue;
    Loop& loop = loops_[block.loop];
    if (loop.is_crowded && function_.optimize_for_size) continue;
    if (!loop.is_unfit && loop.entry && block.frequency > 2 * function_.block(loop.entry).frequency)
      Hoist(block, loop);
  }
}

bool ConstantHoisting::Survey(BlockId id) {
  const MachineBlock& block = function_.block(id);
  for (const BlockId from : block.predecessors) {
    int entered = 0;
    for (BlockId header = block.loop; header && flow_.Enters(from, header);
         header = flow_.OuterLoop(header)) {
      if (++entered > kMaxLoopsEntered) return false;
      Loop& loop = loops_[header];
      loop.is_unfit |= id != header || loop.entry;
      loop.entry = from;
    }
  }
  if (const BlockId outer = flow_.OuterLoop(block.loop)) loops_[outer].is_crowded = true;
  Loop& loop = loops_[block.loop];
  const auto is_call = [&](InstrId instr) { return function_.desc(instr).is_call; };
  loop.is_crowded = loop.is_crowded || absl::c_any_of(block.instrs, is_call);
  return true;
}

bool ConstantHoisting::AreAlike(InstrId a, InstrId b) const {
  const auto content = [](const Operand& operand) {
    return std::tuple(operand.kind, operand.detail, operand.id, operand.imm);
  };
  return function_.instr(a).opcode == function_.instr(b).opcode &&
         std::ranges::equal(function_.operands(a).subspan(1), function_.operands(b).subspan(1), {},
                            content, content);
}

void ConstantHoisting::Hoist(MachineBlock& block, Loop& loop) {
  std::vector<InstrId>& before = function_.block(loop.entry).instrs;
  for (size_t i = 0; i + 1 < block.instrs.size(); ++i) {
    InstrId& id = block.instrs[i];
    if (!function_.instr(id).rematerializable) continue;
    if (loop.is_crowded && !MakesAddress(function_, id)) continue;
    const VReg result = function_.operands(id)[0].vreg();
    if (IsOverwrittenBy(function_, block.instrs[i + 1], result)) continue;
    // A phi's constant is made on its edge, in the phi's own register.
    if (block.phi_moves.size() > kMaxPerLoop ||
        std::ranges::count(block.phi_moves, result, &PhiMove::from) != 0) {
      continue;
    }
    const auto last = before.end() - 1;
    const auto twin =
        std::find_if(last - loop.hoisted, last, [&](InstrId other) { return AreAlike(id, other); });
    if (twin != last) {
      const Operand made = Operand::Use(function_.operands(*twin)[0].vreg());
      id = function_.AddInstr(kCopy, {Operand::Def(result), made});
    } else if (loop.hoisted < kMaxPerLoop) {
      ++loop.hoisted;
      before.insert(last, std::exchange(id, InstrId()));
    }
  }
  std::erase(block.instrs, InstrId());
}

}  // namespace chaindag
