// Code that repeats, and so is shared when optimising for size, and code that has shorter forms.

#include <setjmp.h>

#include "observe.h"

#define SMALL OPAQUE __attribute__((minsize))

typedef struct {
  int32_t tag;
  int32_t references;
  int64_t count;
  int16_t half;
  int8_t byte;
  int8_t spare[5];  // So that it has one size on every machine.
} Cell;

static Cell cells[4];
static volatile int32_t device;
static jmp_buf escape;

OPAQUE void Release(Cell* cell) { Observe(cell - cells); }
OPAQUE int32_t Note(int32_t value) {
  Observe(value);
  return value * 3 + 1;
}
OPAQUE __attribute__((noreturn)) void Fail(int code, int32_t detail) {
  Observe(detail);
  longjmp(escape, code);
}

// Each case ends in the same branches, calls and volatile stores. The assembly keeps clang from
// joining them first.
#define ASSIGN(name, value)                             \
  do {                                                  \
    __asm__ volatile("" : : "i"(name));                 \
    cell->tag = (value);                                \
    if (--cell->references == 0) Release(cell);         \
    for (int i = 0; i < (b & 3); ++i) device = Note(i); \
    if (cell->byte++ < 0) device = b;                   \
  } while (0)

SMALL int32_t Interpret(int operation, Cell* cell, int32_t a, int32_t b) {
  switch (operation) {
    case 0:
      ASSIGN(0, a ^ b);
      break;
    case 1:
      ASSIGN(1, a & b);
      break;
    case 2:
      ASSIGN(2, a | b);
      break;
    case 3:
      ASSIGN(3, a >> 3);
      return Note(b);
    case 4:
      ASSIGN(4, ~a);
      return Note(b);
    case 5:
      if (a & 1) Fail(1, a);
      break;
    case 6:
      if (a & 2) Fail(1, b);
      break;
    default:
      break;
  }
  return device;
}

// The compares differ, and the branches after them do not.
SMALL void Choose(int which, int32_t a, int32_t b) {
  if (which) {
    Note(1);
    if (a < b) device = 1;
  } else {
    Note(2);
    if (b < a) device = 1;
  }
}

#define ZERO_AND_SIGN(type, name, expression)         \
  OPAQUE type name(type a, type b, type* out) {       \
    const type result = (expression);                 \
    *out = result;                                    \
    if (result == 0) Note(0);                         \
    return result;                                    \
  }                                                   \
  OPAQUE type name##Sign(type a, type b, type* out) { \
    const type result = (expression);                 \
    *out = result;                                    \
    if (result > 0) Note(1);                          \
    return result;                                    \
  }
#define FLAG_SETTERS(type, Unsigned, bits)                                     \
  ZERO_AND_SIGN(type, Sum##bits, (Unsigned)a + b)                              \
  ZERO_AND_SIGN(type, Less##bits, (Unsigned)a - 1)                             \
  ZERO_AND_SIGN(type, More##bits, (Unsigned)a + 1)                             \
  ZERO_AND_SIGN(type, Both##bits, a& b)                                        \
  ZERO_AND_SIGN(type, Masked##bits, a & 0x80000001u)                           \
  ZERO_AND_SIGN(type, Shifted##bits, (Unsigned)a << 1)                         \
  static void TryFlags##bits(type a, type b) {                                 \
    static type (*const kAll[])(type, type, type*) = {                         \
        Sum##bits,    Sum##bits##Sign,    Less##bits,    Less##bits##Sign,     \
        More##bits,   More##bits##Sign,   Both##bits,    Both##bits##Sign,     \
        Masked##bits, Masked##bits##Sign, Shifted##bits, Shifted##bits##Sign}; \
    type out;                                                                  \
    for (int i = 0; i < COUNT(kAll); ++i) Observe(kAll[i](a, b, &out));        \
  }
FLAG_SETTERS(int32_t, uint32_t, 32)
FLAG_SETTERS(int64_t, uint64_t, 64)

// The sum is wide, and only its lower half is tested.
OPAQUE void LowHalfOfSum(uint64_t a, uint64_t b, uint64_t* out) {
  if ((uint32_t)(*out = a + b) == 0) Note(2);
}

OPAQUE void Count(Cell* up, Cell* down) {
  ++up->references, ++up->count, ++up->half, ++up->byte;
  --down->references, --down->count, --down->half, --down->byte;
}

OPAQUE void TestBits(const Cell* cell, uint64_t word) {
  if (cell->tag & 0x80) Note(3);
  if (cell->count & 1) Note(4);
  if (word & 0x40000000) Note(5);
  if (word & 0x80000000) Note(6);
  if ((uint32_t)word & 0x200) Note(7);
}

SMALL uint64_t Rotate(uint64_t a, uint64_t b) {
  return (a << 31 | a >> 33) ^ (b << 32 | b >> 32) ^ (a << 45 | b >> 19);
}

typedef uint64_t Pair __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));

// Some halves of these factors are zero, and in the last only nearly so.
OPAQUE void MultiplyHalves(Pair* p) {
  const Words words = (Words)p[0];
  p[1] *= (Pair)__builtin_shufflevector(words, (Words){0}, 1, 4, 3, 4);
  p[2] *= (Pair){0x9e3779b1ull << 32, 5ull << 32};
  p[3] *= (Pair)__builtin_shufflevector(words & (Words){0, UINT32_MAX, 1, 0xff}, words, 1, 0, 3, 0);
  p[4] *= (Pair)__builtin_shufflevector(words & (Words){0, UINT32_MAX, 1, 0xff}, words, 1, 0, 3, 2);
}

OPAQUE void MultiplyNearPowers(uint64_t a) {
  Observe((uint8_t)(a * 127));
  Observe((uint16_t)(a * 257));
  Observe((uint32_t)a * 33);
  Observe((uint32_t)a * 0x7fffffff);
  Observe(a * 15);
  Observe(a * 0x100000001);
  Observe(a * INT64_MAX);
}

OPAQUE void WithConstants(const Cell* cell) {
  Observe((uint32_t)cell->tag + 0x80000000u);
  Observe((uint64_t)cell->count + 0x80000000u);
  Observe(cell->count ^ -5);
  Observe(cell->count | 0x7fffffff);
  Observe(cell->count & 0xfffffff0u);
}

int main(void) {
  for (volatile int round = 0; round < SCALED(200, 64); ++round) {
    Cell* cell = &cells[round % 4];
    Randomise(cell, sizeof *cell);
    cell->references = round % 3;
    const int32_t a = (int32_t)Random(), b = (int32_t)Random();
    if (setjmp(escape) == 0) Observe(Interpret(round % 8, cell, a, b));
    Choose(round & 1, (int32_t)Random(), 0);
    Observe(device);
    Pair pairs[5];
    Randomise(pairs, sizeof pairs);
    MultiplyHalves(pairs);
    ObserveBytes(pairs, sizeof pairs);
    WithConstants(cell);
    MultiplyNearPowers(Random());
    ObserveBytes(cells, sizeof cells);
  }
  Report("shared tails");

  static const int64_t kEdges[] = {0,         1,      -1,    INT32_MAX, INT32_MIN, 1ll << 31,
                                   1ll << 32, 0x7fff, 0x280, INT64_MAX, INT64_MIN};
  for (int i = 0; i < COUNT(kEdges); ++i) {
    for (int j = 0; j < COUNT(kEdges); ++j) {
      uint64_t sum;
      TryFlags32((int32_t)kEdges[i], (int32_t)kEdges[j]);
      TryFlags64(kEdges[i], kEdges[j]);
      LowHalfOfSum(kEdges[i], kEdges[j], &sum);
      TestBits(&(Cell){.tag = (int32_t)kEdges[i], .count = kEdges[i]}, kEdges[j]);
      Observe(Rotate(kEdges[i] ^ Random(), kEdges[j]));
    }
    cells[0] = cells[1] = (Cell){.references = kEdges[i] & 0xffff,
                                 .count = kEdges[i] & 0xffffffff,
                                 .half = kEdges[i],
                                 .byte = kEdges[i]};
    Count(&cells[0], &cells[1]);
    for (int j = 0; j < 2; ++j)
      Observe(cells[j].references + cells[j].count + cells[j].half + cells[j].byte);
  }
  Report("short forms");
  return 0;
}
