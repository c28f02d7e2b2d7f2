#include "pattern_checks.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "chaindag/target/transform.h"
#include "operand_checks.h"

namespace chaindag {
namespace {

using Kind = MatchStep::Kind;
using OperandKind = OperandDesc::Kind;
using Source = EmitOperand::Kind;
using enum Opcode;

// Whether this operand of the node says where in memory it acts.
bool IsAccessed(Opcode node, unsigned operand) {
  if (node == kBlockCopy) return operand < 2;
  return IsMemory(node) && node != kCall && operand == (IsLikeStore(node) ? 1 : 0);
}

bool ShiftsOrRotates(Opcode node) {
  return IsShift(node) || node == kRotl || node == kRotr || node == kShlAll || node == kSrlAll ||
         node == kSraAll;
}

// Besides accesses, machines use an address for where to go, and for a shift's amount.
bool TakesAddress(Opcode node, unsigned operand) {
  return IsAccessed(node, operand) || node == kCall || node == kTailCall || node == kBrIndirect ||
         node == kTarget || (ShiftsOrRotates(node) && operand == 1);
}

// Constants that the step matches: the ends of its range, and those around each power of two.
std::vector<int64_t> Samples(const MatchStep& step, const MatchStep& parent) {
  const auto largest = static_cast<int64_t>(LowBits(std::min(step.type.element_bits(), 64U) - 1));
  // The builder leaves no other constant amount on a scalar than one below its width.
  const bool is_amount =
      ShiftsOrRotates(parent.opcode) && step.operand == 1 && !parent.type.is_vector();
  const int64_t min = std::max(step.min, is_amount ? 0 : ~largest);
  const int64_t max = std::min(step.max, is_amount ? int64_t{parent.type.bits()} - 1 : largest);
  std::vector<int64_t> samples = {max, min};
  for (int64_t ones = largest; ones != 0; ones >>= 1)
    samples.insert(samples.end(), {ones, ~ones, ones / 2 + 1, ~(ones / 2 + 1)});
  for (int64_t& sample : samples) sample = (sample & ~step.mask) | step.match;
  std::erase_if(samples, [&](int64_t sample) { return sample < min || sample > max; });
  return samples;
}

class PatternChecker {
 public:
  PatternChecker(Records& records, absl::Span<const InstrDesc> instructions,
                 absl::Span<const PatternForm> forms)
      : records_(records),
        tables_(records.tables()),
        instructions_(instructions),
        instruction_records_(records.All("Instr")) {
    for (const PatternForm& form : forms) {
      for (const MatchStep& step : form.pattern.match.subspan(1)) {
        if (step.kind == Kind::kAddress &&
            IsAccessed(form.pattern.match[step.parent].opcode, step.operand))
          accessing_modes_.insert(step.index);
      }
    }
  }

  void Check(const PatternForm& form) {
    owner_ = form.owner;
    match_ = form.pattern.match;
    emit_ = form.pattern.emit;
    for (size_t i = 1; i < match_.size(); ++i) {
      if (match_[i].kind == Kind::kAddress) CheckAddress(match_[i]);
      if (match_[i].parent == 0) CheckUsed(i);
    }
    if (match_.size() == 1) CheckUsed(0);
    for (const EmitStep& step : emit_) {
      if (step.opcode >= kNumPseudos) {
        CheckInputs(step);
        CheckControl(step, form.pattern.root);
      } else if (records_.ok()) {
        CheckParts(step);
      }
    }
    CheckResult();
  }

 private:
  template <typename... Words>
  void Fail(const Words&... words) {
    records_.Fail(owner_, absl::StrCat(words...));
  }

  // A mode that no access uses is one that was made for computing, so it may stand anywhere, unless
  // a store's operands have plainly changed places.
  void CheckAddress(const MatchStep& step) {
    const Opcode node = match_[step.parent].opcode;
    if (TakesAddress(node, step.operand)) return;
    const absl::string_view name = InfoOf(node).name;
    const auto is_its_address = [&](const MatchStep& other) {
      return other.parent == step.parent && other.kind == Kind::kAddress &&
             IsAccessed(node, other.operand);
    };
    if (IsMemory(node) && absl::c_none_of(match_, is_its_address)) {
      Fail("an address stands where ", name, " takes a value: write (", name,
           IsLikeStore(node) ? " value, address)" : " address, value)");
    } else if (!IsMemory(node) && accessing_modes_.contains(step.index)) {
      const absl::string_view mode = tables_.address_modes[step.index];
      Fail(
          "an address stands where ", name, " takes a value: write (load ", mode,
          ":$name), or give an instruction that computes with addresses an AddressMode of its own");
    }
  }

  // The root's result depends on each of its operands. A deeper one may be lost, as one half is in
  // (trunc (pair $low, $high)).
  void CheckUsed(size_t index) {
    const MatchStep& step = match_[index];
    const Opcode root = match_[0].opcode;
    // Constants with a mask or a shape may all be alike to the operation, as may long shifts.
    const bool varies =
        step.kind == Kind::kImmediate
            ? step.min != step.max && step.mask == 0 && step.index == 0 && !ShiftsOrRotates(root)
        : step.kind == Kind::kCondition
            ? step.min != step.max
            : step.kind != Kind::kNode && step.kind != Kind::kFlags && step.kind != Kind::kSame;
    if (!varies || root == kTarget) return;
    for (const EmitStep& each : emit_) {
      for (const EmitOperand& input : each.inputs) {
        if (input.kind == Source::kMatched && std::cmp_equal(input.value, index)) return;
      }
    }
    if (index == 0) return Fail("no instruction is given what the pattern matches");
    Fail("no instruction is given operand ", step.operand + 1, " of ", InfoOf(root).name);
  }

  void CheckInputs(const EmitStep& step) {
    const InstrDesc& desc = instructions_[step.opcode];
    const Record* instruction = instruction_records_[step.opcode];
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      const EmitOperand& given = step.inputs[i];
      if (given.kind == Source::kEmitted) continue;
      const size_t operand = desc.num_outputs + i;
      const OperandKind wanted = desc.operands[operand].kind;
      if (given.kind == Source::kLiteral && wanted == OperandKind::kCondition) {
        CheckCondition(records_, owner_, static_cast<Cond>(given.value));
      } else if (given.kind == Source::kLiteral) {
        CheckConstant(records_, owner_, instruction, operand, given.value);
      } else if (wanted == OperandKind::kImmediate && match_[given.value].index == 0) {
        // Only the back end knows which constants have a shape.
        const MatchStep& matched = match_[given.value];
        for (const int64_t sample : Samples(matched, match_[matched.parent])) {
          CheckConstant(records_, owner_, instruction, operand,
                        TransformedConstant(given.transform, sample, matched.type.bits()),
                        matched.type);
        }
      }
    }
  }

  void CheckControl(const EmitStep& step, Opcode root) {
    const InstrDesc& desc = instructions_[step.opcode];
    const bool ends_block = IsTerminator(root) && &step == &emit_.back();
    if (!ends_block && root != kTrap &&
        records_.Bit(instruction_records_[step.opcode], "IsTerminator"))
      Fail(desc.name, " has IsTerminator, but its block goes on after ", InfoOf(root).name);
    if (!ends_block && desc.is_terminator)
      Fail(desc.name, " ends a block in another pattern, so it cannot serve here");
    if (ends_block && desc.is_exit && root != kReturn && root != kTailCall)
      Fail(desc.name, " leaves the function in another pattern, so an epilogue would precede it");
  }

  const RegisterDesc& Describe(PhysReg reg) const {
    return tables_.registers[static_cast<size_t>(reg)];
  }

  // The registers that an operand of the result may be in, or none if that is not known. Where
  // several classes hold its type, it is one that has the part.
  absl::Span<const PhysReg> PlacesOf(const EmitOperand& operand, SubRegIndex part) const {
    if (operand.kind == Source::kEmitted) {
      const EmitStep& step = emit_[operand.value];
      if (step.opcode == kRegSequence) return tables_.classes[step.inputs[0].value].registers;
      if (step.opcode == kCopy) return PlacesOf(step.inputs[0], part);
      if (step.opcode < kNumPseudos) return {};
      return RegistersOf(tables_, instructions_[step.opcode].operands[0]);
    }
    absl::Span<const PhysReg> places;
    const auto has_part = [&](PhysReg reg) {
      return Describe(reg).sub_registers[part] != PhysReg::kNone;
    };
    for (const RegisterClassDesc& desc : tables_.classes) {
      if (absl::c_linear_search(desc.types, match_[operand.value].type) &&
          (places.empty() || absl::c_all_of(desc.registers, has_part)))
        places = desc.registers;
    }
    return places;
  }

  void CheckParts(const EmitStep& step) {
    const auto part = [&](size_t i) { return static_cast<SubRegIndex>(step.inputs[i].value); };
    if (step.opcode == kExtractSubreg) {
      for (size_t i = 1; i < step.inputs.size(); ++i)
        CheckPart(records_, owner_, PlacesOf(step.inputs[0], part(i)), part(i));
    }
    if (step.opcode != kRegSequence) return;
    const absl::Span<const PhysReg> wholes = tables_.classes[step.inputs[0].value].registers;
    UnitMask written = 0;
    for (size_t i = 2; i < step.inputs.size(); i += 2) {
      CheckPart(records_, owner_, wholes, part(i));
      const UnitMask units = Describe(Describe(wholes[0]).sub_registers[part(i)]).units;
      if ((written & units) != 0) Fail("the parts of its REG_SEQUENCE overlap");
      written |= units;
    }
  }

  // The result is copied to its own class with that class's Moves, which reach no other registers.
  void CheckResult() {
    const Type type = match_[0].type;
    const InstrDesc& last = instructions_[emit_.back().opcode];
    if (type.is_flags() || last.num_outputs == 0 ||
        last.operands[0].kind != OperandKind::kRegister || !IsLegal(tables_, type))
      return;
    if (!CanHold(tables_, RegistersOf(tables_, last.operands[0]), type))
      Fail("ill-typed: the first output of ", last.name, " cannot hold ", type.name());
  }

  Records& records_;
  const TargetTables& tables_;
  absl::Span<const InstrDesc> instructions_;
  RecordList instruction_records_;
  absl::flat_hash_set<uint8_t> accessing_modes_;
  // The form that is being checked.
  const Record* owner_ = nullptr;
  absl::Span<const MatchStep> match_;
  absl::Span<const EmitStep> emit_;
};

}  // namespace

void CheckPatterns(Records& records, absl::Span<const InstrDesc> instructions,
                   std::vector<PatternForm>& forms) {
  PatternChecker checker(records, instructions, forms);
  absl::flat_hash_set<const Record*> wrong;
  for (const PatternForm& form : forms) {
    // Those of a description that is being extended were checked when it was first read.
    if (wrong.contains(form.owner) || (records.base() != nullptr && !records.IsExtra(form.owner)))
      continue;
    if (!records.Try([&] { checker.Check(form); })) wrong.insert(form.owner);
  }
  std::erase_if(forms, [&](const PatternForm& form) { return wrong.contains(form.owner); });
}

}  // namespace chaindag
