#include "cpu.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "rom.h"

namespace toy16::sim {

using enum Op;

// Memory starts out full of this, so start-up code that fails to clear it shows.
constexpr uint8_t kJunk = 0xa5;
constexpr size_t kMemorySize = 0x10000;

Cpu::Cpu(absl::string_view image, Names names, std::ostream* trace)
    : names_(std::move(names)), trace_(trace), memory_(image.begin(), image.end()) {
  memory_.resize(kMemorySize + sizeof(Vector), kJunk);
}

std::string Cpu::Describe(uint16_t address) const {
  std::string place = absl::StrFormat("0x%04x", address);
  auto name = names_.upper_bound(address);
  if (name == names_.begin()) return place;
  --name;
  if (address - name->first >= name->second.size) return place;
  absl::StrAppend(&place, " ", name->second.text);
  if (address != name->first) absl::StrAppend(&place, "+", address - name->first);
  return place;
}

void Cpu::Fail(absl::string_view cause) {
  status_.Update(absl::AbortedError(absl::StrCat("at ", Describe(current_), ": ", cause)));
}

bool Cpu::Flags::Hold(Condition condition) const {
  const bool less = negative != overflow;
  const bool answers[] = {true,   zero,          !zero,          less,
                          !less,  less || zero,  !less && !zero, carry,
                          !carry, carry || zero, !carry && !zero};
  return answers[static_cast<size_t>(condition)];
}

// ---- Memory ----

const uint8_t* Cpu::Access(uint16_t address, size_t size, const uint8_t* written) {
  ++cycles_;
  if (size > 1 && address % 2 != 0) Fail(absl::StrFormat("0x%04x is not aligned", address));
  uint8_t* bytes = &memory_[address];
  if (written != nullptr) std::copy_n(written, size, bytes);
  if (trace_ == nullptr) return bytes;

  std::string value;
  for (size_t i = size; i-- > 0;) absl::StrAppendFormat(&value, "%02x", bytes[i]);
  *trace_ << absl::StreamFormat("%s %d %s = 0x%s\n", written != nullptr ? "write" : "read", size,
                                Describe(address), value);
  return bytes;
}

uint16_t Cpu::AddressOf(const Operand& operand) const {
  return operand.value + (operand.reg == kNoRegister ? 0 : registers_[operand.reg]);
}

uint16_t Cpu::Read(const Operand& operand, size_t size) {
  if (operand.kind != Operand::kMemory) return AddressOf(operand) & (size == 1 ? 0xff : 0xffff);
  const uint8_t* bytes = Access(AddressOf(operand), size, nullptr);
  return bytes[0] | (size == 1 ? 0 : bytes[1] << 8);
}

void Cpu::Write(const Operand& operand, uint16_t value, size_t size) {
  if (operand.kind == Operand::kMemory) {
    const uint8_t bytes[] = {static_cast<uint8_t>(value), static_cast<uint8_t>(value >> 8)};
    Access(AddressOf(operand), size, bytes);
    return;
  }
  registers_[operand.reg] = value;
  if (operand.reg == kStackPointer && value < stack_limit_) Fail("the stack has overflowed");
}

// ---- Arithmetic ----

uint16_t Cpu::Compute(Op op, uint16_t a, uint16_t b, Flags& flags) {
  const auto signed_a = static_cast<int16_t>(a);
  const int carry = flags.carry ? 1 : 0;
  uint32_t result = 0;
  flags = {};
  switch (op) {
    case kAddLow:
    case kAddCarryLow:
      result = (a & 0xff) + (b & 0xff) + (op == kAddCarryLow ? carry : 0);
      flags.carry = result > 0xff;
      return (a & 0xff00) | (result & 0xff);
    case kAddHigh:
      result = a + (b & 0xff00) + (carry << 8);
      flags.carry = result > 0xffff;
      break;
    case kSub:
    case kSubBorrow:
    case kCmp:
      result = a - b - (op == kSubBorrow ? carry : 0);
      flags.carry = result > 0xffff;
      flags.overflow = ((a ^ b) & (a ^ result) & 0x8000) != 0;
      break;
    case kDivSigned:
    case kDivUnsigned:
      cycles_ += 15;
      if (b == 0) Fail("division by zero");
      if (b != 0) result = op == kDivSigned ? signed_a / static_cast<int16_t>(b) : a / b;
      break;
      // clang-format off
    case kAnd: result = a & b; break;
    case kOr: result = a | b; break;
    case kXor: result = a ^ b; break;
    case kShl: result = a << b % 16; break;
    case kShr: result = a >> b % 16; break;
    case kSar: result = signed_a >> b % 16; break;
    case kMul: result = uint32_t{a} * b; break;
    case kMulHigh: result = uint32_t{a} * b >> 16; break;
    default: result = static_cast<int8_t>(a); break;
      // clang-format on
  }
  flags.zero = (result & 0xffff) == 0;
  flags.negative = (result & 0x8000) != 0;
  return result;
}

// ---- Instructions ----

void Cpu::StepVector(const Instruction& instruction) {
  const Operand& source = instruction.source;
  const Operand& destination = instruction.destination;
  const auto vector = [&](const Operand& operand) -> Vector& { return vectors_[operand.reg]; };
  switch (instruction.op) {
    case kVectorMov:
    case kVectorArithmetic:
      for (int lane = 0; lane < kLanes; ++lane) {
        if (where_ && !lane_flags_[lane].Hold(*where_)) continue;
        const uint16_t a = vectors_[instruction.third][lane];
        const uint16_t b = vector(source)[lane];
        Flags unused;
        vector(destination)[lane] = instruction.op == kVectorMov ? b
                                    : instruction.lane_op == kAddLow
                                        ? a + b
                                        : Compute(instruction.lane_op, a, b, unused);
      }
      break;
    case kVectorCmp:
      for (int lane = 0; lane < kLanes; ++lane)
        Compute(kCmp, vector(destination)[lane], vector(source)[lane], lane_flags_[lane]);
      break;
    case kVectorLoad: {
      const uint8_t* bytes = Access(AddressOf(source), sizeof(Vector), nullptr);
      for (size_t i = 0; i < kLanes; ++i)
        vector(destination)[i] = bytes[2 * i] | bytes[2 * i + 1] << 8;
      break;
    }
    case kVectorStore: {
      std::array<uint8_t, sizeof(Vector)> bytes;
      for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = vector(source)[i / 2] >> i % 2 * 8;
      Access(AddressOf(destination), bytes.size(), bytes.data());
      break;
    }
    case kSplat:
    case kClear:
      vector(destination).fill(Read(source));
      break;
    case kGetLane:
      Write(destination, vector(source)[instruction.third]);
      break;
    case kPutLane:
      vector(destination)[instruction.third] = Read(source);
      break;
    case kWhere:
      where_ = instruction.condition;
      break;
    default:
      if (!where_) Fail("ENDWHERE is in no block");
      where_.reset();
  }
}

void Cpu::Call(uint16_t address) {
  Write({Operand::kRegister, kStackPointer}, registers_[kStackPointer] - 2);
  Write({Operand::kMemory, kStackPointer}, next_);
  next_ = address;
}

void Cpu::Return() {
  next_ = Read({Operand::kMemory, kStackPointer});
  registers_[kStackPointer] += 2;
}

void Cpu::Step(const Instruction& instruction) {
  const Operand& source = instruction.source;
  const Operand& destination = instruction.destination;
  const Op op = instruction.op;
  if (where_ && op != kVectorMov && op != kVectorArithmetic && op != kEndWhere)
    return Fail("only vector arithmetic may be in a WHERE block");
  if (op >= kVectorMov) return StepVector(instruction);
  const bool holds = flags_.Hold(instruction.condition);
  switch (op) {
    case kMov:
      if (holds) Write(destination, Read(source));
      return;
    case kMovByte:
      return Write(destination, Read(source, 1), 1);
    case kLea:
      return Write(destination, AddressOf(source));
    case kSet:
      return Write(destination, holds ? 1 : 0);
    case kGetFlags:
      return Write(destination,
                   flags_.carry | flags_.zero << 1 | flags_.negative << 2 | flags_.overflow << 3);
    case kPutFlags: {
      const uint16_t bits = Read(source);
      flags_ = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
      return;
    }
    case kJump:
      if (holds) next_ = Read(source);
      return;
    case kCall:
      return Call(Read(source));
    case kReturn:
      return Return();
    default: {
      const uint16_t b = Read(source);
      const uint16_t result = Compute(op, Read(destination), b, flags_);
      if (op != kCmp) Write(destination, result);
    }
  }
}

absl::StatusOr<int> Cpu::Run() {
  while (status_.ok() && !exit_status_) {
    ++instructions_;
    ++cycles_;
    if (const size_t routine = (next_ - kRomStart) / 2;
        next_ >= kRomStart && next_ % 2 == 0 && routine < RomRoutines().size()) {
      RomRoutines()[routine](*this);
      if (!exit_status_) Return();
    } else if (const auto instruction = next_ % 2 == 0 ? Decode(&memory_[next_]) : std::nullopt) {
      current_ = std::exchange(next_, next_ + instruction->size);
      Step(*instruction);
    } else {
      Fail(absl::StrCat("there is no instruction at ", Describe(next_)));
    }
  }
  if (!status_.ok()) return status_;
  return exit_status_.value_or(0);
}

}  // namespace toy16::sim
