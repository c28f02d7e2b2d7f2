#include <stdio.h>

void Throw(void** buffer, int depth);

#if PART == 1
// It leaves other values in the registers that a callee should restore.
__attribute__((noinline)) void Throw(void** buffer, int depth) {
  static volatile long seed = 1000;
  const long a = seed++, b = seed++, c = seed++, d = seed++, e = seed++, f = seed++;
  const double x = seed++, y = seed++;
  if (depth == 0) __builtin_longjmp(buffer, 1);
  Throw(buffer, depth - 1);
  seed = (a ^ b) + c * d + e * f + (long)(x * y);
}
#else
static void* buffer[5];
static volatile long source = 1;

__attribute__((noinline)) static long Catch(long kept, double real) {
  volatile int rounds = 0;
  __builtin_setjmp(buffer);
  if (++rounds < 4) Throw(buffer, rounds);
  return kept * rounds + (long)real;
}

__attribute__((noinline)) static int CatchWithArray(int size) {
  volatile char array[size];
  array[size - 1] = 7;
  if (__builtin_setjmp(buffer)) return array[size - 1];
  volatile char* more = __builtin_alloca(size);
  *more = 0;
  Throw(buffer, 2);
  return -1;
}

int main(void) {
  const long a = source++, b = source++, c = source++, d = source++, e = source++;
  const double x = source++;
  const long caught = Catch(source * 10, source * 0.5);
  const int with_array = CatchWithArray(source * 100);
  printf("%ld %d, %ld %ld %ld %ld %ld %g\n", caught, with_array, a, b, c, d, e, x);
}
#endif
