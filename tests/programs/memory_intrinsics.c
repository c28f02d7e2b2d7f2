// memcpy, memmove, memset and memcmp of constant sizes, which may be expanded in line.

#include "observe.h"

static _Alignas(16) unsigned char buffer[2400];

#define DEFINE_SIZE(N)                                                       \
  struct Bytes##N {                                                          \
    unsigned char bytes[N];                                                  \
  };                                                                         \
  OPAQUE void Move##N(unsigned char* near, unsigned char* far, int fill) {   \
    memcpy(far, near, N);                                                    \
    Observe(memcmp(far, near, N) == 0);                                      \
    memmove(near + 1, near, N);                                              \
    memmove(far, far + 3, N);                                                \
    Observe((memcmp(far, near, N) > 0) + far[N - 1]);                        \
    ObserveBytes(buffer, sizeof buffer);                                     \
    memset(near + 2, fill, N);                                               \
    memset(far + 1, 0xA5, N);                                                \
    near[N / 2] = 1;                                                         \
    memset(far + N / 2, 0, N / 2);                                           \
    *(volatile struct Bytes##N*)(buffer + 1800) = *(struct Bytes##N*)near;   \
    __builtin_memcpy_inline(near + N, "a constant source", N < 17 ? N : 17); \
  }

// clang-format off
#define SIZES(X)                                                                          \
  X(1) X(2) X(3) X(4) X(5) X(7) X(8) X(9) X(12) X(15) X(16) X(17) X(24) X(31) X(32) X(33) \
  X(48) X(63) X(64) X(65) X(100) X(128) X(129) X(256) X(500)
// clang-format on

SIZES(DEFINE_SIZE)

OPAQUE void MoveVariable(unsigned char* near, unsigned char* far, int size) {
  memcpy(far, near, size);
  memmove(near + 1, near, size);
  memset(far + size, size, size);
}

static void Check(const char* name, void (*move)(unsigned char*, unsigned char*, int)) {
  for (int offset = 0; offset < 17; offset += SCALED(1, 13)) {
    Randomise(buffer, sizeof buffer);
    move(buffer + 16 + offset, buffer + 1100 - offset, offset * 19);
    ObserveBytes(buffer, sizeof buffer);
  }
  Report(name);
}

#define CHECK_SIZE(N) Check(#N " bytes", Move##N);

int main(void) {
  SIZES(CHECK_SIZE)
  Check("variable", MoveVariable);
  return 0;
}
