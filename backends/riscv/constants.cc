// Builds a constant in a register, from its top down.
//
//     0x12345678     lui 0x12345;  addi 0x678
//     0x300000001    li 3;  slli 32;  addi 1
//     0xffffffff     li -1;  srli 32

#include <bit>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

struct Step {
  MachineOpcode opcode;
  int64_t value;
};
using Steps = absl::InlinedVector<Step, 9>;

bool FitsWord(int64_t value) { return value == SignExtend(value, 32); }

// Twelve bits at a time. The rest has at least that many zeros at its end, and so fewer digits.
Steps ByDigits(int64_t value, bool is_64) {
  constexpr int64_t kUpperBits = 0xfffff;
  if (FitsImmediate(value)) return {{LI, value}};
  const int64_t low = SignExtend(value, 12);
  const auto rest = static_cast<int64_t>(static_cast<uint64_t>(value) - low);
  Steps steps = {{LUI, rest >> 12 & kUpperBits}};
  if (!FitsWord(value)) {
    int shift = std::countr_zero(static_cast<uint64_t>(rest));
    if (!FitsImmediate(rest >> shift) && FitsWord(rest >> (shift - 12))) shift -= 12;
    steps = ByDigits(rest >> shift, is_64);
    if (shift != 0) steps.push_back({SLLI, shift});
  }
  if (low != 0) steps.push_back({is_64 && FitsWord(value) && !FitsWord(rest) ? ADDIW : ADDI, low});
  return steps;
}

}  // namespace

void AddConstant(PhysReg reg, int64_t value, InstrSink& sink) {
  const bool is_64 = sink.function().target().pointer_type() == i64;
  const auto bits = static_cast<uint64_t>(value);
  Steps best = ByDigits(value, is_64);
  // A shift at the end may do for the zeros at either end. Of two instructions, it and a small `li`
  // both compress.
  const auto consider = [&](uint64_t shifted, MachineOpcode shift, int amount) {
    if (best.size() < 2 || amount == 0) return;
    Steps steps = ByDigits(static_cast<int64_t>(shifted), is_64);
    steps.push_back({shift, amount});
    const bool is_small = steps[0].opcode == LI && steps[0].value == SignExtend(steps[0].value, 6);
    if (steps.size() < best.size() + (is_small ? 1 : 0)) best = steps;
  };
  const int leading = is_64 ? std::countl_zero(bits) % 64 : 0;
  const int trailing = std::countr_zero(bits) % 64;
  consider(value >> trailing, SLLI, trailing);
  consider(bits << leading | MaskOf(leading), SRLI, leading);
  consider(bits << leading, SRLI, leading);
  sink.Add(best[0].opcode, {Reg(reg), Imm(best[0].value)});
  for (const Step& step : absl::MakeSpan(best).subspan(1))
    sink.Add(step.opcode, {Reg(reg), Reg(reg), Imm(step.value)});
}

}  // namespace chaindag::riscv
