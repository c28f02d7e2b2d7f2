// Frames beyond the 63 bytes that ldd reaches and the 255 that one byte counts, frames of variable
// size, variable arguments, and setjmp.

#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>

#include "../../programs/observe.h"

OPAQUE void Fill(void* object, size_t size) { Randomise(object, size); }

OPAQUE uint32_t TakeStackArguments(uint64_t a, uint64_t b, uint32_t c, uint8_t d, uint16_t e) {
  return a + 3 * b + 5 * c + 7 * d + 9 * e;
}

// There are more values than registers, so spills and reloads fall between the bytes of the
// additions. The array puts the spill slots, or else the incoming arguments, out of reach.
#define DEFINE_FRAME(name, size)                                                      \
  OPAQUE uint32_t name(uint8_t n, uint64_t a, uint32_t b, uint32_t c, uint8_t last) { \
    uint8_t array[size];                                                              \
    volatile uint32_t word = b;                                                       \
    Fill(array, sizeof array);                                                        \
    uint32_t d = Random(), e = Random(), f = Random(), g = Random(), h = Random();    \
    for (uint8_t i = 0; i < n; ++i) {                                                 \
      a += h, b -= a, c += b + array[0], d -= c, e += d + last, f -= e, g += f;       \
      h += g + (b < e) + array[sizeof array - 1 - i] + word;                          \
      if (i % 2) word = TakeStackArguments(a, b, c, i, d);                            \
      array[sizeof array - 1] = h;                                                    \
    }                                                                                 \
    ObserveBytes(array, sizeof array);                                                \
    return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;                                             \
  }

#define FRAMES(X) \
  X(Near, 5)      \
  X(Across63, 40) \
  X(Beyond63, 64) X(Across255, 230) X(Beyond255, 256) X(Large, 5000) X(Variable, n + 300)
FRAMES(DEFINE_FRAME)

// The last word straddles the limit by each number of bytes.
#define DEFINE_EDGE(size)                  \
  OPAQUE uint32_t Edge##size(uint32_t x) { \
    volatile struct {                      \
      uint8_t bytes[size - 4];             \
      uint32_t last;                       \
    } local;                               \
    local.bytes[0] = x >> 8;               \
    local.last = x;                        \
    return local.last + local.bytes[0];    \
  }
#define EDGES(X) X(5) X(6) X(7) X(61) X(62) X(63) X(64) X(65) X(66) X(67) X(255) X(256) X(257)
EDGES(DEFINE_EDGE)

// Unless each turn gives its arrays back, this needs more memory than there is.
OPAQUE void ArraysInLoop(int size) {
  for (int turn = 0; turn < 300; ++turn) {
    uint8_t outer[size + turn];
    Fill(outer + size + turn - 2, 2);
    {
      uint16_t inner[turn % 3 + 1][3];
      Fill(inner, sizeof inner);
      Observe(TakeStackArguments(1, 2, inner[0][2], outer[size + turn - 1], turn));
      ObserveBytes(inner, sizeof inner);
    }
    Observe(outer[size + turn - 2]);
  }
}

OPAQUE void Allocate(uint8_t size) {
  uint8_t* pieces[5];
  for (int i = 0; i < COUNT(pieces); ++i) {
    Fill(pieces[i] = alloca(size + i), size + i);
    Observe(TakeStackArguments(i, size, 3, 4, 5));
  }
  for (int i = 0; i < COUNT(pieces); ++i) ObserveBytes(pieces[i], size + i);
}

OPAQUE void ReadList(const char* kinds, va_list list) {
  for (; *kinds; ++kinds) {
    if (*kinds == 'i') Observe(va_arg(list, int));
    if (*kinds == 'l') Observe(va_arg(list, long));
    if (*kinds == 'q') Observe(va_arg(list, long long));
    if (*kinds == 'd') OBSERVE_REAL(va_arg(list, double));
    if (*kinds == 's') Observe(strlen(va_arg(list, const char*)));
  }
}

// Here even the named arguments are on the stack.
OPAQUE uint32_t Variadic(uint8_t byte, uint32_t word, const char* kinds, ...) {
  uint8_t padding[100];
  Fill(padding, sizeof padding);
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  ReadList(kinds, list);
  const int first = va_arg(copy, int);
  va_end(copy);
  va_end(list);
  return byte + word + first + padding[99];
}

static jmp_buf landing;

OPAQUE void Leap(int depth, int value) {
  uint8_t padding[depth * 40 + 1];
  Fill(padding, sizeof padding);
  if (depth == 0) longjmp(landing, value);
  Leap(depth - 1, value);
  ObserveBytes(padding, sizeof padding);
}

// The values made before setjmp look dead once Leap's path is taken, but their slots are not free.
OPAQUE void ReturnTwice(void) {
  const uint32_t a = Random(), b = Random(), c = Random(), d = Random(), e = Random(), f = Random();
  volatile int leaps = 0;
  if (setjmp(landing) != 3) {
    const uint32_t p = Random(), q = Random(), r = Random(), s = Random(), t = Random();
    Leap(4, ++leaps);
    Observe(p * q + r * s + t);
    return;
  }
  Observe(a * b + c * d + e * f + leaps);
}

#define CHECK_FRAME(name, size)                       \
  Observe(name(5, -1, 0xFFFFFFFF, 0x80000000, 0xEE)); \
  Report(#name);
#define CHECK_EDGE(size) Observe(Edge##size(Random()));

int main(void) {
  FRAMES(CHECK_FRAME)
  EDGES(CHECK_EDGE)
  Report("edges");
  ArraysInLoop(200);
  Report("arrays in a loop");
  for (int size = 1; size < 256; size += 50) Allocate(size);
  Report("alloca");
  Observe(Variadic(200, 0x12345678, "i", (char)-3));
  Observe(Variadic(1, 2, "ilqdsiqqqqqqqq", 7, -8L, 0x1122334455667788, 1.5f, "text", -1, 1LL, 2LL,
                   3LL, 4LL, 5LL, 6LL, 7LL, -8LL));
  Report("variable arguments");
  ReturnTwice();
  Report("setjmp");
  return 0;
}
