// The tutorial's machine has no flags, and a link register. It must print what the host does.
// RUN: %enter
// RUN: clang-22 %s -o native && ./native > expected
// RUN: sh run %s --verify | diff expected -
// RUN: sh run %s --verify -O0 | diff expected -
// RUN: sh run %s --verify --max-registers=4 --random-schedule=2 | diff expected -
// RUN: sh run %s --verify --random-schedule=3 --post-ra-sched=late | diff expected -

#include "../toy16/inputs/print.h"

#define APART __attribute__((noinline))

#define COMPARE(T)                                                 \
  APART static void compare_##T(T a, T b) {                        \
    T result;                                                      \
    mix(__builtin_add_overflow(a, b, &result) + (uint64_t)result); \
    mix(__builtin_sub_overflow(a, b, &result) + (uint64_t)result); \
    mix((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a > 99));     \
    mix(a > b ? a >> (b & 7) : (T)((uint64_t)a * (uint64_t)b));    \
    if (a >= b) mix(next());                                       \
  }
COMPARE(int8_t)
COMPARE(uint16_t)
COMPARE(int32_t)
COMPARE(uint32_t)
COMPARE(int64_t)
COMPARE(uint64_t)

APART static uint32_t walk(int depth, uint32_t (*source)(void)) {
  volatile int16_t samples[depth + 1];
  for (int i = 0; i <= depth; ++i) samples[i] = source();
  const uint32_t below = depth == 0 ? 1 : walk(depth - 1, source);
  return below % (source() | 1) + samples[depth / 2] / 7;
}

int main(void) {
  for (int i = 0; i < 200; ++i) {
    const uint64_t high = next();
    const int64_t bits = high << 32 | next();
    const int64_t a = bits >> i % 64;
    const int64_t b = i % 5 == 0 ? a : (int32_t)next() >> i % 32;
    compare_int8_t(a, b);
    compare_uint16_t(a, b);
    compare_int32_t(a, b);
    compare_uint32_t(a, b);
    compare_int64_t(a, b);
    compare_uint64_t(b, a);
  }
  show("compares", digest);
  show("frames", walk(9, next));
  return 0;
}
