#include "emitter.h"

#include <algorithm>

#include "chaindag/machine/transform.h"

namespace chaindag {
namespace {

using DescKind = OperandDesc::Kind;

constexpr Operand kDead;  // As a result.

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

// A conversion within one register class is free if its only pattern is a copy, or if it is a
// bitcast between vectors. Its users then read the source's register, and it is never selected.
ValueId Emitter::SkipFreeConversions(ValueId value) const {
  if (dag_.Is(value, Opcode::kSplitAdd) && !uses_[value].is_from_update)
    return dag_.DataOperand(value, 2);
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

// All the users have been emitted by now, so a result without a register has no reader.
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

inline void Emitter::EmitCopies(std::vector<Copy>& copies) {
  for (const Copy& copy : copies) EmitPseudo(kCopy, copy);
  copies.clear();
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

Operand Emitter::DefIn(Operand reg, ClassId reg_class) {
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
  if (!reg.is_none()) copies_after_.push_back({reg, Operand::Use(temporary)});
  return Operand::Def(temporary);
}

inline void Emitter::AddOutput(const OperandDesc& output, const Operand& result) {
  if (output.kind != DescKind::kRegister) {
    operands_.push_back(Operand::Def(output.reg));
    if (!result.is_none()) copies_after_.push_back({result, Operand::Use(output.reg)});
  } else if (result.is_virtual() && function_.vreg_classes[result.vreg()] == output.reg_class) {
    operands_.push_back(result);
  } else {
    operands_.push_back(DefIn(result, output.reg_class));
  }
}

InstrId Emitter::Emit(MachineOpcode opcode, const Results& results) {
  const InstrDesc& desc = target_.instr(opcode);

  // Brings each input into the class, or the one register, that the instruction declares.
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    Operand& operand = inputs_[input.position - desc.num_outputs];
    if (input.kind == DescKind::kRegister) {
      if (function_.vreg_classes[operand.vreg()] != input.reg_class)
        operand = UseIn(operand, input.reg_class);
      if (input.tied_to == kNoIndex) continue;
      operand.is_tied = true;
      operand.detail = input.tied_to;
    } else if (input.kind == DescKind::kAddress) {
      if (input.reg_class != ClassId::kNone && operand.is_virtual())
        operand = UseIn(operand, input.reg_class);
      Operand& index = inputs_[input.position - desc.num_outputs + kIndex];
      if (input.index_class != ClassId::kNone && index.is_virtual())
        index = UseIn(index, input.index_class);
    } else if (input.kind == DescKind::kFixedRegister) {
      copies_before_.push_back({Operand::Def(input.reg), operand});
      operand = Operand::Use(input.reg);
    } else if (input.kind == DescKind::kCondition && operand.kind == Operand::Kind::kImmediate) {
      operand = Operand::Condition(static_cast<Cond>(operand.imm));
    }
  }

  // The results fill the register outputs in order. Flags that have a reader go to the optional
  // def. If they have none, that def keeps its default: the flags register, or no register.
  operands_.clear();
  VReg flags = results.flags;
  size_t next = 0;
  for (const OperandDesc& output : desc.operands.first(desc.num_outputs)) {
    if (output.kind == DescKind::kOptionalDef) {
      operands_.push_back(flags ? Operand::Def(std::exchange(flags, VReg()))
                                : Operand::Def(output.reg));
    } else {
      AddOutput(output, next < results.values.size() ? results.values[next++] : kDead);
    }
    if (output.early_clobber) operands_.back().is_early_clobber = true;
  }

  for (const Operand& input : inputs_) operands_.push_back(input);
  // Without an optional def, the flags are among the Defs, and an implicit operand names them.
  if (flags) operands_.push_back(Operand::Def(flags).AsImplicit());
  EmitCopies(copies_before_);
  const InstrId id = function_.AddInstr(opcode, operands_);
  emitted.push_back(id);
  EmitCopies(copies_after_);
  return id;
}

// The pseudo-instructions of patterns all become copies, of whole registers or of parts. Two parts
// move in one parallel copy, so that the allocator can leave both where they are:
//
//     d = EXTRACT_SUBREG p, lo                   d = COPY p.lo
//     p = REG_SEQUENCE PAIR, a, lo, b, hi        p.lo = COPY a, p.hi = b
void Emitter::EmitSubRegisterPseudo(MachineOpcode opcode, absl::Span<const Operand> inputs,
                                    Operand result) {
  if (opcode == kImplicitDef) return EmitPseudo(kImplicitDef, {result});
  if (opcode == kCopy) return EmitPseudo(kCopy, {result, inputs[0]});
  Operand whole = DefIn(result, static_cast<ClassId>(inputs[0].imm));
  operands_.clear();
  for (size_t i = 1; i < inputs.size(); i += 2) {
    whole.sub_reg = static_cast<SubRegIndex>(inputs[i + 1].imm);
    operands_.insert(operands_.end(), {whole, inputs[i]});
  }
  EmitPseudo(kCopy, operands_);
  EmitCopies(copies_after_);
}

void Emitter::EmitExtraction(const Results& results) {
  operands_.clear();
  for (size_t i = 0; i < results.values.size(); ++i) {
    if (results.values[i].is_none()) continue;
    operands_.insert(operands_.end(), {results.values[i], inputs_[0]});
    operands_.back().sub_reg = static_cast<SubRegIndex>(inputs_[i + 1].imm);
  }
  if (!operands_.empty()) EmitPseudo(kCopy, operands_);
}

ClassId Emitter::ClassOfResult(MachineOpcode opcode) const {
  if (opcode == kRegSequence) return static_cast<ClassId>(inputs_[0].imm);
  if (opcode == kImplicitDef) return target_.ClassFor(target_.pointer_type());
  if (opcode >= kNumPseudos) {
    const OperandDesc& output = target_.instr(opcode).operands[0];
    return output.kind == DescKind::kRegister ? output.reg_class : target_.ClassFor(output.reg);
  }
  const ClassId source = function_.vreg_classes[inputs_[0].vreg()];
  if (opcode == kCopy) return source;
  // It is EXTRACT_SUBREG. The parts of all the registers of a class are in one class, so any will
  // do.
  return target_.ClassFor(
      target_.SubRegister(target_.reg_class(source).registers[0], inputs_[1].imm));
}

// The class of the flags that a step without outputs writes, and the next one reads.
ClassId Emitter::FlagsPassedOn(const EmitStep& step) const {
  const UnitMask passed = target_.instr(step.opcode).defs & target_.instr((&step + 1)->opcode).uses;
  size_t index = 0;
  while ((passed & target_.flags_mask(static_cast<ClassId>(index))) == 0) ++index;
  return static_cast<ClassId>(index);
}

// An address is always three operands: base, index and displacement.
void Emitter::AddAddress(const Address& address) {
  Operand base;
  if (address.frame) {
    base = Operand::Frame(address.frame);
  } else if (address.stack_pointer) {
    base = Operand::Use(target_.properties().stack_pointer);
  } else if (address.base) {
    base = Operand::Use(RegisterFor(address.base));
  }
  Operand index = address.index ? Operand::Use(RegisterFor(address.index)) : Operand();
  index.detail = address.shift;
  inputs_.push_back(base);
  inputs_.push_back(index);
  inputs_.push_back(address.symbol
                        ? Operand::Symbol(address.symbol, address.offset, address.variant)
                        : Operand::Immediate(address.offset));
}

// Turns what a match step has bound into machine operands.
void Emitter::AddMatched(const Match& match, const EmitOperand& operand) {
  const ValueId value = match.values[operand.value];
  const Node& def = dag_.Def(value);
  switch (match.pattern->match[operand.value].kind) {
    case MatchStep::Kind::kImmediate:
    case MatchStep::Kind::kSymbol:
      if (operand.transform.kind == OperandTransform::Kind::kNone)
        return inputs_.push_back(LeafOperand(def));
      return inputs_.push_back(
          Transformed(operand.transform, LeafOperand(def), dag_.TypeOf(value).bits()));
    case MatchStep::Kind::kAddress:
      return AddAddress(match.AddressAt(operand.value));
    case MatchStep::Kind::kCondition:
      return inputs_.push_back(Operand::Condition(def.cond()));
    case MatchStep::Kind::kBlock:
      return inputs_.push_back(Operand::Successor(0));
    default:
      return inputs_.push_back(Operand::Use(RegisterFor(value)));
  }
}

// An instruction that reads flags names their virtual register, so that the scheduler and the
// verifier know which writer it expects.
inline void Emitter::AddFlagsInputs(const Match& match) {
  const absl::Span<const MatchStep> steps = match.pattern->match;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].kind != MatchStep::Kind::kFlags) continue;
    // On a machine with several flags registers, the reader's pattern decides which one is used.
    const VReg flags = RegisterFor(match.values[i]);
    function_.vreg_classes[flags] = static_cast<ClassId>(steps[i].index);
    inputs_.push_back(Operand::Use(flags).AsImplicit());
  }
}

// Runs the pattern's emit steps in order. Each step but the last writes a new register, which later
// steps find in `earlier_`. The last writes the root's results.
//
//     Pat<(xor (ctlz $a), 31), (XOR (LZCNT $a), 31)>        t = LZCNT a;  root = XOR t, 31
void Emitter::EmitMatch(const Match& match, Operand result, absl::Span<const Operand> implicit) {
  const Pattern& pattern = *match.pattern;
  const Node& root = dag_.Def(match.values[0]);

  // Each address that an instruction takes, by the node that it was matched under.
  absl::InlinedVector<std::pair<NodeId, InstrId>, 2> accessors;
  InstrId id;  // The last that is no pseudo-instruction.
  for (const EmitStep& step : pattern.emit) {
    inputs_.clear();
    const size_t first_accessor = accessors.size();
    for (const EmitOperand& operand : step.inputs) {
      if (operand.kind == EmitOperand::Kind::kMatched) {
        AddMatched(match, operand);
        const MatchStep& matched = pattern.match[operand.value];
        if (matched.kind == MatchStep::Kind::kAddress)
          accessors.emplace_back(dag_.NodeOf(match.values[matched.parent]), InstrId());
      } else {
        inputs_.push_back(operand.kind == EmitOperand::Kind::kEmitted
                              ? earlier_[operand.value]
                              : Operand::Immediate(operand.value));
      }
    }
    if ((target_.instr(step.opcode).uses & target_.flags_units()) != 0) AddFlagsInputs(match);
    const bool is_last = &step == &pattern.emit.back();
    Results results = is_last ? ResultsOf(root) : Results();
    if (is_last) {
      if (!result.is_none()) results.values[0] = result;
      if (match.new_address) {
        const VReg updated = registers_[match.new_address];
        results.values.push_back(updated ? Operand::Def(updated) : Operand());
      }
      for (const Operand& operand : implicit) inputs_.push_back(operand);
    } else if (step.opcode >= kNumPseudos && target_.instr(step.opcode).num_outputs == 0) {
      results.flags = function_.AddVReg(FlagsPassedOn(step));
      earlier_[&step - pattern.emit.data()] = Operand::Use(results.flags).AsImplicit();
    } else {
      const VReg temporary = function_.AddVReg(ClassOfResult(step.opcode));
      results.values.push_back(Operand::Def(temporary));
      earlier_[&step - pattern.emit.data()] = Operand::Use(temporary);
    }
    if (step.opcode >= kNumPseudos) {
      id = Emit(step.opcode, results);
      for (size_t i = first_accessor; i < accessors.size(); ++i) accessors[i].second = id;
    } else if (step.opcode == kExtractSubreg) {
      EmitExtraction(results);
    } else if (!results.values[0].is_none()) {
      EmitSubRegisterPseudo(step.opcode, inputs_, results.values[0]);
    }
  }
  if (!id) return;
  // The allocator may repeat a floating value's instruction instead of spilling its result
  // (rematerialise it), if that reads no register and writes no other.
  if (!root.block) {
    const absl::Span<const Operand> operands = function_.operands(id);
    function_.instr(id).rematerializable =
        operands[0].is_virtual() && function_.Writes(id) == 0 &&
        absl::c_none_of(operands.subspan(1), std::mem_fn(&Operand::is_register));
    return;
  }
  // A covered node's memory operand goes to the last instruction with its address, or else with
  // any. Nodes are listed from the root down, so going backwards puts a folded load before its
  // store.
  for (auto node = match.nodes.rbegin(); node != match.nodes.rend(); ++node) {
    const MemOperandId access = dag_.MemOperandOf(dag_.node(*node));
    if (!access) continue;
    InstrId accessor = accessors.empty() ? id : accessors.back().second;
    for (const auto& [owner, instr] : accessors) accessor = owner == *node ? instr : accessor;
    *std::ranges::find(function_.instr(accessor).memory, MemOperandId()) = access;
  }
}

// A kMachine node, made by Builder::Instruction, already names its instruction, so it needs no
// pattern. It has one operand for each declared input.
void Emitter::EmitMachineNode(const Node& node, absl::Span<const Address> addresses) {
  const InstrDesc& desc = target_.instr(node.imm);
  const ValueId* value = dag_.Operands(node).data();
  const Address* address = addresses.data();
  inputs_.clear();
  for (const OperandDesc& input : desc.operands.subspan(desc.num_outputs)) {
    if (input.kind == DescKind::kAddress) {
      AddAddress(*address++);
    } else if (input.kind == DescKind::kImmediate || input.kind == DescKind::kSymbol) {
      inputs_.push_back(LeafOperand(dag_.Def(*value)));
    } else {
      inputs_.push_back(Operand::Use(RegisterFor(*value)));
    }
    ++value;
  }
  Emit(node.imm, ResultsOf(node));
}

// The register is an implicit operand, since the instruction's text does not print it.
void Emitter::EmitRegisterAccess(const Node& node, const RegisterAccess& access) {
  if (node.opcode == Opcode::kCopyFromReg) {
    inputs_ = {Operand::Use(node.reg()).AsImplicit()};
    Emit(access.read, ResultsOf(node));
  } else {
    inputs_ = {Operand::Use(RegisterFor(dag_.DataOperand(node.first_result, 0))),
               Operand::Def(node.reg()).AsImplicit()};
    Emit(access.write, {});
  }
}

// The operands are the index of the assembly block, and then one for each constraint.
// Where a constraint names a register, the builder has already made the copies to and from it, so
// it takes no operand or result of the node. An address in the frame comes after all of those, and
// the constraint's own operand says at which position.
void Emitter::EmitInlineAsm(const Node& node) {
  using Kind = InlineAsm::Operand::Kind;
  const InlineAsm& block = dag_.asm_blocks[node.imm];
  const Results results = ResultsOf(node);
  const Operand* result = results.values.data();
  const ValueId* input = dag_.DataOperands(node).data();
  OperandList operands = {Operand::Immediate(node.imm)};
  OperandList addresses;
  for (const InlineAsm::Operand& each : block.operands) {
    Operand operand = Operand::Use(each.reg);
    if (each.kind == Kind::kOutput) {
      operand = operand.is_none() ? DefIn(*result++, each.reg_class) : operand.AsDef();
      operand.is_early_clobber = each.early_clobber;
    } else if (each.kind == Kind::kImmediate) {
      operand = LeafOperand(dag_.Def(*input++));
    } else if (each.kind == Kind::kInFrame) {
      operand =
          Operand::Immediate(kFirstAsmOperand + std::ssize(block.operands) + std::ssize(addresses));
      addresses.insert(addresses.end(), {Operand::Frame(FrameId(dag_.Def(input[0]).ref)), Operand(),
                                         LeafOperand(dag_.Def(input[1]))});
      input += 2;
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
  operands.insert(operands.end(), addresses.begin(), addresses.end());
  EmitPseudo(kInlineAsm, operands, dag_.MemOperandOf(node));
  EmitCopies(copies_after_);
}

}  // namespace chaindag
