#include "rom.h"

#include <cstdint>
#include <cstdio>

#include "cpu.h"

namespace toy16::sim {
namespace {

// A long takes two registers, low half first.
uint32_t Long(Cpu& cpu, int first) { return cpu.reg(first) | uint32_t{cpu.reg(first + 1)} << 16; }
int64_t SignedLong(Cpu& cpu, int first) { return static_cast<int32_t>(Long(cpu, first)); }

void ReturnLong(Cpu& cpu, int64_t value) {
  cpu.reg(0) = value;
  cpu.reg(1) = value >> 16;
}

template <bool kSigned, bool kRemainder>
void Divide(Cpu& cpu) {
  const int64_t a = kSigned ? SignedLong(cpu, 0) : Long(cpu, 0);
  const int64_t b = kSigned ? SignedLong(cpu, 2) : Long(cpu, 2);
  if (b == 0) return cpu.Fail("division by zero");
  ReturnLong(cpu, kRemainder ? a % b : a / b);
}

void Move(Cpu& cpu) {
  const uint16_t size = cpu.reg(2);
  for (int i = 0; i < size; ++i) {
    const int offset = cpu.reg(0) <= cpu.reg(1) ? i : size - 1 - i;
    cpu.WriteByte(cpu.reg(0) + offset, cpu.ReadByte(cpu.reg(1) + offset));
  }
}

void Fill(Cpu& cpu) {
  for (int i = 0; i < cpu.reg(2); ++i) cpu.WriteByte(cpu.reg(0) + i, cpu.reg(1));
}

void Compare(Cpu& cpu) {
  int difference = 0;
  for (int i = 0; i < cpu.reg(2) && difference == 0; ++i) {
    difference = cpu.ReadByte(cpu.reg(0) + i);
    difference -= cpu.ReadByte(cpu.reg(1) + i);
  }
  cpu.reg(0) = difference;
}

void Length(Cpu& cpu) {
  uint16_t length = 0;
  while (length < UINT16_MAX && cpu.ReadByte(cpu.reg(0) + length) != 0) ++length;
  cpu.reg(0) = length;
}

void Exit(Cpu& cpu) { cpu.Exit(cpu.reg(0)); }
void LimitStack(Cpu& cpu) { cpu.LimitStack(cpu.reg(0)); }
void PutCharacter(Cpu& cpu) { cpu.reg(0) = std::putchar(cpu.reg(0)); }
void Abort(Cpu& cpu) { cpu.Fail("the program has aborted"); }
void ShiftLeft(Cpu& cpu) { ReturnLong(cpu, Long(cpu, 0) << cpu.reg(2) % 32); }
template <bool kSigned>
void ShiftRight(Cpu& cpu) {
  ReturnLong(cpu, (kSigned ? SignedLong(cpu, 0) : Long(cpu, 0)) >> cpu.reg(2) % 32);
}

// clang-format off
constexpr RomRoutine kRoutines[] = {
    Exit, LimitStack, PutCharacter, Abort, Move, Move, Fill, Compare, Compare, Length,
    Divide<true, false>, Divide<true, true>, Divide<false, false>, Divide<false, true>,
    ShiftLeft, ShiftRight<false>, ShiftRight<true>};
// clang-format on

}  // namespace

std::span<const RomRoutine> RomRoutines() { return kRoutines; }

}  // namespace toy16::sim
