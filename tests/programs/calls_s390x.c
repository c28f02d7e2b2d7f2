// What is particular to s390x: frames beyond each kind of displacement, tail calls, long double
// through the C library, and register pairs under pressure.

#include <stdarg.h>
#include <stdlib.h>

#include "observe.h"

typedef struct {
  char bytes[200];
} Block;

OPAQUE void Touch(void* object, size_t size) { ObserveBytes(object, size); }

// Small objects lie nearest the stack pointer, so `far` is beyond all of `near`.
#define DEFINE_FAR_FRAME(name, size)                                                         \
  OPAQUE double name(long a, long b, long c, long d, long e, long on_stack, double x) {      \
    char near[size];                                                                         \
    struct {                                                                                 \
      char padding[size];                                                                    \
      Block first, second;                                                                   \
      long word;                                                                             \
      int half;                                                                              \
      double real;                                                                           \
      long double wide;                                                                      \
    } far;                                                                                   \
    Touch(near, 0);                                                                          \
    Randomise(&far.first, sizeof far.first);                                                 \
    far.second = far.first;                                                                  \
    memset(&far.first, 0, 150);                                                              \
    far.word = 7, far.half = (int)a, far.real = x, far.wide = x;                             \
    Touch(&far.first, 2 * sizeof(Block));                                                    \
    far.word += 3;                                                                           \
    far.wide *= far.half + on_stack;                                                         \
    Touch(&far.wide, sizeof far.wide);                                                       \
    return x * far.real + (far.word == 10 ? a * b + c : d) + e + on_stack + (far.half > 99); \
  }
DEFINE_FAR_FRAME(Beyond12Bits, 5000)
DEFINE_FAR_FRAME(Beyond20Bits, 600000)

// Millions of frames would overflow the stack.
long Pong(long n, long a, long b, long c, double x);
OPAQUE long Ping(long n, long a, long b, long c, double x) {
  if (n == 0) return a + 2 * b + 3 * c + (long)x;
  __attribute__((musttail)) return Pong(n - 1, c, a, b, x + 1);
}
OPAQUE long Pong(long n, long a, long b, long c, double x) {
  long (*const next)(long, long, long, long, double) = HIDE(&Ping);
  __attribute__((musttail)) return next(n, a + 1, c, b, x);
}

// The fifth argument goes in r6, which must come back as it was, so this is no jump.
OPAQUE long Five(long a, long b, long c, long d, long e) { return a + b + c + d + 10 * e; }
OPAQUE long ChangeFifth(long a, long b, long c, long d, long e) { return Five(a, b, c, d, e + 1); }

OPAQUE long double Sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long double sum = 0;
  while (count-- > 0) {
    sum += va_arg(list, long double);
    sum += va_arg(list, __int128);
  }
  va_end(list);
  return sum;
}

OPAQUE void Pairs(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {
  const __uint128_t p = (__uint128_t)a * b, q = (__uint128_t)c * d, r = (__uint128_t)e * a;
  const __int128 s = (__int128)(int64_t)b * (int64_t)e;
  const uint64_t quotient = a / (b >> 9 | 1), rest = a % (b >> 9 | 1);
  const int32_t narrow = (int32_t)c / ((int32_t)d >> 20 | 2),
                left = (int32_t)c % ((int32_t)d >> 20 | 2);
  Observe((p >> 64) + (q >> 64) * (r >> 64) + (s >> 64) + (int64_t)d / 7 + __builtin_clzl(e | 1));
  Observe((p ^ q ^ r ^ s) + quotient * rest + narrow * left + a + b + c + d + e);
}

int main(void) {
  OBSERVE_REAL(Beyond12Bits(1, 2, 3, 4, 5, 6, 0.5) + Beyond20Bits(100, 2, 3, 4, 5, 6, 1.5));
  Report("far frames");
  printf("tail calls %ld %ld\n", Ping(1000000, 1, 2, 3, 0), ChangeFifth(1, 2, 3, 4, 5));
  const long double third = strtold("1", NULL) / 3;
  const __int128 large = (__int128)HIDE(5) << 90;
  printf("long double %.33Lg %La\n", Sum(3, third, large, -third / 7, -large, third, (__int128)9),
         __builtin_sqrtl(third) + __builtin_powl(third, 2.5L) - __builtin_floorl(third * 100));
  for (int i = 0; i < 50; ++i) {
    const uint64_t a = Random(), b = Random(), c = Random(), d = Random();
    Pairs(a, b, c, d, Random());
  }
  Report("pairs");
  return 0;
}
