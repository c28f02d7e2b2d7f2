// Turns pseudo-instructions into real ones, and makes every displacement fit, once registers and
// frame offsets are known. Unlike the peepholes, none of this is optional.
//
//     st r1, 5000(r15)          sty r1, 5000(r15)

#include <algorithm>
#include <bit>
#include <utility>

#include "hooks.h"

namespace chaindag::systemz {
namespace {

// A shift between two masks keeps one run of bits, which RISBGN names by its first and last bit.
void ExpandField(InstrId id, InstrSink& sink) {
  const OperandList operands = OperandsOf(sink.function(), id);
  const auto before = static_cast<uint64_t>(operands[2].imm);
  const int64_t shift = operands[3].imm;
  const uint64_t kept = (shift < 0 ? before >> -shift : before << shift) & operands[4].imm;
  if (kept == 0) return sink.Add(LGHI, {operands[0], Imm(0)});
  sink.Add(RISBGN, {operands[0], operands[1], Imm(std::countl_zero(kept)),
                    Imm(63 - std::countr_zero(kept)), Imm(shift & 63)});
}

// Tests only the byte that the mask lies in. The machine is big-endian, so the lowest byte is last.
void ExpandByteTest(InstrId id, InstrSink& sink) {
  OperandList operands = OperandsOf(sink.function(), id);
  Operand& mask = operands[kAddressOperands];
  const int byte = std::countr_zero(static_cast<uint64_t>(mask.imm)) / 8;
  mask.imm = mask.imm >> 8 * byte & 0xff;
  operands[kDisplacement].imm += operands[kAddressOperands + 1].imm - 1 - byte;
  operands.erase(operands.begin() + kAddressOperands + 1);
  AddReaching(sink.function().Replace(id, TMY, operands), sink);
}

// `half` does for one register what the instruction does for a pair.
void ExpandPair(InstrId id, MachineOpcode half, InstrSink& sink) {
  MachineFunction& function = sink.function();
  for (const SubRegIndex index : {high, low}) {
    OperandList operands = OperandsOf(function, id);
    const bool is_copy = operands.size() == 2;
    for (Operand& pair : absl::MakeSpan(operands).first(is_copy ? 2 : 1))
      pair.id = static_cast<uint32_t>(function.target().SubRegister(pair.phys(), index));
    if (!is_copy && index == low) operands.back().imm += 8;
    AddReaching(function.Replace(id, half, operands), sink);
  }
}

// For a displacement that no form holds: the address is computed in a register that the instruction
// does not read. That is its output if possible. Otherwise a register is borrowed, and its value is
// kept in a lane of v23 meanwhile.
void AddThroughRegister(InstrId id, unsigned position, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const Target& target = function.target();
  const Operand first = function.operands(id)[0];
  const UnitMask reads = function.Reads(id);
  const bool uses_output = first.is_def && target.Contains(ADDR64, first.phys()) &&
                           (target.units(first.phys()) & reads) == 0;
  const UnitMask taken = reads | function.Writes(id);
  const Operand scratch =
      Reg(uses_output ? first.phys()
                      : *std::ranges::find_if(target.reg_class(GRTail).registers, [&](PhysReg reg) {
                          return (target.units(reg) & taken) == 0;
                        }));
  const Operand lane = Imm(position == 0 ? 0 : 1);  // MVC has two addresses.
  const Operand base = std::exchange(function.operands(id)[position + kBase], scratch);
  const Operand offset = std::exchange(function.operands(id)[position + kDisplacement], Imm(0));
  if (!uses_output) sink.Add(VLVGG, {Reg(V23), scratch, lane});
  if (FitsLongDisplacement(offset.imm)) {
    sink.Add(LAY, {scratch, base, Operand(), offset});
  } else {
    sink.Add(LGFI, {scratch, offset});
    sink.Add(LA, {scratch, base, scratch, Imm(0)});
  }
  AddReaching(id, sink);
  if (!uses_output) sink.Add(VLGVG, {scratch, Reg(V23), lane});
}

}  // namespace

void AddReaching(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrDesc& desc = function.desc(id);
  for (const OperandDesc& address : desc.operands) {
    if (address.kind != OperandDesc::Kind::kAddress) continue;
    const Operand& offset = function.operands(id)[address.position + kDisplacement];
    if (offset.kind == Operand::Kind::kSymbol || FitsShortDisplacement(offset.imm)) continue;
    if (HasOnlyShortDisplacement(address.mode) || !FitsLongDisplacement(offset.imm))
      return AddThroughRegister(id, address.position, sink);
    if (desc.far_form != kNoOpcode) function.instr(id).opcode = desc.far_form;
  }
  sink.Add(id);
}

void AddExpanded(InstrId id, InstrSink& sink) {
  switch (sink.function().instr(id).opcode) {
    case FIELD:
      return ExpandField(id, sink);
    case TEST_BYTE:
      return ExpandByteTest(id, sink);
    case WIDE_CONSTANT: {
      const OperandList operands = OperandsOf(sink.function(), id);
      sink.Add(LLIHF, operands);
      return sink.Add(IILF, {operands[0], operands[0], operands[1]});
    }
    case COPY_GR_PAIR:
      return ExpandPair(id, LGR, sink);
    case LOAD_GR_PAIR:
      return ExpandPair(id, LG, sink);
    case STORE_GR_PAIR:
      return ExpandPair(id, STG, sink);
    case COPY_FP_PAIR:
      return ExpandPair(id, LDR, sink);
    case LOAD_FP_PAIR:
      return ExpandPair(id, LD, sink);
    case STORE_FP_PAIR:
      return ExpandPair(id, STD, sink);
    default:
      AddReaching(id, sink);
  }
}

}  // namespace chaindag::systemz
