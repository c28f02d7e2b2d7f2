// What takes a spare register once all are allocated: an access whose offset in the frame is too
// large, and on ARMv6-M a constant that may come from no pool and must leave the flags alone.
//
//     vstr s0, [sp, #5000]          add r1, sp, #4096;  vstr s0, [r1, #904]
//
// That register then serves as the base of the next accesses nearby. If no register is free, one is
// pushed and popped.

#include <ranges>

#include "absl/functional/function_ref.h"
#include "chaindag/machine/replacement.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;
// How far back an access looks for a base.
constexpr size_t kWindowSize = 32;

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
    MachineOpcode maker = ConstantMaker(processor_, value.kind == Operand::Kind::kSymbol);
    if (maker == LDRconstant && processor_.has_baseline() && HasExclusiveLoad(function_))
      maker = MOV32constant;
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

  void AddFarAccess() {
    if (processor_.is_thumb2 && AddThroughRecentBase()) return;
    // What writes a core register can make its address there, but then leaves no base behind.
    const Operand first = function_.operands(id_)[0];
    const bool keeps_base = processor_.is_thumb2 && function_.instr(id_).opcode != ADDframe &&
                            FreeRegister() != PhysReg::kNone;
    if (first.is_def && first.phys() <= LR && !keeps_base) return AddThrough(Reg(first.phys()), 0);
    WithSpare([&](Operand spare, int64_t pushed) { AddThrough(spare, pushed); });
  }

 private:
  absl::Span<Operand> Address() {
    return function_.operands(id_).subspan(function_.desc(id_).operands.back().position);
  }

  // The last one, since the allocator is least likely to have wanted that next.
  PhysReg FreeRegister() {
    const Target& target = function_.target();
    // A return does not show that it reads the link register.
    const UnitMask taken = live_.units() | busy_ | target.units(LR);
    for (const PhysReg reg : std::views::reverse(target.reg_class(GPR).registers)) {
      if ((target.units(reg) & taken) == 0) return reg;
    }
    return PhysReg::kNone;
  }

  bool AddThroughRecentBase() {
    const absl::Span<Operand> address = Address();
    const uint8_t mode = function_.desc(id_).operands.back().mode;
    UnitMask written = 0;
    for (const InstrId maker : std::views::reverse(sink_.Recent(kWindowSize).instrs())) {
      const absl::Span<const Operand> made = function_.operands(maker);
      const UnitMask needed = function_.Writes(maker) | function_.UnitsOf(address[kBase]);
      if (function_.instr(maker).opcode == ADDframe && made[1 + kBase].id == address[kBase].id &&
          made[0].id != address[kBase].id && (written & needed) == 0 &&
          !function_.instr(maker).pinned) {
        const int64_t rest = address[kDisplacement].imm - made[1 + kDisplacement].imm;
        if (FitsOffset(processor_, mode, /*from_stack_pointer=*/false, rest)) {
          address[kBase] = Reg(made[0].phys());
          address[kDisplacement].imm = rest;
          AddJoined(processor_, id_, live_, sink_);
          return true;
        }
      }
      written |= function_.Writes(maker);
    }
    return false;
  }

  // `add` is also told how many bytes the stack has grown by.
  void WithSpare(absl::FunctionRef<void(Operand spare, int64_t pushed)> add) {
    const Target& target = function_.target();
    const Replacement chooser(sink_);
    const PhysReg free = FreeRegister();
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
    return AddJoined(processor, id, live, sink);
  Expander(processor, id, live, sink).AddFarAccess();
}

void AddWithoutPool(const Processor& processor, InstrId id, Liveness& live, InstrSink& sink) {
  const absl::Span<const Operand> operands = sink.function().operands(id);
  Expander(processor, id, live, sink).AddConstant(Reg(operands[0].phys()), operands[1]);
}

}  // namespace chaindag::thumb
