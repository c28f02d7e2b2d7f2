// The half of the ABI test that receives arguments and returns results.

#include "../observe.h"
#include "interface.h"

static void ObserveCrowd(CROWD) {
  Observe(a + 2 * b + 3 * c + 4 * d + 5 * e);
  OBSERVE_REAL(p + 2 * q + 3 * r + 4 * s + 5 * t + 6 * u + 7 * v);
}

// Overwriting a parameter must leave the caller's value alone.
#define DEFINE_FIXED(T)                                                \
  T Second_##T(T first, T second) {                                    \
    ObserveBytes(&first, sizeof first);                                \
    Randomise(HIDE(&first), sizeof first);                             \
    return second;                                                     \
  }                                                                    \
  T Crowded_##T(CROWD, T first, int between, T second, double after) { \
    ObserveCrowd(a, b, c, d, e, p, q, r, s, t, u, v);                  \
    OBSERVE_REAL(between + after);                                     \
    return Second_##T(second, first);                                  \
  }

#define DEFINE_VARIADIC(T)                \
  T Variadic_##T(int count, ...) {        \
    va_list list;                         \
    va_start(list, count);                \
    T value;                              \
    for (int i = 0; i < count; ++i) {     \
      value = va_arg(list, T);            \
      ObserveBytes(&value, sizeof value); \
      Observe(va_arg(list, int));         \
      OBSERVE_REAL(va_arg(list, double)); \
    }                                     \
    va_end(list);                         \
    return value;                         \
  }

ALL_TYPES(DEFINE_FIXED)
UNPROMOTED_TYPES(DEFINE_VARIADIC)

long Widen(int8_t a, uint8_t b, int16_t c, uint16_t d, _Bool e, Int5 f, int8_t g, _Bool h,
           Uint37 i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + (long)i;
}

void VariadicAfterStackArguments(CROWD, long f, long g, double w, double x, ...) {
  va_list list;
  va_start(list, x);
  ObserveCrowd(a, b, c, d + f, e + g, p, q, r, s, t, u + w, v + x);
  ReadList(2, list);
  va_end(list);
}

void PrintTwice(const char* format, ...) {
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  vprintf(format, list);
  vprintf(format, copy);
  va_end(copy);
  va_end(list);
}

void ReadList(int count, va_list list) {
  for (int i = 0; i < count; ++i) {
    Observe(va_arg(list, long));
    OBSERVE_REAL(va_arg(list, double));
  }
}

uint64_t UseEveryRegister(uint64_t (*callback)(uint64_t)) {
  const uint64_t a = callback(1), b = callback(a), c = callback(b), d = callback(c);
  const uint64_t e = callback(d), f = callback(e), g = callback(f), h = callback(g);
  return ((((((h * a) ^ b) * c) ^ d) * e) ^ f) * g;
}

void ReportCallee(const char* name) { Report(name); }
