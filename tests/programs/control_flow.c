// Switches of every shape, computed goto, tail calls, and phis that permute their values.

#include "observe.h"

#define ARM(n) \
  Observe(n);  \
  break

OPAQUE void Dense(int64_t x) {
  switch ((int32_t)x) {
    case -3:
      ARM(1);
    case -2:
      Observe(2);
      __attribute__((fallthrough));
    case -1:
      ARM(3);
    case 0:
      ARM(4);
    case 2:
    case 5:
      ARM(5);
    case 3:
      return;
    case 6:
      ARM(6);
    default:
      ARM(7);
  }
  Observe(8);
}

OPAQUE void Sparse(int64_t x) {
  switch (x) {
    case INT64_MIN:
      ARM(1);
    case INT32_MIN:
      ARM(2);
    case -100:
      ARM(3);
    case 7:
      ARM(4);
    case 100 ... 140:
      ARM(5);
    case 1000 ... 100000:
      ARM(6);
    case 1ll << 31:
      ARM(7);
    case 1ll << 32:
      ARM(8);
    case (1ll << 32) + 1:
      ARM(9);
    case (1ll << 32) + 2:
      ARM(10);
    case (1ll << 32) + 3:
      ARM(11);
    case (1ll << 32) + 4:
      ARM(12);
    case INT64_MAX:
      ARM(13);
  }
}

// The cases straddle the point where the type wraps, whether it is read as signed or unsigned.
#define DEFINE_WRAPPING(name, T, top) \
  OPAQUE void name(int64_t x) {       \
    switch ((T)x) {                   \
      case (T)((top) - 2):            \
        ARM(1);                       \
      case (T)((top) - 1):            \
        ARM(2);                       \
      case (T)(top):                  \
        ARM(3);                       \
      case (T)((top) + 1):            \
        ARM(4);                       \
      case (T) - 2:                   \
        ARM(5);                       \
      case (T) - 1:                   \
        ARM(6);                       \
      case 0:                         \
        ARM(7);                       \
      case 1:                         \
        ARM(8);                       \
    }                                 \
  }

DEFINE_WRAPPING(Wrapping8, uint8_t, 128)
DEFINE_WRAPPING(Wrapping32, int32_t, 1ul << 31)
DEFINE_WRAPPING(Wrapping64, uint64_t, 1ull << 63)
#ifndef SMALL_MACHINE
DEFINE_WRAPPING(Wrapping5, _BitInt(5), 16)
DEFINE_WRAPPING(Wrapping128, __int128_t, (__int128_t)1 << 64)
#endif

OPAQUE void Exhaustive(int64_t x) {
  switch (x & 3) {
    case 0:
      ARM(4);
    case 1:
      Observe(3);
      ARM(3);
    case 2:
      return;
    case 3:
      ARM(x);
    default:
      __builtin_unreachable();
  }
}

// Position-independent code turns this into a table of relative pointers.
OPAQUE const char* Name(unsigned x) {
  switch (x) {
    case 0:
      return "none";
    case 1:
      return "one";
    case 2:
      return "a pair";
    case 3:
      return "a few";
    default:
      return "many";
  }
}

OPAQUE uint64_t Interpret(const unsigned char* code) {
  static const void* const kHandlers[] = {&&halt, &&add, &&swap, &&repeat};
  static const int kDistances[] = {&&halt - &&halt, &&add - &&halt};
  uint64_t a = 1, b = 2;
  int turns = 20;
  goto* kHandlers[*code++];
add:
  a += b;
  goto* kHandlers[*code++];
swap: {
  const uint64_t old = a;
  a = b;
  b = old;
  goto* kHandlers[*code++];
}
repeat:
  code -= 3;
  goto*(&&halt + kDistances[--turns > 0]);
halt:
  return a * 1000003 + b;
}

OPAQUE void Permute(int turns, uint64_t a, uint64_t b, uint64_t c, double x, double y) {
  uint64_t previous = 0;
  // The second entry makes the loop irreducible.
  if (turns & 1) goto middle;
  while (turns-- > 0) {
    previous = a, a = b, b = c, c = previous;
  middle:;
    const double old = x;
    x = y, y = old;
    if (a % 5 == 0) Observe(b++);
  }
  Observe(a + 10 * b + 100 * c + 1000 * previous);
  OBSERVE_REAL(x - y);
}

// Millions of frames would overflow the stack. The arguments rotate through registers and memory.
#ifdef __s390x__
// One of the argument registers belongs to the caller, so no jump can take this many.
#define MUSTTAIL
#define DEPTH 2000
#elif defined __riscv && __riscv_xlen == 32
// llc makes no jump that has arguments on the stack.
#define MUSTTAIL
#define DEPTH 2000
#elif defined SMALL_MACHINE
// Most of AVR's argument registers belong to the caller.
#define MUSTTAIL
#define DEPTH 20
#else
#define MUSTTAIL __attribute__((musttail))
#define DEPTH 2000000
#endif
#define PARAMETERS long n, long a, long b, long c, long d, long e, long f, long g, double x
long Pong(PARAMETERS);
OPAQUE long Ping(PARAMETERS) {
  if (n == 0) return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + (long)x;
  MUSTTAIL return Pong(n - 1, g, a, b, c, d, e, f, x + 1);
}
OPAQUE long Pong(PARAMETERS) {
  long (*const next)(PARAMETERS) = HIDE(&Ping);
  MUSTTAIL return next(n, a + 1, b, c, d, e, g, f, x);
}

// Calls in tail position that need more stack arguments, or another extension, than they were
// given.
OPAQUE long Spread(long a) { return Ping(0, a, 1, 2, 3, 4, 5, a, 6); }
OPAQUE int8_t Narrow(int x) { return (int8_t)x; }
OPAQUE uint8_t Reextend(int x) { return (uint8_t)Narrow(x); }

static void CheckSwitch(const char* name, void (*function)(int64_t)) {
  static const uint64_t kCentres[] = {0,          1000,      100000, 1ull << 31, -(1ull << 31),
                                      1ull << 32, 1ull << 63};
  for (int i = 0; i < COUNT(kCentres); ++i) {
    for (int step = -150; step < 150; ++step) {
      function((int64_t)(kCentres[i] + step));
      Observe(0);
    }
  }
  Report(name);
}

#define CHECK_SWITCH(function) CheckSwitch(#function, function)

int main(void) {
  CHECK_SWITCH(Dense);
  CHECK_SWITCH(Sparse);
  CHECK_SWITCH(Wrapping8);
  CHECK_SWITCH(Wrapping32);
  CHECK_SWITCH(Wrapping64);
#ifndef SMALL_MACHINE
  CHECK_SWITCH(Wrapping5);
  CHECK_SWITCH(Wrapping128);
#endif
  CHECK_SWITCH(Exhaustive);
  for (unsigned i = 0; i < 5; ++i) puts(Name(i));
  Observe(Interpret((const unsigned char[]){2, 1, 2, 1, 3}));
  Report("computed goto");
  for (int turns = 0; turns < 9; ++turns) Permute(turns, 3, 4, 5, 0.5, 8);
  Report("phis");
  printf("tail calls %ld %ld %d\n", Ping(DEPTH, 1, 2, 3, 4, 5, 6, 7, 0), Spread(9), Reextend(-2));
  return 0;
}
