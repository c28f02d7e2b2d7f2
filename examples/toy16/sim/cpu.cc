#include "cpu.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "rom.h"

namespace toy16::sim {

using enum Op;

Cpu::Cpu(const Program& program, std::ostream* trace)
    : program_(program), trace_(trace), memory_(program.data) {
  memory_.resize(kMemorySize + sizeof(Vector));
}

void Cpu::Fail(absl::string_view cause) {
  status_.Update(absl::AbortedError(absl::StrCat(line_, ": ", cause)));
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

  std::string place = absl::StrFormat("0x%04x", address);
  if (auto name = program_.data_names.upper_bound(address);
      name != program_.data_names.begin() && address < program_.data.size()) {
    --name;
    absl::StrAppend(&place, " ", name->second);
    if (address != name->first) absl::StrAppend(&place, "+", address - name->first);
  }
  std::string value;
  for (size_t i = size; i-- > 0;) absl::StrAppendFormat(&value, "%02x", bytes[i]);
  *trace_ << absl::StreamFormat("%s %d %s = 0x%s\n", written != nullptr ? "write" : "read", size,
                                place, value);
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
  if (operand.reg == kStackPointer && value != 0 && value < program_.data.size())
    Fail("the stack has overflowed");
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
  const std::vector<Operand>& operands = instruction.operands;
  const auto vector = [&](int index) -> Vector& { return vectors_[operands[index].reg]; };
  switch (instruction.op) {
    case kVectorMov:
    case kVectorArithmetic:
      for (int lane = 0; lane < kLanes; ++lane) {
        if (where_ && !lane_flags_[lane].Hold(*where_)) continue;
        const uint16_t a = vector(1)[lane];
        const uint16_t b = vector(0)[lane];
        Flags unused;
        vectors_[operands.back().reg][lane] = instruction.op == kVectorMov ? b
                                              : instruction.lane_op == kAddLow
                                                  ? a + b
                                                  : Compute(instruction.lane_op, a, b, unused);
      }
      break;
    case kVectorCmp:
      for (int lane = 0; lane < kLanes; ++lane)
        Compute(kCmp, vector(1)[lane], vector(0)[lane], lane_flags_[lane]);
      break;
    case kVectorLoad: {
      const uint8_t* bytes = Access(AddressOf(operands[0]), sizeof(Vector), nullptr);
      for (size_t i = 0; i < kLanes; ++i) vector(1)[i] = bytes[2 * i] | bytes[2 * i + 1] << 8;
      break;
    }
    case kVectorStore: {
      std::array<uint8_t, sizeof(Vector)> bytes;
      for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = vector(0)[i / 2] >> i % 2 * 8;
      Access(AddressOf(operands[1]), bytes.size(), bytes.data());
      break;
    }
    case kSplat:
      vector(1).fill(Read(operands[0]));
      break;
    case kGetLane:
      Write(operands[2], vector(1)[operands[0].value % kLanes]);
      break;
    case kPutLane:
      vector(2)[operands[0].value % kLanes] = Read(operands[1]);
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
  const std::vector<Operand>& operands = instruction.operands;
  const Op op = instruction.op;
  if (where_ && op != kVectorMov && op != kVectorArithmetic && op != kEndWhere)
    return Fail("only vector arithmetic may be in a WHERE block");
  if (op >= kVectorMov) return StepVector(instruction);
  const bool holds = flags_.Hold(instruction.condition);
  switch (op) {
    case kMov:
    case kMoveIf:
      if (holds) Write(operands[1], Read(operands[0]));
      return;
    case kMovByte:
      return Write(operands[1], Read(operands[0], 1), 1);
    case kLea:
      return Write(operands[1], AddressOf(operands[0]));
    case kSet:
      return Write(operands[0], holds ? 1 : 0);
    case kGetFlags:
      return Write(operands[0],
                   flags_.carry | flags_.zero << 1 | flags_.negative << 2 | flags_.overflow << 3);
    case kPutFlags: {
      const uint16_t bits = Read(operands[0]);
      flags_ = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
      return;
    }
    case kJump:
      if (holds) next_ = Read(operands[0]);
      return;
    case kCall:
      return Call(Read(operands[0]));
    case kRom:
      RomRoutines()[next_ - 2].run(*this);
      [[fallthrough]];
    case kReturn:
      return Return();
    default: {
      const uint16_t b = Read(operands[0]);
      const uint16_t result = Compute(op, Read(operands.back()), b, flags_);
      if (op != kCmp) Write(operands.back(), result);
    }
  }
}

// No instruction has address 0, so returning there ends the run.
void Cpu::RunFunction(uint16_t address) {
  next_ = 0;
  Call(address);
  while (status_.ok() && !exit_status_ && (next_ != 0 || registers_[kStackPointer] != 0)) {
    if (next_ == 0 || next_ >= program_.code.size())
      return Fail(absl::StrFormat("there is no instruction at 0x%04x", next_));
    const Instruction& instruction = program_.code[next_++];
    if (instruction.op != kRom) line_ = instruction.line;
    ++instructions_;
    ++cycles_;
    Step(instruction);
  }
}

absl::StatusOr<int> Cpu::Run() {
  for (const uint16_t constructor : program_.constructors) RunFunction(constructor);
  registers_ = {};
  RunFunction(program_.main);
  const int status = std::exchange(exit_status_, std::nullopt).value_or(registers_[0]);
  registers_ = {};
  for (const uint16_t destructor : program_.destructors) RunFunction(destructor);
  if (!status_.ok()) return status_;
  return status;
}

}  // namespace toy16::sim
