// Reads an EncodedAs: the instructions and formats whose bytes stand for an instruction.
//
//     def NEG : Instr<(outs GR:$d), (ins GR:$a), "neg $d, $a"> {
//       let EncodedAs = [(SUB $d, ZERO, $a)];
//     }
//
// Unlike an Expansion, it leaves the text alone, and says nothing of what the instruction does.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "encodings/stages.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

using Source = ExpansionOperand::Kind;

// What an argument is. Constants, symbols and labels can stand for each other.
enum class Sort : uint8_t { kWrong, kRegister, kConstant, kCondition, kAddress };

Sort SortOf(OperandDesc::Kind kind) {
  if (kind == OperandDesc::Kind::kAddress) return Sort::kAddress;
  if (kind == OperandDesc::Kind::kCondition) return Sort::kCondition;
  return kind <= OperandDesc::Kind::kOptionalDef ? Sort::kRegister : Sort::kConstant;
}

class StepReader {
 public:
  StepReader(Records& records, const Record* record, absl::Span<const InstrDesc> instructions,
             absl::Span<const EncodingDesc> encodings)
      : records_(records),
        record_(record),
        instructions_(instructions),
        encodings_(encodings),
        own_(instructions[records.IndexOf(record)]),
        is_encoded_(own_.operands.size()) {}

  EncodingDesc Read() {
    std::vector<EncodingStep> steps;
    for (const llvm::DagInit* dag : records_.Trees(record_, "EncodedAs")) {
      const Record* op = records_.RecordOf(dag->getOperator());
      const bool is_format = op != nullptr && op->isSubClassOf("Format");
      if (!is_format && (op == nullptr || !op->isSubClassOf("Instr") ||
                         !encodings_[records_.IndexOf(op)].exists())) {
        Fail(
            "a step of EncodedAs is a Format, or an instruction with an encoding that is defined "
            "earlier, and not ",
            dag->getOperator()->getAsString());
      }
      if (!records_.ok()) return {};
      is_format ? ReadFormat(op, dag) : ReadInstruction(op, dag);
      steps.push_back({is_format, static_cast<uint16_t>(records_.IndexOf(op)),
                       records_.out().Keep(std::exchange(operands_, {}))});
    }
    for (size_t i = 0; i < own_.operands.size(); ++i) {
      const bool is_scratch = i < own_.num_outputs && !own_.assembly.empty() &&
                              std::ranges::count(own_.assembly, i, &AsmPiece::operand) == 0;
      if (is_encoded_[i] == 0 && !is_scratch &&
          own_.operands[i].kind != OperandDesc::Kind::kOptionalDef &&
          !IsImplied(records_.tables(), own_, i, is_encoded_))
        Fail("its EncodedAs never uses $", OperandOf(records_, record_, i).name);
    }
    if (!records_.Trees(record_, "Fixups").empty()) Fail("only an Inst has Fixups");
    return {.fields = records_.out().Keep(Ranges()),
            .steps = records_.out().Keep(std::move(steps))};
  }

 private:
  // A transform may drop bits, so the assembler must know what the constants may be.
  std::vector<FieldDesc> Ranges() {
    std::vector<FieldDesc> ranges;
    for (size_t i = 0; i < own_.operands.size() && records_.ok(); ++i) {
      const OperandDesc& operand = own_.operands[i];
      const Record* kind = OperandOf(records_, record_, i).kind;
      if (operand.kind == OperandDesc::Kind::kImmediate)
        ranges.push_back(RangeField(records_, kind, operand.position));
      if (operand.kind == OperandDesc::Kind::kAddress)
        ranges.push_back(RangeField(records_, records_.Def(kind, "Offsets"), operand.position + 2));
    }
    return ranges;
  }

  template <typename... Words>
  void Fail(const Words&... words) {
    records_.Fail(record_, absl::StrCat(words...));
  }

  bool HasCount(const Record* op, const llvm::DagInit* dag, int64_t wanted) {
    if (dag->getNumArgs() != wanted)
      Fail(View(op->getName()), " takes ", wanted, " arguments, not ", dag->getNumArgs());
    return records_.ok();
  }

  void ReadFormat(const Record* format, const llvm::DagInit* dag) {
    if (!HasCount(format, dag, records_.Int(format, "Arguments", 0, 8))) return;
    for (unsigned i = 0; i < dag->getNumArgs(); ++i) {
      const Sort sort = ReadArgument(dag, i);
      if (sort == Sort::kWrong || (sort == Sort::kAddress && i + 1 != dag->getNumArgs()))
        Fail(View(format->getName()), " cannot take argument ", i + 1);
    }
  }

  void ReadInstruction(const Record* instruction, const llvm::DagInit* dag) {
    const InstrDesc& desc = instructions_[records_.IndexOf(instruction)];
    if (!HasCount(instruction, dag, static_cast<int64_t>(desc.operands.size()))) return;
    for (unsigned i = 0; i < desc.operands.size(); ++i) {
      const Sort wanted = SortOf(desc.operands[i].kind);
      if ((wanted == Sort::kConstant ? ReadConstant(dag, i) : ReadArgument(dag, i)) != wanted)
        return Fail("ill-typed: operand ", i + 1, " of ", desc.name, " is of another kind");
      if (desc.operands[i].kind == OperandDesc::Kind::kImmediate)
        CheckRange(instruction, i, dag->getArgNameStr(i));
    }
  }

  // `name` is that of the operand that the last argument is, if any.
  void CheckRange(const Record* instruction, unsigned index, llvm::StringRef name) {
    if (operands_.back().kind == Source::kImmediate)
      CheckConstant(records_, record_, instruction, index, operands_.back().value);
    const std::optional<size_t> own =
        name.empty() || name.ends_with("_offset") ? std::nullopt : Find(name);
    if (!own || own_.operands[*own].kind != OperandDesc::Kind::kImmediate) return;
    const ConstantRange given = RangeOf(records_, OperandOf(records_, record_, *own).kind);
    const ConstantRange taken = RangeOf(records_, OperandOf(records_, instruction, index).kind);
    if (given.min < taken.min || given.max > taken.max) {
      Fail("$", View(name), " ranges from ", given.min, " to ", given.max, ", but ",
           View(instruction->getName()), " takes only from ", taken.min, " to ", taken.max);
    }
  }

  std::optional<size_t> Find(llvm::StringRef name) {
    for (size_t i = 0; i < own_.operands.size(); ++i) {
      if (OperandOf(records_, record_, i).name == View(name)) return i;
    }
    Fail("there is no operand $", View(name));
    return std::nullopt;
  }

  Sort Add(Sort sort, Source source, int64_t value = 0) {
    operands_.push_back({.kind = source, .value = value});
    return sort;
  }

  // Of an address, it keeps the displacement.
  Sort ReadConstant(const llvm::DagInit* dag, unsigned index) {
    const Sort sort = ReadArgument(dag, index);
    if (sort != Sort::kAddress) return sort;
    operands_.erase(operands_.end() - 3, operands_.end() - 1);
    return Sort::kConstant;
  }

  // Appends its machine operands.
  Sort ReadArgument(const llvm::DagInit* dag, unsigned index) {
    const llvm::Init* init = dag->getArg(index);
    if (const auto* inner = llvm::dyn_cast<llvm::DagInit>(init)) return ReadOperation(inner);
    if (!dag->getArgNameStr(index).empty()) return ReadOwn(dag->getArgNameStr(index));
    if (llvm::isa<llvm::UnsetInit>(init)) return Add(Sort::kRegister, Source::kRegister);
    const llvm::RecTy* integer = llvm::IntRecTy::get(record_->getRecords());
    if (const auto* number =
            llvm::dyn_cast_or_null<llvm::IntInit>(init->convertInitializerTo(integer)))
      return Add(Sort::kConstant, Source::kImmediate, number->getValue());
    const Record* record = records_.RecordOf(init);
    if (record == nullptr) return Sort::kWrong;
    if (record->isSubClassOf("Register"))
      return Add(Sort::kRegister, Source::kRegister, static_cast<int64_t>(records_.Reg(record)));
    if (const std::optional<Cond> cond = ParseCond(View(record->getName())))
      return Add(Sort::kCondition, Source::kCondition, static_cast<int64_t>(*cond));
    if (Is(record, "own_start")) return Add(Sort::kConstant, Source::kStart);
    return Is(record, "own_end") ? Add(Sort::kConstant, Source::kEnd) : Sort::kWrong;
  }

  // "m_base", "m_index" or "m_offset", of an address $m.
  std::optional<Sort> ReadPartOfAddress(llvm::StringRef name) {
    constexpr std::array<llvm::StringRef, 3> kParts = {"base", "index", "offset"};
    const auto [whole, suffix] = name.rsplit('_');
    const auto* part = std::ranges::find(kParts, suffix);
    for (size_t i = 0; i < own_.operands.size() && part != kParts.end(); ++i) {
      if (own_.operands[i].kind != OperandDesc::Kind::kAddress ||
          OperandOf(records_, record_, i).name != View(whole))
        continue;
      is_encoded_[i] = 1;
      return Add(suffix == "offset" ? Sort::kConstant : Sort::kRegister, Source::kOwn,
                 own_.operands[i].position + (part - kParts.begin()));
    }
    return std::nullopt;
  }

  Sort ReadOwn(llvm::StringRef name) {
    if (const std::optional<Sort> part = ReadPartOfAddress(name)) return *part;
    const std::optional<size_t> index = Find(name);
    if (!index) return Sort::kWrong;
    is_encoded_[*index] = 1;
    const OperandDesc& own = own_.operands[*index];
    const Sort sort = SortOf(own.kind);
    for (int part = 0; part < (sort == Sort::kAddress ? 3 : 1); ++part)
      Add(sort, Source::kOwn, own.position + part);
    return sort;
  }

  bool Is(const Record* op, absl::string_view name) {
    return op->isSubClassOf("StepOperator") && records_.Text(op, "Name") == name;
  }

  Sort ReadOperation(const llvm::DagInit* dag) {
    const Record* op = records_.RecordOf(dag->getOperator());
    if (op == nullptr) return Sort::kWrong;
    const bool takes_part = op->getName() == "EXTRACT_SUBREG";
    if (dag->getNumArgs() != (takes_part || Is(op, "address_at") ? 2 : 1)) return Sort::kWrong;
    const Sort first = ReadArgument(dag, 0);
    if (first == Sort::kWrong) return first;
    ExpansionOperand& last = operands_.back();
    if (Is(op, "address_at")) {
      Add(Sort::kRegister, Source::kRegister);
      return first == Sort::kRegister && ReadConstant(dag, 1) == Sort::kConstant ? Sort::kAddress
                                                                                 : Sort::kWrong;
    }
    if (Is(op, "opposite")) {
      const bool is_own = std::exchange(last.kind, Source::kInverse) == Source::kOwn;
      return is_own && first == Sort::kCondition ? first : Sort::kWrong;
    }
    if (takes_part || op->isSubClassOf("SubRegIndex")) {
      return first == Sort::kRegister
                 ? TakePart(dag, takes_part ? records_.RecordOf(dag->getArg(1)) : op)
                 : Sort::kWrong;
    }
    if ((first != Sort::kConstant && first != Sort::kAddress) || last.kind == Source::kImmediate ||
        last.transform.kind != OperandTransform::Kind::kNone)
      return Sort::kWrong;
    last.transform = ReadTransform(records_, record_, op,
                                   op->isSubClassOf("WithVariant") ? OperandDesc::Kind::kSymbol
                                                                   : OperandDesc::Kind::kImmediate);
    return first;
  }

  Sort TakePart(const llvm::DagInit* dag, const Record* index) {
    if (index == nullptr || !index->isSubClassOf("SubRegIndex") || dag->getArgNameStr(0).empty())
      return Sort::kWrong;
    operands_.back().view = static_cast<SubRegIndex>(records_.IndexOf(index));
    const OperandDesc& whole = own_.operands[Find(dag->getArgNameStr(0)).value_or(0)];
    CheckPart(records_, record_, RegistersOf(records_.tables(), whole), operands_.back().view);
    return Sort::kRegister;
  }

  Records& records_;
  const Record* record_;
  absl::Span<const InstrDesc> instructions_;
  absl::Span<const EncodingDesc> encodings_;
  const InstrDesc& own_;
  std::vector<uint8_t> is_encoded_;         // By operand.
  std::vector<ExpansionOperand> operands_;  // Of the step in hand.
};

}  // namespace

EncodingDesc ReadEncodedAs(Records& records, const Record* record,
                           absl::Span<const InstrDesc> instructions,
                           absl::Span<const EncodingDesc> encodings) {
  return StepReader(records, record, instructions, encodings).Read();
}

}  // namespace chaindag
