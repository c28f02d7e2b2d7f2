#include "expansion.h"

#include <algorithm>
#include <utility>

namespace chaindag::avr {
namespace {

constexpr int64_t kLargestWordConstant = 63;  // For adiw and sbiw.
constexpr int64_t kLoopOverhead = 4;          // In words.
constexpr int64_t kLongestUnrolled = 16;

bool IsUpper(PhysReg reg) { return NumberOf(reg) >= 16; }
bool IsSymbol(const Operand& value) { return value.kind == Operand::Kind::kSymbol; }
bool Is(const Operand& byte, int64_t value) { return !IsSymbol(byte) && byte.imm == value; }
int SizeOf(PhysReg reg) { return IsPair(reg) ? 2 : 1; }
PhysReg ByteOf(PhysReg reg, int index) { return ByteAt(NumberOf(reg) + index); }

Operand ByteOf(Operand value, int index) {
  if (!IsSymbol(value)) return Imm(value.imm >> 8 * index & 0xff);
  value.detail |= index == 0 ? kLowByte : kHighByte;
  return value;
}

// Whether adiw and sbiw take these operands.
bool FitsWordForm(PhysReg reg, const Operand& value) {
  return IsPair(reg) && reg >= W24 && !IsSymbol(value) && value.imm >= 0 &&
         value.imm <= kLargestWordConstant;
}

}  // namespace

Expander::~Expander() {
  if (is_borrowed_) Add(MOV, {Reg(scratch_), Reg(R0)});
}

PhysReg Expander::Holding(Operand byte) {
  if (Is(byte, 0)) return R1;
  if (scratch_ == PhysReg::kNone) {
    const PhysReg free = Spare(UpperByte, live_->units());
    is_borrowed_ = free == PhysReg::kNone;
    scratch_ = is_borrowed_ ? Spare(UpperByte, 0) : free;
    if (is_borrowed_) Add(MOV, {Reg(R0), Reg(scratch_)});
  }
  if (IsSymbol(byte) || held_ != byte.imm) Add(IsSymbol(byte) ? LDIs : LDI, {Reg(scratch_), byte});
  held_ = IsSymbol(byte) ? std::nullopt : std::optional(byte.imm);
  return scratch_;
}

void Expander::Set(PhysReg reg, Operand value) {
  for (int i = 0; i < SizeOf(reg); ++i) {
    const Operand byte = ByteOf(value, i);
    if (IsUpper(reg)) {
      Add(IsSymbol(byte) ? LDIs : LDI, {Reg(ByteOf(reg, i)), byte});
    } else {
      Add(MOV, {Reg(ByteOf(reg, i)), Reg(Holding(byte))});
    }
  }
}

void Expander::AddTo(PhysReg reg, Operand value) {
  if (Is(value, 0)) return;
  if (FitsWordForm(reg, value)) return Add(ADIW, {Reg(reg), value});
  if (IsSymbol(value)) {
    value.detail |= kNegated;
  } else if (IsPair(reg) && (value.imm & 0xff) == 0) {
    return AddTo(ByteOf(reg, 1), Imm(value.imm >> 8));
  } else {
    value.imm = -value.imm;
  }
  Subtract(reg, value, /*with_carry=*/false);
}

void Expander::Subtract(PhysReg reg, Operand value, bool with_carry) {
  if (!with_carry && FitsWordForm(reg, value)) return Add(SBIW, {Reg(reg), value});
  for (int i = 0; i < SizeOf(reg); ++i, with_carry = true) {
    const Operand byte = ByteOf(value, i);
    if (!IsUpper(reg)) {
      Add(with_carry ? SBC : SUB, {Reg(ByteOf(reg, i)), Reg(Holding(byte))});
    } else if (IsSymbol(byte)) {
      Add(with_carry ? SBCIs : SUBIs, {Reg(ByteOf(reg, i)), byte});
    } else {
      Add(with_carry ? SBCI : SUBI, {Reg(ByteOf(reg, i)), byte});
    }
  }
}

// A register that is dead afterwards can be subtracted from instead, which takes any constant.
void Expander::Compare(PhysReg reg, int64_t value, bool with_carry) {
  const bool is_short = !with_carry && FitsWordForm(reg, Imm(value));
  const bool needs_scratch = IsPair(reg) && IsUpper(reg) && (with_carry ? value : value >> 8) != 0;
  if ((is_short && value == 0) || ((is_short || needs_scratch) && !live_->IsLive(reg)))
    return Subtract(reg, Imm(value), with_carry);
  for (int i = 0; i < SizeOf(reg); ++i, with_carry = true) {
    const Operand byte = ByteOf(Imm(value), i);
    if (!with_carry && IsUpper(reg)) {
      Add(CPI, {Reg(ByteOf(reg, i)), byte});
    } else {
      Add(with_carry ? CPC : CP, {Reg(ByteOf(reg, i)), Reg(Holding(byte))});
    }
  }
}

void Expander::Logic(Opcode opcode, PhysReg reg, int64_t value) {
  const bool is_and = opcode == Opcode::kAnd;
  for (int i = 0; i < SizeOf(reg); ++i) {
    const Operand byte = ByteOf(Imm(value), i);
    if (Is(byte, is_and ? 0xff : 0)) continue;
    if (IsUpper(reg)) {
      Add(is_and ? ANDI : ORI, {Reg(ByteOf(reg, i)), byte});
    } else {
      Add(is_and ? AND : OR, {Reg(ByteOf(reg, i)), Reg(Holding(byte))});
    }
  }
}

void Expander::SetIf(Cond cond, PhysReg reg, int64_t value) {
  if (IsUpper(reg))
    return Add(IsPair(reg) ? SELECTIW : SELECTI, {Reg(reg), Imm(value), Operand::Condition(cond)});
  for (int i = 0; i < SizeOf(reg); ++i) {
    const PhysReg byte = Holding(ByteOf(Imm(value), i));
    Add(SELECT8, {Reg(ByteOf(reg, i)), Reg(byte), Operand::Condition(cond)});
  }
}

void Expander::Step(Opcode opcode, absl::Span<const PhysReg> bytes) {
  Add(opcode == Opcode::kShl ? LSL : opcode == Opcode::kSrl ? LSR : ASR, {Reg(bytes[0])});
  for (const PhysReg byte : bytes.subspan(1)) Add(opcode == Opcode::kShl ? ROL : ROR, {Reg(byte)});
}

void Expander::MoveBytesOn(absl::Span<const PhysReg> bytes) {
  for (size_t i = bytes.size(); --i > 0;) Add(MOV, {Reg(bytes[i]), Reg(bytes[i - 1])});
}

void Expander::Shift(Opcode opcode, absl::Span<const PhysReg> parts, int64_t amount,
                     MachineOpcode loop) {
  using enum Opcode;
  // In the order in which a bit passes through them.
  Bytes bytes;
  for (const PhysReg part : parts) {
    for (int i = 0; i < SizeOf(part); ++i) bytes.push_back(ByteOf(part, i));
  }
  if (opcode != kShl) std::ranges::reverse(bytes);
  const auto fill_first = [&] {
    opcode == kSra ? Add(SBC, {Reg(bytes[0]), Reg(bytes[0])}) : Add(MOV, {Reg(bytes[0]), Reg(R1)});
  };
  for (; amount >= 8 && bytes.size() > 1; amount -= 8) {
    MoveBytesOn(bytes);
    if (opcode == kSra) Add(LSL, {Reg(bytes[0])});
    fill_first();
    bytes.erase(bytes.begin());
  }
  if (amount == 7) {
    // One bit the other way, and then a whole byte. Moves leave that bit in the carry.
    Step(opcode == kShl ? kSrl : kShl, Bytes(bytes.rbegin(), bytes.rend()));
    MoveBytesOn(bytes);
    fill_first();
    if (opcode != kSra) Add(opcode == kShl ? ROR : ROL, {Reg(bytes[0])});
    return;
  }
  if (amount >= 4 && bytes.size() == 1 && opcode != kSra) {
    Add(SWAP, {Reg(bytes[0])});
    Logic(kAnd, bytes[0], opcode == kShl ? 0xf0 : 0x0f);
    amount -= 4;
  }
  const int64_t looped = SizeOf(parts[0]) * std::ssize(parts) + kLoopOverhead;
  if (amount * std::ssize(bytes) <= (function().optimize_for_size ? looped : kLongestUnrolled)) {
    for (; amount > 0; --amount) Step(opcode, bytes);
    return;
  }
  OperandList operands;
  for (const PhysReg part : parts) operands.push_back(Reg(part));
  operands.push_back(Reg(Holding(Imm(amount))));
  Add(loop, operands);
}

}  // namespace chaindag::avr
