// Arithmetic, comparisons and conversions of float and double.

#include "real_operations.h"

DEFINE_REAL(float)
#ifndef __AVR__  // There it is float again.
DEFINE_REAL(double)
#endif

// Intrinsics that become library calls, with values live across them.
OPAQUE void CallLibrary(double x, float y, int n) {
  int exponent;
  double whole;
  OBSERVE_REAL(__builtin_elementwise_sin(x) + __builtin_elementwise_cos(y));
  OBSERVE_REAL(__builtin_elementwise_exp(x) *
               SCALED(__builtin_elementwise_log2, __builtin_elementwise_log)(y));
  OBSERVE_REAL(__builtin_elementwise_pow(x, (double)y));
  OBSERVE_REAL(__builtin_powi(x, n) + __builtin_ldexp(x, n));
  OBSERVE_REAL(__builtin_frexp(x, &exponent));
  OBSERVE_REAL(__builtin_modf(x, &whole));
  Observe(exponent + (int)whole + __builtin_lrint(x) +
          SCALED(__builtin_llroundf, __builtin_lround)(y));
}

int main(void) {
  Check_float();
#ifndef __AVR__
  Check_double();
#endif
  for (int n = -3; n < 4; ++n) CallLibrary(n * 1.75 + 0.125, n + 3.5f, n);
  Report("library");
  return 0;
}
