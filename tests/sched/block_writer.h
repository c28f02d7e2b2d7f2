// Writes selected blocks for the test machine by hand, one unit at a time.

#ifndef CHAINDAG_TESTS_SCHED_BLOCK_WRITER_H_
#define CHAINDAG_TESTS_SCHED_BLOCK_WRITER_H_

#include <cstdint>
#include <vector>

#include "chaindag/dag/status.h"
#include "chaindag/machine/selected.h"
#include "chaindag/machine/verify.h"
#include "chaindag/sched/scheduler.h"
#include "test_machine.h"

namespace chaindag::test_machine {

// The test machine without its instructions that save and restore flags.
inline const Target& TargetWithoutFlagCopies() {
  static const std::vector<RegisterClassDesc> classes = [] {
    std::vector<RegisterClassDesc> copy(Tables().classes.begin(), Tables().classes.end());
    for (RegisterClassDesc& desc : copy) {
      if (desc.is_flags) desc.load = desc.store = kNoOpcode;
    }
    return copy;
  }();
  static const TargetTables tables = [] {
    TargetTables copy = Tables();
    copy.classes = classes;
    return copy;
  }();
  static const Target target(tables);
  return target;
}

class BlockWriter {
 public:
  // A unit of one instruction, with what it defines.
  struct Written {
    uint32_t unit = 0;
    InstrId instr;
    VReg value;
    VReg flags;
  };

  explicit BlockWriter(const Target& target = TestTarget()) : function(target, module) {
    function.Reset(SymbolId());
    selected.block = function.AddBlock();
    function.layout = {selected.block};
    a = Argument(R0);
    b = Argument(R1);
  }

  Written Constant(int64_t value) { return Write(MOVi, {NewValue(), Operand::Immediate(value)}); }
  Written Mul(Written x, Written y) { return Write(MUL, {NewValue(), Use(x), Use(y)}); }
  // The optional def of these two names no register, and the flags, respectively.
  Written Xor(Written x, Written y) { return Write(XORrr, {NewValue(), {}, Use(x), Use(y)}); }
  Written Shift(Written x) {
    return Write(SHLri, {NewValue(), Operand::Def(FLAGS), Use(x), Operand::Immediate(1)});
  }
  Written Add(Written x, Written y) { return Write(ADDrr, {NewValue(), {}, Tied(x), Use(y)}); }
  Written AddC(Written x, Written y) {
    return Write(ADDrr, {NewValue(), NewFlags(), Tied(x), Use(y)});
  }
  Written AddE(Written x, Written y, Written carry) {
    return Write(ADCrr, {NewValue(), NewFlags(), Tied(x), Use(y), FlagsOf(carry)});
  }
  Written Compare(Written x, Written y) {
    return Write(CMPrr, {Use(x), Use(y), NewFlags().AsImplicit()});
  }
  Written SetCC(Written flags) {
    return Write(SETCC, {NewValue(), Operand::Condition(Cond::kEq), FlagsOf(flags)});
  }
  Written Select(Written flags, Written x, Written y) {
    return Write(SELECT,
                 {NewValue(), Operand::Condition(Cond::kEq), Use(x), Use(y), FlagsOf(flags)});
  }
  Written TestAux(Written x) { return Write(TESTAUX, {Use(x), NewFlags(AUX).AsImplicit()}); }
  Written SetAux(Written aux) { return Write(SETAUX, {NewValue(), FlagsOf(aux)}); }
  Written Mix(Written x) { return Write(MIX, {NewValue(), Use(x)}); }

  Written Load(Written address) { return Reading(Write(LD, At(address, {NewValue()}))); }
  Written Store(Written x, Written address) {
    return Accessing(Write(ST, At(address, {Use(x)})), {.writes = true, .size = 2});
  }
  Written AddCMemory(Written x, Written address) {
    return Reading(Write(ADDCrm, At(address, {NewValue(), NewFlags(), Tied(x)})));
  }
  Written CompareMemory(Written x, Written address) {
    OperandList operands = At(address, {Use(x)});
    operands.push_back(NewFlags().AsImplicit());
    return Reading(Write(CMPrm, operands));
  }
  // Its flags can be neither recomputed nor unfolded.
  Written CompareAndSwap(Written x, Written address) {
    OperandList operands = At(address, {NewValue()});
    operands.insert(operands.end(), {Use(x), Use(x), NewFlags().AsImplicit()});
    return Accessing(Write(CASW, operands), {.reads = true, .writes = true, .size = 2});
  }
  Written Call() {
    return Accessing(Write(CALL, {Operand::Symbol(module.LibraryFunction("f"))}),
                     {.kind = MemOperand::Kind::kCall, .reads = true, .writes = true});
  }
  Written Return() { return Write(RET, {}); }
  // To the block itself.
  Written Branch(Written flags) {
    function.block(selected.block).successors = {{selected.block}};
    return Write(BRCC, {Operand::Condition(Cond::kEq), Operand::Successor(0), FlagsOf(flags)});
  }
  Written TokenFactor() {
    selected.units.emplace_back();
    return {.unit = static_cast<uint32_t>(selected.units.size() - 1)};
  }

  void Order(Written before, Written after) { selected.order.push_back({before.unit, after.unit}); }
  // Makes one unit of the last two.
  void Glue() {
    const uint32_t count = selected.units.back().num_instrs;
    selected.units.pop_back();
    selected.units.back().num_instrs += count;
  }

  Written Write(MachineOpcode opcode, absl::Span<const Operand> operands) {
    Written written = {static_cast<uint32_t>(selected.units.size()),
                       function.AddInstr(opcode, operands)};
    for (const Operand& operand : operands) {
      if (!operand.is_virtual() || !operand.is_def) continue;
      (function.IsFlags(operand.vreg()) ? written.flags : written.value) = operand.vreg();
    }
    selected.units.push_back({static_cast<uint32_t>(selected.instrs.size()), 1});
    selected.instrs.push_back(written.instr);
    return written;
  }
  Operand NewValue() { return Operand::Def(function.AddVReg(GR)); }
  Operand NewFlags(PhysReg reg = FLAGS) {
    return Operand::Def(function.AddVReg(function.target().ClassFor(reg)));
  }
  static Operand Use(Written x) { return Operand::Use(x.value); }
  static Operand FlagsOf(Written x) { return Operand::Use(x.flags).AsImplicit(); }

  absl::Status ScheduleAndVerify(Scheduler& scheduler) {
    CHAINDAG_RETURN_IF_ERROR(scheduler.Run(function, selected));
    return VerifyMachineFunction(function, MachineForm::kSsa);
  }
  const std::vector<InstrId>& scheduled() const { return function.block(selected.block).instrs; }

  Module module;
  MachineFunction function;
  SelectedBlock selected;
  Written a;  // Two arguments.
  Written b;

 private:
  Written Argument(PhysReg reg) {
    const Operand def = NewValue();
    selected.live_in_copies.push_back(function.AddInstr(kCopy, {def, Operand::Use(reg)}));
    return {.instr = selected.live_in_copies.back(), .value = def.vreg()};
  }
  static Operand Tied(Written x) {
    Operand use = Use(x);
    use.is_tied = true;
    return use;
  }
  static OperandList At(Written address, OperandList operands) {
    operands.insert(operands.end(), {Use(address), Operand(), Operand::Immediate(0)});
    return operands;
  }
  Written Accessing(Written written, const MemOperand& access) {
    function.instr(written.instr).memory[0] = function.mem_operands.Add(access);
    return written;
  }
  Written Reading(Written written) { return Accessing(written, {.reads = true, .size = 2}); }
};

}  // namespace chaindag::test_machine

#endif  // CHAINDAG_TESTS_SCHED_BLOCK_WRITER_H_
