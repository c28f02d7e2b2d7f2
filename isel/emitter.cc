#include "emitter.h"

#include <algorithm>
#include <bit>

namespace chaindag {
namespace {

using DescKind = OperandDesc::Kind;

int64_t Transformed(EmitOperand::Transform transform, int64_t value, unsigned bits) {
  const uint64_t word = value & LowBits(bits);
  switch (transform) {
    case EmitOperand::Transform::kNegated:
      return SignExtend(-word, bits);
    case EmitOperand::Transform::kInverted:
      return ~value;
    case EmitOperand::Transform::kTrailingZeros:
      return std::countr_zero(word);
    case EmitOperand::Transform::kSetBits:
      return std::popcount(word);
    case EmitOperand::Transform::kLeadingZeros:
      return bits - std::bit_width(word);
    default:
      return value;
  }
}

// A constant or a symbol.
Operand LeafOperand(const Node& leaf) {
  return leaf.opcode == Opcode::kSymbol ? Operand::Symbol(leaf.symbol(), leaf.imm, leaf.variant)
                                        : Operand::Immediate(leaf.imm);
}

}  // namespace

void Emitter::BeginFunction() {
  registers_.assign(dag_.num_values(), VReg());
  floating_values_.clear();
  emitted.clear();
  demands.clear();
}

void Emitter::ForgetFloatingValues() {
  for (const ValueId value : floating_values_) registers_[value] = VReg();
  floating_values_.clear();
}

// Where a conversion's only pattern is a copy, both values can be the same register. So can two
// vectors of one class, with no pattern at all.
ValueId Emitter::SkipFreeConversions(ValueId value) const {
  while (dag_.Is(value, Opcode::kTrunc) || dag_.Is(value, Opcode::kAnyExt) ||
         dag_.Is(value, Opcode::kBitcast)) {
    const ValueId source = dag_.DataOperand(value, 0);
    if (target_.ClassFor(dag_.TypeOf(source)) != target_.ClassFor(dag_.TypeOf(value))) break;
    const auto patterns = target_.PatternsFor(dag_.Def(value).opcode, dag_.TypeOf(value));
    const bool is_free = dag_.Is(value, Opcode::kBitcast)
                             ? dag_.TypeOf(value).is_vector() && dag_.TypeOf(source).is_vector()
                             : patterns.size() == 1 && patterns[0]->emit[0].opcode == kCopy &&
                                   patterns[0]->emit.size() == 1;
    if (!is_free) break;
    value = source;
  }
  return value;
}

VReg Emitter::PrivateRegisterFor(ValueId value) {
  const VReg reg = function_.AddVReg(target_.ClassFor(dag_.TypeOf(value)));
  if (!dag_.Def(value).block) demands.push_back({value, reg});
  return reg;
}

VReg Emitter::RegisterFor(ValueId value) {
  value = SkipFreeConversions(value);
  if (!registers_[value]) {
    registers_[value] = PrivateRegisterFor(value);
    if (!dag_.Def(value).block) floating_values_.push_back(value);
  }
  return registers_[value];
}

Emitter::Results Emitter::ResultsOf(const Node& node) const {
  Results results;
  for (const ValueId value : node.results()) {
    const Type type = dag_.TypeOf(value);
    if (type.is_flags()) {
      results.flags = registers_[value];
    } else if (type.is_data()) {
      results.values.push_back(registers_[value] ? Operand::Def(registers_[value]) : Operand());
    }
  }
  return results;
}

void Emitter::EmitPseudo(Pseudo opcode, absl::Span<const Operand> operands, MemOperandId memory) {
  emitted.push_back(function_.AddInstr(opcode, operands));
  function_.instr(emitted.back()).memory[0] = memory;
}

void Emitter::EmitCopies(const OperandList& pairs) {
  for (size_t i = 0; i < pairs.size(); i += 2) EmitPseudo(kCopy, {pairs[i], pairs[i + 1]});
}

Operand Emitter::UseIn(Operand reg, ClassId reg_class) {
  ClassId& current = function_.vreg_classes[reg.vreg()];
  if (const ClassId narrowed = target_.Constrain(current, reg_class); narrowed != ClassId::kNone) {
    current = narrowed;
    return reg;
  }
  const VReg copy = function_.AddVReg(reg_class);
  EmitPseudo(kCopy, {Operand::Def(copy), Operand::Use(reg.vreg())});
  reg.id = copy.index();
  return reg;
}

Operand Emitter::DefIn(Operand reg, ClassId reg_class, OperandList& after) {
  if (reg.is_physical() && target_.Contains(reg_class, reg.phys())) return reg;
  if (reg.is_virtual()) {
    ClassId& current = function_.vreg_classes[reg.vreg()];
    if (const ClassId narrowed = target_.Constrain(current, reg_class);
        narrowed != ClassId::kNone) {
      current = narrowed;
      return reg;
    }
  }
  const VReg temporary = function_.AddVReg(reg_class);
  if (!reg.is_none()) after.insert(after.end(), {reg, Operand::Use(temporary)});
  return Operand::Def(temporary);
}

InstrId Emitter::Emit(MachineOpcode opcode, OperandList& inputs, const Results& results) {
  const InstrDesc& desc = target_.instr(opcode);
  OperandList fixed_inputs;
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    Operand& operand = inputs[input.position - desc.num_outputs];
    if (input.kind == DescKind::kRegister) {
      operand = UseIn(operand, input.reg_class);
      operand.is_tied = input.tied_to != kNoIndex;
      operand.detail = operand.is_tied ? input.tied_to : 0;
    } else if (input.kind == DescKind::kFixedRegister) {
      fixed_inputs.insert(fixed_inputs.end(), {Operand::Def(input.reg), operand});
      operand = Operand::Use(input.reg);
    } else if (input.kind == DescKind::kCondition && operand.kind == Operand::Kind::kImmediate) {
      operand = Operand::Condition(static_cast<Cond>(operand.imm));
    }
  }
  OperandList operands;
  OperandList after;
  VReg flags = results.flags;
  size_t next = 0;
  for (const OperandDesc& output : desc.operands.first(desc.num_outputs)) {
    Operand operand = Operand::Def(output.reg);
    if (output.kind == DescKind::kOptionalDef) {
      if (flags) operand = Operand::Def(std::exchange(flags, VReg()));
    } else {
      const Operand result = next < results.values.size() ? results.values[next++] : Operand();
      if (output.kind == DescKind::kRegister) {
        operand = DefIn(result, output.reg_class, after);
      } else if (!result.is_none()) {
        after.insert(after.end(), {result, Operand::Use(output.reg)});
      }
    }
    operand.is_early_clobber = output.early_clobber;
    operands.push_back(operand);
  }
  for (const Operand& input : inputs) operands.push_back(input);
  if (flags) operands.push_back(Operand::Def(flags).AsImplicit());
  EmitCopies(fixed_inputs);
  const InstrId id = function_.AddInstr(opcode, operands);
  emitted.push_back(id);
  EmitCopies(after);
  return id;
}

void Emitter::EmitSubRegisterPseudo(MachineOpcode opcode, const OperandList& inputs,
                                    Operand result) {
  if (opcode == kImplicitDef) return EmitPseudo(kImplicitDef, {result});
  if (opcode != kRegSequence) {
    Operand source = inputs[0];
    if (opcode == kExtractSubreg) source.sub_reg = static_cast<SubRegIndex>(inputs[1].imm);
    return EmitPseudo(kCopy, {result, source});
  }
  OperandList after;
  Operand whole = DefIn(result, static_cast<ClassId>(inputs[0].imm), after);
  for (size_t i = 1; i < inputs.size(); i += 2) {
    whole.sub_reg = static_cast<SubRegIndex>(inputs[i + 1].imm);
    whole.keeps_rest = i != 1;
    EmitPseudo(kCopy, {whole, inputs[i]});
  }
  EmitCopies(after);
}

ClassId Emitter::ClassOfResult(MachineOpcode opcode, const OperandList& inputs) const {
  if (opcode == kRegSequence) return static_cast<ClassId>(inputs[0].imm);
  if (opcode == kImplicitDef) return target_.ClassFor(target_.pointer_type());
  if (opcode >= kNumPseudos) {
    const OperandDesc& output = target_.instr(opcode).operands[0];
    return output.kind == DescKind::kRegister ? output.reg_class : target_.ClassFor(output.reg);
  }
  const ClassId source = function_.vreg_classes[inputs[0].vreg()];
  if (opcode == kCopy) return source;
  return target_.ClassFor(
      target_.SubRegister(target_.reg_class(source).registers[0], inputs[1].imm));
}

void Emitter::AddAddress(const Address& address, OperandList& inputs) {
  Operand base;
  if (address.frame) {
    base = Operand::Frame(address.frame);
  } else if (address.stack_pointer) {
    base = Operand::Use(target_.properties().stack_pointer);
  } else if (address.base) {
    base = Operand::Use(RegisterFor(address.base));
  }
  Operand index = address.index ? Operand::Use(RegisterFor(address.index)) : Operand();
  if (const ClassId allowed = target_.properties().address_registers; allowed != ClassId::kNone) {
    if (base.is_virtual()) base = UseIn(base, allowed);
    if (index.is_virtual()) index = UseIn(index, allowed);
  }
  index.detail = address.shift;
  inputs.push_back(base);
  inputs.push_back(index);
  inputs.push_back(address.symbol ? Operand::Symbol(address.symbol, address.offset, address.variant)
                                  : Operand::Immediate(address.offset));
}

void Emitter::AddMatched(const Match& match, const EmitOperand& operand, OperandList& inputs) {
  const ValueId value = match.values[operand.value];
  const Node& def = dag_.Def(value);
  switch (match.pattern->match[operand.value].kind) {
    case MatchStep::Kind::kImmediate:
      return inputs.push_back(
          Operand::Immediate(Transformed(operand.transform, def.imm, dag_.TypeOf(value).bits())));
    case MatchStep::Kind::kSymbol:
      return inputs.push_back(LeafOperand(def));
    case MatchStep::Kind::kAddress:
      return AddAddress(match.AddressAt(operand.value), inputs);
    case MatchStep::Kind::kCondition:
      return inputs.push_back(Operand::Condition(def.cond()));
    case MatchStep::Kind::kBlock:
      return inputs.push_back(Operand::Successor(0));
    default:
      return inputs.push_back(Operand::Use(RegisterFor(value)));
  }
}

void Emitter::EmitMatch(const Match& match, Operand result, absl::Span<const Operand> implicit) {
  const Pattern& pattern = *match.pattern;
  const Node& root = dag_.Def(match.values[0]);
  std::array<Operand, 16> earlier;
  InstrId accessor;  // The instruction with the address, or else the last.
  InstrId id;
  for (const EmitStep& step : pattern.emit) {
    OperandList inputs;
    bool has_address = false;
    for (const EmitOperand& operand : step.inputs) {
      if (operand.kind == EmitOperand::Kind::kMatched) {
        AddMatched(match, operand, inputs);
        has_address |= pattern.match[operand.value].kind == MatchStep::Kind::kAddress;
      } else {
        inputs.push_back(operand.kind == EmitOperand::Kind::kEmitted
                             ? earlier[operand.value]
                             : Operand::Immediate(operand.value));
      }
    }
    if ((target_.instr(step.opcode).uses & target_.flags_units()) != 0) {
      for (size_t i = 0; i < pattern.match.size(); ++i) {
        if (pattern.match[i].kind != MatchStep::Kind::kFlags) continue;
        // Of several flags registers, the reader says which one it is.
        const VReg flags = RegisterFor(match.values[i]);
        function_.vreg_classes[flags] = static_cast<ClassId>(pattern.match[i].index);
        inputs.push_back(Operand::Use(flags).AsImplicit());
      }
    }
    Results results;
    if (&step == &pattern.emit.back()) {
      results = ResultsOf(root);
      if (!result.is_none()) results.values[0] = result;
      for (const Operand& operand : implicit) inputs.push_back(operand);
    } else {
      const VReg temporary = function_.AddVReg(ClassOfResult(step.opcode, inputs));
      results.values.push_back(Operand::Def(temporary));
      earlier[&step - pattern.emit.data()] = Operand::Use(temporary);
    }
    if (step.opcode >= kNumPseudos) {
      id = Emit(step.opcode, inputs, results);
      if (has_address) accessor = id;
    } else if (step.opcode == kExtractSubreg) {
      for (size_t i = 0; i < results.values.size(); ++i) {
        if (!results.values[i].is_none())
          EmitSubRegisterPseudo(step.opcode, {inputs[0], inputs[i + 1]}, results.values[i]);
      }
    } else if (!results.values[0].is_none()) {
      EmitSubRegisterPseudo(step.opcode, inputs, results.values[0]);
    }
  }
  if (!id) return;
  if (!root.block) {
    const absl::Span<const Operand> operands = function_.operands(id);
    function_.instr(id).rematerializable =
        operands[0].is_virtual() && function_.Writes(id) == 0 &&
        absl::c_none_of(operands.subspan(1), std::mem_fn(&Operand::is_register));
    return;
  }
  MemOperandId* memory = function_.instr(accessor ? accessor : id).memory.data();
  for (auto node = match.nodes.rbegin(); node != match.nodes.rend(); ++node) {
    if (const MemOperandId access = dag_.MemOperandOf(dag_.node(*node))) *memory++ = access;
  }
}

void Emitter::EmitMachineNode(const Node& node, absl::Span<const Address> addresses) {
  const InstrDesc& desc = target_.instr(node.imm);
  const ValueId* value = dag_.Operands(node).data();
  const Address* address = addresses.data();
  OperandList inputs;
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    if (input.kind == DescKind::kAddress) {
      AddAddress(*address++, inputs);
    } else if (input.kind == DescKind::kImmediate || input.kind == DescKind::kSymbol) {
      inputs.push_back(LeafOperand(dag_.Def(*value)));
    } else {
      inputs.push_back(Operand::Use(RegisterFor(*value)));
    }
    ++value;
  }
  Emit(node.imm, inputs, ResultsOf(node));
}

void Emitter::EmitRegisterAccess(const Node& node, const RegisterAccess& access) {
  if (node.opcode == Opcode::kCopyFromReg) {
    OperandList inputs = {Operand::Use(node.reg()).AsImplicit()};
    Emit(access.read, inputs, ResultsOf(node));
  } else {
    OperandList inputs = {Operand::Use(RegisterFor(dag_.DataOperand(node.first_result, 0))),
                          Operand::Def(node.reg()).AsImplicit()};
    Emit(access.write, inputs, {});
  }
}

void Emitter::EmitInlineAsm(const Node& node) {
  using Kind = InlineAsm::Operand::Kind;
  const InlineAsm& block = dag_.asm_blocks[node.imm];
  const Results results = ResultsOf(node);
  const Operand* result = results.values.data();
  const ValueId* input = dag_.DataOperands(node).data();
  OperandList operands = {
      Operand::Immediate(node.imm),
      {.kind = Operand::Kind::kClobbers, .imm = static_cast<int64_t>(block.clobbers)}};
  OperandList after;
  for (const InlineAsm::Operand& each : block.operands) {
    Operand operand = Operand::Use(each.reg);
    if (each.kind == Kind::kOutput) {
      operand = operand.is_none() ? DefIn(*result++, each.reg_class, after) : operand.AsDef();
      operand.is_early_clobber = each.early_clobber;
    } else if (each.kind == Kind::kImmediate) {
      operand = LeafOperand(dag_.Def(*input++));
    } else if (operand.is_none()) {
      ClassId reg_class =
          each.kind == Kind::kMemory ? target_.properties().address_registers : each.reg_class;
      if (reg_class == ClassId::kNone) reg_class = target_.ClassFor(target_.pointer_type());
      operand = UseIn(Operand::Use(RegisterFor(*input++)), reg_class);
      operand.is_tied = each.tied_to.has_value();
      operand.detail = each.tied_to ? kFirstAsmOperand + *each.tied_to : 0;
    }
    operands.push_back(operand);
  }
  EmitPseudo(kInlineAsm, operands, dag_.MemOperandOf(node));
  EmitCopies(after);
}

}  // namespace chaindag
