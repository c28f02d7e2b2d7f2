// What takes a spare register once all are allocated: an access whose offset in the frame is too
// large, and on ARMv6-M a constant that may come from no pool and must leave the flags alone.
//
//     vstr s0, [sp, #5000]          add r1, sp, #4096;  vstr s0, [r1, #904]
//
// If no register is free, one is pushed and popped.

#include "absl/functional/function_ref.h"
#include "chaindag/machine/replacement.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;

class Expander {
 public:
  Expander(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink)
      : processor_(processor),
        function_(sink.function()),
        id_(id),
        live_(live),
        sink_(sink),
        busy_(function_.Reads(id) | function_.Writes(id)) {}

  void AddConstant(Operand reg, Operand value) {
    const MachineOpcode maker = ConstantMaker(processor_, value.kind == Operand::Kind::kSymbol);
    if (processor_.has_baseline() || !processor_.is_execute_only || live_.flags() == 0)
      return sink_.Add(maker, {reg, value});
    AddKeepingFlags(sink_, [&] {
      WithSpare([&](Operand flags, int64_t /*pushed*/) {
        sink_.Add(MRS, {flags});
        sink_.Add(maker, {reg, value});
        sink_.Add(MSR, {flags});
      });
    });
  }

  // A load into a core register makes its address there.
  void AddFarAccess() {
    const Operand first = function_.operands(id_)[0];
    if (first.is_def && first.phys() <= LR) return AddThrough(Reg(first.phys()), 0);
    WithSpare([&](Operand spare, int64_t pushed) { AddThrough(spare, pushed); });
  }

 private:
  // `add` is also told how many bytes the stack has grown by.
  void WithSpare(absl::FunctionRef<void(Operand spare, int64_t pushed)> add) {
    const Target& target = function_.target();
    const Replacement chooser(sink_);
    // A return does not show that it reads the link register.
    const PhysReg free = chooser.Spare(GPR, live_.units() | busy_ | target.units(LR));
    const PhysReg spare = free != PhysReg::kNone ? free : chooser.Spare(LowGPR, busy_);
    busy_ |= target.units(spare);
    if (spare == free) return add(Reg(spare), 0);
    AddKeepingFlags(sink_, [&] {
      sink_.Add(PUSH, {Imm(1 << NumberOf(spare)), Reg(spare).AsImplicit()});
      add(Reg(spare), kWord);
      sink_.Add(POP, {Imm(1 << NumberOf(spare)), Operand::Def(spare).AsImplicit()});
    });
  }

  void AddThrough(Operand pointer, int64_t pushed) {
    const OperandDesc& address = function_.desc(id_).operands.back();
    const Operand base = function_.operands(id_)[address.position + kBase];
    const int64_t offset = function_.operands(id_)[address.position + kDisplacement].imm +
                           (base.phys() == SP ? pushed : 0);
    int64_t rest = offset & (address.mode == float_addr ? 0x3fc : 0xfff);
    if (processor_.is_thumb2 && offset > 0 && IsModified(offset - rest)) {
      sink_.Add(ADDframe, {pointer, base, Operand(), Imm(offset - rest)});
    } else {
      AddConstant(pointer, Imm(offset));
      sink_.Add(ADDany, {pointer, pointer, base});
      rest = 0;
    }
    function_.operands(id_)[address.position + kBase] = pointer;
    function_.operands(id_)[address.position + kDisplacement].imm = rest;
    if (function_.instr(id_).opcode != ADDframe || rest != 0) sink_.Add(id_);
  }

  const Processor& processor_;
  MachineFunction& function_;
  const InstrId id_;
  Liveness& live_;
  InstrSink& sink_;
  UnitMask busy_;
};

}  // namespace

MachineOpcode ConstantMaker(const Processor& processor, bool is_symbol) {
  if (!processor.is_execute_only) return is_symbol ? LDRsymbol : LDRconstant;
  if (processor.has_baseline()) return is_symbol ? MOV32symbol : MOV32constant;
  return is_symbol ? t1MOV32symbol : t1MOV32constant;
}

void AddAccess(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink) {
  const MachineFunction& function = sink.function();
  const OperandDesc& operand = function.desc(id).operands.back();
  const absl::Span<const Operand> address = function.operands(id).subspan(operand.position);
  if (!address[kIndex].is_none() ||
      FitsOffset(processor, operand.mode, address[kBase].phys() == SP, address[kDisplacement].imm))
    return sink.Add(id);
  Expander(processor, id, live, sink).AddFarAccess();
}

void AddWithoutPool(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink) {
  const absl::Span<const Operand> operands = sink.function().operands(id);
  Expander(processor, id, live, sink).AddConstant(Reg(operands[0].phys()), operands[1]);
}

}  // namespace chaindag::thumb
