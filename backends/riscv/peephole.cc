// Builds large constants, reaches the far parts of a frame, and reads zero from the register that
// always holds it.

#include <algorithm>

#include "chaindag/machine/replacement.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

constexpr size_t kWindowSize = 8;

//     sw a0, 5000(sp)       =>       lui a1, 1;  add a1, a1, sp;  sw a0, 904(a1)
void AddThrough(PhysReg scratch, InstrId id, unsigned position, InstrSink& sink) {
  constexpr int64_t kUpperBits = 0xfffff;
  MachineFunction& function = sink.function();
  const Operand base = function.operands(id)[position + kBase];
  const int64_t offset = function.operands(id)[position + kDisplacement].imm;
  const int64_t low = SignExtend(offset, 12);
  sink.Add(LUI, {Reg(scratch), Imm((offset - low) >> 12 & kUpperBits)});
  sink.Add(ADD, {Reg(scratch), Reg(scratch), base});
  function.operands(id)[position + kBase] = Reg(scratch);
  function.operands(id)[position + kDisplacement].imm = low;
  sink.Add(id);
}

void AddFarAccess(InstrId id, unsigned position, Liveness& live, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const Operand first = function.operands(id)[0];
  if (first.is_def && !IsFloat(first.phys())) return AddThrough(first.phys(), id, position, sink);
  const Replacement replacement(sink, id);
  if (const PhysReg free = replacement.Spare(GPR, live.units()); free != PhysReg::kNone)
    return AddThrough(free, id, position, sink);

  // A register is borrowed, and its value waits on the stack.
  const PhysReg borrowed = replacement.Spare(GPR, function.target().units(kFramePointer));
  const RegisterClassDesc& integers = function.target().reg_class(GPR);
  const int64_t room = function.target().convention().stack_align;
  if (function.operands(id)[position + kBase].phys() == kStackPointer)
    function.operands(id)[position + kDisplacement].imm += room;
  sink.Add(ADDI, {Reg(kStackPointer), Reg(kStackPointer), Imm(-room)});
  sink.Add(integers.store, {Reg(borrowed), Reg(kStackPointer), Operand(), Imm(0)});
  AddThrough(borrowed, id, position, sink);
  sink.Add(integers.load, {Reg(borrowed), Reg(kStackPointer), Operand(), Imm(0)});
  sink.Add(ADDI, {Reg(kStackPointer), Reg(kStackPointer), Imm(room)});
}

//     li a1, 0;  sltu a0, a1, a2       =>       sltu a0, zero, a2
void ReadZeroDirectly(InstrId id, Liveness& live, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrDesc& desc = function.desc(id);
  const Window window = sink.Recent(kWindowSize);
  const absl::Span<const InstrId> recent = window.instrs();
  const InstrId* zero = std::ranges::find_if(recent, [&](InstrId each) {
    return function.instr(each).opcode == LI && function.operands(each)[1].imm == 0;
  });
  if (zero == recent.end()) return;
  const PhysReg reg = function.operands(*zero)[0].phys();
  const auto names_it = [&](const Operand& operand) {
    return operand.is_physical() && operand.phys() == reg;
  };
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    Operand& operand = function.operands(id)[input.position];
    if (input.kind == OperandDesc::Kind::kRegister && input.reg_class == GPR && names_it(operand) &&
        std::ranges::count_if(function.operands(id), names_it) == 1 &&
        window.LastAccess(function.target().units(reg)) == *zero && !live.IsLive(reg)) {
      operand = Reg(X0);
      return sink.Remove(*zero);
    }
  }
}

}  // namespace

void Peephole::Rewrite(InstrId id, Liveness& live, InstrSink& sink) const {
  const MachineFunction& function = sink.function();
  if (function.instr(id).opcode < kNumPseudos) return sink.Add(id);
  if (function.instr(id).opcode == CONSTANT)
    return AddConstant(function.operands(id)[0].phys(), function.operands(id)[1].imm, sink);
  ReadZeroDirectly(id, live, sink);
  for (const OperandDesc& operand : function.desc(id).operands) {
    if (operand.kind == OperandDesc::Kind::kAddress && operand.mode != global &&
        !FitsImmediate(function.operands(id)[operand.position + kDisplacement].imm)) {
      return AddFarAccess(id, operand.position, live, sink);
    }
  }
  sink.Add(id);
}

}  // namespace chaindag::riscv
