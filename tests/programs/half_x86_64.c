// Half precision, which is computed in single.

#include "observe.h"

typedef _Float16 Half;
typedef struct {
  Half x, y, z;
} Triple;

static void ObserveHalf(Half value) {
  if (value != value) return Observe(1);
  ObserveBytes(&value, sizeof value);
}

static const Half kHalves[] = {0, -0.0, 1, -2.5, 0.1, 1023.5, 65504, 6e-8, __builtin_inff16()};

OPAQUE void Compute(Half a, Half b) {
  const Half results[] = {a + b,
                          a - b,
                          a * b,
                          a / b,
                          -a,
                          a < b ? a : b,
                          __builtin_fabsf16(a),
                          __builtin_copysignf16(a, b),
                          __builtin_elementwise_sqrt(a),
                          __builtin_elementwise_floor(a),
                          (double)a / 3 + b,
                          (long double)a / 7};
  for (int i = 0; i < COUNT(results); ++i) ObserveHalf(results[i]);
  Observe((a == b) + 2 * (a >= b) + 4 * __builtin_isinf(a) + 8 * __builtin_isnormal(b));
  if (__builtin_isfinite(a)) Observe((int)a + (long)a);
}

OPAQUE Half FromInteger(long value) { return value; }
OPAQUE Triple Spread(Triple t, _Complex _Float16 z) {
  return (Triple){t.z, __real__ z, t.x + __imag__ z};
}
OPAQUE Half Tenth(Half a, Half b, Half c, Half d, Half e, Half f, Half g, Half h, Half i, Half j) {
  return j - i + a;
}

int main(void) {
  for (int i = 0; i < COUNT(kHalves); ++i) {
    for (int j = 0; j < COUNT(kHalves); ++j) Compute(kHalves[i], kHalves[j]);
  }
  Report("operations");
  for (long value = 1; value < 1L << 40; value = value * -3 + 1) ObserveHalf(FromInteger(value));
  const Triple t = Spread((Triple){1, 2, 3}, 4 + 5i);
  printf("%g %g %g %g\n", (double)t.x, (double)t.y, (double)t.z,
         (double)Tenth(1, 2, 3, 4, 5, 6, 7, 8, 9, 20));
  Report("conversions");
  return 0;
}
