#include "chaindag/object/instruction_reader.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/emit/code_bytes.h"
#include "chaindag/object/described.h"
#include "described/grammar.h"
#include "described/matcher.h"

namespace chaindag::object {
namespace {

using Form = InstructionReader::Form;
using Kind = OperandDesc::Kind;

// Whether a step computes something from the operand, which no fixup can do for a symbol.
bool IsComputedWith(const Target& target, MachineOpcode opcode, unsigned position) {
  using enum OperandTransform::Kind;
  for (const EncodingStep& step : target.encoding(opcode)->steps) {
    for (unsigned i = 0; i < step.operands.size(); ++i) {
      const ExpansionOperand& operand = step.operands[i];
      if (operand.kind != ExpansionOperand::Kind::kOwn || operand.value != position) continue;
      const OperandTransform::Kind how = operand.transform.kind;
      if (how != kNone && how != kOffset && how != kVariant) return true;
      if (!step.is_format && IsComputedWith(target, step.index, i)) return true;
    }
  }
  return false;
}

// Encodes one match. An expression that is no number stands as a symbol, whose id is an index here.
class MatchEncoder {
 public:
  MatchEncoder(const ObjectTarget& machine, absl::string_view statement, const Match& match,
               InstructionReader::Evaluator evaluate)
      : machine_(machine),
        statement_(statement),
        match_(match),
        opcode_(match.form->opcode),
        desc_(machine.target.instr(opcode_)),
        evaluate_(evaluate),
        operands_(desc_.num_machine_operands) {}

  absl::StatusOr<std::vector<Form>> Run() {
    for (size_t i = 0; i < match_.operands.size(); ++i) {
      if (const OperandDesc* declared = match_.form->pieces[i].operand)
        CHAINDAG_RETURN_IF_ERROR(Read(*declared, match_.operands[i]));
    }
    CompleteOperands(machine_.target, opcode_, absl::MakeSpan(operands_));
    CHAINDAG_RETURN_IF_ERROR(CheckComplete());
    CodeBytes code(machine_.target, machine_.syntax);
    code.Add(opcode_, operands_);
    CHAINDAG_RETURN_IF_ERROR(code.status());
    CHAINDAG_RETURN_IF_ERROR(CheckOutsiders(code.bytes()));
    for (uint32_t id = 0; id < expressions_.size(); ++id) {
      const bool is_used = std::ranges::any_of(code.references(), [&](const auto& reference) {
        return reference.target.kind == Operand::Kind::kSymbol && reference.target.id == id;
      });
      if (!is_used) return NotANumber(expressions_[id]);
    }
    return FormsOf(code);
  }

  // Whether a symbol stands where the description has a constant.
  bool bends() const { return bends_; }

 private:
  absl::Status Wrong(absl::string_view found, absl::string_view expected) const {
    return OperandError(statement_, found,
                        absl::StrCat("expected ", expected, ", but found `", found, "`"));
  }
  absl::Status NotANumber(absl::string_view found) const {
    return Wrong(found, "a number that is known at this point");
  }

  absl::Status Read(const OperandDesc& declared, const WrittenOperand& written) {
    OperandParts parts = written.parts;
    const unsigned last = declared.kind == Kind::kAddress ? kDisplacement : 0;
    if (!written.value.empty())
      CHAINDAG_RETURN_IF_ERROR(ReadValue(declared, declared.position + last, written, parts[last]));
    const auto same = [](const Operand& a, const Operand& b) {
      return a.is_none() ||
             std::tie(a.kind, a.detail, a.id, a.imm) == std::tie(b.kind, b.detail, b.id, b.imm);
    };
    for (unsigned part = 0; part <= last; ++part) {
      if (!same(std::exchange(operands_[declared.position + part], parts[part]), parts[part]))
        return Wrong(written.text, "the same as before");
    }
    for (const OperandDesc& input : desc_.operands) {
      if (input.tied_to == kNoIndex || operands_[input.position].is_none()) continue;
      if (!same(operands_[desc_.operands[input.tied_to].position], operands_[input.position]))
        return Wrong(written.text, "the same register as before");
    }
    return absl::OkStatus();
  }

  absl::Status ReadValue(const OperandDesc& declared, unsigned position,
                         const WrittenOperand& written, Operand& operand) {
    const std::optional<InstructionReader::Value> value = evaluate_(written.value);
    if (!value) return Wrong(written.value, "an expression");
    int64_t offset = 0;
    if (!written.offset.empty()) {
      const std::optional<InstructionReader::Value> added = evaluate_(written.offset);
      if (!added || !added->number) return NotANumber(written.offset);
      offset = *added->number;
    }
    // As a target, a bare number may be a distance, but a name is always an address.
    const bool is_target = declared.kind == Kind::kSymbol || declared.kind == Kind::kBlock ||
                           (desc_.literal_reach != 0 && &declared == &desc_.operands.back());
    if (value->number && written.variant == 0 && !(is_target && value->has_names)) {
      operand =
          Operand::Immediate(static_cast<int64_t>(static_cast<uint64_t>(*value->number) + offset));
      return CheckRange(position, declared.kind == Kind::kAddress, written.value, operand.imm);
    }
    if (IsComputedWith(machine_.target, opcode_, position)) return NotANumber(written.value);
    bends_ |= declared.kind == Kind::kImmediate && !is_target;
    const size_t id = std::ranges::find(expressions_, written.value) - expressions_.begin();
    if (id == expressions_.size()) expressions_.push_back(written.value);
    operand = Operand::Symbol(SymbolId(static_cast<uint32_t>(id)), offset, written.variant);
    return absl::OkStatus();
  }

  absl::Status CheckRange(unsigned position, bool is_address, absl::string_view text,
                          int64_t& number) const {
    for (const FieldDesc& field : machine_.target.encoding(opcode_)->fields) {
      if (field.position != position || field.kind != FieldDesc::Kind::kConstant) continue;
      // Addresses wrap round, so 0xfffe is -2 where they have 16 bits.
      const unsigned bits = machine_.target.pointer_type().bits();
      if (is_address && bits < 64 && number > field.max && number >> (bits - 1) == 1)
        number -= int64_t{1} << bits;
      if (number < field.min || number > field.max)
        return Wrong(text, absl::StrCat("a number from ", field.min, " to ", field.max));
      if ((number & field.mask) == field.match) continue;
      return Wrong(text, field.match == 0 && std::has_single_bit<uint64_t>(field.mask + 1ULL)
                             ? absl::StrCat("a multiple of ", field.mask + 1ULL)
                             : absl::StrCat("a number with the bits 0x", absl::Hex(field.match),
                                            " under the mask 0x", absl::Hex(field.mask)));
    }
    return absl::OkStatus();
  }

  absl::Status CheckComplete() const {
    for (const OperandDesc& declared : desc_.operands) {
      const unsigned last = declared.kind == Kind::kAddress ? kDisplacement : 0;
      if (!operands_[declared.position + last].is_none() || declared.kind == Kind::kOptionalDef ||
          (declared.kind == Kind::kCondition && desc_.is_predicated))
        continue;
      return absl::InvalidArgumentError(
          absl::StrCat("the template of ", desc_.name, " leaves out one of its operands"));
    }
    return absl::OkStatus();
  }

  // The number of a register that is not in an operand's class may belong to another instruction.
  absl::Status CheckOutsiders(absl::string_view bytes) const {
    const Target& target = machine_.target;
    const EncodingDesc& own = *target.encoding(opcode_);
    for (size_t i = 0; i < match_.operands.size() && bytes.size() == own.size; ++i) {
      const OperandDesc* declared = match_.form->pieces[i].operand;
      if (declared == nullptr || declared->kind != Kind::kRegister ||
          target.Contains(declared->reg_class, operands_[declared->position].phys()))
        continue;
      const uint64_t bits = ReadNumber(bytes.data(), own.size, target.properties().big_endian);
      const auto takes_bits = [&](const EncodingDesc& other) {
        return other.size == own.size && other.mask != own.mask && (own.mask & ~other.mask) == 0 &&
               (bits & other.mask) == other.bits;
      };
      if (std::ranges::any_of(target.tables().encodings, takes_bits))
        return Wrong(match_.operands[i].text, match_.form->pieces[i].syntax->description);
    }
    return absl::OkStatus();
  }

  std::vector<Form> FormsOf(const CodeBytes& code) const {
    std::vector<Form> forms;
    for (size_t i = 0, begin = 0; i <= code.form_ends().size(); ++i) {
      const size_t end = i < code.form_ends().size() ? code.form_ends()[i] : code.bytes().size();
      Form& form = forms.emplace_back(Form{std::string(code.bytes().substr(begin, end - begin))});
      for (const auto& [offset, fixup, target] : code.references()) {
        if (offset < begin || offset >= end) continue;
        const bool is_own = target.kind == Operand::Kind::kSuccessor;
        const int64_t size = is_own && target.id == CodeBytes::kOwnEnd ? std::ssize(form.bytes) : 0;
        form.references.push_back({static_cast<uint32_t>(offset - begin), fixup,
                                   is_own ? "" : expressions_[target.id], target.imm + size});
      }
      begin = end;
    }
    return forms;
  }

  const ObjectTarget& machine_;
  const absl::string_view statement_;
  const Match& match_;
  const MachineOpcode opcode_;
  const InstrDesc& desc_;
  const InstructionReader::Evaluator evaluate_;
  std::vector<Operand> operands_;
  std::vector<absl::string_view> expressions_;
  bool bends_ = false;
};

}  // namespace

InstructionReader::InstructionReader(const ObjectTarget& machine)
    : machine_(machine), grammar_(std::make_unique<Grammar>(machine)) {}

InstructionReader::~InstructionReader() = default;

absl::StatusOr<std::vector<Form>> InstructionReader::Read(absl::string_view text,
                                                          Evaluator evaluate) const {
  const absl::StatusOr<std::vector<Match>> matches =
      MatchStatement(*grammar_, grammar_->templates(), text);
  if (!matches.ok()) return matches.status();
  std::vector<Form> forms;
  // A function may have features that the file lacks, so no instruction is refused for those.
  std::pair<bool, bool> best_faults = {true, true};
  absl::Status error;
  int longest = -1;  // Its error shows the widest range.
  for (const Match& match : *matches) {
    MatchEncoder encoder(machine_, text, match, evaluate);
    const absl::StatusOr<std::vector<Form>> own = encoder.Run();
    if (!own.ok()) {
      const int size = machine_.target.instr(match.form->opcode).size;
      if (size > longest) std::tie(error, longest) = std::pair(own.status(), size);
      continue;
    }
    const std::pair faults = {!match.form->is_available, encoder.bends()};
    if (faults > best_faults) continue;
    if (std::exchange(best_faults, faults) != faults) forms.clear();
    for (const Form& form : *own) {
      const auto size_of = [](const Form& each) { return each.bytes.size(); };
      if (std::ranges::count(forms, form) == 0)
        forms.insert(std::ranges::upper_bound(forms, size_of(form), {}, size_of), form);
    }
  }
  if (forms.empty()) return error;
  const auto settled =
      std::ranges::find_if(forms, [](const Form& form) { return form.references.empty(); });
  if (settled != forms.end()) forms.erase(settled + 1, forms.end());
  return forms;
}

std::optional<InstructionReader::Variant> InstructionReader::ReadVariant(
    absl::string_view text) const {
  const Template alone = {.pieces = {{.syntax = &grammar_->value()}}};
  const absl::StatusOr<std::vector<Match>> matches = MatchStatement(*grammar_, {&alone, 1}, text);
  if (!matches.ok()) return std::nullopt;
  const WrittenOperand& written = matches->front().operands[0];
  if (written.variant == 0) return std::nullopt;
  return Variant{written.variant, written.value, written.offset};
}

}  // namespace chaindag::object
