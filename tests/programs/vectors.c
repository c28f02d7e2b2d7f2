// Generic vectors of 2 to 32 bytes: operations by lane, shuffles, masks and reductions.

#include "observe.h"

// clang-format off
#define ALL_INTEGER_VECTORS(X)                                                          \
  X(8, 2) X(8, 4) X(8, 8) X(8, 16) X(16, 2) X(16, 8) X(16, 16) X(32, 2) X(32, 4) X(32, 8) \
  X(64, 2) X(64, 4)
#ifndef PART
#define INTEGER_VECTORS(X) ALL_INTEGER_VECTORS(X)
#define REAL_VECTORS(X) X(float, 32, 2) X(float, 32, 4) X(float, 32, 8) X(double, 64, 2) X(double, 64, 4)
#else
#define VECTORS_1(X) X(8, 2) X(8, 4) X(16, 2) X(32, 2)
#define VECTORS_2(X) X(8, 8) X(8, 16)
#define VECTORS_3(X) X(16, 8) X(32, 4)
#define VECTORS_4(X) X(64, 2)
#define VECTORS_5(X)
#define VECTORS_OF(part, X) VECTORS_##part(X)
#define VECTORS_IN(part, X) VECTORS_OF(part, X)
#define INTEGER_VECTORS(X) VECTORS_IN(PART, X)
#define REAL_VECTORS(X) X(float, 32, 2) X(float, 32, 4)
#endif

#define INTEGER_OPERATIONS(X, B, N)                                                     \
  X(B, N, arithmetic, a * b - (a + 3)) X(B, N, logic, (a & ~b) ^ (b | 9))               \
  X(B, N, divide, a / (b | 1) + (U)(sa % (S)(b >> 1 | 1)))                              \
  X(B, N, shift, (a << (b & (B - 1))) ^ (b >> 3) ^ (U)(sa >> (sb & (B - 1))))           \
  X(B, N, compare, (U)((a < b) + (sa >= sb) + ((a & 1) == (b & 1))))                    \
  X(B, N, extremes, __builtin_elementwise_min(a, b) - (U)__builtin_elementwise_max(sa, sb)) \
  X(B, N, saturate, __builtin_elementwise_add_sat(a, b) ^ (U)__builtin_elementwise_sub_sat(sa, sb)) \
  X(B, N, bits, __builtin_elementwise_popcount(a) + (U)__builtin_elementwise_abs(sb >> 1)) \
  X(B, N, lanes, (a[i % N] = b[(i + 1) % N], a[0] ^= b[N - 1], a))                      \
  X(B, N, reduce, a + __builtin_reduce_add(b) + __builtin_reduce_xor(a) + (uint##B##_t)__builtin_reduce_max(sb))
// clang-format on

#define DEFINE_OPERATION(B, N, name, expression)                       \
  OPAQUE u##B##x##N name##B##x##N(u##B##x##N a, u##B##x##N b, int i) { \
    typedef u##B##x##N U;                                              \
    typedef i##B##x##N S;                                              \
    const S sa = (S)a, sb = (S)b;                                      \
    return expression;                                                 \
  }

#define DEFINE_TYPES(B, N)                                                \
  typedef uint##B##_t u##B##x##N __attribute__((vector_size(B / 8 * N))); \
  typedef int##B##_t i##B##x##N __attribute__((vector_size(B / 8 * N)));
#define DEFINE_INTEGER_VECTOR(B, N) INTEGER_OPERATIONS(DEFINE_OPERATION, B, N)

ALL_INTEGER_VECTORS(DEFINE_TYPES)
INTEGER_VECTORS(DEFINE_INTEGER_VECTOR)

#define DEFINE_REAL_VECTOR(T, B, N)                                                          \
  typedef T T##N __attribute__((vector_size(B / 8 * N)));                                    \
  OPAQUE T##N real##B##x##N(u##B##x##N x, u##B##x##N y, int i) {                             \
    const T##N a = __builtin_convertvector(x, T##N);                                         \
    const T##N b = __builtin_convertvector((i##B##x##N)y | 1, T##N);                         \
    const i##B##x##N whole = __builtin_convertvector(b / 3, i##B##x##N);                     \
    const T##N kept = (T##N)((i##B##x##N)a & (a > b * 2));                                   \
    return __builtin_elementwise_sqrt(a) - kept / b + __builtin_elementwise_abs(-b) * (T)i + \
           __builtin_convertvector(whole, T##N);                                             \
  }

#if HAS_PART(5)
REAL_VECTORS(DEFINE_REAL_VECTOR)

typedef _Bool Mask16 __attribute__((ext_vector_type(16)));
typedef float float3 __attribute__((ext_vector_type(3)));

OPAQUE u8x16 shuffle(u8x16 a, u8x16 b, int i) {
  const u8x8 odd = __builtin_shufflevector(a, b, 1, 3, 5, 7, 25, 27, 29, 31);
  const u32x4 words = __builtin_shufflevector((u32x4)a, (u32x4)b, 3, 4, 0, 0);
  return (u8x16)words + (u8x16) __builtin_convertvector((i8x8)odd, i16x8) +
         __builtin_shufflevector(a, b & 15);
}

OPAQUE uint64_t masks(u8x16 a, u8x16 b, int i) {
  const Mask16 less = __builtin_convertvector(a < b, Mask16);
  const Mask16 odd = __builtin_convertvector((a & 1) != 0, Mask16);
  const Mask16 both = less & ~odd;
  uint16_t bits;
  memcpy(&bits, &both, sizeof bits);
  return (uint32_t)bits * 4 + __builtin_reduce_or(both) * 2 + less[i % 16];
}

OPAQUE uint64_t bitcasts(u8x16 a, u8x16 b, int i) {
  const __uint128_t whole = (__uint128_t)a >> i;
  const u16x2 halves = (u16x2)(uint32_t)whole + 1;
  return (uint64_t)((u32x2)((u64x2)b)[1] * 3) + (uint32_t)halves + ((u16x8)whole)[5];
}

OPAQUE float3 Cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
#endif

#define CHECK(T, function)                                            \
  for (int i = 0; i < SCALED(40, 10); ++i) {                          \
    T operands[2];                                                    \
    Randomise(operands, sizeof operands);                             \
    const __auto_type result = function(operands[0], operands[1], i); \
    ObserveBytes(&result, sizeof result);                             \
  }                                                                   \
  Report(#function);

#define CHECK_OPERATION(B, N, name, expression) CHECK(u##B##x##N, name##B##x##N)
#define CHECK_INTEGER_VECTOR(B, N) INTEGER_OPERATIONS(CHECK_OPERATION, B, N)
#define CHECK_REAL_VECTOR(T, B, N) CHECK(u##B##x##N, real##B##x##N)

int main(void) {
  INTEGER_VECTORS(CHECK_INTEGER_VECTOR)
#if HAS_PART(5)
  REAL_VECTORS(CHECK_REAL_VECTOR)
  CHECK(u8x16, shuffle)
  CHECK(u8x16, masks)
  CHECK(u8x16, bitcasts)
  const float3 normal = Cross((float3){1, 2, 3}, (float3){-4, 5, 0.5f});
  printf("cross %g %g %g\n", normal.x, normal.y, normal.z);
#endif
  return 0;
}
