// Every floating-point operation, for any type, on zeros, infinities, NaN and rounding boundaries.
//
// DEFINE_REAL(T) defines Check_T().

#ifndef CHAINDAG_TESTS_PROGRAMS_REAL_OPERATIONS_H_
#define CHAINDAG_TESTS_PROGRAMS_REAL_OPERATIONS_H_

#include "observe.h"

static const double kReals[] = {0.0,
                                -0.0,
                                1,
                                -1,
                                0.5,
                                -0.75,
                                2.5,
                                3.5,
                                0.1,
                                127.9,
                                -128.9,
                                255.5,
                                65535,
                                0x1p31,
                                -0x1p31,
                                0x1p32 - 1,
                                0x1p52 + 1,
                                0x1p63,
                                -0x1p63,
                                0x1.fffffep63,
                                0x1.8p100,
                                1e38,
                                1e-42,
                                5e-324,
                                __builtin_inf(),
                                -__builtin_inf(),
                                __builtin_nan("")};

// Several sit just beside a tie, where rounding twice gives the wrong answer.
static const uint64_t kIntegers[] = {0,
                                     1,
                                     0x80,
                                     0xFFFF,
                                     0x1000001,
                                     0x80000000,
                                     0xFFFFFFFF,
                                     0x20000000000001,
                                     0x4000004000000001,
                                     INT64_MAX,
                                     1ull << 63,
                                     0x8000000000000401,
                                     0x8000008000000001,
                                     -1ull};

// clang-format off
#define PREDICATES(X, T)                                                                    \
  X(T, oeq, a == b) X(T, une, a != b) X(T, olt, a < b) X(T, ole, a <= b) X(T, ogt, a > b)   \
  X(T, oge, a >= b) X(T, uge, !(a < b)) X(T, ugt, !(a <= b)) X(T, ule, !(a > b))            \
  X(T, ult, !(a >= b)) X(T, one, __builtin_islessgreater(a, b))                             \
  X(T, ueq, !__builtin_islessgreater(a, b)) X(T, uno, __builtin_isunordered(a, b))          \
  X(T, ord, !__builtin_isunordered(a, b))

// The sum with zero hides the one thing that minimum and maximum leave open: the sign of a zero.
#define REAL_OPERATIONS(X, T)                                                               \
  X(T, add, a + b) X(T, sub, a - b) X(T, mul, a * b) X(T, div, a / b) X(T, neg, -a)         \
  X(T, mul_add, a * b + a) X(T, constants, a * (T)0.3 - 1 / b) X(T, plus_zero, a + 0)       \
  X(T, fma, __builtin_elementwise_fma(a, b, a)) X(T, abs, __builtin_elementwise_abs(a))     \
  X(T, copysign, __builtin_elementwise_copysign(a, b)) X(T, sqrt, __builtin_elementwise_sqrt(a)) \
  X(T, floor, __builtin_elementwise_floor(a)) X(T, ceil, __builtin_elementwise_ceil(a))     \
  X(T, trunc, __builtin_elementwise_trunc(a)) X(T, round, __builtin_elementwise_round(a))   \
  RINT(X, T) X(T, fmod, __builtin_elementwise_fmod(a, b))                                   \
  X(T, minnum, __builtin_elementwise_minnum(a, b) + 0)                                      \
  X(T, maxnum, __builtin_elementwise_maxnum(a, b) + 0)                                      \
  X(T, to_float, (float)(a / b)) X(T, to_double, (double)(a / b))                           \
  X(T, classify, __builtin_fpclassify(1, 2, 3, 4, 5, a) + 8 * !!__builtin_signbit(b))       \
  X(T, finite, __builtin_isfinite(a) + 2 * __builtin_isnormal(b) + 4 * __builtin_isinf_sign(a))

// The bounds are exclusive, and close enough that the conversion is defined.
#define INTEGER_TYPES(X, T)                                                                 \
  X(T, int8_t, -129, 128) X(T, uint8_t, -1, 256) X(T, int16_t, -32769, 32768)               \
  X(T, uint16_t, -1, 65536) X(T, int32_t, -0x1.000002p31, 0x1p31) X(T, uint32_t, -1, 0x1p32) \
  X(T, int64_t, -0x1.000002p63, 0x1p63) X(T, uint64_t, -1, 0x1p64)                          \
  WIDEST_TYPES(X, T)

// avr-libc and avr-gcc have none of these.
#ifdef __AVR__
#define RINT(X, T)
#define WIDEST_TYPES(X, T)
#else
#define RINT(X, T) X(T, rint, __builtin_elementwise_rint(a))
#define WIDEST_TYPES(X, T) X(T, __int128_t, -0x1p127, 0x1p127) X(T, __uint128_t, -1, 0x1p127)
#endif
// clang-format on

// As a value, as the condition of each kind of select, and as a branch.
#define DEFINE_PREDICATE(T, name, condition)                                            \
  OPAQUE int Value_##name##_##T(T a, T b) { return condition; }                         \
  OPAQUE long Pick_##name##_##T(T a, T b, long x, long y) { return condition ? x : y; } \
  OPAQUE T name##_##T(T a, T b) {                                                       \
    if (condition) Observe(7);                                                          \
    Observe(Value_##name##_##T(a, b));                                                  \
    Observe(Pick_##name##_##T(a, b, 3, 4));                                             \
    return condition ? a : b;                                                           \
  }

#define DEFINE_OPERATION(T, name, expression) \
  OPAQUE T name##_##T(T a, T b) { return expression; }

#define DEFINE_CONVERSION(T, I, low, high)                                                    \
  OPAQUE T From_##I##_##T(I value) { return value; }                                          \
  OPAQUE T I##_##T(T a, T b) {                                                                \
    for (int i = 0; i < COUNT(kIntegers); ++i)                                                \
      OBSERVE_REAL(From_##I##_##T((I)(int64_t)kIntegers[i] ^ (I)1));                          \
    for (int i = 0; i < COUNT(kIntegers); ++i) OBSERVE_REAL(From_##I##_##T((I)kIntegers[i])); \
    if (a > low && a < high) {                                                                \
      const I whole = (I)a;                                                                   \
      ObserveBytes(&whole, sizeof whole);                                                     \
    }                                                                                         \
    return b;                                                                                 \
  }

#define LIST_OPERATION(T, name, ...) {#T " " #name, name##_##T},

// clang-format off
#define DEFINE_REAL(T)                                                                 \
  PREDICATES(DEFINE_PREDICATE, T)                                                      \
  REAL_OPERATIONS(DEFINE_OPERATION, T)                                                 \
  INTEGER_TYPES(DEFINE_CONVERSION, T)                                                  \
  static void Check_##T(void) {                                                        \
    static const struct { const char* name; T (*apply)(T, T); } kOperations[] = {      \
        PREDICATES(LIST_OPERATION, T)                                                  \
        REAL_OPERATIONS(LIST_OPERATION, T)                                             \
        INTEGER_TYPES(LIST_OPERATION, T)};                                             \
    for (int k = 0; k < COUNT(kOperations); ++k) {                                     \
      for (int i = 0; i < COUNT(kReals); ++i) {                                        \
        for (int j = SCALED(0, i % 6); j < COUNT(kReals); j += SCALED(1, 6)) {         \
          OBSERVE_REAL(kOperations[k].apply(kReals[i], kReals[j]));                    \
        }                                                                              \
      }                                                                                \
      Report(kOperations[k].name);                                                     \
    }                                                                                  \
  }
// clang-format on

#endif  // CHAINDAG_TESTS_PROGRAMS_REAL_OPERATIONS_H_
