// Reads all the patterns, and learns from an instruction's own what the instruction is: a call, a
// terminator, commutable, the memory form of another.

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "pattern_checks.h"
#include "pattern_form.h"
#include "pattern_order.h"
#include "pattern_tree.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;
using OperandKind = OperandDesc::Kind;

class PatternReader {
 public:
  PatternReader(Records& records, std::vector<InstrDesc>& instructions)
      : records_(records), instructions_(instructions) {}

  bool Run() {
    RecordList owners = records_.All("Instr");
    absl::c_copy(records_.All("Pat"), std::back_inserter(owners));
    std::ranges::sort(owners, {}, &Record::getID);
    const bool all_read = records_.TryEach(owners, [&](const Record* owner) {
      const size_t before = forms_.size();
      if (owner->isSubClassOf("Pat")) {
        ReadPat(owner);
      } else if (records_.Need(owner)) {
        for (const llvm::DagInit* dag : records_.Trees(owner, "Patterns")) ReadOwn(owner, dag);
      }
      if (!records_.ok()) forms_.resize(before);
    });
    // A block goes on after a trap, if only to `unreachable`, whatever IsTerminator says.
    for (const PatternForm& form : forms_) {
      if (form.pattern.root != Opcode::kTrap) continue;
      for (const EmitStep& step : form.pattern.emit) {
        if (step.opcode >= kNumPseudos) instructions_[step.opcode].is_terminator = false;
      }
    }
    for (const PatternForm& form : forms_) Learn(form);
    AddCallClobbers();
    if (all_read) ReadFolds();
    CheckPatterns(records_, instructions_, forms_);
    const TargetTables* base = records_.base();
    if (base != nullptr) {
      std::erase_if(forms_, [&](const PatternForm& form) { return !records_.IsExtra(form.owner); });
    }
    std::vector<Pattern> patterns = OrderPatterns(records_, std::move(forms_));
    if (base != nullptr) patterns = MergePatterns(patterns, base->patterns);
    records_.out().tables.patterns = records_.out().Keep(std::move(patterns));
    return all_read;
  }

 private:
  // The types that the instruction's first output holds.
  std::vector<Type> ResultTypes(const Record* instruction) {
    if (instruction == nullptr || !instruction->isSubClassOf("Instr")) return {};
    const llvm::DagInit* outputs = records_.Tree(instruction, "Outs");
    const Record* first =
        outputs->getNumArgs() != 0 ? records_.RecordOf(outputs->getArg(0)) : nullptr;
    if (first == nullptr || first->getValue("Types") == nullptr) return {};
    return records_.Types(first, "Types");
  }

  // Reads each form of a tree. `result` is null for an instruction's own pattern.
  void ReadForms(const Record* owner, const llvm::Init* init, llvm::StringRef name,
                 absl::Span<const Type> results, const llvm::DagInit* result) {
    ++written_;
    for (PatternTree& tree : ParseTrees(records_, owner, init, name)) {
      InferTypes(records_, owner, tree, results.empty() ? Type() : results[0]);
      const Type type = tree.step.type;
      if (result == nullptr && (type.is_integer() || type.is_float()) &&
          !absl::c_linear_search(results, type)) {
        records_.Fail(owner,
                      absl::StrCat("ill-typed: its first output does not hold ", type.name()));
      }
      if (!records_.ok()) return;
      for (const Pattern& pattern : ReadForm(records_, owner, instructions_, tree, result)) {
        forms_.push_back({pattern, owner, written_});
      }
    }
  }

  void ReadPat(const Record* pat) {
    const llvm::DagInit* match = records_.Tree(pat, "Match");
    const llvm::DagInit* result = records_.Tree(pat, "Result");
    if (!records_.ok()) return;
    ReadForms(pat, match, "", ResultTypes(records_.RecordOf(result->getOperator())), result);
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
    ReadForms(instruction, tree, name, ResultTypes(instruction), nullptr);
  }

  void Learn(const PatternForm& form) {
    const Pattern& pattern = form.pattern;
    const EmitStep& last = pattern.emit.back();
    InstrDesc& desc = instructions_[last.opcode];
    desc.is_call |= pattern.root == Opcode::kCall;
    desc.is_terminator |= IsTerminator(pattern.root);
    desc.is_exit |= pattern.root == Opcode::kReturn || pattern.root == Opcode::kTailCall;
    const bool is_select = pattern.root == Opcode::kSelectCC;
    const bool commutes = pattern.match[0].kind == Kind::kNode
                              ? SignatureOf(records_, pattern.match[0]).commutes
                              : Commutes(pattern.root);
    if (form.owner->isSubClassOf("Pat") || (!is_select && !commutes)) return;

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
    // Nothing is gained by it if the result overwrites a third input, such as the addend of an fma.
    const bool overwrites_another =
        std::ranges::any_of(desc.operands, [&](const OperandDesc& input) {
          return input.tied_to != kNoIndex && input.position != commutation.first &&
                 input.position != commutation.second;
        });
    if (commutation.first != kNoIndex && commutation.second != kNoIndex && !overwrites_another &&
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

  void ReadFolds() {
    std::vector<FoldDesc> folds;
    records_.TryEach(records_.All("Instr"), [&](const Record* record) {
      if (const Record* form = Records::OptionalDef(record, "RegisterForm"))
        folds.push_back(ReadFold(record, form));
    });
    records_.out().tables.folds = records_.out().Keep(std::move(folds));
  }

  // The allocator puts one form in place of the other, so they must compute the same.
  void CheckSameOperation(const Record* memory_form, const Record* register_form) {
    const auto roots = [&](const Record* owner) {
      std::vector<Opcode> opcodes;
      for (const PatternForm& form : forms_) {
        if (form.owner == owner) opcodes.push_back(form.pattern.root);
      }
      return opcodes;
    };
    const std::vector<Opcode> own = roots(memory_form);
    const std::vector<Opcode> other = roots(register_form);
    if (own.empty() || other.empty() || own[0] == Opcode::kLoad ||
        absl::c_find_first_of(own, other) != own.end())
      return;
    records_.Fail(
        memory_form,
        absl::StrCat("it computes ", InfoOf(own[0]).name, ", but its RegisterForm, ",
                     View(register_form->getName()), ", computes ", InfoOf(other[0]).name));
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
    if (!std::ranges::equal(address + 1, with_memory.end(), reg + 1, with_register.end(), {},
                            &OperandDesc::kind, &OperandDesc::kind))
      records_.Fail(memory_form, "its RegisterForm must have the same kinds of other operands");
    CheckSameOperation(memory_form, register_form);
    fold.position = address->position;
    for (const PatternForm& form : forms_) {
      if (form.owner != memory_form) continue;
      for (const MatchStep& step : form.pattern.match) {
        // A spill slot lies in space 0.
        if (step.opcode != Opcode::kLoad || step.address_space != 0) continue;
        fold.type = step.type;
        fold.bytes = step.memory_bytes;
      }
    }
    for (const PatternForm& form : forms_) {
      const Pattern& load = form.pattern;
      if (load.root == Opcode::kLoad && load.emit.size() == 1 && load.match[0].type == fold.type &&
          load.match[0].memory_bytes == fold.bytes && load.match[1].kind == Kind::kAddress &&
          load.match[0].address_space == 0 && load.match[1].index == address->mode &&
          load.emit[0].inputs.size() == 1) {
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

bool ReadPatterns(Records& records, std::vector<InstrDesc>& instructions) {
  return PatternReader(records, instructions).Run();
}

}  // namespace chaindag
