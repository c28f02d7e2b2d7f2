// Structs as arguments and results: in registers up to 8 bytes for a result and 18 for arguments,
// and beyond that in memory.

#include "../../programs/observe.h"

#define DEFINE_SIZE(N)                                                         \
  typedef struct {                                                             \
    uint8_t bytes[N];                                                          \
  } Bytes##N;                                                                  \
  OPAQUE Bytes##N Blend##N(Bytes##N a, uint8_t index, Bytes##N b) {            \
    b.bytes[index] += a.bytes[N - 1];                                          \
    b.bytes[0] ^= a.bytes[index];                                              \
    Randomise(&a, sizeof a);                                                   \
    return b;                                                                  \
  }                                                                            \
  static void Check##N(void) {                                                 \
    Bytes##N values[3];                                                        \
    Randomise(values, sizeof values);                                          \
    values[2] = Blend##N(values[0], N / 2, Blend##N(values[1], 0, values[2])); \
    ObserveBytes(values, sizeof values);                                       \
    Report(#N " bytes");                                                       \
  }

#define SIZES(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(17) X(18) X(19) X(70)
SIZES(DEFINE_SIZE)

typedef struct {
  int8_t tag;
  uint32_t value;
  uint16_t low : 3, middle : 9, high : 4;
} Mixed;

typedef struct {
  Mixed first, second;
  const char* name;
} Nested;

OPAQUE Mixed Advance(Mixed mixed, int8_t step) {
  return (Mixed){mixed.tag - step, mixed.value * 3 + mixed.middle, mixed.high, mixed.value, step};
}

OPAQUE Nested Exchange(uint8_t step, Nested nested) {
  return (Nested){Advance(nested.second, step), nested.first, nested.name + 1};
}

OPAQUE _Complex float Rotate(_Complex float z, float scale) {
  return __builtin_complex(-__imag__ z * scale, __real__ z);
}

#define CHECK_SIZE(N) Check##N();

int main(void) {
  SIZES(CHECK_SIZE)
  Nested nested = {{-1, 0x12345678, 5, 300, 9}, {7, 99, 1, 511, 15}, "abcdefgh"};
  for (uint8_t step = 0; step < 5; ++step) {
    nested = Exchange(step, nested);
    const Mixed* mixed = &nested.first;
    printf("%d %lx %d %d %d %s\n", mixed->tag, mixed->value, mixed->low, mixed->middle, mixed->high,
           nested.name);
  }
  const _Complex float z = Rotate(Rotate(__builtin_complex(1.5f, 2.0f), 3), 0.5f);
  printf("complex %g %g\n", __real__ z, __imag__ z);
  return 0;
}
