// Turns written patterns into match steps and emit steps, and learns from an instruction's own
// pattern what the instruction is: a call, a terminator, commutable, the memory form of another.

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "pattern_order.h"
#include "pattern_tree.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;
using OperandKind = OperandDesc::Kind;

bool IsRegister(OperandKind kind) {
  return kind == OperandKind::kRegister || kind == OperandKind::kFixedRegister;
}

// Reads one form of one pattern.
class FormReader {
 public:
  FormReader(Records& records, const Record* owner, absl::Span<const InstrDesc> instructions,
             const PatternTree& tree)
      : records_(records), owner_(owner), instructions_(instructions) {
    Flatten(tree, 0, 0);
  }

  // The instruction itself, with each input bound by its name.
  void EmitOwner() {
    const llvm::DagInit* inputs = records_.Tree(owner_, "Ins");
    std::vector<EmitOperand> operands;
    for (unsigned i = 0; i < inputs->getNumArgs(); ++i) {
      operands.push_back(Matched(inputs->getArgNameStr(i)));
    }
    Append(owner_, std::move(operands));
  }

  EmitOperand EmitTree(const llvm::Init* init, llvm::StringRef name) {
    if (const auto* dag = llvm::dyn_cast<llvm::DagInit>(init)) return EmitOperation(dag);
    if (!name.empty()) return Matched(name);
    int64_t value = 0;
    const Record* record = AsRecord(init);
    if (const auto* literal = llvm::dyn_cast<llvm::IntInit>(init)) {
      value = literal->getValue();
    } else if (record == nullptr) {
      Fail("cannot read an operand of the result");
    } else if (const std::optional<Cond> cond = ParseCond(View(record->getName()))) {
      value = static_cast<int64_t>(*cond);
    } else {
      value = static_cast<int64_t>(records_.IndexOf(record));
    }
    return {.kind = EmitOperand::Kind::kLiteral, .value = value};
  }

  std::vector<Pattern> Finish() {
    if (emit_.empty()) Fail("the result needs an instruction");
    if (match_.size() > 32 || emit_.size() > 16) Fail("the pattern is too large");
    if (records_.ok()) CheckResults();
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

  void Flatten(const PatternTree& tree, size_t parent, size_t operand) {
    const size_t index = match_.size();
    MatchStep step = tree.step;
    const bool repeated = !tree.name.empty() && !names_.try_emplace(tree.name, index).second;
    if (repeated) {
      step = {
          .kind = Kind::kSame, .index = static_cast<uint8_t>(names_[tree.name]), .type = step.type};
    }
    if (step.kind == Kind::kNode && InfoOf(step.opcode).property == OpcodeInfo::kMemory) {
      const Type accessed = step.opcode == Opcode::kStore ? tree.children[0].step.type : step.type;
      if (step.memory_bytes > accessed.bytes())
        Fail("ill-typed: an access is wider than its value");
      if (step.memory_bytes == 0) step.memory_bytes = static_cast<uint8_t>(accessed.bytes());
    }
    step.parent = static_cast<uint8_t>(parent);
    step.operand = static_cast<uint8_t>(operand);
    match_.push_back(step);
    classes_.push_back(tree.reg_class);
    for (size_t i = 0; !repeated && i < tree.children.size(); ++i)
      Flatten(tree.children[i], index, i);
  }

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

  EmitOperand EmitOperation(const llvm::DagInit* dag) {
    std::vector<EmitOperand> operands;
    for (unsigned i = 0; i < dag->getNumArgs(); ++i) {
      operands.push_back(EmitTree(dag->getArg(i), dag->getArgNameStr(i)));
    }
    const Record* op = AsRecord(dag->getOperator());
    if (op != nullptr && op->isSubClassOf("Instr")) return Append(op, std::move(operands));
    static constexpr llvm::StringLiteral kTransforms[] = {
        "", "negated", "inverted", "trailing_zeros", "set_bits", "leading_zeros"};
    const auto* found = absl::c_find(kTransforms, op != nullptr ? op->getName() : "?");
    if (found == std::end(kTransforms) || operands.size() != 1 ||
        operands[0].kind != EmitOperand::Kind::kMatched ||
        operands[0].transform != EmitOperand::Transform::kNone ||
        match_[operands[0].value].kind != Kind::kImmediate) {
      Fail(absl::StrCat(dag->getOperator()->getAsString(),
                        " is no instruction, or transform of a matched constant"));
      return {};
    }
    operands[0].transform = static_cast<EmitOperand::Transform>(found - kTransforms);
    return operands[0];
  }

  bool Overlap(ClassId a, ClassId b) const {
    if (a == ClassId::kNone || b == ClassId::kNone) return true;
    const auto classes = records_.tables().classes;
    const auto registers = classes[static_cast<size_t>(a)].registers;
    return absl::c_find_first_of(registers, classes[static_cast<size_t>(b)].registers) !=
           registers.end();
  }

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

  EmitOperand Append(const Record* instruction, std::vector<EmitOperand> operands) {
    if (!records_.ok()) return {};
    const auto opcode = static_cast<MachineOpcode>(records_.IndexOf(instruction));
    const InstrDesc& desc = instructions_[opcode];
    const OperandDesc reg;
    const OperandDesc index = {.kind = OperandKind::kImmediate};
    std::vector<OperandDesc> wanted(desc.operands.begin() + desc.num_outputs, desc.operands.end());
    if (opcode == kCopy) wanted = {reg};
    if (opcode == kExtractSubreg) wanted = {reg, index};
    if (opcode == kRegSequence) wanted = {index, reg, index, reg, index};
    if (opcode > kRegSequence && opcode < kNumPseudos) {
      Fail(absl::StrCat("a pattern cannot emit ", desc.name));
    }
    if (wanted.size() != operands.size()) {
      Fail(absl::StrCat(desc.name, " takes ", wanted.size(), " operands, not ", operands.size()));
    }
    for (size_t i = 0; records_.ok() && i < wanted.size(); ++i) {
      if (!Fits(operands[i], wanted[i])) {
        Fail(absl::StrCat("ill-typed: input ", i + 1, " of ", desc.name, " is of another kind"));
      }
    }
    emit_.push_back({opcode, records_.out().Keep(std::move(operands))});
    return {.kind = EmitOperand::Kind::kEmitted, .value = static_cast<int64_t>(emit_.size() - 1)};
  }

  UnitMask FlagsUnits(size_t reg_class) const {
    const RegisterClassDesc& desc = records_.tables().classes[reg_class];
    const auto first = static_cast<size_t>(desc.registers[0]);
    return desc.is_flags ? records_.tables().registers[first].units : 0;
  }

  void CheckResults() {
    const InstrDesc& last = instructions_[emit_.back().opcode];
    const absl::string_view results =
        match_[0].kind == Kind::kNode ? InfoOf(match_[0].opcode).results() : "T";
    size_t outputs = emit_.back().opcode < kNumPseudos ? 1 : 0;
    bool writes_flags = false;
    for (const OperandDesc& output : last.operands.first(last.num_outputs)) {
      if (IsRegister(output.kind)) ++outputs;
      writes_flags |= output.kind == OperandKind::kOptionalDef;
    }
    for (size_t index = 0; index < records_.tables().classes.size(); ++index) {
      writes_flags |= (last.defs & FlagsUnits(index)) != 0;
    }
    const size_t flags = absl::c_count(results, 'f');
    if (outputs < results.size() - flags)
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

  Records& records_;
  const Record* owner_;
  absl::Span<const InstrDesc> instructions_;
  std::vector<MatchStep> match_;
  std::vector<ClassId> classes_;
  absl::flat_hash_map<std::string, size_t> names_;
  std::vector<EmitStep> emit_;
  std::vector<size_t> addresses_;
  bool address_emitted_twice_ = false;
};

class PatternReader {
 public:
  PatternReader(Records& records, std::vector<InstrDesc>& instructions)
      : records_(records), instructions_(instructions) {}

  void Run() {
    RecordList owners = records_.All("Instr");
    absl::c_copy(records_.All("Pat"), std::back_inserter(owners));
    std::ranges::sort(owners, {}, &Record::getID);
    for (const Record* owner : owners) {
      if (owner->isSubClassOf("Pat")) {
        ReadPat(owner);
        continue;
      }
      for (const llvm::DagInit* dag : records_.Trees(owner, "Patterns")) ReadOwn(owner, dag);
    }
    if (!records_.ok()) return;
    for (const PatternForm& form : forms_) Learn(form);
    AddCallClobbers();
    std::vector<FoldDesc> folds;
    for (const Record* record : records_.All("Instr")) {
      if (const Record* form = Records::OptionalDef(record, "RegisterForm")) {
        folds.push_back(ReadFold(record, form));
      }
    }
    records_.out().tables.folds = records_.out().Keep(std::move(folds));
    records_.out().tables.patterns =
        records_.out().Keep(OrderPatterns(records_, std::move(forms_)));
  }

 private:
  // The types that the instruction's first output holds.
  std::vector<Type> ResultTypes(const Record* instruction) {
    if (instruction == nullptr || !instruction->isSubClassOf("Instr")) return {};
    const llvm::DagInit* outputs = records_.Tree(instruction, "Outs");
    const Record* first = outputs->getNumArgs() != 0 ? AsRecord(outputs->getArg(0)) : nullptr;
    if (first == nullptr || first->getValue("Types") == nullptr) return {};
    return records_.Types(first, "Types");
  }

  // Reads each form of a tree, with `emit` to say what it becomes.
  template <typename Emit>
  void ReadForms(const Record* owner, const llvm::Init* init, llvm::StringRef name,
                 absl::Span<const Type> results, bool must_hold, Emit emit) {
    ++written_;
    for (PatternTree& tree : ParseTrees(records_, owner, init, name)) {
      InferTypes(records_, owner, tree, results.empty() ? Type() : results[0]);
      const Type type = tree.step.type;
      if (must_hold && (type.is_integer() || type.is_float()) &&
          !absl::c_linear_search(results, type)) {
        records_.Fail(owner,
                      absl::StrCat("ill-typed: its first output does not hold ", type.name()));
      }
      if (!records_.ok()) return;
      FormReader form(records_, owner, instructions_, tree);
      emit(form);
      for (const Pattern& pattern : form.Finish()) forms_.push_back({pattern, owner, written_});
    }
  }

  void ReadPat(const Record* pat) {
    const llvm::DagInit* match = records_.Tree(pat, "Match");
    const llvm::DagInit* result = records_.Tree(pat, "Result");
    if (!records_.ok()) return;
    ReadForms(pat, match, "", ResultTypes(AsRecord(result->getOperator())), false,
              [&](FormReader& form) { form.EmitTree(result, ""); });
  }

  // Reads "(set outputs..., tree)", or a tree without results.
  void ReadOwn(const Record* instruction, const llvm::DagInit* dag) {
    const llvm::Init* tree = dag;
    llvm::StringRef name;
    if (dag->getOperator()->getAsString() == "set" && dag->getNumArgs() != 0) {
      const llvm::DagInit* outputs = records_.Tree(instruction, "Outs");
      const unsigned last = dag->getNumArgs() - 1;
      for (unsigned i = 0; i < last; ++i) {
        const llvm::StringRef output = dag->getArgNameStr(i);
        if (!output.empty() &&
            (i >= outputs->getNumArgs() || outputs->getArgNameStr(i) != output)) {
          return records_.Fail(instruction, "set must name the outputs in their order");
        }
      }
      tree = dag->getArg(last);
      name = dag->getArgNameStr(last);
    }
    ReadForms(instruction, tree, name, ResultTypes(instruction), true,
              [](FormReader& form) { form.EmitOwner(); });
  }

  void Learn(const PatternForm& form) {
    const Pattern& pattern = form.pattern;
    const EmitStep& last = pattern.emit.back();
    InstrDesc& desc = instructions_[last.opcode];
    desc.is_call |= pattern.root == Opcode::kCall;
    desc.is_terminator |= IsTerminator(pattern.root);
    desc.is_exit |= pattern.root == Opcode::kReturn || pattern.root == Opcode::kTailCall;
    const bool is_select = pattern.root == Opcode::kSelectCC;
    if (form.owner->isSubClassOf("Pat") || (!is_select && !Commutes(pattern.root))) return;

    // The position of the instruction's input that takes this operand of the root.
    const auto position = [&](int operand, OperandKind kind) {
      for (size_t i = 0; i < last.inputs.size(); ++i) {
        const MatchStep& step = pattern.match[last.inputs[i].value];
        const OperandDesc& input = desc.operands[desc.num_outputs + i];
        if (step.parent == 0 && step.operand == operand && input.kind == kind)
          return input.position;
      }
      return kNoIndex;
    };
    const Commutation commutation = {position(is_select ? 2 : 0, OperandKind::kRegister),
                                     position(is_select ? 3 : 1, OperandKind::kRegister),
                                     position(0, OperandKind::kCondition)};
    // A commuted form finds the same two inputs, the other way round.
    if (desc.commutation.first != kNoIndex) return;
    if (commutation.first != kNoIndex && commutation.second != kNoIndex &&
        is_select == (commutation.condition != kNoIndex) &&
        desc.operands[commutation.first].reg_class == desc.operands[commutation.second].reg_class) {
      desc.commutation = commutation;
    }
  }

  void AddCallClobbers() {
    const TargetTables& tables = records_.tables();
    const auto units = [&](PhysReg reg) {
      return tables.registers[static_cast<size_t>(reg)].units;
    };
    UnitMask clobbers = 0;
    for (const RegisterClassDesc& desc : tables.classes) {
      for (const PhysReg reg : desc.registers) clobbers |= units(reg);
    }
    for (const PhysReg reg : tables.convention.callee_saved) clobbers &= ~units(reg);
    for (InstrDesc& desc : instructions_) desc.defs |= desc.is_call ? clobbers : 0;
  }

  FoldDesc ReadFold(const Record* memory_form, const Record* register_form) {
    FoldDesc fold = {.register_form = static_cast<MachineOpcode>(records_.IndexOf(register_form)),
                     .memory_form = static_cast<MachineOpcode>(records_.IndexOf(memory_form))};
    const auto with_memory = instructions_[fold.memory_form].operands;
    const auto with_register = instructions_[fold.register_form].operands;
    const auto [address, reg] = std::ranges::mismatch(with_memory, with_register, {},
                                                      &OperandDesc::kind, &OperandDesc::kind);
    if (with_memory.size() != with_register.size() || address == with_memory.end() ||
        address->kind != OperandKind::kAddress || reg->kind != OperandKind::kRegister ||
        reg->tied_to != kNoIndex) {
      records_.Fail(memory_form, "its RegisterForm must have an untied register for its address");
      return fold;
    }
    fold.position = address->position;
    for (const PatternForm& form : forms_) {
      if (form.owner != memory_form) continue;
      for (const MatchStep& step : form.pattern.match) {
        if (step.opcode != Opcode::kLoad) continue;
        fold.type = step.type;
        fold.bytes = step.memory_bytes;
      }
    }
    for (const PatternForm& form : forms_) {
      const Pattern& load = form.pattern;
      if (load.root == Opcode::kLoad && load.emit.size() == 1 && load.match[0].type == fold.type &&
          load.match[0].memory_bytes == fold.bytes && load.match[1].kind == Kind::kAddress &&
          load.match[1].index == address->mode && load.emit[0].inputs.size() == 1) {
        fold.load = load.emit[0].opcode;
      }
    }
    if (fold.load == kNoOpcode) {
      records_.Fail(memory_form,
                    "a RegisterForm needs a pattern here whose load is an instruction too");
    }
    return fold;
  }

  Records& records_;
  std::vector<InstrDesc>& instructions_;
  std::vector<PatternForm> forms_;
  size_t written_ = 0;
};

}  // namespace

void ReadPatterns(Records& records, std::vector<InstrDesc>& instructions) {
  PatternReader(records, instructions).Run();
}

}  // namespace chaindag
