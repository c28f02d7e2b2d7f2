// Shuffles of every shape, and changes of width, on vectors that fill a register or part of one.

#include "observe.h"

typedef uint8_t u8x16 __attribute__((vector_size(16)));
typedef uint16_t u16x8 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

// clang-format off
#define LANES2(F, n, s) F(0, n, s), F(1, n, s)
#define LANES4(F, n, s) LANES2(F, n, s), F(2, n, s), F(3, n, s)
#define LANES8(F, n, s) LANES4(F, n, s), F(4, n, s), F(5, n, s), F(6, n, s), F(7, n, s)
#define LANES16(F, n, s) LANES8(F, n, s), F(8, n, s), F(9, n, s), F(10, n, s), F(11, n, s), \
                         F(12, n, s), F(13, n, s), F(14, n, s), F(15, n, s)

// Where lane i of n comes from, in the variant s.
#define HASH(i, s) (((i) + 17 * (s) + 3) * 2654435761u * ((i) + (s) + 5) >> 13)
#define any_of_two(i, n, s) HASH(i, s) % (2 * n)
#define any_of_one(i, n, s) HASH(i, s) % n
#define in_halves(i, n, s) (HASH(i, s) % (n / 2) + (i / (n / 2) + s) % 2 * (n / 2))
#define blend(i, n, s) (i + HASH(i, s) % 2 * n)
#define interleave(i, n, s) (i / 2 + s % 2 * (n / 2) + (i + s / 2) % 2 * n)
#define every_other(i, n, s) (2 * i + s % 2) % (n + s / 2 * n)
#define slide(i, n, s) (i + 3 * s + 1) % (2 * n)
#define reverse(i, n, s) ((i ^ (n - 1) >> s))
#define splat(i, n, s) (5 * s % n)

#define SHAPES(X, T, n) X(T, n, any_of_two) X(T, n, any_of_one) X(T, n, in_halves) X(T, n, blend) \
  X(T, n, interleave) X(T, n, every_other) X(T, n, slide) X(T, n, reverse) X(T, n, splat)
#define SHUFFLES(X) SHAPES(X, u8x16, 16) SHAPES(X, u16x8, 8) SHAPES(X, u32x4, 4) SHAPES(X, u64x2, 2)
// clang-format on

#define DEFINE_SHUFFLE(T, n, shape)                                        \
  OPAQUE void T##shape(const T* in, T* out) {                              \
    out[0] = __builtin_shufflevector(in[0], in[1], LANES##n(shape, n, 0)); \
    out[1] = __builtin_shufflevector(in[0], in[1], LANES##n(shape, n, 1)); \
    out[2] = __builtin_shufflevector(in[0], in[1], LANES##n(shape, n, 2)); \
    out[3] = __builtin_shufflevector(in[0], in[1], LANES##n(shape, n, 3)); \
    out[4] = __builtin_shufflevector(in[0], (T){}, LANES##n(shape, n, 1)); \
  }
#if HAS_PART(1)
SHUFFLES(DEFINE_SHUFFLE)
#endif

// clang-format off
#define WIDTHS(X, n) X(int8_t, int16_t, n) X(uint8_t, int32_t, n) X(int8_t, int64_t, n)     \
  X(int16_t, int32_t, n) X(uint16_t, int8_t, n) X(int32_t, int8_t, n) X(int32_t, int16_t, n) \
  X(int32_t, int64_t, n) X(int64_t, int16_t, n) X(uint8_t, float, n) X(int16_t, double, n)
#define CONVERSIONS(X) WIDTHS(X, 2) WIDTHS(X, 3) WIDTHS(X, 8)
// clang-format on

#define DEFINE_CONVERSION(From, To, n)                              \
  OPAQUE void From##To##n(const void* in, void* out) {              \
    typedef From A __attribute__((ext_vector_type(n), aligned(1))); \
    typedef To B __attribute__((ext_vector_type(n), aligned(1)));   \
    const A a = *(const A*)in, other = ((const A*)in)[1];           \
    const B wide = __builtin_convertvector(a, B);                   \
    const B result = wide + __builtin_convertvector(a < other, B);  \
    __builtin_memcpy(out, &result, n * sizeof(To));                 \
  }
#if HAS_PART(2)
CONVERSIONS(DEFINE_CONVERSION)
#endif

int main(void) {
  _Alignas(16) uint8_t in[128], out[80] = {};
  Randomise(in, sizeof in);
#define REPORT(name)             \
  ObserveBytes(out, sizeof out); \
  Report(name);
#define RUN_SHUFFLE(T, n, shape)   \
  T##shape((const T*)in, (T*)out); \
  REPORT(#T " " #shape)
#if HAS_PART(1)
  SHUFFLES(RUN_SHUFFLE)
#endif
#define RUN_CONVERSION(From, To, n) \
  From##To##n(in, out);             \
  REPORT(#From " " #To " " #n)
#if HAS_PART(2)
  CONVERSIONS(RUN_CONVERSION)
#endif
  return 0;
}
