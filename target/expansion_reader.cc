// Reads the instructions that a pseudo-instruction is written as:
//
//     def LI : Instr<(outs GR:$d), (ins imm:$c), ""> {
//       let Expansion = [(LUI $d, (hi20 $c)), (ADDI $d, $d, (lo12 $c))];
//     }
//
// Every pass sees one instruction, and only the writer sees its steps. So it must declare all that
// they do, which is worked out here.

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;
using Source = ExpansionOperand::Kind;

constexpr uint8_t kPartsOfAddress = 3;

bool IsRegister(Kind kind) { return kind == Kind::kRegister || kind == Kind::kFixedRegister; }

class ExpansionReader {
 public:
  ExpansionReader(Records& records, const Record* record, absl::Span<const InstrDesc> instructions)
      : records_(records),
        record_(record),
        instructions_(instructions),
        pseudo_(instructions[records.IndexOf(record)]),
        own_(pseudo_.operands.begin(), pseudo_.operands.end()),
        is_written_(own_.size()) {
    for (const llvm::StringRef field : {"Outs", "Ins"})
      absl::c_copy(records.Tree(record, field)->getArgNames(), std::back_inserter(names_));
  }

  InstrDesc Read() {
    if (!pseudo_.assembly.empty()) Fail("it has an Expansion, so its template must be empty");
    std::vector<ExpansionStep> steps;
    for (const llvm::DagInit* step : records_.Trees(record_, "Expansion")) {
      if (records_.ok()) steps.push_back(ReadStep(step));
    }
    for (size_t i = 0; i < pseudo_.num_outputs; ++i) {
      if (!is_written_[i])
        Fail(absl::StrCat("its Expansion never writes $", View(names_[i]->getValue())));
    }
    if (size_ > UINT8_MAX) Fail("its Expansion is longer than 255 bytes");
    if (pseudo_.size == 0 && is_sized_) pseudo_.size = static_cast<uint8_t>(size_);
    pseudo_.operands = records_.out().Keep(std::move(own_));
    pseudo_.expansion = records_.out().Keep(std::move(steps));
    return pseudo_;
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(record_, cause); }

  UnitMask UnitsOf(PhysReg reg) const {
    return records_.tables().registers[static_cast<size_t>(reg)].units;
  }

  ExpansionStep ReadStep(const llvm::DagInit* dag) {
    const Record* instruction = AsRecord(dag->getOperator());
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
        ++next;
      }
    }
    CheckClasses(desc, operands);
    NoteEffects(desc, operands);
    return {opcode, records_.out().Keep(std::move(operands))};
  }

  // Null after an error.
  const OperandDesc* Named(llvm::StringRef name) {
    for (size_t i = 0; i < names_.size(); ++i) {
      if (names_[i]->getValue() == name) return &own_[i];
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
    const Record* record = AsRecord(init);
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
    const Record* op = AsRecord(dag->getOperator());
    const bool takes_part = op != nullptr && op->getName() == "EXTRACT_SUBREG";
    if (op == nullptr || dag->getNumArgs() != (takes_part ? 2 : 1) ||
        dag->getArgNameStr(0).empty() || llvm::isa<llvm::DagInit>(dag->getArg(0)) ||
        !ReadOperand(dag->getArg(0), dag->getArgNameStr(0), wanted, out)) {
      return false;
    }
    if (!takes_part) {
      out.back().transform = ReadTransform(records_, record_, op, wanted);
      return true;
    }
    const Record* index = AsRecord(dag->getArg(1));
    if (!IsRegister(wanted) || index == nullptr || !index->isSubClassOf("SubRegIndex"))
      return false;
    out.back().view = static_cast<SubRegIndex>(records_.IndexOf(index));
    const OperandDesc& whole = *Named(dag->getArgNameStr(0));
    const PhysReg sample =
        whole.kind == Kind::kFixedRegister
            ? whole.reg
            : records_.tables().classes[static_cast<size_t>(whole.reg_class)].registers[0];
    return records_.tables()
               .registers[static_cast<size_t>(sample)]
               .sub_registers[out.back().view] != PhysReg::kNone;
  }

  // The index of the pseudo-instruction's operand that holds this machine operand.
  size_t OwnerOf(const ExpansionOperand& operand) const {
    return std::ranges::upper_bound(own_, operand.value, {}, &OperandDesc::position) -
           own_.begin() - 1;
  }

  // The allocator obeys the classes of the pseudo-instruction, so those must suit each step.
  void CheckClasses(const InstrDesc& desc, absl::Span<const ExpansionOperand> operands) {
    const auto members = [&](ClassId id) {
      return records_.tables().classes[static_cast<size_t>(id)].registers;
    };
    const auto is_within = [&](ClassId own, SubRegIndex view, ClassId wanted) {
      return wanted == ClassId::kNone ||
             (own != ClassId::kNone && absl::c_all_of(members(own), [&](PhysReg reg) {
                return absl::c_linear_search(
                    members(wanted),
                    records_.tables().registers[static_cast<size_t>(reg)].sub_registers[view]);
              }));
    };
    for (const OperandDesc& wanted : desc.operands) {
      const ExpansionOperand& given = operands[wanted.position];
      if (given.kind != Source::kOwn) continue;
      const size_t index = OwnerOf(given);
      const OperandDesc& own = own_[index];
      if (own.kind == Kind::kFixedRegister) continue;
      if (!is_within(own.reg_class, given.view, wanted.reg_class) ||
          !is_within(own.index_class, 0, wanted.index_class))
        Fail(absl::StrCat(desc.name, " cannot take every register that $",
                          View(names_[index]->getValue()), " may be"));
    }
  }

  void NoteRead(size_t index) {
    if (index < pseudo_.num_outputs ||
        (!IsRegister(own_[index].kind) && own_[index].kind != Kind::kAddress))
      return;
    // An output that an earlier step wrote must not share this input's register.
    for (size_t output = 0; output < pseudo_.num_outputs; ++output) {
      if (is_written_[output] && own_[index].tied_to != output) own_[output].early_clobber = true;
    }
  }

  void NoteWrite(size_t index) {
    if (index >= pseudo_.num_outputs && own_[index].tied_to == kNoIndex)
      return Fail(
          absl::StrCat("its Expansion writes the input $", View(names_[index]->getValue())));
    is_written_[index < pseudo_.num_outputs ? index : own_[index].tied_to] = true;
  }

  void NoteEffects(const InstrDesc& desc, absl::Span<const ExpansionOperand> operands) {
    UnitMask reads = desc.uses;
    UnitMask writes = desc.defs;
    // Outputs come first, and are written after the inputs are read.
    for (size_t i = operands.size(); i-- > 0;) {
      const bool is_output = i < desc.num_outputs;
      if (operands[i].kind == Source::kRegister) {
        (is_output ? writes : reads) |= UnitsOf(static_cast<PhysReg>(operands[i].value));
      } else if (operands[i].kind == Source::kOwn && is_output) {
        NoteWrite(OwnerOf(operands[i]));
      } else if (operands[i].kind == Source::kOwn) {
        NoteRead(OwnerOf(operands[i]));
      }
    }
    pseudo_.uses |= reads & ~written_;
    written_ |= writes;
    pseudo_.own_defs = pseudo_.defs |= writes;
    pseudo_.required |= desc.required;
    size_ += desc.size;
    is_sized_ &= desc.size != 0;
  }

  Records& records_;
  const Record* record_;
  absl::Span<const InstrDesc> instructions_;
  InstrDesc pseudo_;
  std::vector<OperandDesc> own_;
  std::vector<const llvm::StringInit*> names_;
  // What the steps so far have done.
  std::vector<bool> is_written_;  // By operand.
  UnitMask written_ = 0;
  unsigned size_ = 0;
  bool is_sized_ = true;
};

}  // namespace

void ReadExpansions(Records& records, std::vector<InstrDesc>& instructions) {
  for (const Record* record : records.All("Instr")) {
    if (records.ok() && !records.Trees(record, "Expansion").empty())
      instructions[records.IndexOf(record)] = ExpansionReader(records, record, instructions).Read();
  }
}

// Only patterns tell that an instruction is a call or a terminator, so this waits for them.
void CheckExpansions(Records& records, absl::Span<const InstrDesc> instructions) {
  for (const Record* record : records.All("Instr")) {
    const InstrDesc& pseudo = instructions[records.IndexOf(record)];
    for (const ExpansionStep& step : pseudo.expansion) {
      const InstrDesc& desc = instructions[step.opcode];
      if ((desc.is_call && !pseudo.is_call) || (desc.is_terminator && !pseudo.is_terminator))
        records.Fail(record, absl::StrCat("it expands to ", desc.name, ", so it needs ",
                                          desc.is_call ? "IsCall" : "IsTerminator"));
    }
  }
}

}  // namespace chaindag
