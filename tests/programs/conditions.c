// Compares that take an operand from memory, and branches on booleans that are not all compares.

#include <stdbool.h>

#include "observe.h"

static const uint64_t kEdges[] = {0,       1,       63,        0x7F,       0x80,
                                  0xFF,    0x100,   0x7FFF,    0x8000,     0xFFFF,
                                  0x10000, 0x1003F, 1ul << 31, 1ull << 32, -1ull};

// Some of these fit the narrow operand, and some do not.
#define MASKS(X, T) X(T, 0x3F) X(T, 0xFF) X(T, 0x8001) X(T, 0x1FFFF) X(T, 0xFFFFFFF0)

#define COMPARE_MASKED(T, mask)                    \
  {                                                \
    const uint32_t index = (value + 1) & mask;     \
    Observe(index == *cell);                       \
    Observe(index < *cell);                        \
    Observe(*cell <= index);                       \
    Observe((int32_t)index > (int32_t)(T)(*cell)); \
    Observe(index);                                \
  }

#define DEFINE_NARROW(T)                                                        \
  OPAQUE void Narrow_##T(volatile T* cell, volatile T* other, uint32_t value) { \
    MASKS(COMPARE_MASKED, T)                                                    \
    const T first = *cell, second = *other;                                     \
    Observe(second < first);                                                    \
    Observe(*cell < *other);                                                    \
    Observe(*cell >= (T)value);                                                 \
    Observe((T)value > *cell);                                                  \
    Observe(*cell == (value & *other << 4));                                    \
  }
DEFINE_NARROW(uint8_t)
DEFINE_NARROW(uint16_t)

#define DEFINE_TEST(T)                             \
  OPAQUE void Test_##T(volatile T* port, T mask) { \
    Observe((*port & mask) != 0);                  \
    Observe((mask & *port) < 0);                   \
    Observe((*port & mask) > 0);                   \
  }
DEFINE_TEST(int32_t)
DEFINE_TEST(int64_t)

OPAQUE int HighestBits(uint32_t a, uint64_t b) {
  return (31 - __builtin_clz(a | 1)) * 64 + (63 - __builtin_clzll(b | 1));
}

OPAQUE bool IsOdd(uint32_t value) { return value % 2; }

OPAQUE void Joined(uint32_t a, uint32_t b, bool flag) {
  const bool odd = IsOdd(a);
  if (odd & (a < b)) Observe(1);
  if (!odd | (a == b)) Observe(2);
  if ((flag & (a > 100)) | (odd & (b < 200))) Observe(3);
  if ((((((flag & (a != 1)) | (b == 63)) & (a != b)) | (b == 0x80)) & (a != 0xFF)) | odd)
    Observe(4);
  // Only the lowest bit of this one counts.
  if (b & (a < b)) Observe(5);
}

int main(void) {
  for (int i = 0; i < COUNT(kEdges); ++i) {
    for (int j = 0; j < COUNT(kEdges); ++j) {
      const uint64_t a = kEdges[i], b = kEdges[j];
      Narrow_uint8_t(&(uint8_t){a}, &(uint8_t){b}, b - 1);
      Narrow_uint16_t(&(uint16_t){a}, &(uint16_t){b}, b - 1);
      Test_int32_t(&(int32_t){a}, b);
      Test_int64_t(&(int64_t){a}, b);
      Observe(HighestBits(a, b));
      Joined(a, b, (i + j) % 3);
    }
    Report("conditions");
  }
  return 0;
}
