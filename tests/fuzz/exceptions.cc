// What the programs of scripts/harness/fuzzing/exceptions.py throw, and a frame between theirs.
// clang compiles this file, and scripts/harness/fuzzing/ir.py declares what is in it.

#include <cxxabi.h>

#include <cstdint>

namespace {

uint32_t last_thrown;

// Leaves other values in the registers that the unwinder must then restore.
[[gnu::always_inline]] inline void Scribble(uint64_t seed, void (*between)(uint32_t)) {
  constexpr int kValues = 12;
  static volatile uint64_t word;
  static volatile double real;
  uint64_t words[kValues];
  double reals[kValues];
  word = seed;
#pragma unroll
  for (int i = 0; i < kValues; ++i) {
    words[i] = word + i;
    reals[i] = real + i;
  }
  between(static_cast<uint32_t>(seed));
#pragma unroll
  for (int i = 0; i < kValues; ++i) {
    word = words[i];
    real = reals[i] / 2;
  }
}

[[gnu::noinline]] void ThrowSometimes(uint32_t value) {
  last_thrown = value;
  switch (value % 8) {
    case 0:
      throw 0;
    case 1:
      throw 0U;
    case 2:
      throw 0L;
    default:
      return;
  }
}

}  // namespace

extern "C" {

extern uint32_t first[];

// It counts its calls, so an argument that never changes still throws only at times.
uint32_t MayThrow(uint32_t value) {
  const uint32_t mixed = (value + ++first[16]) * 0x9e3779b1U >> 7;
  Scribble(mixed, ThrowSometimes);
  return mixed;
}

auto* may_throw = MayThrow;

uint32_t Take(void* exception) noexcept {
  abi::__cxa_begin_catch(exception);
  abi::__cxa_end_catch();
  return last_thrown;
}

void Relay(void (*function)(uint32_t), uint32_t value) {
  struct Counter {
    ~Counter() { ++first[17]; }
  } const counter;
  Scribble(value, function);
}

}  // extern "C"
