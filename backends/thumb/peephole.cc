// Chooses the forms that have 16-bit encodings. Outside an IT block most of those set the flags, so
// they are chosen after allocation, where it is known that the flags are dead.

#include <bit>
#include <utility>

#include "hooks.h"

namespace chaindag::thumb {
namespace {

// On Thumb-1, one or two instructions are shorter than a load and its literal. They set the flags.
//
//     ldr r0, =0x4000          movs r0, #1;  lsls r0, r0, #14
bool ComputeConstant(PhysReg reg, uint32_t word, InstrSink& sink) {
  const Operand dst = Operand::Use(reg);
  const Operand flags = Operand::Use(CPSR);
  const int shift = std::countr_zero(word);
  if (word <= 255) {
    sink.Add(t1MOVi, {dst, flags, Imm(word)});
  } else if (~word <= 255) {
    sink.Add(t1MOVi, {dst, flags, Imm(~word)});
    sink.Add(t1MVN, {dst, flags, dst});
  } else if (word >> shift <= 255) {
    sink.Add(t1MOVi, {dst, flags, Imm(word >> shift)});
    sink.Add(t1LSLi, {dst, flags, dst, Imm(shift)});
  } else if (word <= 2 * 255) {
    sink.Add(t1MOVi, {dst, flags, Imm(255)});
    sink.Add(t1ADDi8, {dst, flags, dst, Imm(word - 255)});
  } else {
    return false;
  }
  return true;
}

// Drops a compare with zero if the instruction before it computed the value, by setting its S bit.
//
//     and r0, r1, r2;  cmp r0, #0          ands r0, r1, r2
bool DropCompareWithZero(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrId last = sink.last();
  const absl::Span<const Operand> compare = function.operands(id);
  if (!last || !function.desc(last).TestsResult(Cond::kEq) || !compare.back().is_virtual())
    return false;
  const absl::Span<Operand> producer = function.operands(last);
  // A multiplication can set the flags only if it has already been made narrow.
  const bool can_set_flags = function.instr(last).opcode != t2MUL || !producer[kSBit].is_none();
  if (producer[0].id != compare[0].id || !can_set_flags) return false;
  producer[kSBit] = Operand::Def(compare.back().vreg());
  return true;
}

//     cmp r0, #0;  beq .L          cbz r0, .L
bool FuseBranchOnZero(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrId last = sink.last();
  if (!last || function.instr(last).opcode != CMPzero || !IsLow(function.operands(last)[0]))
    return false;
  sink.RemoveLast();
  const Operand tested = function.operands(last)[0];
  const Operand condition = function.operands(id)[0];
  sink.Add(t2CB, {tested, condition, Operand::Successor(0)});
  return true;
}

// Narrow arithmetic overwrites its first input, and sets the flags.
//
//     and r0, r1, r0          ands r0, r0, r1
void MakeNarrow(MachineFunction& function, InstrId id, bool flags_are_dead) {
  const absl::Span<Operand> operands = function.operands(id);
  const Commutation& commutation = function.desc(id).commutation;
  if (commutation.first != kNoIndex && operands[commutation.second].id == operands[0].id)
    std::swap(operands[commutation.first], operands[commutation.second]);
  if (flags_are_dead && operands[kSBit].is_none() &&
      HasNarrowForm(function.instr(id).opcode, operands)) {
    operands[kSBit] = Operand::Def(CPSR);
  }
}

}  // namespace

void Peephole::Rewrite(InstrId id, Liveness& live, InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const bool flags_are_dead = live.flags() == 0;
  switch (function.instr(id).opcode) {
    case CMPzero:
      if (DropCompareWithZero(id, sink)) return;
      break;
    case t2BCC:
      if (FuseBranchOnZero(id, sink)) return;
      break;
    case LDRconstant:
      if (is_thumb2_ || !flags_are_dead) break;
      if (ComputeConstant(function.operands(id)[0].phys(), function.operands(id)[1].imm, sink))
        return;
      break;
    default:
      if (is_thumb2_ && HasSBit(function.desc(id))) MakeNarrow(function, id, flags_are_dead);
  }
  sink.Add(id);
}

}  // namespace chaindag::thumb
