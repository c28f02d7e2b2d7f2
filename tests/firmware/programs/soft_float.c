// Reals without a floating-point unit: the run-time ABI's calls, and what needs none.

#include <math.h>

#include "../../programs/observe.h"

#define DEFINE_TYPE(T, Other)                                                                 \
  OPAQUE void Calculate_##T(T a, T b) {                                                       \
    OBSERVE_REAL(a + b);                                                                      \
    OBSERVE_REAL(a - b);                                                                      \
    OBSERVE_REAL(a * b);                                                                      \
    OBSERVE_REAL(a / b);                                                                      \
    OBSERVE_REAL(-a);                                                                         \
    OBSERVE_REAL(__builtin_elementwise_abs(a));                                               \
    OBSERVE_REAL(__builtin_elementwise_copysign(a, b));                                       \
    OBSERVE_REAL(a < b ? a : b);                                                              \
  }                                                                                           \
  OPAQUE void Compare_##T(T a, T b) {                                                         \
    const int answers[] = {a == b,                                                            \
                           a != b,                                                            \
                           a<b, a <= b, a>                                                    \
                               b,                                                             \
                           a >= b,                                                            \
                           !(a < b),                                                          \
                           !(a <= b),                                                         \
                           !(a > b),                                                          \
                           !(a >= b),                                                         \
                           __builtin_isunordered(a, b),                                       \
                           !__builtin_isunordered(a, b),                                      \
                           __builtin_islessgreater(a, b),                                     \
                           !__builtin_islessgreater(a, b),                                    \
                           __builtin_isinf(a),                                                \
                           __builtin_isnormal(a)};                                            \
    ObserveBytes(answers, sizeof answers);                                                    \
    if (a >= b) Observe(1);                                                                   \
  }                                                                                           \
  OPAQUE void Convert_##T(T a, uint64_t n) {                                                  \
    OBSERVE_REAL((Other)a);                                                                   \
    OBSERVE_REAL((T)(int8_t)n);                                                               \
    OBSERVE_REAL((T)(int32_t)n);                                                              \
    OBSERVE_REAL((T)(uint32_t)n);                                                             \
    OBSERVE_REAL((T)(int64_t)n);                                                              \
    OBSERVE_REAL((T)n);                                                                       \
    if (a > -2e9 && a < 2e9) Observe((int32_t)a);                                             \
    if (a >= 0 && a < 4e9) Observe((uint32_t)a);                                              \
    if (a > -9e18 && a < 9e18) Observe((int64_t)a);                                           \
    if (a >= 0 && a < 18e18) Observe((uint64_t)a);                                            \
  }                                                                                           \
  static void Check_##T(void) {                                                               \
    static const T kValues[] = {0.0, -0.0, 1, -2.75, 1e-40, 3e9, -5e15, 1e19, INFINITY, NAN}; \
    for (int i = 0; i < COUNT(kValues) * COUNT(kValues); ++i)                                 \
      Calculate_##T(kValues[i / COUNT(kValues)], kValues[i % COUNT(kValues)]);                \
    Report(#T " arithmetic");                                                                 \
    for (int i = 0; i < COUNT(kValues) * COUNT(kValues); ++i)                                 \
      Compare_##T(kValues[i / COUNT(kValues)], kValues[i % COUNT(kValues)]);                  \
    Report(#T " comparisons");                                                                \
    for (int i = 0; i < COUNT(kValues); ++i) Convert_##T(kValues[i], Random());               \
    Report(#T " conversions");                                                                \
  }

DEFINE_TYPE(float, double)
DEFINE_TYPE(double, float)

int main(void) {
  Check_float();
  Check_double();
  return 0;
}
