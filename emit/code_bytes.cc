#include "chaindag/emit/code_bytes.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/fixed_array.h"
#include "absl/strings/str_cat.h"
#include "llvm/Support/Endian.h"
#include "operands.h"

namespace chaindag {
namespace {

absl::Status CheckFits(const FixupDesc& fixup, int64_t value) {
  const absl::string_view what = fixup.is_relative ? "distance" : "value";
  if (!Reaches(fixup, value)) {
    return absl::OutOfRangeError(absl::StrCat("is out of reach: its ", what, " is ", value,
                                              ", and must be from ", fixup.min, " to ", fixup.max));
  }
  if (((static_cast<uint64_t>(value) + fixup.bias) & fixup.zero_bits) != 0) {
    return absl::InvalidArgumentError(absl::StrCat("is misaligned: its ", what, " is ", value,
                                                   ", and must be a multiple of ",
                                                   std::bit_ceil(fixup.zero_bits + 1)));
  }
  return absl::OkStatus();
}

uint64_t FieldFor(const FixupDesc& fixup, int64_t value) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) + fixup.bias) >> fixup.shift;
}

// Most operands of a step are numbers, or are passed on as they are. `result` starts empty.
void ResolveInto(Operand& result, const ExpansionOperand& operand, absl::Span<const Operand> own,
                 const Target& target) {
  if (operand.kind == ExpansionOperand::Kind::kImmediate) {
    result.kind = Operand::Kind::kImmediate;
    result.imm = operand.value;
  } else if (operand.kind == ExpansionOperand::Kind::kOwn && operand.view == 0 &&
             operand.transform.kind == OperandTransform::Kind::kNone) {
    result = own[operand.value];
  } else {
    result = Resolve(operand, own, target);
  }
}

}  // namespace

uint64_t ReadNumber(const char* bytes, uint32_t size, bool big_endian) {
  uint64_t value = 0;
  for (uint32_t i = 0; i < size; ++i)
    value = value << 8 | static_cast<uint8_t>(bytes[big_endian ? i : size - 1 - i]);
  return value;
}

void WriteNumber(char* bytes, uint32_t size, bool big_endian, uint64_t value) {
  for (uint32_t i = 0; i < size; ++i, value >>= 8)
    bytes[big_endian ? size - 1 - i : i] = static_cast<char>(value);
}

absl::Status ApplyFixup(const FixupDesc& fixup, int64_t value, bool big_endian, char* bytes) {
  const uint64_t rest =
      ReadNumber(bytes, fixup.size, big_endian) & ~Scatter(fixup.runs, ~uint64_t{0});
  WriteNumber(bytes, fixup.size, big_endian, rest | Scatter(fixup.runs, FieldFor(fixup, value)));
  return CheckFits(fixup, value);
}

void CodeBytes::Fail(absl::string_view cause) {
  const absl::string_view name = opcode_ != kNoOpcode ? target_->instr(opcode_).name : "a step";
  status_.Update(absl::InvalidArgumentError(absl::StrCat("cannot encode ", name, ": ", cause)));
}

void CodeBytes::Overflow() {
  Fail(absl::StrCat("it is longer than ", kLongest, " bytes"));
  Clear();
}

void CodeBytes::Number(uint64_t value, uint32_t size) {
  size = std::min<uint32_t>(size, sizeof(value));
  const bool big_endian = target_->properties().big_endian;
  if (big_endian || size_ + sizeof(value) > kLongest)
    return WriteNumber(Room(size), size, big_endian, value);
  llvm::support::endian::write64le(Room(size), value);  // The rest is past the end, for now.
}

void CodeBytes::Refer(FixupId fixup, const Operand& target, uint64_t bits) {
  if (target.kind != Operand::Kind::kSymbol && target.kind != Operand::Kind::kSuccessor)
    return Fail("a symbol or a block is expected");
  references_.push_back({size_, fixup, target});
  Number(bits, target_->tables().fixups[fixup].size);
}

uint32_t CodeBytes::NumberOfOther(const Operand& operand) {
  if (operand.kind != Operand::Kind::kCondition) {
    Fail(operand.is_physical()
             ? absl::StrCat(target_->reg(operand.phys()).name, " has no HWEncoding")
             : "a register is expected");
    return 0;
  }
  const int32_t number = target_->tables().condition_encodings[operand.id];
  if (number == kNoEncoding)
    Fail(absl::StrCat("the Spelling of ", NameOf(operand.cond()), " has no Encoding"));
  return std::max(number, 0);
}

void CodeBytes::Add(MachineOpcode opcode, absl::Span<const Operand> operands) {
  const MachineOpcode outer = opcode_;
  if (outer == kNoOpcode) opcode_ = opcode;
  const EncodingDesc* encoding = target_->encoding(opcode);
  if (encoding == nullptr || operands.size() < target_->instr(opcode).num_machine_operands) {
    Fail(absl::StrCat(target_->instr(opcode).name,
                      encoding == nullptr ? " has no encoding" : " is given too few operands"));
  } else if (encoding->size != 0) {
    AddInst(*encoding, operands);
  } else {
    for (const EncodingStep& step : encoding->steps) {
      absl::FixedArray<Operand> given(step.operands.size());
      Operand* next = given.data();
      for (const ExpansionOperand& operand : step.operands)
        ResolveInto(*next++, operand, operands, *target_);
      step.is_format ? syntax_->Encode(*this, static_cast<uint8_t>(step.index), given)
                     : Add(step.index, given);
    }
  }
  opcode_ = outer;
}

void CodeBytes::AddInst(const EncodingDesc& encoding, absl::Span<const Operand> operands) {
  const size_t references = references_.size();
  uint64_t bits = encoding.bits;
  for (const FieldDesc& field : encoding.fields)
    bits |= Scatter(field.runs, ValueOf(field, operands[field.position]));
  const uint32_t size =
      references_.size() == references ? syntax_->Compress(bits, encoding.size) : encoding.size;
  Number(bits, size);
}

uint64_t CodeBytes::ValueOf(const FieldDesc& field, const Operand& operand) {
  using enum FieldDesc::Kind;
  switch (field.kind) {
    case kRegister: {
      if (operand.is_none() && field.absent != kNoEncoding) return field.absent;
      if (!operand.is_physical()) {
        Fail(operand.is_none()
                 ? "an address lacks a register, and its AddressMode has no NoRegister"
                 : "a register is expected");
        return 0;
      }
      const PhysReg part = target_->SubRegister(operand.phys(), field.view);
      const uint32_t number = NumberOf(Operand::Use(part));
      if ((number & field.mask) != field.match)
        Fail(absl::StrCat("its bits cannot hold ", target_->reg(part).name));
      return number;
    }
    case kScale: {
      const uint64_t logarithm = operand.is_none() ? 0 : operand.detail;
      if (Gather(field.runs, Scatter(field.runs, logarithm)) != logarithm)
        Fail(absl::StrCat("its bits cannot hold the scale ", operand.scale()));
      return logarithm;
    }
    case kCondition:
      return NumberOf(operand);
    case kInverse:
      return NumberOf(Operand::Condition(Inverse(operand.cond())));
    case kOptionalDef:
      return operand.is_none() ? 0 : 1;
    case kConstant:
    case kTarget:
      return ValueOfConstant(field, operand);
    case kImplied:
      if (operand.is_physical() ? std::cmp_not_equal(operand.id, field.absent)
                                : operand.kind == Operand::Kind::kSymbol || operand.imm != 0)
        Fail("its address has a base, an index or an offset for which its Inst has no bits");
      return 0;
  }
  return 0;
}

uint64_t CodeBytes::ValueOfConstant(const FieldDesc& field, const Operand& operand) {
  const bool is_number = operand.kind == Operand::Kind::kImmediate;
  if (is_number && field.kind == FieldDesc::Kind::kConstant && operand.detail == 0) {
    if (operand.imm < field.min || operand.imm > field.max) {
      Fail(absl::StrCat(operand.imm, " is out of its operand's range, from ", field.min, " to ",
                        field.max));
    } else if ((operand.imm & field.mask) != field.match) {
      Fail(absl::StrCat(operand.imm, " does not match its operand's Mask"));
    }
    return operand.imm;
  }
  const absl::Span<const FixupDesc> fixups = target_->tables().fixups;
  const auto* id = std::ranges::find(field.fixups, operand.detail,
                                     [&](FixupId each) { return fixups[each].variant; });
  if (id == field.fixups.end()) {
    Fail(absl::StrCat("none of its Fixups is for the variant ", unsigned{operand.detail}));
    return 0;
  }
  if (!is_number) {
    references_.push_back({size_, *id, operand});
    return 0;
  }
  if (const absl::Status fit = CheckFits(fixups[*id], operand.imm); !fit.ok())
    Fail(absl::StrCat("its target ", fit.message()));
  return FieldFor(fixups[*id], operand.imm);
}

}  // namespace chaindag
