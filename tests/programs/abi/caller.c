// The half of the ABI test that passes arguments and receives results.

#include "../observe.h"
#include "interface.h"

#define CROWD_VALUES 1, 2, 3, 4, 5, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5

#define DEFINE_FIXED(T)                                                    \
  static void CheckFixed_##T(void) {                                       \
    T values[4];                                                           \
    Randomise(values, sizeof values);                                      \
    values[2] = Second_##T(values[0], Second_##T(values[2], values[1]));   \
    values[3] = Crowded_##T(CROWD_VALUES, values[3], -7, values[0], 0.25); \
    ObserveBytes(values, sizeof values);                                   \
    ReportCallee(#T " arguments");                                         \
    Report(#T " results");                                                 \
  }

#define DEFINE_VARIADIC(T)                                                                         \
  static void CheckVariadic_##T(void) {                                                            \
    T x[6];                                                                                        \
    Randomise(x, sizeof x);                                                                        \
    x[0] = Variadic_##T(6, x[0], 1, 0.5, x[1], (char)2, 1.5f, x[2], 3, 2.5, x[3], 4, 3.5, x[4], 5, \
                        4.5, x[5], 6, 5.5);                                                        \
    ObserveBytes(x, sizeof x);                                                                     \
    ReportCallee(#T " variadic arguments");                                                        \
    Report(#T " variadic results");                                                                \
  }

ALL_TYPES(DEFINE_FIXED)
UNPROMOTED_TYPES(DEFINE_VARIADIC)

OPAQUE void PassList(int count, ...) {
  va_list list;
  va_start(list, count);
  ReadList(count, list);
  va_end(list);
}

static uint64_t Scramble(uint64_t x) { return x * 0x2545F4914F6CDD1D + 1; }

static uint64_t Reenter(uint64_t x) {
  const uint64_t a = Random(), b = Random(), c = Random(), d = Random(), e = Random();
  return (((((UseEveryRegister(Scramble) ^ a) * b) ^ c) * d) ^ e) + x;
}

#define CHECK_FIXED(T) CheckFixed_##T();
#define CHECK_VARIADIC(T) CheckVariadic_##T();

int main(void) {
  ALL_TYPES(CHECK_FIXED)
  UNPROMOTED_TYPES(CHECK_VARIADIC)
  for (int i = 0; i < 20; ++i) {
    const uint64_t x = Random();
    Observe(Widen(x, x, x, x, x & 1, x, x >> 8, x & 2, x));
  }
  Report("extension");
  VariadicAfterStackArguments(CROWD_VALUES, 6, 7, 7.5, 8.5, 8L, 9.5, 9L, 10.5);
  PassList(3, 1L, 0.5, 2L, 1.5, 3L, 2.5);
  ReportCallee("lists");
  PrintTwice("%s %d %ld\n", "no reals", -1, 1L << SCALED(40, 24));
  PrintTwice("%g %g %g %g %g %g %g %g %g %c\n", 1., 2., 3., 4., 5., 6., 7., 8., 9., 'x');
  Observe(UseEveryRegister(Reenter));
  Report("callee-saved registers");
  return 0;
}
