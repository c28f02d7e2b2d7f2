// The half of the AAPCS test that receives arguments and returns results.

#include "../../../programs/observe.h"
#include "interface.h"

// Overwriting a parameter must leave the caller's value alone.
#define RECEIVE(others)                                       \
  Observe(others);                                            \
  Observe((uintptr_t)HIDE(&value) % _Alignof(typeof(value))); \
  ObserveBytes(&value, sizeof value);                         \
  Randomise(HIDE(&value), sizeof value)

#define DEFINE(T)                                                                     \
  void After0_##T(T value, int last) { RECEIVE(last); }                               \
  void After1_##T(int a, T value, int last) { RECEIVE(a + 5 * last); }                \
  void After2_##T(int a, int b, T value, int last) { RECEIVE(a + 2 * b + 5 * last); } \
  void After3_##T(int a, int b, int c, T value, int last) {                           \
    RECEIVE(a + 2 * b + 3 * c + 5 * last);                                            \
  }                                                                                   \
  void After5_##T(int64_t a, int64_t b, int c, T value, int last) {                   \
    RECEIVE(a + 2 * b + 3 * c + 5 * last);                                            \
  }                                                                                   \
  T Second_##T(T first, T second) {                                                   \
    ObserveBytes(&first, sizeof first);                                               \
    return second;                                                                    \
  }                                                                                   \
  void Variadic_##T(int count, ...) {                                                 \
    va_list list;                                                                     \
    va_start(list, count);                                                            \
    for (int i = 0; i < count; ++i) {                                                 \
      T value = va_arg(list, T);                                                      \
      RECEIVE(va_arg(list, int));                                                     \
    }                                                                                 \
    va_end(list);                                                                     \
  }                                                                                   \
  void VariadicAfter_##T(T value, int count, ...) {                                   \
    va_list list;                                                                     \
    va_start(list, count);                                                            \
    ReadList(count, list);                                                            \
    va_end(list);                                                                     \
    RECEIVE(count);                                                                   \
  }

TYPES(DEFINE)

int Widen(int8_t a, uint8_t b, int16_t c, uint16_t d, int8_t e, uint16_t f, float g) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + (int)g;
}

void ReadList(int count, va_list list) {
  for (int i = 0; i < count; ++i) {
    Observe(va_arg(list, int));
    Observe(va_arg(list, int64_t));
    OBSERVE_REAL(va_arg(list, double));
  }
}

void ReportCallee(const char* name) { Report(name); }
