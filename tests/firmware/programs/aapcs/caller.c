// The half of the AAPCS test that passes arguments and receives results.

#include "../../../programs/observe.h"
#include "interface.h"

#define DEFINE(T)                                                 \
  static void Check_##T(void) {                                   \
    T x[2];                                                       \
    Randomise(x, sizeof x);                                       \
    After0_##T(x[0], -1);                                         \
    After1_##T(1, x[1], -2);                                      \
    After2_##T(1, 2, x[0], -3);                                   \
    After3_##T(1, 2, 3, x[1], -4);                                \
    After5_##T(1LL << 40, -2, 3, x[0], -5);                       \
    ReportCallee(#T " arguments");                                \
    Variadic_##T(3, x[0], 1, x[1], (char)2, x[0], 3);             \
    VariadicAfter_##T(x[1], 2, 1, 1LL << 33, 0.5, 2, -7LL, 1.5f); \
    ReportCallee(#T " variadic arguments");                       \
    x[0] = Second_##T(x[0], x[1]);                                \
    ObserveBytes(x, sizeof x);                                    \
    Report(#T " results");                                        \
  }

TYPES(DEFINE)

#define CHECK(T) Check_##T();

int main(void) {
  TYPES(CHECK)
  for (int i = 0; i < 20; ++i) {
    const uint32_t x = Random();
    Observe(Widen(x, x, x, x, x >> 8, x >> 4, i * 1.5f));
  }
  Report("extension");
  return 0;
}
