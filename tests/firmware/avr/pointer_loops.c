// Loops that step pointers up and down, with more pointers than X, Y and Z.

#include "../../programs/observe.h"

enum { kCount = 70 };

static uint8_t memory[3 * kCount * sizeof(uint64_t)];

// Each is a function of three pointers to the starts of arrays, and of a count that is not zero.
// clang-format off
#define LOOPS(X, T)                                                                        \
  X(T, Fill, while (n--) *a++ = (T)0x8877665544332211)                                     \
  X(T, Add, while (n--) *a++ = *b++ + *c++)                                                \
  X(T, Reverse, b += n; do *a++ = *--b; while (--n))                                       \
  X(T, Backward, a += n; b += n; while (n--) *--a ^= *--b)                                 \
  X(T, InPlace, for (T* end = a + n; a != end; ++a) *a += *a >> 1)                         \
  X(T, Overlap, for (T* to = a + 1; --n;) *to++ += *a++)                                   \
  X(T, Stride, for (n /= 3; n--; a += 3, b += 2) *a = b[1] - b[0])                         \
  X(T, Sometimes, while (n--) { const T x = *b++; if (x & 1) *a++ = x; else *c++ = ~x; })  \
  X(T, OldPointer, while (n--) { T* old = b++; *a++ = *old; if (*old & 2) *old = *c; })    \
  X(T, Search, T* p = a; while (--n && (*p++ & 7) != 5) {} *b = p - a)                     \
  X(T, Volatile, volatile T* from = b; volatile T* to = a + n; while (n--) *--to = *from++) \
  X(T, Five, T* d = a + n; T* e = b + n; for (n /= 2; n--;) { *a++ += *--e; *--d -= *b++ ^ *c++; })
// clang-format on

#define DEFINE_LOOP(T, name, ...) \
  OPAQUE void name##_##T(T* a, T* b, T* c, uint8_t n) { __VA_ARGS__; }

#define CHECK_LOOP(T, name, ...)                      \
  for (uint8_t n = 1; n <= kCount; n += kCount - 1) { \
    T(*const arrays)[kCount] = (T(*)[kCount])memory;  \
    Randomise(arrays, 3 * sizeof *arrays);            \
    name##_##T(arrays[0], arrays[1], arrays[2], n);   \
    ObserveBytes(arrays, 3 * sizeof *arrays);         \
  }                                                   \
  Report(#name " " #T);

#define TYPES(X) LOOPS(X, uint8_t) LOOPS(X, uint16_t) LOOPS(X, uint32_t) LOOPS(X, uint64_t)
TYPES(DEFINE_LOOP)

// `ld r26, X+` and `st X+, r26` are undefined, so these must not use them.
OPAQUE void** Follow(void** link, uint8_t steps) {
  while (steps--) link = *link;
  return link;
}

OPAQUE void PointAtSelves(void** cell, uint8_t count) {
  for (; count--; ++cell) *cell = cell;
}

int main(void) {
  TYPES(CHECK_LOOP)
  static void* cells[200];
  PointAtSelves(cells, COUNT(cells));
  for (int i = 0; i < COUNT(cells); ++i)
    cells[i] = cells + ((void**)cells[i] - cells + 77) % COUNT(cells);
  printf("links %d\n", (int)(Follow(cells, 33) - cells));
  return 0;
}
