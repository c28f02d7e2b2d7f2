// The calls between the two halves of the ABI test. One half is compiled by clang, or for AVR by
// avr-gcc, so a mistake that caller and callee would otherwise share shows up.

#ifndef CHAINDAG_TESTS_PROGRAMS_ABI_INTERFACE_H_
#define CHAINDAG_TESTS_PROGRAMS_ABI_INTERFACE_H_

#include <stdarg.h>
#include <stdint.h>

// None has padding, so their bytes can be compared.
// clang-format off
typedef struct { char bytes[3]; } ThreeBytes;
typedef struct { char bytes[13]; } ThirteenBytes;
typedef struct { char bytes[17]; } SeventeenBytes;
typedef struct { long a, b; } TwoWords;
typedef struct { float a, b, c; } ThreeFloats;
typedef struct { double a, b; } TwoDoubles;
typedef struct { double a; long b; } DoubleAndWord;
typedef struct { int a; float b; double c; } IntAndReals;
typedef struct __attribute__((packed)) { char a; long b; } Misaligned;
typedef struct { _Alignas(32) long words[4]; } OverAligned;
typedef struct { long words[sizeof(int) > 2 ? 50 : 18]; } Large;
typedef union { double real; long whole; } Either;
typedef _Complex float ComplexFloat;
typedef _Complex double ComplexDouble;
typedef char Char2 __attribute__((vector_size(2)));
typedef char Char4 __attribute__((vector_size(4)));
typedef short Short4 __attribute__((vector_size(8)));
typedef float Float2 __attribute__((vector_size(8)));
typedef char Char16 __attribute__((vector_size(16)));
typedef short Short8 __attribute__((vector_size(16)));
typedef float Float4 __attribute__((vector_size(16)));
typedef long Long2 __attribute__((vector_size(16)));
typedef int Int8 __attribute__((vector_size(32)));
typedef double Double4 __attribute__((vector_size(32)));

#ifdef __AVR__
// clang itself departs from avr-gcc's ABI for the rest. It passes each member of a struct, and each
// half of a complex number, as an argument of its own, and its va_arg takes a struct for a pointer.
typedef struct { Misaligned members; } Wrapped;
#define UNPROMOTED_TYPES(X) X(int16_t) X(int32_t) X(int64_t) X(double)
#define ALL_TYPES(X)                                                                          \
  UNPROMOTED_TYPES(X) X(int8_t) X(uint8_t) X(ThreeBytes) X(ThirteenBytes) X(SeventeenBytes)   \
  X(Large) X(Either) X(Wrapped)
typedef int8_t Int5;
typedef uint64_t Uint37;
#else
#ifdef __riscv
// clang's va_arg does not align a wider one as its callers do.
typedef _BitInt(64) Int256;
#else
typedef _BitInt(__BITINT_MAXWIDTH__ < 256 ? 128 : 256) Int256;
#endif
typedef _BitInt(5) Int5;
typedef unsigned _BitInt(37) Uint37;

// Variadic calls promote these.
#define PROMOTED_TYPES(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(float)
#define UNPROMOTED_TYPES(X)                                                                   \
  X(int32_t) X(int64_t) X(__int128_t) X(Int256) X(double) X(ComplexFloat) X(ComplexDouble)    \
  X(ThreeBytes) X(ThirteenBytes) X(SeventeenBytes) X(TwoWords) X(ThreeFloats) X(TwoDoubles)   \
  X(DoubleAndWord) X(IntAndReals) X(Misaligned) X(OverAligned) X(Large) X(Either)             \
  X(Char4) X(Short4) X(Float2) X(Char16) X(Short8) X(Float4) X(Long2)
#define ALL_TYPES(X) PROMOTED_TYPES(X) UNPROMOTED_TYPES(X) X(__float128) X(Char2) X(Int8) X(Double4)
#endif
// clang-format on

// These leave one register of each kind: too few for a value that needs two.
#define CROWD                                                                               \
  long a, long b, long c, long d, long e, double p, double q, double r, double s, double t, \
      double u, double v

#define DECLARE_FIXED(T)           \
  T Second_##T(T first, T second); \
  T Crowded_##T(CROWD, T first, int between, T second, double after);
#define DECLARE_VARIADIC(T) T Variadic_##T(int count, ...);

ALL_TYPES(DECLARE_FIXED)
UNPROMOTED_TYPES(DECLARE_VARIADIC)

long Widen(int8_t a, uint8_t b, int16_t c, uint16_t d, _Bool e, Int5 f, int8_t g, _Bool h,
           Uint37 i);
void VariadicAfterStackArguments(CROWD, long f, long g, double w, double x, ...);
void PrintTwice(const char* format, ...);
void ReadList(int count, va_list list);
uint64_t UseEveryRegister(uint64_t (*callback)(uint64_t));

// Prints what the callee has seen.
void ReportCallee(const char* name);

#endif  // CHAINDAG_TESTS_PROGRAMS_ABI_INTERFACE_H_
