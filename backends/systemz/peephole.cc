// Merges two instructions into one, once registers are allocated. Selecting the plain forms leaves
// the allocator free to fold a reload into either of them.

#include "hooks.h"

namespace chaindag::systemz {
namespace {

// How far back an instruction looks for one to merge with.
constexpr size_t kWindowSize = 7;

//     lgr r1, r2;  agr r1, r3          agrk r1, r2, r3
bool MergeWithCopy(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const UnitMask result = function.UnitsOf(function.operands(id)[0]);
  const Window window = sink.Recent(kWindowSize);
  const InstrId copy = window.LastWriter(result);
  if (!copy || function.instr(copy).opcode != LGR || !window.After(copy).CanDelay(copy, result))
    return false;
  OperandList operands = OperandsOf(function, id);
  operands[1] = Reg(function.operands(copy)[1].phys());
  if (operands[2].is_physical() && operands[2].id == operands[0].id) operands[2] = operands[1];
  sink.Remove(copy);
  sink.Add(function.desc(id).untied_form, operands);
  return true;
}

// The compare-and-branch that does a compare's work, or none. It holds a constant of only one byte.
// A test for equality may read that byte with or without a sign.
MachineOpcode FusedForm(MachineOpcode compare, const Operand& second, Cond cond) {
  const bool is_signed_byte = second.imm == SignExtend(second.imm, 8);
  const bool is_unsigned_byte = second.imm >= 0 && second.imm < 256;
  switch (compare) {
    case CR:
      return CRJ;
    case CGR:
      return CGRJ;
    case CLR:
      return CLRJ;
    case CLGR:
      return CLGRJ;
    case CHI:
      return is_signed_byte ? CIJ : kNoOpcode;
    case CGHI:
      return is_signed_byte ? CGIJ : kNoOpcode;
    case CLFI:
      return is_signed_byte && IsEquality(cond) ? CIJ : is_unsigned_byte ? CLIJ : kNoOpcode;
    case CLGFI:
      return is_signed_byte && IsEquality(cond) ? CGIJ : is_unsigned_byte ? CLGIJ : kNoOpcode;
    default:
      return kNoOpcode;
  }
}

//     cgr r1, r2;  jl .L          cgrjl r1, r2, .L
bool FuseWithCompare(InstrId branch, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const UnitMask flags = function.target().flags_units();
  const Window window = sink.Recent(kWindowSize);
  const InstrId compare = window.LastWriter(flags);
  if (!compare || function.desc(compare).operands.size() != 2) return false;
  const absl::Span<const Operand> compared = function.operands(compare);
  const absl::Span<const Operand> taken = function.operands(branch);
  const MachineOpcode fused =
      FusedForm(function.instr(compare).opcode, compared[1], taken[0].cond());
  if (fused == kNoOpcode || !window.After(compare).CanDelay(compare, flags)) return false;
  sink.Remove(compare);
  sink.Add(fused, {compared[0], compared[1], taken[0], taken[1]});
  return true;
}

}  // namespace

void Peephole::Rewrite(InstrId id, Liveness& /*live*/, InstrSink& sink) const {
  const MachineFunction& function = sink.function();
  if (function.instr(id).opcode == BRC && FuseWithCompare(id, sink)) return;
  if (function.desc(id).untied_form != kNoOpcode && MergeWithCopy(id, sink)) return;
  AddExpanded(id, sink);
}

}  // namespace chaindag::systemz
