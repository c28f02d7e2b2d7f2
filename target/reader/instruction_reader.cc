// Reads each instruction's operands, constraints and assembly template.

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operand_checks.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;

class InstructionReader {
 public:
  InstructionReader(Records& records, const Record* record) : records_(records), record_(record) {}

  InstrDesc Read() {
    InstrDesc desc = {.name = records_.Name(record_)};
    ReadOperands("Outs", "ins");
    num_outputs_ = static_cast<uint8_t>(operands_.size());
    ReadOperands("Ins", "outs");
    if (!records_.ok()) return desc;
    const bool has_constraints = records_.Try([&] { ReadConstraints(); });
    desc.operands = records_.out().Keep(operands_);
    desc.num_outputs = num_outputs_;
    desc.num_machine_operands = position_;
    const bool has_template = records_.Try(
        [&] { desc.assembly = records_.out().Keep(ReadTemplate(records_.Text(record_, "Asm"))); });
    if (has_constraints && has_template) records_.Try([&] { CheckAllPrinted(desc); });
    desc.defs = desc.own_defs = records_.Units(record_, "Defs");
    desc.uses = records_.Units(record_, "Uses");
    desc.latency = static_cast<uint8_t>(records_.Int(record_, "Latency", 0, UINT8_MAX));
    desc.is_call = records_.Bit(record_, "IsCall");
    desc.is_terminator =
        records_.IndexOf(record_) == kUnreachable || records_.Bit(record_, "IsTerminator");
    desc.repeats_access = records_.Bit(record_, "RepeatsAccess");
    desc.required = records_.Requirements(record_);
    desc.is_predicable = std::ranges::any_of(desc.assembly, &AsmPiece::predicate);
    desc.is_predicated = records_.Bit(record_, "IsPredicated");
    if (desc.is_predicated && has_constraints) records_.Try([&] { CheckPredicated(desc); });
    records_.Try([&] { ReadResultConditions(desc); });
    records_.Try([&] { desc.untied_form = records_.OpcodeOf(record_, "UntiedForm"); });
    records_.Try([&] { ReadExtent(desc); });
    if (record_->isSubClassOf("FrameRule")) records_.Try([&] { ReadFrameRule(desc); });
    // Later checks would take a tie that could not be read for one that was left out.
    if (!has_constraints) records_.Abandon(record_);
    return desc;
  }

 private:
  void Fail(absl::string_view cause) { records_.Fail(record_, cause); }

  void CheckPredicated(const InstrDesc& desc) {
    const auto is_tied = [](const OperandDesc& operand) { return operand.tied_to != kNoIndex; };
    const auto outputs = desc.operands.first(desc.num_outputs);
    if (std::ranges::count(desc.operands, Kind::kCondition, &OperandDesc::kind) != 1 ||
        std::ranges::count_if(desc.operands, is_tied) !=
            std::ranges::count(outputs, Kind::kRegister, &OperandDesc::kind)) {
      Fail("a predicated instruction needs one condition, and an input tied to each output");
    }
  }

  bool WritesFlags(const InstrDesc& desc) {
    const auto is_flags = [](const Record* reg) { return reg->isSubClassOf("FlagsRegister"); };
    return std::ranges::any_of(records_.Defs(record_, "Defs"), is_flags) ||
           std::ranges::count(desc.operands, Kind::kOptionalDef, &OperandDesc::kind) != 0;
  }

  void ReadResultConditions(InstrDesc& desc) {
    for (const Record* record : records_.Defs(record_, "ResultConditions")) {
      const absl::string_view name = View(record->getName());
      const std::optional<Cond> cond = ParseCond(name);
      if (!cond) return Fail(absl::StrCat("ResultConditions has the unknown condition ", name));
      desc.result_conditions |= 1U << static_cast<unsigned>(*cond);
    }
    if (desc.result_conditions == 0) return;
    if (desc.num_outputs == 0 || desc.operands[0].kind == Kind::kOptionalDef)
      return Fail("ResultConditions needs a register as the first output");
    if (!WritesFlags(desc))
      Fail("ResultConditions needs the flags in the Defs, or an optional def");
  }

  void ReadFrameRule(InstrDesc& desc) {
    const absl::string_view rule = records_.Text(record_, "Rule");
    if (rule != "def_cfa" && rule != "offset")
      return Fail(R"(a FrameRule is "def_cfa" or "offset")");
    if (desc.operands.size() != 2 || desc.operands[1].kind != Kind::kImmediate ||
        (desc.operands[0].kind != Kind::kRegister && desc.operands[0].kind != Kind::kImmediate))
      return Fail("a FrameRule takes a register or its number, and an offset");
    desc.frame_rule = rule == "def_cfa" ? FrameRule::kBase : FrameRule::kSaved;
  }

  void ReadExtent(InstrDesc& desc) {
    desc.size = static_cast<uint8_t>(records_.Int(record_, "Size", 0, UINT8_MAX));
    desc.literal_reach = static_cast<uint32_t>(records_.Int(record_, "LiteralReach", 0, INT32_MAX));
    const Kind last = desc.operands.empty() ? Kind::kRegister : desc.operands.back().kind;
    if (desc.literal_reach != 0 && last != Kind::kImmediate && last != Kind::kSymbol)
      Fail("with a LiteralReach, its last input must be a constant or a symbol");
    desc.far_form = records_.OpcodeOf(record_, "FarForm");
    desc.far_compare = records_.OpcodeOf(record_, "FarCompare");
    if (desc.far_compare != kNoOpcode && (desc.far_form == kNoOpcode || desc.defs == 0))
      Fail("a FarCompare needs a FarForm, and the flags among the Defs");
    const std::vector<int64_t> reach = records_.Ints(record_, "Reach");
    if (reach.empty()) return;
    if (reach.size() != 2 || reach[0] > reach[1] || reach[1] <= 0)
      return Fail("Reach is the least and the greatest distance, and the greatest is above 0");
    // A reach that 32 bits cannot hold covers any function.
    desc.min_reach = static_cast<int32_t>(std::clamp<int64_t>(reach[0], INT32_MIN, INT32_MAX));
    desc.max_reach = static_cast<int32_t>(std::min<int64_t>(reach[1], INT32_MAX));
  }

  OperandDesc ReadOperand(const Record* operand) {
    if (operand->isSubClassOf("RegisterClass")) return {.reg_class = records_.ClassOf(operand)};
    if (operand->isSubClassOf("RegisterView")) {
      return {.reg_class = records_.ClassOf(operand),
              .view = static_cast<SubRegIndex>(records_.IndexOf(records_.Def(operand, "Index")))};
    }
    if (operand->isSubClassOf("FixedRegister")) {
      const Record* reg = records_.Def(operand, "Reg");
      if (reg != nullptr && reg->isSubClassOf("FlagsRegister"))
        records_.Fail(operand, "flags are no FixedRegister: list them in the Defs or the Uses");
      return {.kind = Kind::kFixedRegister, .reg = records_.Reg(reg)};
    }
    if (operand->isSubClassOf("OptionalDef")) {
      const Record* flags = records_.Def(operand, "Flags");
      return {.kind = Kind::kOptionalDef,
              .reg_class = records_.ClassOf(flags),
              .reg = records_.Bit(operand, "ByDefault") ? records_.Reg(flags) : PhysReg::kNone,
              .suffix = records_.Text(operand, "Suffix")};
    }
    if (operand->isSubClassOf("AddressMode")) {
      const auto class_of = [&](llvm::StringRef field) {
        const Record* own = Records::OptionalDef(operand, field);
        return own != nullptr ? records_.ClassOf(own)
                              : records_.tables().properties.address_registers;
      };
      return {.kind = Kind::kAddress,
              .reg_class = class_of("BaseRegisters"),
              .mode = static_cast<uint8_t>(records_.IndexOf(operand)),
              .index_class = class_of("IndexRegisters")};
    }
    if (operand->isSubClassOf("Immediate")) return {.kind = Kind::kImmediate};
    if (operand->isSubClassOf("SymbolOperand")) return {.kind = Kind::kSymbol};
    if (operand->getName() == "cond") return {.kind = Kind::kCondition};
    if (operand->getName() != "bb") {
      Fail(absl::StrCat(View(operand->getName()), " is no operand",
                        operand->isSubClassOf("Operand")
                            ? "; unlike in LLVM, make it an Immediate, an AddressMode or a "
                              "SymbolOperand"
                            : ""));
    }
    return {.kind = Kind::kBlock};
  }

  // One register cannot hold two inputs, or two outputs.
  void CheckFixed(const OperandDesc& operand, absl::string_view name, bool is_output) {
    const absl::Span<const RegisterDesc> registers = records_.tables().registers;
    const auto units = [&](PhysReg reg) { return registers[static_cast<size_t>(reg)].units; };
    for (size_t i = is_output ? 0 : num_outputs_; i < operands_.size(); ++i) {
      if (operands_[i].kind == Kind::kFixedRegister &&
          (units(operands_[i].reg) & units(operand.reg)) != 0)
        Fail(absl::StrCat("$", names_[i], " and $", name, " are fixed to the same register"));
    }
  }

  void ReadOperands(llvm::StringRef field, absl::string_view wrong_operator) {
    const llvm::DagInit* list = records_.Tree(record_, field);
    if (list != nullptr && list->getNumArgs() != 0 &&
        list->getOperator()->getAsString() == wrong_operator)
      return Fail("an Instr takes (outs ...) and then (ins ...)");
    for (unsigned i = 0; list != nullptr && i < list->getNumArgs(); ++i) {
      const Record* record = records_.RecordOf(list->getArg(i));
      const absl::string_view name = View(list->getArgNameStr(i));
      if (record == nullptr || name.empty()) return Fail("an operand is written KIND:$name");
      if (std::ranges::count(names_, name) != 0)
        return Fail(absl::StrCat("$", name, " is repeated"));
      if (operands_.size() == 16) return Fail("an instruction has at most 16 operands");
      OperandDesc operand = ReadOperand(record);
      if (field == "Outs" ? operand.kind > Kind::kOptionalDef
                          : operand.kind == Kind::kOptionalDef) {
        return Fail(absl::StrCat("$", name, " cannot be among the ", View(field)));
      }
      if (operand.kind == Kind::kFixedRegister) CheckFixed(operand, name, field == "Outs");
      operand.position = position_;
      position_ += operand.kind == Kind::kAddress ? 3 : 1;
      operands_.push_back(operand);
      names_.push_back(name);
    }
  }

  // kNoIndex after an error.
  uint8_t Find(absl::string_view name) {
    name = absl::StripPrefix(absl::StripAsciiWhitespace(name), "$");
    const auto found = std::ranges::find(names_, name);
    if (found != names_.end()) return static_cast<uint8_t>(found - names_.begin());
    Fail(absl::StrCat("there is no operand $", name));
    return kNoIndex;
  }

  void ReadConstraints() {
    for (const absl::string_view constraint :
         absl::StrSplit(records_.Text(record_, "Constraints"), ',', absl::SkipWhitespace())) {
      ReadConstraint(absl::StripAsciiWhitespace(constraint));
    }
  }

  void ReadConstraint(absl::string_view constraint) {
    if (absl::ConsumePrefix(&constraint, "@earlyclobber")) {
      const uint8_t output = Find(constraint);
      if (output >= num_outputs_) return Fail("only an output can be an early clobber");
      operands_[output].early_clobber = true;
      return;
    }
    const std::vector<absl::string_view> sides = absl::StrSplit(constraint, '=');
    if (sides.size() != 2) return Fail(absl::StrCat("cannot read the constraint ", constraint));
    const auto [output, input] = std::minmax({Find(sides[0]), Find(sides[1])});
    if (!records_.ok()) return;
    if (output >= num_outputs_ || input < num_outputs_ ||
        operands_[input].kind != Kind::kRegister || operands_[output].kind != Kind::kRegister) {
      return Fail("a tie joins an output register and an input register");
    }
    if (operands_[input].tied_to == output) return;
    if (operands_[input].tied_to != kNoIndex ||
        std::ranges::count(operands_, output, &OperandDesc::tied_to) != 0)
      return Fail("an operand can be in only one tie");
    const absl::Span<const PhysReg> wanted = RegistersOf(records_.tables(), operands_[output]);
    const absl::Span<const PhysReg> given = RegistersOf(records_.tables(), operands_[input]);
    if (absl::c_find_first_of(wanted, given) == wanted.end()) {
      return Fail(absl::StrCat("$", names_[input], " is tied to $", names_[output],
                               ", but no register is in both of their classes"));
    }
    operands_[input].tied_to = output;
  }

  // Reads "name" or "name:modifier".
  void ReadReference(absl::string_view reference, AsmPiece& piece) {
    const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(reference, ':');
    piece.predicate = reference == "predicate";
    if (piece.predicate) return;
    piece.operand = Find(parts.first);
    if (piece.operand == kNoIndex) return;
    piece.view = operands_[piece.operand].view;
    piece.inverse = parts.second == "inverse";
    if (parts.second.size() == 1) piece.modifier = parts.second[0];
    const OperandDesc& operand = operands_[piece.operand];
    if (piece.inverse && operand.kind != Kind::kCondition)
      Fail(absl::StrCat("$", parts.first, " is no condition, so it has no inverse"));
    if (parts.second.size() <= 1 || piece.inverse) return;
    const auto indices = records_.tables().sub_reg_indices;
    const auto* index = std::ranges::find(indices, parts.second);
    if (index == indices.end()) return Fail(absl::StrCat("unknown modifier ", parts.second));
    piece.view = static_cast<SubRegIndex>(index - indices.begin());
    if (!IsRegister(operand.kind))
      return Fail(absl::StrCat("$", parts.first, " is no register, so it has no part ", *index));
    CheckPart(records_, record_, RegistersOf(records_.tables(), operand), piece.view);
  }

  // The assembler cannot guess which register was chosen. A template that prints no operand at all,
  // is a comment or leaves some of the printing to a hook is the author's own business.
  void CheckAllPrinted(const InstrDesc& desc) {
    const auto has_operand = [](const AsmPiece& piece) { return piece.operand != kNoIndex; };
    if (absl::c_none_of(desc.assembly, has_operand) || desc.assembly[0].text.empty() ||
        !absl::ascii_isalpha(desc.assembly[0].text[0]) ||
        std::ranges::any_of(desc.assembly, &AsmPiece::modifier) ||
        records_.Trees(record_, "Patterns").empty())
      return;
    // Tied operands are one register, which goes by the output's number.
    const auto number = [&](size_t index) -> size_t {
      return operands_[index].tied_to != kNoIndex ? operands_[index].tied_to : index;
    };
    for (size_t i = 0; i < operands_.size(); ++i) {
      const Kind kind = operands_[i].kind;
      const bool has_class = kind == Kind::kRegister || kind == Kind::kAddress;
      const bool has_choice = has_class
                                  ? operands_[i].reg_class == ClassId::kNone ||
                                        RegistersOf(records_.tables(), operands_[i]).size() > 1
                                  : kind == Kind::kBlock || kind == Kind::kSymbol;
      const auto prints = [&](const AsmPiece& piece) {
        return has_operand(piece) && number(piece.operand) == number(i);
      };
      if (has_choice && absl::c_none_of(desc.assembly, prints))
        return Fail(absl::StrCat("its template never prints $", names_[i]));
    }
  }

  std::vector<AsmPiece> ReadTemplate(absl::string_view rest) {
    std::vector<AsmPiece> pieces;
    std::string text;
    while (!rest.empty()) {
      if (absl::ConsumePrefix(&rest, "$$")) {
        text += '$';
      } else if (!absl::ConsumePrefix(&rest, "$")) {
        text += rest.front();
        rest.remove_prefix(1);
      } else {
        const bool braced = absl::ConsumePrefix(&rest, "{");
        const auto* end = std::ranges::find_if(
            rest, [&](char c) { return braced ? c == '}' : !absl::ascii_isalnum(c) && c != '_'; });
        pieces.push_back({.text = records_.out().KeepText(std::exchange(text, ""))});
        ReadReference(rest.substr(0, end - rest.begin()), pieces.back());
        rest.remove_prefix(end - rest.begin());
        if (braced && !absl::ConsumePrefix(&rest, "}")) Fail("the template lacks a closing brace");
      }
    }
    if (!text.empty()) pieces.push_back({.text = records_.out().KeepText(text)});
    return pieces;
  }

  Records& records_;
  const Record* record_;
  std::vector<OperandDesc> operands_;
  std::vector<absl::string_view> names_;
  uint8_t num_outputs_ = 0;
  uint8_t position_ = 0;
};

}  // namespace

std::vector<InstrDesc> ReadInstructions(Records& records) {
  std::vector<InstrDesc> instructions;
  records.TryEach(records.All("Instr"), [&](const Record* record) {
    instructions.push_back(InstructionReader(records, record).Read());
    if (!records.ok()) records.Abandon(record);
  });
  return instructions;
}

}  // namespace chaindag
