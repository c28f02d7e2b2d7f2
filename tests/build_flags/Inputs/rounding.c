// Computes in each rounding mode, and prints a hash of each operation's results. With EXCEPTIONS,
// the flags that it raised count too.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef unsigned long Word;
typedef float Floats __attribute__((vector_size(16)));
typedef float TwoFloats __attribute__((vector_size(8)));
typedef double Doubles __attribute__((vector_size(16)));
typedef Word Words __attribute__((vector_size(16)));

static const int kModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static volatile const double kReals[] = {0, -0.0, 1, 3, -0.1, 2.5, 1e18, 1e-310, INFINITY, NAN};
static volatile const double kInRange[] = {0, 0.5, 3, 1e18, 0x1p63, 0x1.8p63};
static volatile const Word kWords[] = {0, 1, 0x1000001, 0x20000000000001, -1UL / 2, -1UL / 2 + 2,
                                       -1};
static unsigned hash;

__attribute__((noinline)) static void Note(long double result) {
#ifdef EXCEPTIONS
  hash = hash * 31 + fetestexcept(FE_ALL_EXCEPT);
#endif
  unsigned char bytes[sizeof result];
  memcpy(bytes, &result, sizeof result);
  for (int i = 0; i < (__LDBL_MANT_DIG__ == 64 ? 10 : 16) && !isnan(result); ++i)
    hash = hash * 31 + bytes[i];
  feclearexcept(FE_ALL_EXCEPT);
}

#define EACH(i, list) for (unsigned i = 0; i < sizeof list / sizeof *list; ++i)
// The operands do not change from one mode to the next, so the operation looks invariant.
#define TRY(type, list, expression)                                \
  hash = 0;                                                        \
  EACH(i, list) EACH(j, list) {                                    \
    const type a = list[i], b = list[j];                           \
    feclearexcept(FE_ALL_EXCEPT);                                  \
    EACH(mode, kModes) fesetround(kModes[mode]), Note(expression); \
    fesetround(FE_TONEAREST);                                      \
  }                                                                \
  printf("%08x %s: %s\n", hash, #type, #expression);

#define TRY_TYPE(type)                    \
  TRY(type, kReals, a + b);               \
  TRY(type, kReals, a - b);               \
  TRY(type, kReals, a* b);                \
  TRY(type, kReals, a / b);               \
  TRY(type, kReals, (float)a);            \
  TRY(type, kReals, a == b);              \
  TRY(type, kReals, a < b);               \
  TRY(type, kReals, !(a >= b));           \
  TRY(type, kReals, islessgreater(a, b)); \
  TRY(type, kInRange, (Word)a);           \
  TRY(Word, kWords, (type)a);             \
  TRY(Word, kWords, (type)(long)a);       \
  TRY(Word, kWords, (type)((__int128)a * (long)b));

// In one block, where nothing but the calls holds the three divisions apart.
__attribute__((noinline)) static void Bracket(double a, double b) {
  fesetround(FE_DOWNWARD);
  const double low = a / b, constant_low = 1.0 / 3.0;
  fesetround(FE_UPWARD);
  const double high = a / b, constant_high = 1.0 / 3.0;
  fesetround(FE_TONEAREST);
  printf("%a < %a, %a < %a\n", low, high, constant_low, constant_high);
}

int main(void) {
  Bracket(kReals[2], kReals[3]);
  TRY_TYPE(float)
  TRY_TYPE(double)
  TRY_TYPE(long double)
  TRY(float, kReals, isless(a, b))
  TRY(double, kReals, isless(a, b))
#ifndef __riscv  // There LLVM calls a function that signals.
  TRY(long double, kReals, isless(a, b))
#endif
  TRY(double, kReals, sqrt(a))
  TRY(double, kReals, !!isnan(a) + 2 * !!isinf(a) + 4 * !!isfinite(a) + 8 * !!isnormal(a))
  TRY(double, kReals, rint(a))
  TRY(double, kInRange, FLT_ROUNDS)
#ifndef EXCEPTIONS  // Under QEMU, the instruction that LLVM uses on s390x raises "inexact".
  TRY(double, kReals, nearbyint(a))
#endif
  TRY(double, kReals, fma(a, b, 0.1))
  TRY(double, kReals, fmax(a, b) + 1)
  TRY(double, kInRange, lrint(a / 4))
  TRY(float, kReals, ((Floats){a, a, a, a} / (Floats){b, b, b, b})[1])
  TRY(float, kReals, ((TwoFloats){a, a} / (TwoFloats){b, b})[1])
  TRY(Word, kWords, __builtin_convertvector((Words){a, a}, Doubles)[1])
}
