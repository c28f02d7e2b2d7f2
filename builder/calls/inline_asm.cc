// Inline assembly: chooses one alternative for each operand, and brings its value there.

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "calls/pieces.h"
#include "calls/preserved_registers.h"
#include "calls/wide_asm_operands.h"
#include "memory/memory.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;
using Kind = InlineAsm::Operand::Kind;

std::string ExitLabel(size_t number) { return absl::StrCat(".LBB_exit${:uid}_", number); }

// Turns each reference to an operand from `first_label` onwards into the label of its exit.
std::string NameLabels(absl::string_view text, size_t first_label, size_t num_labels) {
  return ReplaceAsmOperands(text, [&](size_t index, absl::string_view /*modifier*/) {
    return index - first_label < num_labels ? ExitLabel(index - first_label + 1) : "";
  });
}

// What an operand's constraints allow, taken together.
struct Allowed {
  ClassId reg_class = ClassId::kNone;
  PhysReg reg = PhysReg::kNone;
  bool immediate = false;  // For the value that it has.
  bool memory = false;
  bool any_address = false;  // And not just a register alone.
  std::optional<uint8_t> tied_to;

  bool in_register() const { return reg_class != ClassId::kNone; }
};

class AsmLowering {
 public:
  AsmLowering(Lowering& lowering, const AsmStatement& statement)
      : lowering_(lowering),
        builder_(lowering.builder),
        target_(lowering.target),
        statement_(statement) {
    block_.text = statement.text;
    // GCC never keeps flags across assembly, so much code leaves "cc" out.
    block_.clobbers = target_.flags_units();
    effects_.is_volatile = statement.has_side_effects;
    effects_.reads = effects_.writes = statement.has_side_effects && !statement.touches_no_memory;
    if (statement.returns_twice) {
      effects_.returns_twice = lowering.dag.frame.has_call_that_returns_twice = true;
      block_.clobbers = AllocatableUnits(target_) & ~target_.units(statement.survivor);
    }
  }

  Values Run() {
    for (const std::string& name : statement_.clobbers) AddClobber(name);
    for (const AsmStatement::Operand& operand : statement_.operands)
      allowed_.push_back(Resolve(operand));
    block_.text += read_flags_;
    if (statement_.num_labels != 0) AddExits();
    const OperationScope own_accesses(lowering_.function);
    for (size_t i = 0; i < allowed_.size() && builder_.status().ok(); ++i) Place(i);
    if (builder_.status().ok()) EmitNode();
    Values results;
    for (size_t i = 0; i < allowed_.size(); ++i) {
      const AsmStatement::Operand& operand = statement_.operands[i];
      if (!operand.is_output) continue;
      if (builder_.status().ok()) {
        CollectOutput(i, results);
      } else if (!operand.is_indirect) {
        results.push_back(builder_.Undef(operand.type));
      }
    }
    return results;
  }

 private:
  PhysReg Named(absl::string_view name) {
    const std::optional<PhysReg> reg = lowering_.hooks.RegisterNamed(target_, name);
    if (!reg) builder_.Fail(absl::StrCat("inline assembly names an unknown register, ", name));
    return reg.value_or(PhysReg::kNone);
  }

  // The statement stays one instruction. Its labels lie within it, and set its last operand:
  //
  //     text;  operand = 0;  jump end;  label 1: operand = 1;  jump end;  ...  end:
  void AddExits() {
    const size_t operand = statement_.operands.size() - 1;
    block_.text = NameLabels(statement_.text, operand, statement_.num_labels);
    for (unsigned exit = 0; exit <= statement_.num_labels; ++exit) {
      const std::string leave = lowering_.hooks.SetAndJump(operand, exit, ExitLabel(0));
      if (leave.empty()) return builder_.Fail("this back end does not support asm goto");
      if (exit != 0) absl::StrAppend(&block_.text, "\n", ExitLabel(exit), ":");
      absl::StrAppend(&block_.text, read_flags_, "\n\t", leave);
    }
    absl::StrAppend(&block_.text, "\n", ExitLabel(0), ":");
  }

  void AddClobber(const std::string& name) {
    if (name == "memory") {
      effects_.reads = effects_.writes = effects_.synchronizes = true;
    } else if (name == "stack") {  // It may push or call, so the frame is laid out as for a call.
      block_.clobbers |= target_.units(target_.properties().stack_pointer);
    } else if (name != "cc") {
      block_.clobbers |= target_.units(Named(name));
    }
  }

  // The class of a register that inline assembly names, wide enough for the type.
  ClassId ClassHolding(PhysReg reg, Type type) const {
    const ClassId natural = target_.ClassFor(RegisterLayout(lowering_, type).part);
    return target_.Contains(natural, reg) ? natural : target_.ClassFor(reg);
  }

  // A value that needs a pair is given the pair whose lowest part the assembly names.
  // A wide vector is given the register that has the named one as its lower half.
  PhysReg WholeOf(PhysReg named, Type type) const {
    if (const Type part = type.is_vector() ? lowering_.parts.LayoutOf(type).part : Type();
        part.is_vector() && !target_.HalfVector(part).is_none()) {
      for (const PhysReg wide : target_.reg_class(target_.ClassFor(part)).registers) {
        if (absl::c_linear_search(target_.reg(wide).sub_registers, named)) return wide;
      }
    }
    if (type.is_none() || target_.HalfOf(RegisterLayout(lowering_, type).part).is_none())
      return named;
    const ClassId pairs = target_.ClassFor(RegisterLayout(lowering_, type).part);
    for (const PhysReg pair : target_.reg_class(pairs).registers) {
      for (const Pattern* split :
           target_.PatternsFor(kHalves, target_.HalfOf(RegisterLayout(lowering_, type).part))) {
        const EmitStep& step = split->emit.back();
        if (step.opcode == kExtractSubreg &&
            target_.SubRegister(pair, step.inputs[1].value) == named)
          return pair;
      }
    }
    return named;
  }

  // For "r": the registers that hold a pointer, or else those of an integer that they do not hold.
  ClassId GeneralClass(Type type) const {
    const ClassId pointers = target_.ClassFor(target_.pointer_type());
    if (type.is_none() || !InRegister(type, pointers).is_none()) return pointers;
    const Type part =
        lowering_.parts.LayoutOf(Type::Integer(std::min(type.bits(), Type::kMaxBits))).part;
    return target_.ClassFor(part);
  }

  // The value as one leaf, if it is a symbol with an offset, even one that the back end would not
  // fold.
  Value AsSymbol(Value value) {
    if (!lowering_.IsPointer(value)) return {};
    const auto [base, offset] = SplitOffset(lowering_.dag, Parts::Only(value));
    const Node leaf = lowering_.dag.Def(base);
    return leaf.opcode == kSymbol
               ? builder_.SymbolLeaf(leaf.symbol(), static_cast<int64_t>(leaf.imm + offset),
                                     leaf.variant)
               : Value();
  }

  void Allow(absl::string_view code, const AsmStatement::Operand& operand, Allowed& allowed) {
    const Value value = operand.is_indirect ? Value() : operand.value;
    const std::optional<int64_t> constant = value && !Parts::IsSingle(value)
                                                ? builder_.AsConstant(value)
                                            : value ? lowering_.AsConstant(value)
                                                    : std::nullopt;
    const bool anything = code == "g" || code == "X";
    AsmConstraint constraint;
    if (uint32_t tie = 0; absl::SimpleAtoi(code, &tie)) {
      allowed.tied_to = std::min<uint32_t>(tie, kMaxAsmOperands);
    } else if (code.size() > 2 && code[0] == '{' && code[1] != '@') {
      constraint.reg = WholeOf(Named(code.substr(1, code.size() - 2)), operand.type);
    } else if (code == "r" || anything) {
      constraint.reg_class = GeneralClass(operand.type);
    } else if (code == "m" || code == "o") {
      constraint.memory = allowed.any_address = true;
    } else if (code != "i" && code != "n") {
      constraint = lowering_.hooks.ResolveConstraint(code, operand.type).value_or(constraint);
    }
    const bool is_symbol = value && AsSymbol(value);
    if (!constraint.read_flags.empty()) {
      absl::StrAppend(
          &read_flags_, "\n\t",
          absl::StrReplaceAll(constraint.read_flags, {{"%", absl::StrCat(allowed_.size())}}));
    }
    allowed.memory |= constraint.memory || anything;
    allowed.immediate |= (code == "i" || anything) && (constant || is_symbol);
    allowed.immediate |= constant && (code == "n" || (constraint.immediate &&
                                                      constraint.immediate->first <= *constant &&
                                                      *constant <= constraint.immediate->second));
    allowed.immediate |= constant && constraint.accepts != nullptr && constraint.accepts(*constant);
    if (allowed.in_register() || operand.type.is_none()) return;
    allowed.reg = constraint.reg;
    allowed.reg_class = constraint.reg != PhysReg::kNone
                            ? ClassHolding(constraint.reg, operand.type)
                            : constraint.reg_class;
  }

  Allowed Resolve(const AsmStatement::Operand& operand) {
    Allowed allowed;
    for (const std::string& code : operand.constraints) Allow(code, operand, allowed);
    if (allowed.tied_to) {
      if (operand.is_output || *allowed.tied_to >= allowed_.size() ||
          !statement_.operands[*allowed.tied_to].is_output) {
        builder_.Fail("inline assembly ties an input to something that is no output");
        return {};
      }
      Allowed& output = allowed_[*allowed.tied_to];
      output.memory = false;
      return {.reg_class = output.reg_class, .reg = output.reg, .tied_to = allowed.tied_to};
    }
    return allowed;
  }

  // The type as which a value sits in a register of the class: its own, or the same bits as
  // another. None if it does not fit one.
  Type InRegister(Type type, ClassId reg_class) const {
    const auto types = target_.reg_class(reg_class).types;
    for (const Type candidate :
         {type, Type::Integer(std::min(type.bits(), Type::kMaxBits)), Type::Float(type.bits())}) {
      if (!IsValueType(candidate) || candidate.bits() != type.bits()) continue;
      const Layout layout = RegisterLayout(lowering_, candidate);
      if (layout.count == 1 && absl::c_linear_search(types, layout.part)) return candidate;
    }
    return {};
  }

  void PlaceInRegister(size_t index, Type type, InlineAsm::Operand& placed) {
    const AsmStatement::Operand& operand = statement_.operands[index];
    const Allowed& allowed = allowed_[index];
    const bool is_fixed = allowed.reg != PhysReg::kNone;
    placed.kind = operand.is_output ? Kind::kOutput : Kind::kInput;
    placed.reg_class = allowed.reg_class;
    placed.reg = allowed.reg;
    if (!is_fixed) placed.tied_to = allowed.tied_to;
    if (operand.is_output) {
      if (!is_fixed) result_types_.push_back(RegisterLayout(lowering_, type).part);
      return;
    }
    const Value value = operand.is_indirect
                            ? builder_.Load(operand.type, operand.value, {.align = 1})
                            : operand.value;
    const ValueId piece = ToRegisters(lowering_, builder_.Convert(kBitcast, value, type))[0];
    if (is_fixed) {
      copies_.push_back({allowed.reg, piece});
    } else {
      inputs_.push_back(piece);
    }
  }

  Kind PlaceInMemory(size_t index) {
    const AsmStatement::Operand& operand = statement_.operands[index];
    Value address = operand.value;
    if (!operand.is_indirect) {
      const uint64_t align =
          std::min(std::bit_ceil(operand.type.bytes()), target_.convention().stack_align);
      address = builder_.Alloca(operand.type.bytes(), align).address;
      if (!operand.is_output) builder_.Store(operand.value, address, {.align = align});
    }
    effects_.writes = effects_.writes || operand.is_output;
    effects_.reads = effects_.may_trap = true;
    held_[index] = Parts::Only(address);
    Dag& dag = lowering_.dag;
    const auto [base, offset] = SplitOffset(dag, held_[index]);
    if (allowed_[index].any_address && dag.Is(base, kFrameIndex) &&
        lowering_.hooks.ReachesFromStackPointer(dag.frame, FrameId(dag.Def(base).ref), offset,
                                                operand.type)) {
      inputs_.insert(inputs_.end(), {base, dag.Constant(address.type(), offset)});
      return Kind::kInFrame;
    }
    inputs_.push_back(held_[index]);
    return Kind::kMemory;
  }

  void Place(size_t index) {
    const AsmStatement::Operand& operand = statement_.operands[index];
    const Allowed& allowed = allowed_[index];
    InlineAsm::Operand placed = {.type = operand.type, .early_clobber = operand.early_clobber};
    const Type type = allowed.in_register() ? InRegister(operand.type, allowed.reg_class) : Type();
    if (allowed.immediate) {
      placed.kind = Kind::kImmediate;
      const Value symbol = AsSymbol(operand.value);
      const Value leaf = symbol ? symbol : operand.value;
      // Nothing selects a constant that is only printed, so its type need not be legal.
      inputs_.push_back(
          Parts::IsSingle(leaf)
              ? Parts::Only(leaf)
              : lowering_.dag.Constant(leaf.type(), builder_.AsConstant(leaf).value_or(0)));
    } else if (allowed.memory && (operand.is_indirect || type.is_none())) {
      placed.kind = PlaceInMemory(index);
    } else if (!type.is_none()) {
      PlaceInRegister(index, type, placed);
    } else {
      builder_.Fail(absl::StrCat("operand ", index,
                                 " of inline assembly cannot meet its constraint \"",
                                 absl::StrJoin(operand.constraints, ""), "\""));
    }
    block_.operands.push_back(placed);
  }

  void EmitNode() {
    Dag& dag = lowering_.dag;
    inputs_.insert(inputs_.begin(), lowering_.ChainFor(effects_));
    if (const ValueId glue = lowering_.CopyToRegisters(copies_)) inputs_.push_back(glue);
    result_types_.push_back(Type::Chain());
    result_types_.push_back(Type::Glue());
    const Node node = dag.Def(dag.Add(kInlineAsm, result_types_, inputs_,
                                      {.imm = static_cast<int64_t>(dag.asm_blocks.size()),
                                       .ref = dag.AddMemOperand(effects_).index()}));
    lowering_.policy.Record(effects_, dag.ChainOut(node));
    ValueId glue = node.result(node.num_results - 1);
    unsigned next_result = 0;
    for (size_t i = 0; i < block_.operands.size(); ++i) {
      const InlineAsm::Operand& placed = block_.operands[i];
      if (placed.kind != Kind::kOutput) continue;
      const Type part = RegisterLayout(lowering_, InRegister(placed.type, placed.reg_class)).part;
      held_[i] = placed.reg != PhysReg::kNone ? lowering_.CopyFromRegister(placed.reg, part, glue)
                                              : node.result(next_result++);
    }
    dag.asm_blocks.push_back(block_);
  }

  void CollectOutput(size_t index, Values& results) {
    const AsmStatement::Operand& operand = statement_.operands[index];
    const InlineAsm::Operand& placed = block_.operands[index];
    if (placed.kind != Kind::kOutput) {
      if (!operand.is_indirect)
        results.push_back(builder_.Load(operand.type, lowering_.Wrap(held_[index]), {.align = 1}));
      return;
    }
    const Value raw =
        FromRegisters(lowering_, InRegister(operand.type, placed.reg_class), {held_[index]});
    const Value value = builder_.Convert(kBitcast, raw, operand.type);
    if (operand.is_indirect) {
      builder_.Store(value, operand.value, {.align = 1});
    } else {
      results.push_back(value);
    }
  }

  Lowering& lowering_;
  Builder& builder_;
  const Target& target_;
  const AsmStatement& statement_;
  std::vector<Allowed> allowed_;
  InlineAsm block_;
  std::string read_flags_;
  MemOperand effects_ = {.kind = MemOperand::Kind::kAsm};
  PartList inputs_;
  RegisterCopies copies_;
  absl::InlinedVector<Type, 4> result_types_;
  std::array<ValueId, kMaxAsmOperands> held_;  // Each output's value, or its address.
};

Values LowerAsm(Lowering& lowering, AsmStatement statement) {
  const RequestScope request(lowering, [&] { return AsmRequest(statement); });
  const auto run = [&](const AsmStatement& fitting) {
    return AsmLowering(lowering, fitting).Run();
  };
  if (statement.num_labels == 0) return WithWideOperandsSplit(lowering, statement, run);
  const Type exit =
      lowering.parts.LayoutOf(i32).count == 1 ? i32 : lowering.parts.LayoutOf(i8).part;
  statement.operands.push_back({.constraints = {"r"}, .is_output = true, .type = exit});
  Values results = run(statement);
  results.back() = lowering.builder.Resize(kZext, results.back(), i32);
  return results;
}

// Arithmetic has no chain, but it stays in its block.
void SplitBlock(Lowering& lowering) {
  const BlockId next = lowering.AddInnerBlock();
  lowering.builder.Branch(next);
  lowering.builder.BeginBlock(next);
}

// An empty statement with side effects, which takes the part and gives it back in one register.
ValueId PinPart(Lowering& lowering, ValueId part) {
  Dag& dag = lowering.dag;
  const Type type = dag.TypeOf(part);
  const ClassId reg_class = lowering.target.ClassFor(type);
  MemOperand effects = {.kind = MemOperand::Kind::kAsm, .is_volatile = true};
  const ValueId chain = lowering.ChainFor(effects);
  const ValueId pinned = dag.Add(kInlineAsm, {type, Type::Chain(), Type::Glue()}, {chain, part},
                                 {.imm = static_cast<int64_t>(dag.asm_blocks.size()),
                                  .ref = dag.AddMemOperand(effects).index()});
  lowering.policy.Record(effects, dag.ChainOut(dag.Def(pinned)));
  dag.asm_blocks.push_back({.operands = {{Kind::kOutput, type, reg_class},
                                         {.type = type, .reg_class = reg_class, .tied_to = 0}}});
  return pinned;
}

void CheckOperand(const CallCheck& check, size_t index, const AsmStatement::Operand& operand) {
  const OperandName value("operands[].value", index);
  if (!operand.is_indirect || !operand.type.is_none())
    check.ValueType({"operands[].type", index}, operand.type);
  if (operand.is_indirect) {
    check.Address(value, operand.value);
  } else if (operand.is_output) {
    check.That(!operand.value, value, " is set, but a direct output takes none");
  } else {
    check.Operand(value, operand.value, operand.type);
  }
}

}  // namespace

Values Builder::Asm(const AsmStatement& statement) {
  const bool is_short = statement.operands.size() + statement.num_labels <= kMaxAsmOperands;
  if (!is_short) {
    Fail(
        absl::StrCat("unsupported: inline assembly with so many operands and labels: the limit is ",
                     kMaxAsmOperands));
  }
  const CallCheck check = Accept(*lowering_, "Asm");
  for (size_t i = 0; i < statement.operands.size(); ++i)
    CheckOperand(check, i, statement.operands[i]);
  check.That(static_cast<size_t>(statement.survivor) < target().tables().registers.size(),
             "survivor is no register of this machine");
  if (!check) return Values(statement.operands.size() + 1);
  AsmStatement adjusted = statement;
  lowering_->hooks.AdjustAsm(adjusted);
  const bool stands_alone = adjusted.stands_alone;
  if (stands_alone) SplitBlock(*lowering_);
  Values results = LowerAsm(*lowering_, std::move(adjusted));
  if (stands_alone && status().ok()) SplitBlock(*lowering_);
  return results;
}

Value Builder::Pin(Value value) {
  if (!Accept(*lowering_, "Pin").Operand("value", value)) return value;
  PartList parts = lowering_->parts.Split(value);
  for (ValueId& part : parts) part = PinPart(*lowering_, part);
  return lowering_->parts.Join(value.type(), parts);
}

}  // namespace chaindag
