#include "before_ra/constant_hoisting.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

// More would only be made again.
constexpr uint8_t kMaxPerLoop = 12;
constexpr size_t kMaxSearched = 64;  // For the same constant, among what has moved.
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
  bool has_loop = false;
  for (const BlockId id : function_.layout) {
    if (!function_.block(id).loop) continue;
    if (!Survey(id)) return;
    has_loop = true;
  }
  if (!has_loop) return;
  FindLoopsOfValues();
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

bool ConstantHoisting::HoldsVector(VReg reg) const {
  const absl::Span<const Type> types =
      function_.target().reg_class(function_.vreg_classes[reg]).types;
  return !types.empty() && types[0].is_vector();
}

void ConstantHoisting::FindLoopsOfValues() {
  homes_.clear();
  bool has_vector = false;
  for (const VReg reg : function_.vreg_classes.ids()) has_vector = has_vector || HoldsVector(reg);
  if (!has_vector) return;
  homes_.resize(function_.num_vregs());
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    for (const PhiMove& move : block.phi_moves)
      homes_[move.to] = function_.block(block.successors[move.successor].block).loop;
    if (!block.loop) continue;
    for (const InstrId instr : block.instrs) {
      for (const Operand& operand : function_.operands(instr)) {
        if (operand.is_def && operand.is_virtual()) homes_[operand.vreg()] = block.loop;
      }
    }
  }
}

bool ConstantHoisting::IsInvariantVector(InstrId id, BlockId loop, VReg moving) const {
  const Instr& instr = function_.instr(id);
  const absl::Span<const Operand> operands = function_.operands(id);
  if (homes_.empty() || operands.size() < 2 || !operands[0].is_def || !operands[0].is_virtual() ||
      !HoldsVector(operands[0].vreg()) || instr.memory[0] || instr.opcode == kInlineAsm ||
      (function_.Reads(id) | function_.Writes(id)) != 0) {
    return false;
  }
  return absl::c_all_of(operands.subspan(1), [&](const Operand& operand) {
    return !operand.is_virtual() || operand.vreg() == moving ||
           (!operand.is_def && homes_[operand.vreg()] != loop);
  });
}

void ConstantHoisting::Hoist(MachineBlock& block, Loop& loop) {
  std::vector<InstrId>& before = function_.block(loop.entry).instrs;
  for (size_t i = 0; i + 1 < block.instrs.size(); ++i) {
    InstrId& id = block.instrs[i];
    if (!function_.instr(id).rematerializable) {
      if (loop.is_crowded || !IsInvariantVector(id, block.loop)) continue;
      homes_[function_.operands(id)[0].vreg()] = function_.block(loop.entry).loop;
      ++loop.moved;
      before.insert(before.end() - 1, std::exchange(id, InstrId()));
      continue;
    }
    if (loop.is_crowded && !MakesAddress(function_, id)) continue;
    const VReg result = function_.operands(id)[0].vreg();
    const InstrId next = block.instrs[i + 1];
    if (IsOverwrittenBy(function_, next, result) && !IsInvariantVector(next, block.loop, result))
      continue;
    // A phi's constant is made on its edge, in the phi's own register.
    if (block.phi_moves.size() > kMaxPerLoop ||
        std::ranges::count(block.phi_moves, result, &PhiMove::from) != 0) {
      continue;
    }
    const auto last = before.end() - 1;
    const auto twin = std::find_if(last - std::min<size_t>(loop.moved, kMaxSearched), last,
                                   [&](InstrId other) { return AreAlike(id, other); });
    if (twin != last) {
      const Operand made = Operand::Use(function_.operands(*twin)[0].vreg());
      id = function_.AddInstr(kCopy, {Operand::Def(result), made});
      if (!homes_.empty() && HoldsVector(result) && !loop.is_crowded) --i;  // The copy may move.
    } else if (loop.hoisted < kMaxPerLoop) {
      ++loop.hoisted;
      ++loop.moved;
      if (!homes_.empty()) homes_[result] = function_.block(loop.entry).loop;
      before.insert(last, std::exchange(id, InstrId()));
    }
  }
  std::erase(block.instrs, InstrId());
}

}  // namespace chaindag
