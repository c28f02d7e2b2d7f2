#include "chaindag/machine/replacement.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace chaindag {

Replacement::Replacement(InstrSink& sink, InstrId replaced) : sink_(sink), replaced_(replaced) {
  for (const Operand& operand : function().operands(replaced)) {
    if (operand.is_virtual()) (operand.is_def ? result_ : flags_) = operand.vreg();
  }
}

void Replacement::Add(MachineOpcode opcode, absl::Span<const Operand> operands) {
  const Target& target = function().target();
  const InstrDesc& desc = target.instr(opcode);
  const size_t left_out = desc.num_machine_operands - operands.size();
  OperandList all(operands.begin(), operands.begin() + left_out);
  all.insert(all.end(), operands.begin(), operands.end());
  if ((desc.uses & target.flags_units()) != 0) all.push_back(Operand::Use(flags_).AsImplicit());
  if ((desc.defs & target.flags_units()) != 0) {
    if (!result_) result_ = function().AddVReg(target.ClassFor(Type::Flags()));
    flags_ = result_;
    all.push_back(Operand::Def(result_).AsImplicit());
  }
  sink_.Add(opcode, all);
}

PhysReg Replacement::Spare(ClassId reg_class, UnitMask taken) const {
  const Target& target = function().target();
  if (replaced_) taken |= function().Reads(replaced_) | function().Writes(replaced_);
  for (const PhysReg reg : target.reg_class(reg_class).registers) {
    if ((target.units(reg) & taken) == 0) return reg;
  }
  return PhysReg::kNone;
}

void AddKeepingFlags(InstrSink& sink, absl::FunctionRef<void()> add) {
  const size_t first = sink.added().size();
  add();
  for (const InstrId id : sink.added().subspan(first)) sink.function().instr(id).pinned = true;
}

void ReadThroughCopies(InstrId id, MachineOpcode copy, Liveness& live, InstrSink& sink) {
  constexpr size_t kWindowSize = 8;
  MachineFunction& function = sink.function();
  const Target& target = function.target();
  const InstrDesc& desc = function.desc(id);
  const ClassId copied = target.instr(copy).operands[0].reg_class;
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    if (input.kind != OperandDesc::Kind::kRegister || input.reg_class != copied ||
        input.tied_to != kNoIndex) {
      continue;
    }
    const PhysReg reg = function.operands(id)[input.position].phys();
    const UnitMask units = target.units(reg);
    const Window window = sink.Recent(kWindowSize);
    const InstrId writer = window.LastWriter(units);
    if (!writer || function.instr(writer).opcode != copy ||
        !window.After(writer).CanDelay(writer, units)) {
      continue;
    }
    const Operand source = function.operands(writer)[1];
    const auto overlaps = [&](const Operand& operand) {
      return (function.UnitsOf(operand) & units) != 0;
    };
    // A register that is never allocated may be scratch within any expansion.
    if (!target.Contains(copied, source.phys()) ||
        (function.Writes(id) & function.UnitsOf(source)) != 0 ||
        std::ranges::count_if(function.operands(id), overlaps) != 1 || live.IsLive(reg)) {
      continue;
    }
    sink.Remove(writer);
    function.operands(id)[input.position] = source;
  }
}

bool MergeCopies(InstrId id, MachineOpcode pair_copy, InstrSink& sink) {
  const MachineFunction& function = sink.function();
  const Target& target = function.target();
  const InstrId last = sink.last();
  if (!last || function.instr(last).opcode != function.instr(id).opcode) return false;
  // The pair that the two make at this operand, and the index in it of the half that `id` has.
  const auto pair_at = [&](size_t position) -> std::pair<PhysReg, ptrdiff_t> {
    const Operand& half = function.operands(id)[position];
    const UnitMask both =
        function.UnitsOf(half) | function.UnitsOf(function.operands(last)[position]);
    const ClassId pairs = target.instr(pair_copy).operands[position].reg_class;
    for (const PhysReg pair : target.reg_class(pairs).registers) {
      const absl::Span<const PhysReg> halves = target.reg(pair).sub_registers;
      if (target.units(pair) == both)
        return {pair, std::ranges::find(halves, half.phys()) - halves.begin()};
    }
    return {PhysReg::kNone, 0};
  };
  const auto [to, written] = pair_at(0);
  if (to == PhysReg::kNone) return false;
  const auto [from, read] = pair_at(1);
  if (from == PhysReg::kNone || read != written) return false;
  sink.RemoveLast();
  sink.Add(pair_copy, {Operand::Use(to), Operand::Use(from)});
  return true;
}

}  // namespace chaindag
