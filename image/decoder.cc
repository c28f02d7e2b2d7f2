#include "decoder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "chaindag/emit/code_bytes.h"
#include "chaindag/object/described.h"
#include "llvm/Support/MathExtras.h"

namespace chaindag::image {
namespace {

uint64_t HeldBits(const FieldDesc& field) { return Gather(field.runs, ~uint64_t{0}); }

int64_t Signed(const FieldDesc& field, uint64_t value) {
  return field.runs.empty() ? field.min
                            : llvm::SignExtend64(value, std::bit_width(HeldBits(field)));
}

// The declared operand that a machine operand is a part of.
const OperandDesc& OperandAt(const InstrDesc& desc, unsigned position) {
  return *(std::ranges::upper_bound(desc.operands, position, {}, &OperandDesc::position) - 1);
}

}  // namespace

const FixupDesc& PlainFixupOf(const Target& target, const FieldDesc& field) {
  const absl::Span<const FixupDesc> fixups = target.tables().fixups;
  const auto* plain =
      std::ranges::find(field.fixups, 0, [&](FixupId id) { return fixups[id].variant; });
  return fixups[plain != field.fixups.end() ? *plain : field.fixups[0]];
}

Decoder::Decoder(const Target& target) : target_(target) {
  for (size_t number = 0; number < target.tables().instructions.size(); ++number) {
    const auto opcode = static_cast<MachineOpcode>(number);
    if (object::IsStatement(target, opcode)) statements_.push_back(opcode);
  }
  // The machine's own instructions come before those that stand for others.
  std::ranges::sort(statements_, {}, [&](MachineOpcode opcode) {
    return std::pair(target.encoding(opcode)->size == 0, opcode);
  });
}

std::vector<Decoded> Decoder::Candidates(absl::string_view bytes) const {
  std::vector<Decoded> candidates;
  for (const MachineOpcode opcode : statements_) {
    if (std::optional<Decoded> decoded = Decode(opcode, bytes))
      candidates.push_back(*std::move(decoded));
  }
  return candidates;
}

std::optional<Decoded> Decoder::Decode(MachineOpcode opcode, absl::string_view bytes) const {
  const EncodingDesc& encoding = *target_.encoding(opcode);
  if (encoding.size == 0) return DecodeSteps(opcode, bytes);
  if (bytes.size() < encoding.size) return std::nullopt;
  const uint64_t bits = ReadNumber(bytes.data(), encoding.size, target_.properties().big_endian);
  if ((bits & encoding.mask) != encoding.bits) return std::nullopt;
  Decoded decoded = {opcode, encoding.size,
                     std::vector<Operand>(target_.instr(opcode).num_machine_operands)};
  for (const FieldDesc& field : encoding.fields) {
    if (!DecodeField(field, Gather(field.runs, bits), decoded)) return std::nullopt;
    if (!field.fixups.empty()) decoded.slots.push_back({field.position, 0, &field});
  }
  object::CompleteOperands(target_, opcode, absl::MakeSpan(decoded.operands));
  return decoded;
}

std::optional<Decoded> Decoder::DecodeSteps(MachineOpcode opcode, absl::string_view bytes) const {
  const InstrDesc& desc = target_.instr(opcode);
  std::optional<Decoded> whole;
  std::vector<bool> is_known;
  for (const EncodingStep& step : target_.encoding(opcode)->steps) {
    const std::optional<Decoded> part = step.is_format ? std::nullopt : Decode(step.index, bytes);
    if (!part) return std::nullopt;
    if (!whole) whole = Decoded{opcode, 0, std::vector<Operand>(desc.num_machine_operands)};
    is_known.resize(desc.num_machine_operands);
    for (size_t i = 0; i < step.operands.size(); ++i) {
      const ExpansionOperand& given = step.operands[i];
      if (given.kind != ExpansionOperand::Kind::kOwn || given.view != 0 ||
          given.transform.kind != OperandTransform::Kind::kNone || is_known[given.value])
        continue;
      is_known[given.value] = true;
      whole->operands[given.value] = part->operands[i];
      for (const Decoded::Slot& slot : part->slots) {
        if (slot.position == i)
          whole->slots.push_back(
              {static_cast<uint8_t>(given.value), whole->size + slot.offset, slot.field});
      }
    }
    whole->size += part->size;
    bytes.remove_prefix(part->size);
  }
  if (!whole) return std::nullopt;
  object::CompleteOperands(target_, opcode, absl::MakeSpan(whole->operands));
  // The hooks print only whole operands.
  for (const OperandDesc& operand : desc.operands) {
    const bool is_address = operand.kind == OperandDesc::Kind::kAddress;
    if (whole->operands[operand.position + (is_address ? kDisplacement : 0)].is_none() &&
        operand.kind != OperandDesc::Kind::kOptionalDef)
      return std::nullopt;
  }
  return whole;
}

bool Decoder::DecodeRegister(const FieldDesc& field, uint64_t value, Decoded& decoded) const {
  if (std::cmp_equal(value, field.absent)) return true;
  const OperandDesc& declared = OperandAt(target_.instr(decoded.opcode), field.position);
  const auto part = static_cast<AddressPart>(field.position - declared.position);
  for (const PhysReg reg : object::RegistersFor(target_, decoded.opcode, declared, part)) {
    const int32_t number = target_.reg(target_.SubRegister(reg, field.view)).encoding;
    if (number == kNoEncoding || (number & HeldBits(field)) != value ||
        (number & field.mask) != field.match)
      continue;
    decoded.operands[field.position] = Operand::Use(reg);
    return true;
  }
  return false;
}

bool Decoder::DecodeField(const FieldDesc& field, uint64_t value, Decoded& decoded) const {
  using enum FieldDesc::Kind;
  Operand& operand = decoded.operands[field.position];
  const OperandDesc& declared = OperandAt(target_.instr(decoded.opcode), field.position);
  const bool is_displacement = field.position == declared.position + kDisplacement;
  switch (field.kind) {
    case kRegister:
      return DecodeRegister(field, value, decoded);
    case kScale:
      operand.detail = static_cast<uint8_t>(value);
      return value < 8;
    case kCondition:
    case kInverse: {
      const absl::Span<const int32_t> numbers = target_.tables().condition_encodings;
      const auto* found = std::ranges::find(numbers, static_cast<int64_t>(value));
      if (found == numbers.end()) return false;
      const auto cond = static_cast<Cond>(found - numbers.begin());
      operand = Operand::Condition(field.kind == kInverse ? Inverse(cond) : cond);
      return true;
    }
    case kOptionalDef:
      if (value != 0) operand.kind = Operand::Kind::kPhysical;
      return true;
    case kConstant: {
      value |= field.match & ~HeldBits(field);
      // Where it may be either, an offset from a register has a sign, and an address has none.
      const bool is_absolute = is_displacement && decoded.operands[declared.position].is_none();
      const bool is_plain =
          field.min >= 0 || (is_absolute && std::cmp_less_equal(value, field.max));
      const int64_t with_sign = Signed(field, value);
      operand = Operand::Immediate(!field.runs.empty() && (is_plain || with_sign < field.min)
                                       ? static_cast<int64_t>(value)
                                       : with_sign);
      return operand.imm >= field.min && operand.imm <= field.max;
    }
    case kTarget: {
      const FixupDesc& fixup = PlainFixupOf(target_, field);
      // A bias that only rounds a high part gives the same bits for the round number.
      const bool rounds = fixup.is_part && int64_t{fixup.bias} >> fixup.shift == 0;
      const auto undone = [&](uint64_t held) {
        return static_cast<int64_t>((held << fixup.shift) - (rounds ? 0 : fixup.bias));
      };
      const bool is_plain = !fixup.is_relative && Reaches(fixup, undone(value));
      operand = Operand::Immediate(undone(is_plain ? value : Signed(field, value)));
      return true;
    }
    case kImplied:
      operand = is_displacement ? Operand::Immediate(0)
                                : Operand::Use(static_cast<PhysReg>(field.absent));
      return true;
  }
  return false;
}

}  // namespace chaindag::image
