// Code that relies on its place beside assembly, or beside a change of the rounding mode.

#include <emmintrin.h>
#include <fenv.h>
#include <unistd.h>

#include "observe.h"

// There is no "memory" clobber.
OPAQUE long ReadThenUse(long file, int* buffer) {
  long count;
  __asm__ volatile("syscall"
                   : "=a"(count)
                   : "0"(0L), "D"(file), "S"(buffer), "d"(4L)
                   : "rcx", "r11");
  return count + *buffer;
}

#define UPWARD(name, type, expression)                  \
  OPAQUE type name##ByRegister(__m128 x, __m128d u) {   \
    const unsigned old = _mm_getcsr();                  \
    _mm_setcsr((old & ~_MM_ROUND_MASK) | _MM_ROUND_UP); \
    const type result = expression;                     \
    _mm_setcsr(old);                                    \
    return result;                                      \
  }                                                     \
  OPAQUE type name##ByCall(__m128 x, __m128d u) {       \
    fesetround(FE_UPWARD);                              \
    const type result = expression;                     \
    fesetround(FE_TONEAREST);                           \
    return result;                                      \
  }

UPWARD(Single, int, _mm_cvtss_si32(x))
UPWARD(Double, long, _mm_cvtsd_si64(u))
UPWARD(Singles, __m128i, _mm_cvtps_epi32(x))
UPWARD(Doubles, __m128i, _mm_cvtpd_epi32(u))
UPWARD(Narrow, __m128, _mm_cvtsd_ss(x, u))
UPWARD(Narrows, __m128, _mm_cvtpd_ps(u))
UPWARD(Quotient, __m128d, _mm_div_pd(_mm_set1_pd(1), u + u + u))

#define SHOW(function)                                                         \
  do {                                                                         \
    const __auto_type result = function(_mm_set1_ps(1.25f), _mm_set1_pd(1.3)); \
    ObserveBytes(&result, sizeof result);                                      \
    Report(#function);                                                         \
  } while (0)
#define SHOW_BOTH(name)   \
  SHOW(name##ByRegister); \
  SHOW(name##ByCall)

int main(void) {
  int ends[2], buffer = 0;
  if (pipe(ends) != 0 || write(ends[1], "A", 1) != 1) return 1;
  printf("read %ld\n", ReadThenUse(ends[0], &buffer));
  SHOW_BOTH(Single);
  SHOW_BOTH(Double);
  SHOW_BOTH(Singles);
  SHOW_BOTH(Doubles);
  SHOW_BOTH(Narrow);
  SHOW_BOTH(Narrows);
  SHOW(QuotientByRegister);
  return 0;
}
