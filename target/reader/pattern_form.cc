// A pattern has two sides, and each becomes a flat list that the selector walks with no recursion:
//
//     Pat<(xor (ctlz GR32:$a), 31), (XOR32ri (LZCNT $a), 31)>
//
//     match steps, parents first                  emit steps, operands first
//       0  the node xor                             0  LZCNT    match step 2
//       1  the node ctlz, operand 0 of step 0       1  XOR32ri  emit step 0, the literal 31
//       2  a register, operand 0 of step 1
//       3  the constant 31, operand 1 of step 0
//
// A name such as $a exists only here: an emit step refers to the match step that bound it, by
// index. The last emit step gives the root's results.
//
// Each operand is checked against the instruction that takes it, so that a mistake is reported at
// its line in the .td file, and the selector need check nothing.

#include "pattern_form.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;
using OperandKind = OperandDesc::Kind;

// The selector keeps what it has matched and emitted in arrays of these sizes.
constexpr size_t kMaxMatchSteps = 32;
constexpr size_t kMaxEmitSteps = 16;

class FormReader {
 public:
  FormReader(Records& records, const Record* owner, absl::Span<const InstrDesc> instructions,
             const PatternTree& tree)
      : records_(records), owner_(owner), instructions_(instructions) {
    Flatten(tree, 0, 0);
  }

  // For a pattern that is written on an instruction, and so has no result side: it emits that
  // instruction, and finds each input in the match by its name.
  void EmitOwner() {
    const llvm::DagInit* inputs = records_.Tree(owner_, "Ins");
    std::vector<EmitOperand> operands;
    for (unsigned i = 0; i < inputs->getNumArgs(); ++i) {
      operands.push_back(Matched(inputs->getArgNameStr(i)));
    }
    Append(owner_, std::move(operands));
  }

  // One operand of the result side: a nested instruction, a matched name, or a literal. A literal
  // is a number, a condition, or the index of a record such as a register class.
  EmitOperand EmitTree(const llvm::Init* init, llvm::StringRef name) {
    if (const auto* dag = llvm::dyn_cast<llvm::DagInit>(init)) return EmitOperation(dag);
    if (!name.empty()) return Matched(name);
    int64_t value = 0;
    const Record* record = records_.RecordOf(init);
    if (const auto* literal = llvm::dyn_cast<llvm::IntInit>(init)) {
      value = literal->getValue();
    } else if (record == nullptr) {
      Fail("cannot read an operand of the result");
    } else if (const std::optional<Cond> cond = ParseCond(View(record->getName()))) {
      value = static_cast<int64_t>(*cond);
    } else if (record->isSubClassOf("RegisterClass") || record->isSubClassOf("SubRegIndex")) {
      value = static_cast<int64_t>(records_.IndexOf(record));
    } else {
      Fail(absl::StrCat(View(record->getName()), " cannot be an operand of the result",
                        record->isSubClassOf("Register")
                            ? "; write a register into a template, or into an Expansion"
                            : ""));
    }
    return {.kind = EmitOperand::Kind::kLiteral, .value = value};
  }

  std::vector<Pattern> Finish() {
    if (emit_.empty()) Fail("the result needs an instruction");
    if (match_.size() > kMaxMatchSteps || emit_.size() > kMaxEmitSteps)
      Fail("the pattern is too large");
    if (records_.ok()) CheckUpdate();
    if (records_.ok()) CheckResults();
    if (records_.ok()) CheckTargetNodes();
    if (!records_.ok()) return {};
    Pattern pattern = {.root = match_[0].opcode,
                       .match = records_.out().Keep(match_),
                       .emit = records_.out().Keep(emit_),
                       .required = records_.Requirements(owner_),
                       .place = records_.out().KeepText(records_.Place(owner_))};
    for (const EmitStep& step : emit_) {
      pattern.required |= instructions_[step.opcode].required;
      pattern.repeats_access |= instructions_[step.opcode].repeats_access;
    }
    pattern.repeats_access |= address_emitted_twice_;
    if (match_[0].kind == Kind::kImmediate) pattern.root = Opcode::kConstant;
    if (match_[0].kind == Kind::kSymbol) pattern.root = Opcode::kSymbol;
    if (pattern.root != Opcode::kEntryToken) return {pattern};
    // Patterns are looked up by their root's opcode. One that is just an address, as for `lea`, has
    // none, so it is filed under each opcode that its address mode can begin with.
    if (match_[0].kind != Kind::kAddress || match_[0].opcodes.empty()) {
      Fail(
          "the pattern can never fire: its root is no node, constant, symbol or address with "
          "Roots");
    }
    std::vector<Pattern> patterns;
    for (const Opcode root : match_[0].opcodes) patterns.emplace_back(pattern).root = root;
    return patterns;
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(owner_, cause); }

  // Appends the tree's match steps. It is operand number `operand` of the step `parent`.
  void Flatten(const PatternTree& tree, size_t parent, size_t operand) {
    const size_t index = match_.size();
    MatchStep step = tree.step;
    // A name that appears twice, as the address does in a load-op-store, demands the same value.
    const bool repeated = !tree.name.empty() && !names_.try_emplace(tree.name, index).second;
    if (repeated) {
      step = {
          .kind = Kind::kSame, .index = static_cast<uint8_t>(names_[tree.name]), .type = step.type};
    }
    if (step.kind == Kind::kNode && IsMemory(step.opcode)) {
      const Type accessed = IsLikeStore(step.opcode) ? tree.children[0].step.type : step.type;
      if (step.memory_bytes > accessed.bytes())
        Fail("ill-typed: an access is wider than its value");
      // A plain `load` or `store` gives no width, and accesses its whole type.
      if (step.memory_bytes == 0) step.memory_bytes = static_cast<uint8_t>(accessed.bytes());
    }
    step.parent = static_cast<uint8_t>(parent);
    step.operand = static_cast<uint8_t>(operand);
    match_.push_back(step);
    classes_.push_back(tree.reg_class);
    for (size_t i = 0; !repeated && i < tree.children.size(); ++i)
      Flatten(tree.children[i], index, i);
  }

  // An address that is given to two instructions may be accessed twice, so such a pattern takes no
  // volatile access.
  EmitOperand Matched(llvm::StringRef name) {
    const auto found = names_.find(View(name));
    if (found == names_.end()) {
      Fail(absl::StrCat("the pattern does not bind $", View(name)));
      return {};
    }
    if (match_[found->second].kind == Kind::kAddress) {
      address_emitted_twice_ |= absl::c_linear_search(addresses_, found->second);
      addresses_.push_back(found->second);
    }
    return {.value = static_cast<int64_t>(found->second)};
  }

  // `(INSTRUCTION operands...)`, or a transform of a matched constant such as `(negated $c)`.
  EmitOperand EmitOperation(const llvm::DagInit* dag) {
    std::vector<EmitOperand> operands;
    for (unsigned i = 0; i < dag->getNumArgs(); ++i) {
      operands.push_back(EmitTree(dag->getArg(i), dag->getArgNameStr(i)));
    }
    const Record* op = records_.RecordOf(dag->getOperator());
    if (op != nullptr && op->isSubClassOf("Instr")) {
      const EmitOperand result = Append(op, std::move(operands));
      if (records_.ok()) CheckLiterals(*dag);
      return result;
    }
    if (op == nullptr || operands.size() != 1 || operands[0].kind != EmitOperand::Kind::kMatched ||
        operands[0].transform.kind != OperandTransform::Kind::kNone) {
      Fail(absl::StrCat(dag->getOperator()->getAsString(),
                        " is no instruction, or transform of a matched operand"));
      return {};
    }
    if (!records_.ok()) return {};
    const Kind matched = match_[operands[0].value].kind;
    operands[0].transform = ReadTransform(records_, owner_, op,
                                          matched == Kind::kImmediate ? OperandKind::kImmediate
                                          : matched == Kind::kSymbol  ? OperandKind::kSymbol
                                                                      : OperandKind::kRegister);
    return operands[0];
  }

  // A literal has become a bare number, so this looks at how those of the last step were written.
  void CheckLiterals(const llvm::DagInit& written) {
    const EmitStep& step = emit_.back();
    const InstrDesc& desc = instructions_[step.opcode];
    for (unsigned i = 0; i < step.inputs.size(); ++i) {
      if (step.inputs[i].kind != EmitOperand::Kind::kLiteral) continue;
      const char* wanted = nullptr;  // A number.
      if (step.opcode < kNumPseudos) {
        wanted = step.opcode == kRegSequence && i == 0 ? "RegisterClass" : "SubRegIndex";
      } else if (desc.operands[desc.num_outputs + i].kind == OperandKind::kCondition) {
        wanted = "Condition";
      }
      const Record* given = records_.RecordOf(written.getArg(i));
      if (wanted == nullptr ? given == nullptr : given != nullptr && given->isSubClassOf(wanted))
        continue;
      Fail(absl::StrCat("ill-typed: input ", i + 1, " of ", desc.name, " must be a ",
                        wanted != nullptr ? wanted : "number"));
    }
  }

  // Whether some register is in both classes. None stands for any class.
  bool Overlap(ClassId a, ClassId b) const {
    if (a == ClassId::kNone || b == ClassId::kNone) return true;
    const auto classes = records_.tables().classes;
    const auto registers = classes[static_cast<size_t>(a)].registers;
    return absl::c_find_first_of(registers, classes[static_cast<size_t>(b)].registers) !=
           registers.end();
  }

  // Whether an instruction can take `given` as that input. Classes need only overlap, since the
  // emitter narrows a register's class or copies it.
  bool Fits(const EmitOperand& given, const OperandDesc& wanted) const {
    if (given.kind == EmitOperand::Kind::kLiteral) {
      return wanted.kind == OperandKind::kImmediate ||
             (wanted.kind == OperandKind::kCondition &&
              static_cast<size_t>(given.value) < kNumConds);
    }
    if (given.kind == EmitOperand::Kind::kEmitted) {
      const MachineOpcode opcode = emit_[given.value].opcode;
      const InstrDesc& desc = instructions_[opcode];
      return IsRegister(wanted.kind) &&
             (opcode < kNumPseudos || (desc.num_outputs != 0 && IsRegister(desc.operands[0].kind) &&
                                       Overlap(desc.operands[0].reg_class, wanted.reg_class)));
    }
    const MatchStep& step = match_[given.value];
    switch (step.kind) {
      case Kind::kRegister:
      case Kind::kProducedBy:
        return IsRegister(wanted.kind) && Overlap(classes_[given.value], wanted.reg_class);
      case Kind::kImmediate:
        return wanted.kind == OperandKind::kImmediate;
      case Kind::kSymbol:
        return wanted.kind == OperandKind::kSymbol;
      case Kind::kAddress:
        return wanted.kind == OperandKind::kAddress && wanted.mode == step.index;
      case Kind::kCondition:
        return wanted.kind == OperandKind::kCondition;
      case Kind::kBlock:
        return wanted.kind == OperandKind::kBlock;
      default:
        return false;
    }
  }

  // Whether it is an instruction without outputs, which writes flags that the reader uses.
  bool GivesFlagsTo(const EmitOperand& given, const InstrDesc& reader) const {
    if (given.kind != EmitOperand::Kind::kEmitted) return false;
    const InstrDesc& writer = instructions_[emit_[given.value].opcode];
    UnitMask flags = 0;
    for (size_t index = 0; index < records_.tables().classes.size(); ++index)
      flags |= FlagsUnits(index);
    return writer.num_outputs == 0 && (writer.defs & reader.uses & flags) != 0;
  }

  // Adds an emit step, and returns the operand by which a later one uses its result.
  EmitOperand Append(const Record* instruction, std::vector<EmitOperand> operands) {
    if (!records_.ok()) return {};
    const auto opcode = static_cast<MachineOpcode>(records_.IndexOf(instruction));
    const InstrDesc& desc = instructions_[opcode];
    const OperandDesc reg;
    const OperandDesc index = {.kind = OperandKind::kImmediate};
    std::vector<OperandDesc> wanted(desc.operands.begin() + desc.num_outputs, desc.operands.end());
    // The pseudo instructions declare no operands. EXTRACT_SUBREG takes a register and one or two
    // indices, and REG_SEQUENCE a class and one or two pairs of a register and an index.
    if (opcode == kCopy) wanted = {reg};
    if (opcode == kExtractSubreg) wanted = {reg, index};
    if (opcode == kExtractSubreg && operands.size() > 2) wanted.push_back(index);
    if (opcode == kRegSequence) wanted = {index, reg, index};
    if (opcode == kRegSequence && operands.size() > 3) wanted.insert(wanted.end(), {reg, index});
    if (opcode < kNumPseudos && opcode != kImplicitDef && wanted.empty()) {
      Fail(absl::StrCat("a pattern cannot emit ", desc.name));
    }
    const bool takes_flags = !operands.empty() && GivesFlagsTo(operands.back(), desc);
    if (wanted.size() + (takes_flags ? 1 : 0) != operands.size()) {
      Fail(absl::StrCat(desc.name, " takes ", wanted.size(), " operands, not ", operands.size()));
    }
    for (size_t i = 0; records_.ok() && i < wanted.size(); ++i) {
      if (!Fits(operands[i], wanted[i])) {
        Fail(absl::StrCat("ill-typed: input ", i + 1, " of ", desc.name, " is of another kind"));
      }
      if (opcode < kNumPseudos && wanted[i].kind == OperandKind::kImmediate &&
          operands[i].kind != EmitOperand::Kind::kLiteral)
        Fail(absl::StrCat("ill-typed: input ", i + 1, " of ", desc.name, " must be a record"));
    }
    emit_.push_back({opcode, records_.out().Keep(std::move(operands))});
    return {.kind = EmitOperand::Kind::kEmitted, .value = static_cast<int64_t>(emit_.size() - 1)};
  }

  UnitMask FlagsUnits(size_t reg_class) const {
    const RegisterClassDesc& desc = records_.tables().classes[reg_class];
    const auto first = static_cast<size_t>(desc.registers[0]);
    return desc.is_flags ? records_.tables().registers[first].units : 0;
  }

  bool UpdatesAddress() const {
    return absl::c_any_of(
        match_, [](const MatchStep& step) { return step.update != AddressUpdate::kNone; });
  }

  // The selector commits to an update before it matches anything, so the pattern must not fail.
  void CheckUpdate() {
    if (!UpdatesAddress()) return;
    absl::Span<const MatchStep> steps = match_;
    const MatchStep& last = steps.back();
    if (steps[0].opcode == Opcode::kSextInReg && last.kind == Kind::kImmediate &&
        last.min == 8 * steps[1].memory_bytes && last.max == last.min) {
      steps = steps.subspan(1, steps.size() - 2);
    }
    if (IsIndexed(steps[0].update)) {
      if (steps.back().kind != Kind::kImmediate || steps.back().index != 0)
        return Fail("the step of a PostIndexed or PreIndexed is an Immediate without a Shape");
      steps.remove_suffix(1);
    }
    const auto is_register = [](const MatchStep& step) { return step.kind == Kind::kRegister; };
    if (steps[0].update == AddressUpdate::kNone || !absl::c_all_of(steps.subspan(1), is_register) ||
        emit_.size() != 1) {
      Fail("an access that moves its pointer is a whole pattern, of registers and one instruction");
    }
  }

  // The last instruction must give all of the root's results. And the scheduler learns of flags
  // only from Defs and Uses, so those must list any that the pattern writes or reads.
  void CheckResults() {
    const InstrDesc& last = instructions_[emit_.back().opcode];
    const std::string results =
        match_[0].kind == Kind::kNode ? SignatureOf(records_, match_[0]).results : "T";
    size_t outputs = emit_.back().opcode < kNumPseudos ? 1 : 0;
    if (emit_.back().opcode == kExtractSubreg) outputs = emit_.back().inputs.size() - 1;
    bool writes_flags = false;
    for (const OperandDesc& output : last.operands.first(last.num_outputs)) {
      if (IsRegister(output.kind)) ++outputs;
      writes_flags |= output.kind == OperandKind::kOptionalDef;
    }
    for (size_t index = 0; index < records_.tables().classes.size(); ++index) {
      writes_flags |= (last.defs & FlagsUnits(index)) != 0;
    }
    const size_t flags = absl::c_count(results, 'f');
    const size_t new_address = UpdatesAddress() ? 1 : 0;
    if (outputs < results.size() - flags + new_address)
      Fail(absl::StrCat("ill-typed: ", last.name, " has too few outputs"));
    if (flags != 0 && !writes_flags)
      Fail(absl::StrCat(last.name, " must list the flags in its Defs"));
    for (const MatchStep& step : match_) {
      const auto reads = [&](const EmitStep& each) {
        return (instructions_[each.opcode].uses & FlagsUnits(step.index)) != 0;
      };
      if (step.kind == Kind::kFlags && absl::c_none_of(emit_, reads)) {
        Fail(absl::StrCat(last.name, " must list the flags in its Uses"));
      }
    }
  }

  // Whether an output can hold a value of this type.
  bool Holds(const OperandDesc& output, Type type) const {
    const auto classes = records_.tables().classes;
    const auto holds = [&](const RegisterClassDesc& desc) {
      const bool is_own = output.kind == OperandKind::kFixedRegister
                              ? absl::c_linear_search(desc.registers, output.reg)
                              : &desc == &classes[static_cast<size_t>(output.reg_class)];
      return is_own && absl::c_linear_search(desc.types, type);
    };
    return absl::c_any_of(classes, holds);
  }

  // Only one instruction carries a node's place in the memory order, so any other could move away.
  void CheckTargetNodes() {
    const auto is_real = [](const EmitStep& step) { return step.opcode >= kNumPseudos; };
    for (const MatchStep& step : match_) {
      if (step.kind != Kind::kNode || step.opcode != Opcode::kTarget) continue;
      const TargetNodeDesc& node = records_.tables().nodes[step.min];
      if (node.is_chained() && absl::c_count_if(emit_, is_real) != 1)
        Fail(absl::StrCat(
            node.name,
            " has effects, so it must become one instruction, which may have an Expansion"));
    }
    if (match_[0].opcode != Opcode::kTarget || !is_real(emit_.back())) return;
    const InstrDesc& last = instructions_[emit_.back().opcode];
    absl::Span<const Type> results = records_.tables().nodes[match_[0].min].results;
    for (const OperandDesc& output : last.operands.first(last.num_outputs)) {
      if (!IsRegister(output.kind) || results.empty() || results[0].is_flags()) continue;
      if (!Holds(output, results[0]))
        Fail(absl::StrCat("ill-typed: output ", output.position + 1, " of ", last.name,
                          " does not hold ", results[0].name()));
      results.remove_prefix(1);
    }
  }

  Records& records_;
  const Record* owner_;
  absl::Span<const InstrDesc> instructions_;
  std::vector<MatchStep> match_;
  std::vector<ClassId> classes_;  // By match step, for those that bind a register.
  absl::flat_hash_map<std::string, size_t> names_;  // The match step that binds each.
  std::vector<EmitStep> emit_;
  std::vector<size_t> addresses_;  // The match steps of those emitted so far.
  bool address_emitted_twice_ = false;
};

}  // namespace

std::vector<Pattern> ReadForm(Records& records, const Record* owner,
                              absl::Span<const InstrDesc> instructions, const PatternTree& tree,
                              const llvm::DagInit* result) {
  FormReader form(records, owner, instructions, tree);
  if (result != nullptr) {
    form.EmitTree(result, "");
  } else {
    form.EmitOwner();
  }
  return form.Finish();
}

}  // namespace chaindag
