// Every operator at every width.
// RUN: %agrees

#include "inputs/print.h"

static uint64_t operand(void) {
  static const uint64_t edges[] = {0, 1, -1, 0x80, 0x8000, 0xffff, 0x10000, 0x80000000};
  if (next() % 4 == 0) return edges[next() % 8];
  const uint64_t high = next();
  const uint64_t bits = high << 32 | next();
  return bits >> next() % 64;
}

// W is unsigned, and at least as wide as int anywhere.
#define TEST(T, W)                                             \
  __attribute__((noinline)) static void test_##T(T a, T b) {   \
    const int count = b & (8 * sizeof(T) - 1);                 \
    mix((T)((W)a + (W)b));                                     \
    mix((T)((W)a - (W)b));                                     \
    mix((T)((W)a * (W)b));                                     \
    mix((T)((a & b) | (~a ^ 0x55)));                           \
    mix((T)((W)a << count));                                   \
    mix((T)(a >> count));                                      \
    mix((T)(a / 10 + a % 7 + a / 8));                          \
    if (b != 0 && b != (T) - 1) mix((T)(a / b) ^ (T)(a % b));  \
    mix((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a > 99)); \
    mix(a > b ? a : b);                                        \
    T result;                                                  \
    mix(__builtin_add_overflow(a, b, &result));                \
    mix(__builtin_sub_overflow(a, b, &result));                \
    mix(__builtin_mul_overflow(a, b, &result));                \
    mix(result);                                               \
    mix(__builtin_popcountg((W)a));                            \
    mix(__builtin_clzg((W)a, 0) + __builtin_ctzg((W)b, 0));    \
    mix(__builtin_bswap32(a));                                 \
  }
TEST(int8_t, uint32_t)
TEST(uint8_t, uint32_t)
TEST(int16_t, uint32_t)
TEST(uint16_t, uint32_t)
TEST(int32_t, uint32_t)
TEST(uint32_t, uint32_t)
TEST(int64_t, uint64_t)
TEST(uint64_t, uint64_t)

#define RUN(T)                   \
  for (int i = 0; i < 24; ++i) { \
    const T a = operand();       \
    test_##T(a, operand());      \
  }                              \
  show(#T, digest);

int main(void) {
  RUN(int8_t)
  RUN(uint8_t)
  RUN(int16_t)
  RUN(uint16_t)
  RUN(int32_t)
  RUN(uint32_t)
  RUN(int64_t)
  RUN(uint64_t)
  return 0;
}
