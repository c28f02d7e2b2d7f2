// What has a lowering or a pattern of its own: constant divisors and factors, carries, high
// products, byte swaps, single bits, bit-fields, and arithmetic in memory.

#include "observe.h"

typedef __uint128_t u128;

static uint64_t values[SCALED(40, 24)] = {
    0,          1,      2,         0x7F,      0x80,         0xFF,       0x7FFF,
    0x8000,     0xFFFF, INT32_MAX, 1ul << 31, UINT32_MAX,   1ull << 32, INT64_MAX,
    1ull << 63, -1ull,  -2ull,     -128ull,   -(1ull << 31)};

#define BY(T, k)                                           \
  if ((T)(k) != 0 && ((T) - 1 > 0 || (T)(k) != (T) - 1)) { \
    const T constant = (T)(k);                             \
    Observe((T)(a / constant));                            \
    Observe((T)(a % constant));                            \
    Observe((T)((uint64_t)a * (uint64_t)constant));        \
  }

// clang-format off
#define DEFINE_CONSTANTS(T)                                                                  \
  OPAQUE void constants_##T(uint64_t bits, uint64_t other) {                                 \
    const T a = (T)(bits + other);                                                           \
    BY(T, 2) BY(T, 3) BY(T, 5) BY(T, 6) BY(T, 7) BY(T, 9) BY(T, 14) BY(T, 19) BY(T, 64)      \
    BY(T, 127) BY(T, 128) BY(T, 255) BY(T, 641) BY(T, 1000000007) BY(T, -1) BY(T, -2)        \
    BY(T, -3) BY(T, -7) BY(T, -16) BY(T, 0x7FFFFFFF) BY(T, 0x80000000) BY(T, 0x80000001)     \
    BY(T, 1ll << 40) BY(T, 1000000000000000000) BY(T, INT64_MAX) BY(T, INT64_MIN)            \
  }

#define DEFINE_IN_MEMORY(T)                                                                  \
  OPAQUE int Update_##T(T* p, T* alias, T x) {                                               \
    p[0] += x; p[1] -= x; p[2] &= x; p[3] |= x; p[4] ^= x; p[5] = x - p[5];                  \
    ++p[6]; p[7] = -p[7]; p[8] = ~p[8]; p[9] <<= x & 7; p[10] >>= 3; p[11] += 128;           \
    const T old = p[0]; *alias = 1; p[0] = old + 5;                                          \
    return (--p[12] == 0) + 2 * ((p[13] += x) < x) + 4 * (p[14] > 100);                      \
  }                                                                                          \
  OPAQUE void in_memory_##T(uint64_t a, uint64_t b) {                                        \
    T cells[15];                                                                             \
    for (int i = 0; i < COUNT(cells); ++i) cells[i] = (T)a;                                  \
    Observe(Update_##T(cells, cells + b % 3, (T)b));                                         \
    ObserveBytes(cells, sizeof cells);                                                       \
  }

#define UNSIGNED_TYPES(X) X(uint8_t) X(uint16_t) X(uint32_t) X(uint64_t)
#define SIGNED_TYPES(X) X(int8_t) X(int16_t) X(int32_t) X(int64_t)
#if HAS_PART(1)
UNSIGNED_TYPES(DEFINE_CONSTANTS)
#endif
#if HAS_PART(2)
SIGNED_TYPES(DEFINE_CONSTANTS)
#endif
#if HAS_PART(3)
UNSIGNED_TYPES(DEFINE_IN_MEMORY)
// clang-format on

OPAQUE void carries(uint64_t a, uint64_t b) {
  unsigned long long carry = 0, borrow = 1, sums[3], differences[3];
  for (int i = 0; i < 3; ++i) {
    sums[i] = __builtin_addcll(a, b >> i, carry, &carry);
    differences[i] = __builtin_subcll(a >> i, b, borrow, &borrow);
  }
  ObserveBytes(sums, sizeof sums);
  ObserveBytes(differences, sizeof differences);
  Observe(carry * 2 + borrow);
}

OPAQUE void swaps_and_rotations(uint64_t a, uint64_t b) {
  Observe(__builtin_bswap16(a));
  Observe(__builtin_bswap32(a));
  Observe(__builtin_bswap64(a));
  Observe(__builtin_rotateleft8(a, b));
  Observe(__builtin_rotateright16(a, b));
  Observe(__builtin_rotateleft32(a, b));
  Observe(__builtin_rotateright64(a, b));
  Observe(__builtin_parityll(a));
  Observe(__builtin_ffsll(a));
  Observe(SCALED(__builtin_clrsb, __builtin_clrsbll)(a));
}

OPAQUE void single_bits(uint64_t a, uint64_t b) {
#ifndef SMALL_MACHINE
  typedef unsigned _BitInt(1) Bit;
  const Bit x = a, y = b;
  const _BitInt(2) pair = a;
  Bit sum;
  Observe(__builtin_add_overflow(x, y, &sum) * 2 + sum);
  Observe((x - y) + 2 * (x * y) + 4 * (x < y) + 8 * (y ? x / y : ~x));
  Observe(pair >> 1);
  Observe(pair < (_BitInt(2))b);
  Observe((double)x + (float)pair + 2);
#endif
  const uint64_t bit = 1ull << b % 64;
  Observe(a & bit ? a & ~bit : a ^ bit);
  Observe((a & (a - 1)) + (a & -a) + (a & (bit - 1)));
}

struct __attribute__((packed)) Fields {
  int64_t a : 3, b : 21;
  uint64_t c : 1, d : 47;
  __int128_t e : 99;
  uint8_t f : 5;
};

OPAQUE void bit_fields(uint64_t a, uint64_t b) {
  static volatile struct Fields device;
  static struct Fields plain;
  device.b = plain.a = a;
  device.e = plain.e ^= (u128)b << 40;
  plain.d += device.b;
  plain.c = !plain.c;
  device.f ^= b;
  ObserveBytes(&plain, sizeof plain);
  Observe(device.e >> 50);
  Observe(device.f);
}
#endif

#if HAS_PART(4)
OPAQUE void products(uint64_t a, uint64_t b) {
  Observe((u128)a * b >> 64);
  Observe((__int128_t)(int64_t)a * (int64_t)b >> 64);
  Observe((int64_t)(int32_t)a * (int32_t)b >> 32);
#define SIGNED_OVERFLOW(T, x, y)                               \
  {                                                            \
    T product;                                                 \
    Observe(__builtin_mul_overflow((T)(x), (T)(y), &product)); \
    Observe(product);                                          \
  }
  SIGNED_OVERFLOW(int8_t, a, b)
  SIGNED_OVERFLOW(int16_t, a, b)
#ifndef SMALL_MACHINE
  SIGNED_OVERFLOW(_BitInt(20), a, b)
#endif
  SIGNED_OVERFLOW(int32_t, a, b)
  SIGNED_OVERFLOW(int64_t, a, b)
  SIGNED_OVERFLOW(__int128_t, (u128)a << 1, (int64_t)b)
  // Mixed signs make clang compute in 65 bits.
  int64_t mixed;
  Observe(__builtin_mul_overflow(a, (int64_t)b, &mixed));
  Observe(__builtin_sub_overflow(a, (int64_t)b, &mixed));
}
#endif

static void Check(const char* name, void (*operation)(uint64_t, uint64_t)) {
  for (int i = 0; i < COUNT(values); ++i) {
    for (int j = SCALED(0, i % 8); j < COUNT(values); j += SCALED(1, 8))
      operation(values[i], values[j]);
  }
  Report(name);
}

#define CHECK(name) Check(#name, name);
#define CHECK_CONSTANTS(T) CHECK(constants_##T)
#define CHECK_IN_MEMORY(T) CHECK(in_memory_##T)

int main(void) {
  for (int i = 19; i < COUNT(values); ++i) values[i] = Random() >> i % 3 * 20;
#if HAS_PART(1)
  UNSIGNED_TYPES(CHECK_CONSTANTS)
#endif
#if HAS_PART(2)
  SIGNED_TYPES(CHECK_CONSTANTS)
#endif
#if HAS_PART(3)
  UNSIGNED_TYPES(CHECK_IN_MEMORY)
  CHECK(carries)
  CHECK(swaps_and_rotations)
  CHECK(single_bits)
  CHECK(bit_fields)
#endif
#if HAS_PART(4)
  CHECK(products)
#endif
  return 0;
}
