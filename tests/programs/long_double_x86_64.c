// The x87's extended precision: every operation, and every way of passing it.

#include <complex.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "real_operations.h"

// The name is a parameter of those macros.
#undef I

typedef long double Real;
typedef long double complex Complex;

// Six of its sixteen bytes are padding, and a double would hide eleven bits.
static void ObserveReal(Real value) {
  if (value != value) return Observe(1);
  ObserveBytes(&value, 10);
}
#undef OBSERVE_REAL
#define OBSERVE_REAL(value) ObserveReal(value)

DEFINE_REAL(Real)

OPAQUE Real Mixed(int a, Real b, double c, Real d, long e, long f, long g, long h, long i, long j,
                  Real k) {
  return a - b / c + d * e - f + g * h - i * j + k;
}

OPAQUE Real Sum(int count, ...) {
  va_list list;
  va_start(list, count);
  Real sum = 0;
  while (count-- > 0) {
    sum += va_arg(list, Real);
    sum *= va_arg(list, double);
  }
  va_end(list);
  return sum;
}

OPAQUE Complex Rotate(Complex z, Complex by) { return z * by / (by + 2) - conjl(z); }
OPAQUE Real Third(Real x) { return Observe(3), x / 3; }
OPAQUE Real Forward(Real x) { return Third(x + 1); }

// A result that is left on the x87's stack makes the ninth a NaN.
OPAQUE Real DropResults(Real x) {
  for (int i = 0; i < 20; ++i) {
    Third(x);
    Rotate(x, i);
    x += creall(Rotate(x, 1)) - cimagl(Rotate(i, 1.0i));
  }
  return x;
}

// More values than registers, alive across calls.
OPAQUE Real Crowd(const Real* p) {
#define SIX(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5)
#define ALL(X) SIX(X, 1) SIX(X, 2) SIX(X, 3)
#define DECLARE(n) const Real v##n = p[n % 3] / n;
#define USE(n) sum = Third(sum) * v##n + v##n;
  ALL(DECLARE)
  Real sum = 0;
  ALL(USE)
  ALL(USE)
  return sum;
}

OPAQUE Real FromWide(_BitInt(200) value) { return value; }
OPAQUE _BitInt(200) ToWide(Real value) { return value; }
OPAQUE Real ThroughQuad(Real value) { return (__float128)value / 7; }

static const Real kTable[] = {0.1L, -1e4000L, 3.3621031431120935063e-4932L / 8};
static volatile Real device;

int main(void) {
  Check_Real();

  ObserveReal(Mixed(1, 0.1L, 3, 0.7L, 4, 5, 6, 7, 8, 9, 0.3L));
  ObserveReal(Sum(3, 0.1L, 2.0, 0.2L, 3.0, 0.3L, 4.0));
  ObserveReal(Forward(4));
  ObserveReal(DropResults(0.1L));
  ObserveReal(Crowd((Real[]){0.1L, 7, -9}));
  const Complex z = cexpl(Rotate(1 + 2.0i, 0.1L - 1.0i));
  ObserveReal(creall(z));
  ObserveReal(cimagl(z));
  Report("calls");

  for (int i = 0; i < COUNT(kTable); ++i) {
    device = kTable[i];
    int exponent;
    Real whole;
    const Real x = device;
    const Real results[] = {sinl(x),        powl(x, 3),           __builtin_powil(x, i - 1),
                            ldexpl(x, -5),  frexpl(x, &exponent), modfl(x, &whole),
                            ThroughQuad(x), strtold("0.1", NULL), fpclassify(x)};
    for (int k = 0; k < COUNT(results); ++k) ObserveReal(results[k]);
    Observe(exponent);
    ObserveReal(whole);
    ObserveReal(FromWide(ToWide(-0x1.23456789abcdef02p150L * (i + 1)) + i));
    printf("%La %.21Lg\n", x, x);
  }
  Report("library");
  return 0;
}
