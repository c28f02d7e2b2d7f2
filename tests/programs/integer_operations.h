// Every integer operation, at any width, on boundary values and random ones.
//
// DEFINE_WIDTH(N) defines CheckWidthN(). _BitInt is not promoted to int, so the IR has type iN.
// clang has no _BitInt for AVR, where N must be the width of a standard type.

#ifndef CHAINDAG_TESTS_PROGRAMS_INTEGER_OPERATIONS_H_
#define CHAINDAG_TESTS_PROGRAMS_INTEGER_OPERATIONS_H_

#include "observe.h"

// Each expression sees a and b, the same bits as signed sa and sb, a shift count n below N, and
// scratch variables r and sr. Operands that would make it undefined are stepped around.
// clang-format off
#define INTEGER_OPERATIONS(X, N)                                                        \
  X(N, add, a + b) X(N, sub, a - b) X(N, mul, a * b) X(N, neg, -a) X(N, not, ~a)        \
  X(N, and, a & b) X(N, or, a | b) X(N, xor, a ^ b) X(N, and_not, a & ~b)               \
  X(N, add_constant, a + (U)0x80000000u) X(N, sub_from_constant, (U)128 - a)            \
  X(N, mask, (a & (U)0xFFFFFFFFu) ^ (b & (U)-256)) X(N, mul_constant, a * (U)45 + b * (U)-7) \
  X(N, udiv, b ? a / b : a) X(N, urem, b ? a % b : a)                                   \
  X(N, sdiv, b && sb != -1 ? sa / sb : sa) X(N, srem, b && sb != -1 ? sa % sb : sa)     \
  X(N, udiv_constant, a / (U)7 + b / (U)10) X(N, urem_constant, a % (U)3 + b % (U)-3)   \
  X(N, sdiv_constant, (U)(sa / (S)6) + (U)(sb / (S)-3)) X(N, srem_constant, sa % (S)5)  \
  X(N, sdiv_power, (U)(sa / (S)2) + (U)(sb / (S)-4)) X(N, srem_power, sa % (S)4)        \
  X(N, sdiv_least, sa / (S)((U)1 << (N - 1)))                                           \
  X(N, shl, a << n) X(N, lshr, a >> n) X(N, ashr, sa >> n)                              \
  X(N, shl_constant, a << 1 ^ b << N / 2 ^ a << (N - 1))                                \
  X(N, lshr_constant, a >> 1 ^ b >> N / 2 ^ a >> (N - 1))                               \
  X(N, ashr_constant, sa >> 1 ^ sb >> N / 2 ^ sa >> (N - 1))                            \
  X(N, rotate, n ? a << n | a >> (N - n) : a) X(N, funnel, a << 2 | b >> (N - 2))       \
  X(N, eq, a == b) X(N, ult, a < b) X(N, ule, a <= b) X(N, slt, sa < sb) X(N, sge, sa >= sb) \
  X(N, sign_mask, -(sa < 0)) X(N, test, a & b ? a : ~b) X(N, sum_sign, (S)(a + b) > 0 ? a : b) \
  X(N, ucmp, (a > b) - (a < b)) X(N, scmp, (sa > sb) - (sa < sb))                       \
  X(N, umin, a < b ? a : b) X(N, smax, sa > sb ? sa : sb) X(N, abs, sa < 0 ? -a : a)    \
  X(N, uadd_sat, __builtin_elementwise_add_sat(a, b))                                   \
  X(N, usub_sat, __builtin_elementwise_sub_sat(a, b))                                   \
  X(N, sadd_sat, __builtin_elementwise_add_sat(sa, sb))                                 \
  X(N, ssub_sat, __builtin_elementwise_sub_sat(sa, sb))                                 \
  X(N, uadd_overflow, __builtin_add_overflow(a, b, &r) ? ~r : r)                        \
  X(N, usub_overflow, __builtin_sub_overflow(a, b, &r) ? ~r : r)                        \
  X(N, umul_overflow, __builtin_mul_overflow(a, b, &r) ? ~r : r)                        \
  X(N, sadd_overflow, __builtin_add_overflow(sa, sb, &sr) ? ~sr : sr)                   \
  X(N, ssub_overflow, __builtin_sub_overflow(sa, sb, &sr) ? ~sr : sr)                   \
  X(N, popcount, __builtin_popcountg(a)) X(N, reverse, __builtin_elementwise_bitreverse(a)) \
  X(N, clz, __builtin_clzg(a, N)) X(N, ctz, __builtin_ctzg(a, N))                       \
  X(N, clz_nonzero, __builtin_clzg((U)(a | (U)1))) X(N, ctz_nonzero, __builtin_ctzg((U)(a | (U)1 << (N - 1)))) \
  X(N, extend, (U)(int8_t)sa + (U)(uint16_t)b + (U)(int32_t)sb + (U)(int64_t)sa)        \
  X(N, unsigned_double, (double)(a >> 1)) X(N, signed_double, (S)(double)(sa >> 1))     \
  X(N, float, (S)(float)(sa >> (N > 100 ? N - 100 : 1)))
// clang-format on

#define UNSIGNED(N) SCALED(unsigned _BitInt(N), uint##N##_t)
#define SIGNED(N) SCALED(_BitInt(N), int##N##_t)
#define INTEGER_TYPES(N) \
  typedef UNSIGNED(N) U; \
  typedef SIGNED(N) S

enum { kValues = SCALED(24, 16) };

#define DEFINE_OPERATION(N, name, expression)                              \
  OPAQUE UNSIGNED(N) name##_##N(UNSIGNED(N) a, SIGNED(N) sb, unsigned n) { \
    INTEGER_TYPES(N);                                                      \
    U b = sb, r;                                                           \
    S sa = a, sr;                                                          \
    return (U)(expression);                                                \
  }

#define LIST_OPERATION(N, name, expression) {"i" #N " " #name, name##_##N},

#define DEFINE_WIDTH(N)                                                                         \
  INTEGER_OPERATIONS(DEFINE_OPERATION, N)                                                       \
  static void CheckWidth##N(void) {                                                             \
    INTEGER_TYPES(N);                                                                           \
    static const struct {                                                                       \
      const char* name;                                                                         \
      U (*apply)(U, S, unsigned);                                                               \
    } kOperations[] = {INTEGER_OPERATIONS(LIST_OPERATION, N)};                                  \
    const U top = (U)1 << (N - 1), middle = (U)1 << N / 2;                                      \
    U values[kValues] = {0,   1,       2,       3,      (U) - 1,    (U) - 2,                    \
                         top, top - 1, top + 1, middle, middle - 1, -middle};                   \
    for (int i = 12; i < COUNT(values); ++i) {                                                  \
      for (int bit = 0; bit < N; bit += 64) values[i] |= (U)Random() << bit;                    \
      if (i % 2) values[i] = (S)values[i] >> Random() % N;                                      \
    }                                                                                           \
    for (int k = 0; k < COUNT(kOperations); ++k) {                                              \
      for (int i = 0; i < COUNT(values) * COUNT(values); ++i) {                                 \
        const U result = kOperations[k].apply(values[i % kValues], values[i / kValues], i % N); \
        for (int bit = 0; bit < N; bit += 64) Observe((uint64_t)(result >> bit));               \
      }                                                                                         \
      Report(kOperations[k].name);                                                              \
    }                                                                                           \
  }

#define CHECK_WIDTH(N) CheckWidth##N();

#endif  // CHAINDAG_TESTS_PROGRAMS_INTEGER_OPERATIONS_H_
