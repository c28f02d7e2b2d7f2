// Which instructions are sure to get a 16-bit (narrow) encoding. Passes ask this of every
// instruction, and it is much quicker than encoding each.

#include <algorithm>

#include "hooks.h"

namespace chaindag::thumb {
namespace {

using Operands = absl::Span<const Operand>;

constexpr uint32_t kNarrowSize = 2;

bool IsWithin(const Operand& operand, int64_t greatest) {
  return operand.kind == Operand::Kind::kImmediate && operand.imm >= 0 && operand.imm <= greatest;
}

bool HasNarrowAddress(const InstrDesc& desc, Operands operands) {
  const Operands address = operands.subspan(1);
  if (!IsLow(operands[0]) || desc.operands.back().mode == float_addr) return false;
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
  if (instr.opcode == t2ADDrr && operands[kSBit].is_none() && operands[0].id == operands[2].id)
    return true;
  // Narrow arithmetic sets the flags outside an IT block, and leaves them alone inside one.
  if (HasSBit(desc))
    return HasNarrowForm(instr.opcode, operands) &&
           operands[kSBit].is_none() == instr.predicate.has_value();
  if (HasAddress(desc)) return HasNarrowAddress(desc, operands);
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
    case LDMtwo:
    case LDMthree: {
      const Operands loaded = operands.first(desc.num_outputs);
      return std::ranges::all_of(loaded, IsLow) &&
             std::ranges::count(loaded, operands[desc.num_outputs].id, &Operand::id) != 0;
    }
    case PUSH:
    case POP:
      return (operands[0].imm & (instr.opcode == PUSH ? 0xbf00 : 0x7f00)) == 0;
    case ADDsp:
    case SUBsp:
      return IsWithin(operands[0], 508) && operands[0].imm % 4 == 0;
    default:
      return false;
  }
}

}  // namespace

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

uint32_t EncodedSize(const MachineFunction& function, InstrId id) {
  // It is an IT instruction and two moves.
  if (function.instr(id).opcode == t2SETCC && IsLow(function.operands(id)[0]))
    return 3 * kNarrowSize;
  return IsNarrow(function, id) ? kNarrowSize : function.desc(id).size;
}

}  // namespace chaindag::thumb
