// Calls that clang turns into intrinsics or instructions, so that the back end names the function.

#include <stdio.h>

volatile long double x = 12;

int main(void) {
  int exponent;
  const long double fraction = __builtin_frexpl(x, &exponent);
  printf("%Lg %d %Lg %Lg %Lg %Lg %Lg %ld %Lg\n", fraction, exponent, __builtin_ldexpl(x, exponent),
         __builtin_fmodl(x, 5), __builtin_powl(x, x - 10), __builtin_floorl(__builtin_log2l(x)),
         __builtin_exp2l(x), __builtin_lroundl(x), __builtin_fmal(x, x, x));
  return 0;
}
