// The 16-bit encodings. Outside an IT block most of them set the flags, so they are chosen last,
// when it is known where the flags are dead.

#include <algorithm>
#include <bit>

#include "hooks.h"

namespace chaindag::thumb {
namespace {

using Operands = absl::Span<const Operand>;

bool IsWithin(const Operand& operand, int64_t greatest) {
  return operand.kind == Operand::Kind::kImmediate && operand.imm >= 0 && operand.imm <= greatest;
}

// For Thumb-2 arithmetic, whose operands are the result, the S bit and the inputs: whether it has
// a 16-bit encoding, given the right S bit.
bool HasNarrowForm(MachineOpcode opcode, Operands operands) {
  if (operands.size() < 3 || !IsLow(operands[0])) return false;
  if (opcode == t2MOVi) return IsWithin(operands[2], 255);
  if (!IsLow(operands[2])) return false;
  const bool is_tied = operands[0].id == operands[2].id;
  switch (opcode) {
    case t2MVN:
    case t2LSLi:
    case t2LSRi:
    case t2ASRi:
      return true;
    case t2ADDrr:
    case t2SUBrr:
      return IsLow(operands[3]);
    case t2ADDri:
    case t2SUBri:
      return IsWithin(operands[3], is_tied ? 255 : 7);
    case t2RSB:
      return operands[3].imm == 0;
    case t2ANDrr:
    case t2ORRrr:
    case t2EORrr:
    case t2BICrr:
    case t2ADCrr:
    case t2SBCrr:
    case t2LSLr:
    case t2LSRr:
    case t2ASRr:
    case t2RORr:
    case t2MUL:
      return is_tied && IsLow(operands[3]);
    default:
      return false;
  }
}

bool HasSBit(const InstrDesc& desc) {
  return desc.num_outputs == 2 && desc.operands[1].kind == OperandDesc::Kind::kOptionalDef;
}

// Two instructions are shorter than a load and its literal.
bool EmitThumb1Constant(PhysReg reg, uint32_t word, InstrSink& sink) {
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

// If the instruction before computed the value, its S bit does the compare's work.
bool AbsorbCompareWithZero(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrId last = sink.last();
  const Operands compare = function.operands(id);
  if (!last || !HasSBit(function.desc(last)) || !compare.back().is_virtual()) return false;
  const absl::Span<Operand> producer = function.operands(last);
  if (producer[0].id != compare[0].id ||
      (function.instr(last).opcode == t2MUL && producer[1].is_none()))
    return false;
  producer[1] = Operand::Def(compare.back().vreg());
  return true;
}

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

bool HasNarrowAddress(const InstrDesc& desc, Operands operands) {
  const Operands address = operands.subspan(1);
  if (!IsLow(operands[0])) return false;
  if (!address[kIndex].is_none())
    return IsLow(address[kBase]) && IsLow(address[kIndex]) && address[kIndex].scale() == 1;
  const bool from_stack_pointer = address[kBase].phys() == SP;
  return (from_stack_pointer || IsLow(address[kBase])) &&
         FitsNarrowOffset(desc.operands.back().mode, from_stack_pointer,
                          address[kDisplacement].imm);
}

bool IsNarrow(const MachineFunction& function, InstrId id) {
  const Instr& instr = function.instr(id);
  const InstrDesc& desc = function.desc(id);
  const Operands operands = function.operands(id);
  if (HasSBit(desc))
    return HasNarrowForm(instr.opcode, operands) &&
           operands[1].is_none() == instr.predicate.has_value();
  if (!desc.operands.empty() && desc.operands.back().kind == OperandDesc::Kind::kAddress)
    return HasNarrowAddress(desc, operands);
  switch (instr.opcode) {
    case LDRconstant:
    case LDRsymbol:
    case CMPzero:
      return IsLow(operands[0]);
    case CMPri:
      return IsLow(operands[0]) && IsWithin(operands[1], 255);
    case t2MOVCCi:
      return IsLow(operands[0]) && IsWithin(operands[2], 255);
    case UXTB:
    case UXTH:
    case SXTB:
    case SXTH:
    case REV:
    case TSTrr:
      return IsLow(operands[0]) && IsLow(operands[1]);
    default:
      return false;
  }
}

}  // namespace

void EmitShortForm(bool is_thumb2, InstrId id, bool flags_are_live, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const MachineOpcode opcode = function.instr(id).opcode;
  const absl::Span<Operand> operands = function.operands(id);
  if (opcode == CMPzero && AbsorbCompareWithZero(id, sink)) return;
  if (opcode == t2BCC && FuseBranchOnZero(id, sink)) return;
  if (!is_thumb2 && opcode == LDRconstant && !flags_are_live &&
      EmitThumb1Constant(operands[0].phys(), operands[1].imm, sink))
    return;
  if (is_thumb2 && HasSBit(function.desc(id))) {
    const Commutation& commutation = function.desc(id).commutation;
    if (commutation.first != kNoIndex && operands[commutation.second].id == operands[0].id) {
      std::swap(operands[commutation.first], operands[commutation.second]);
    }
    if (!flags_are_live && operands[1].is_none() && HasNarrowForm(opcode, operands))
      operands[1] = Operand::Def(CPSR);
  }
  sink.Add(id);
}

uint32_t EncodedSize(const MachineFunction& function, InstrId id) {
  if (function.instr(id).opcode == t2SETCC && IsLow(function.operands(id)[0])) return 6;
  return IsNarrow(function, id) ? 2 : function.desc(id).size;
}

}  // namespace chaindag::thumb
