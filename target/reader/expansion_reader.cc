// Reads the instructions that a pseudo-instruction is written as:
//
//     def LI : Instr<(outs GR:$d), (ins imm:$c), ""> {
//       let Expansion = [(LUI $d, (hi20 $c)), (ADDI $d, $d, (lo12 $c))];
//     }
//
// Every pass sees one instruction, and only the writer sees its steps.

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "expansion_effects.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;
using Source = ExpansionOperand::Kind;

constexpr uint8_t kPartsOfAddress = 3;

class ExpansionReader {
 public:
  ExpansionReader(Records& records, const Record* record, absl::Span<const InstrDesc> instructions)
      : records_(records),
        record_(record),
        instructions_(instructions),
        pseudo_(instructions[records.IndexOf(record)]) {
    for (const llvm::StringRef field : {"Outs", "Ins"})
      absl::c_copy(records.Tree(record, field)->getArgNames(), std::back_inserter(names_));
  }

  InstrDesc Read() {
    if (!pseudo_.assembly.empty()) Fail("it has an Expansion, so its template must be empty");
    std::vector<ExpansionStep> steps;
    for (const llvm::DagInit* step : records_.Trees(record_, "Expansion")) {
      if (records_.ok()) steps.push_back(ReadStep(step));
    }
    InstrDesc expanded = pseudo_;
    expanded.expansion = records_.out().Keep(std::move(steps));
    if (records_.ok()) InheritEffects(records_, record_, names_, instructions_, expanded);
    return expanded;
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(record_, cause); }

  ExpansionStep ReadStep(const llvm::DagInit* dag) {
    const Record* instruction = records_.RecordOf(dag->getOperator());
    if (instruction == nullptr || !instruction->isSubClassOf("Instr") ||
        instruction->isSubClassOf("PseudoInstr") ||
        !records_.Trees(instruction, "Expansion").empty()) {
      Fail(absl::StrCat("an Expansion holds only real instructions, not ",
                        dag->getOperator()->getAsString()));
      return {};
    }
    const auto opcode = static_cast<MachineOpcode>(records_.IndexOf(instruction));
    const InstrDesc& desc = instructions_[opcode];
    const size_t wanted =
        desc.operands.size() - static_cast<size_t>(std::ranges::count(
                                   desc.operands, Kind::kOptionalDef, &OperandDesc::kind));
    if (dag->getNumArgs() != wanted) {
      Fail(absl::StrCat(desc.name, " takes ", wanted, " outputs and inputs, not ",
                        dag->getNumArgs()));
      return {};
    }
    if (desc.literal_reach != 0 || (desc.max_reach != 0 && pseudo_.max_reach == 0))
      Fail(absl::StrCat(desc.name, " has a limited reach, which the Expansion would hide"));

    std::vector<ExpansionOperand> operands;
    unsigned next = 0;
    for (const OperandDesc& declared : desc.operands) {
      if (declared.kind == Kind::kOptionalDef) {
        operands.push_back(
            {.kind = Source::kRegister, .value = static_cast<int64_t>(declared.reg)});
      } else if (!ReadOperand(dag->getArg(next), dag->getArgNameStr(next), declared.kind,
                              operands)) {
        Fail(absl::StrCat("ill-typed: operand ", next + 1, " of ", desc.name,
                          " is of another kind"));
        return {};
      } else {
        CheckLiteral(operands.back(), instruction, &declared - desc.operands.data());
        ++next;
      }
    }
    return {opcode, records_.out().Keep(std::move(operands))};
  }

  void CheckLiteral(const ExpansionOperand& given, const Record* instruction, size_t operand) {
    if (given.kind == Source::kImmediate)
      CheckConstant(records_, record_, instruction, operand, given.value);
    if (given.kind == Source::kCondition)
      CheckCondition(records_, record_, static_cast<Cond>(given.value));
  }

  // Null after an error.
  const OperandDesc* Named(llvm::StringRef name) {
    for (size_t i = 0; i < names_.size(); ++i) {
      if (names_[i]->getValue() == name) return &pseudo_.operands[i];
    }
    Fail(absl::StrCat("there is no operand $", View(name)));
    return nullptr;
  }

  // Appends its machine operands. False if it is not of the kind that is wanted.
  bool ReadOperand(const llvm::Init* init, llvm::StringRef name, Kind wanted,
                   std::vector<ExpansionOperand>& out) {
    if (const auto* dag = llvm::dyn_cast<llvm::DagInit>(init))
      return ReadOperation(dag, wanted, out);
    if (!name.empty()) {
      const OperandDesc* own = Named(name);
      if (own == nullptr || (own->kind != wanted && !(IsRegister(own->kind) && IsRegister(wanted))))
        return false;
      for (int part = 0; part < (wanted == Kind::kAddress ? kPartsOfAddress : 1); ++part)
        out.push_back({.value = own->position + part});
      return true;
    }
    if (const auto* literal = llvm::dyn_cast<llvm::IntInit>(init)) {
      out.push_back({.kind = Source::kImmediate, .value = literal->getValue()});
      return wanted == Kind::kImmediate;
    }
    const Record* record = records_.RecordOf(init);
    if (record == nullptr) return false;
    if (const std::optional<Cond> cond = ParseCond(View(record->getName()))) {
      out.push_back({.kind = Source::kCondition, .value = static_cast<int64_t>(*cond)});
      return wanted == Kind::kCondition;
    }
    if (!record->isSubClassOf("Register")) return false;
    out.push_back({.kind = Source::kRegister, .value = static_cast<int64_t>(records_.Reg(record))});
    return IsRegister(wanted);
  }

  // `(EXTRACT_SUBREG $pair, lo)`, or a transform such as `(negated $c)`.
  bool ReadOperation(const llvm::DagInit* dag, Kind wanted, std::vector<ExpansionOperand>& out) {
    const Record* op = records_.RecordOf(dag->getOperator());
    if (dag->getNumArgs() != 0 && llvm::isa<llvm::DagInit>(dag->getArg(0)))
      Fail("transforms do not nest");
    const bool takes_part = op != nullptr && op->getName() == "EXTRACT_SUBREG";
    if (op == nullptr || dag->getNumArgs() != (takes_part ? 2 : 1) ||
        dag->getArgNameStr(0).empty() || !records_.ok() ||
        !ReadOperand(dag->getArg(0), dag->getArgNameStr(0), wanted, out)) {
      return false;
    }
    if (!takes_part) {
      using enum OperandTransform::Kind;
      const OperandTransform transform = out.back().transform =
          ReadTransform(records_, record_, op, wanted);
      if (transform.kind == kLeadingZeros || transform.kind == kTrailingZeros ||
          transform.kind == kSetBits)
        Fail(absl::StrCat(View(op->getName()),
                          " needs the constant's type, so it works only in a Pat"));
      return true;
    }
    const Record* index = records_.RecordOf(dag->getArg(1));
    if (!IsRegister(wanted) || index == nullptr || !index->isSubClassOf("SubRegIndex"))
      return false;
    out.back().view = static_cast<SubRegIndex>(records_.IndexOf(index));
    CheckPart(records_, record_, RegistersOf(records_.tables(), *Named(dag->getArgNameStr(0))),
              out.back().view);
    return true;
  }

  Records& records_;
  const Record* record_;
  absl::Span<const InstrDesc> instructions_;
  const InstrDesc& pseudo_;
  std::vector<const llvm::StringInit*> names_;
};

}  // namespace

void ReadExpansions(Records& records, std::vector<InstrDesc>& instructions) {
  records.TryEach(records.All("Instr"), [&](const Record* record) {
    if (!records.Need(record) || records.Trees(record, "Expansion").empty()) return;
    const InstrDesc expanded = ExpansionReader(records, record, instructions).Read();
    if (!records.ok()) return records.Abandon(record);
    instructions[records.IndexOf(record)] = expanded;
  });
}

// Only patterns tell that an instruction is a call or a terminator, so this waits for them.
void CheckExpansions(Records& records, absl::Span<const InstrDesc> instructions) {
  records.TryEach(records.All("Instr"), [&](const Record* record) {
    const InstrDesc& pseudo = instructions[records.IndexOf(record)];
    for (const ExpansionStep& step : pseudo.expansion) {
      const InstrDesc& desc = instructions[step.opcode];
      if (desc.is_call && &step != &pseudo.expansion.back())
        records.Fail(record, absl::StrCat("the call ", desc.name,
                                          " must be the last step of its Expansion"));
      if ((desc.is_call && !pseudo.is_call) || (desc.is_terminator && !pseudo.is_terminator))
        records.Fail(record, absl::StrCat("it expands to ", desc.name, ", so it needs ",
                                          desc.is_call ? "IsCall" : "IsTerminator"));
    }
  });
}

}  // namespace chaindag
