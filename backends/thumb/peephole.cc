// Chooses the forms that have 16-bit encodings. Outside an IT block most of those set the flags, so
// they are chosen after allocation, where it is known that the flags are dead.

#include <algorithm>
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

// A double that the unit only passes moves in one instruction.
//
//     vmov s0, r2;  vmov s1, r3          vmov d0, r2, r3
bool MoveBothHalves(InstrId id, InstrSink& sink) {
  const MachineFunction& function = sink.function();
  const MachineOpcode opcode = function.instr(id).opcode;
  if (!sink.last() || function.instr(sink.last()).opcode != opcode) return false;
  const size_t single = opcode == VMOVSR ? 0 : 1;
  absl::Span<const Operand> low = function.operands(sink.last());
  absl::Span<const Operand> high = function.operands(id);
  if (low[single].id > high[single].id) std::swap(low, high);
  const int number = NumberOf(low[single].phys());
  if (number % 2 != 0 || NumberOf(high[single].phys()) != number + 1 || low[0].id == high[0].id)
    return false;
  const Operand whole = Reg(function.target().reg_class(DPR).registers[number / 2]);
  const Operand first = Reg(low[1 - single].phys());
  const Operand second = Reg(high[1 - single].phys());
  sink.RemoveLast();
  opcode == VMOVSR ? sink.Add(VMOVDRR, {whole, first, second})
                   : sink.Add(VMOVRRD, {first, second, whole});
  return true;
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
    case VMOVSR:
    case VMOVRS:
      if (MoveBothHalves(id, sink)) return;
      break;
    case COPY8:
    case COPY12:
    case COPY16:
    case COPY20:
    case COPY24:
      // An assembler wants a list to ascend. The last two outputs are the pointers.
      std::ranges::sort(function.operands(id).first(function.desc(id).num_outputs - 2), {},
                        &Operand::id);
      break;
    case LDRconstant:
      if (!processor_.is_thumb2 && flags_are_dead &&
          ComputeConstant(function.operands(id)[0].phys(), function.operands(id)[1].imm, sink))
        return;
      [[fallthrough]];
    case LDRsymbol:
      if (processor_.is_execute_only) return AddWithoutPool(processor_, id, live, sink);
      break;
    default:
      if (HasAddress(function.desc(id))) return AddAccess(processor_, id, live, sink);
      if (processor_.is_thumb2 && HasSBit(function.desc(id)))
        MakeNarrow(function, id, flags_are_dead);
  }
  sink.Add(id);
}

}  // namespace chaindag::thumb
