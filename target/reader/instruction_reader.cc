// Reads each instruction's operands, constraints and assembly template.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "records.h"

namespace chaindag {
namespace {

using Kind = OperandDesc::Kind;

class InstructionReader {
 public:
  InstructionReader(Records& records, const Record* record) : records_(records), record_(record) {}

  InstrDesc Read() {
    InstrDesc desc = {.name = records_.Name(record_)};
    ReadOperands("Outs");
    desc.num_outputs = num_outputs_ = static_cast<uint8_t>(operands_.size());
    ReadOperands("Ins");
    for (const absl::string_view constraint :
         absl::StrSplit(records_.Text(record_, "Constraints"), ',', absl::SkipWhitespace())) {
      ReadConstraint(absl::StripAsciiWhitespace(constraint));
    }
    desc.assembly = records_.out().Keep(ReadTemplate(records_.Text(record_, "Asm")));
    desc.operands = records_.out().Keep(std::move(operands_));
    desc.num_machine_operands = position_;
    desc.defs = desc.own_defs = records_.Units(record_, "Defs");
    desc.uses = records_.Units(record_, "Uses");
    desc.latency = static_cast<uint8_t>(records_.Int(record_, "Latency"));
    desc.is_call = records_.Bit(record_, "IsCall");
    desc.is_terminator =
        records_.IndexOf(record_) == kUnreachable || records_.Bit(record_, "IsTerminator");
    desc.repeats_access = records_.Bit(record_, "RepeatsAccess");
    desc.required = records_.Requirements(record_);
    desc.is_predicable = std::ranges::any_of(desc.assembly, &AsmPiece::predicate);
    desc.is_predicated = records_.Bit(record_, "IsPredicated");
    if (desc.is_predicated) CheckPredicated(desc);
    ReadResultConditions(desc);
    if (const Record* untied = Records::OptionalDef(record_, "UntiedForm"))
      desc.untied_form = static_cast<MachineOpcode>(records_.IndexOf(untied));
    ReadExtent(desc);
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

  void ReadExtent(InstrDesc& desc) {
    desc.size = static_cast<uint8_t>(records_.Int(record_, "Size"));
    desc.literal_reach = static_cast<uint32_t>(records_.Int(record_, "LiteralReach"));
    if (const Record* far = Records::OptionalDef(record_, "FarForm")) {
      desc.far_form = static_cast<MachineOpcode>(records_.IndexOf(far));
    }
    if (const Record* compare = Records::OptionalDef(record_, "FarCompare")) {
      desc.far_compare = static_cast<MachineOpcode>(records_.IndexOf(compare));
      if (desc.far_form == kNoOpcode || desc.defs == 0)
        Fail("a FarCompare needs a FarForm, and the flags among the Defs");
    }
    const std::vector<int64_t> reach = records_.Ints(record_, "Reach");
    if (reach.empty()) return;
    if (reach.size() != 2) return Fail("Reach is the least and the greatest distance");
    desc.min_reach = static_cast<int32_t>(reach[0]);
    desc.max_reach = static_cast<int32_t>(reach[1]);
  }

  OperandDesc ReadOperand(const Record* operand) {
    if (operand->isSubClassOf("RegisterClass")) return {.reg_class = records_.ClassOf(operand)};
    if (operand->isSubClassOf("RegisterView")) {
      return {.reg_class = records_.ClassOf(operand),
              .view = static_cast<SubRegIndex>(records_.IndexOf(records_.Def(operand, "Index")))};
    }
    if (operand->isSubClassOf("FixedRegister")) {
      return {.kind = Kind::kFixedRegister, .reg = records_.Reg(records_.Def(operand, "Reg"))};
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
    if (operand->getName() != "bb") Fail(absl::StrCat(View(operand->getName()), " is no operand"));
    return {.kind = Kind::kBlock};
  }

  void ReadOperands(llvm::StringRef field) {
    const llvm::DagInit* list = records_.Tree(record_, field);
    for (unsigned i = 0; list != nullptr && i < list->getNumArgs(); ++i) {
      const Record* record = AsRecord(list->getArg(i));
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
    if (parts.second.size() <= 1 || piece.inverse) return;
    const auto indices = records_.tables().sub_reg_indices;
    const auto* index = std::ranges::find(indices, parts.second);
    if (index == indices.end()) return Fail(absl::StrCat("unknown modifier ", parts.second));
    piece.view = static_cast<SubRegIndex>(index - indices.begin());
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

bool HasTie(const InstrDesc& desc) {
  return std::ranges::any_of(desc.operands,
                             [](const OperandDesc& each) { return each.tied_to != kNoIndex; });
}

// A peephole gives the untied form the operands of the tied one, so the two must be alike.
void CheckUntiedForm(Records& records, const Record* record, const InstrDesc& tied,
                     const InstrDesc& untied) {
  if (!HasTie(tied))
    return records.Fail(record, "only an instruction with a tie has an UntiedForm");
  if (HasTie(untied))
    return records.Fail(record, absl::StrCat("its UntiedForm, ", untied.name, ", has a tie"));
  if (tied.num_outputs != untied.num_outputs || tied.defs != untied.defs ||
      tied.uses != untied.uses ||
      !std::ranges::equal(tied.operands, untied.operands, {}, &OperandDesc::kind,
                          &OperandDesc::kind)) {
    records.Fail(record, absl::StrCat("its UntiedForm, ", untied.name,
                                      ", must have the same kinds of operands, Defs and Uses"));
  }
}

void ReadDelaySlots(Records& records, const Record* record, std::vector<InstrDesc>& instructions) {
  constexpr int64_t kMostSlots = 8;
  const int64_t slots = records.Int(record, "DelaySlots");
  if (slots == 0) return;
  if (slots < 0 || slots > kMostSlots)
    return records.Fail(record, absl::StrCat("DelaySlots must be from 0 to ", kMostSlots));
  const MachineOpcode nop = records.tables().properties.delay_slot_nop;
  if (nop == kNoOpcode || instructions[nop].size == 0 || !instructions[nop].operands.empty() ||
      instructions[nop].assembly.empty() || nop == records.IndexOf(record))
    return records.Fail(record,
                        "it has DelaySlots, so the Machine needs a DelaySlotNop: another "
                        "instruction, with a template, a Size and no operands");
  InstrDesc& desc = instructions[records.IndexOf(record)];
  if (desc.assembly.empty())
    return records.Fail(record, "only an instruction with a template can have DelaySlots");
  const int64_t size = desc.size + slots * instructions[nop].size;
  if (size > UINT8_MAX)
    return records.Fail(record, "with its DelaySlots it is longer than 255 bytes");
  desc.delay_slots = static_cast<uint8_t>(slots);
  if (desc.size != 0) desc.size = static_cast<uint8_t>(size);
}

}  // namespace

std::vector<InstrDesc> ReadInstructions(Records& records) {
  std::vector<InstrDesc> instructions;
  const RecordList all = records.All("Instr");
  for (const Record* record : all)
    instructions.push_back(InstructionReader(records, record).Read());
  for (size_t i = 0; i < all.size() && records.ok(); ++i) {
    ReadDelaySlots(records, all[i], instructions);
    const MachineOpcode untied = instructions[i].untied_form;
    if (untied != kNoOpcode)
      CheckUntiedForm(records, all[i], instructions[i], instructions[untied]);
  }
  return instructions;
}

}  // namespace chaindag
