// Frames whose slots lie beyond the reach of one load: 1,020 bytes on Thumb-1, 4,095 on Thumb-2.

#include "../../programs/observe.h"

OPAQUE void Fill(void* object, size_t size) {
  Observe((uintptr_t)object % 4);
  Randomise(object, size);
}

OPAQUE uint64_t TakeStackArguments(uint64_t a, uint64_t b, int c, uint64_t d) {
  return a + 3 * b + 5 * c + 7 * d;
}

// There are more wide values than registers, so spills and reloads fall between the halves of the
// additions. The outgoing block puts every spill slot far from sp, and the array does the same for
// the incoming arguments.
#define DEFINE_FRAME(name, size, array_size)                                                    \
  typedef struct {                                                                              \
    uint32_t words[size / 4];                                                                   \
  } name##Block;                                                                                \
  OPAQUE uint32_t Take##name(name##Block block) {                                               \
    return block.words[0] ^ block.words[size / 4 - 1];                                          \
  }                                                                                             \
  OPAQUE uint64_t name(int n, uint64_t a, uint64_t b, uint64_t c) {                             \
    static name##Block block;                                                                   \
    uint32_t array[array_size];                                                                 \
    struct {                                                                                    \
      int8_t byte;                                                                              \
      int16_t half;                                                                             \
      uint32_t word;                                                                            \
    } small;                                                                                    \
    Fill(array, sizeof array);                                                                  \
    Fill(&small, sizeof small);                                                                 \
    Fill(&block, sizeof block);                                                                 \
    uint64_t d = Random(), e = Random(), f = Random(), g = Random(), h = Random();              \
    for (int i = 0; i < n; ++i) {                                                               \
      a += h, b -= a, c += b + small.byte, d -= c, e += d + small.half, f -= e, g += f, h += g; \
      h += (a < e) + array[COUNT(array) - 1 - i];                                               \
      if (i % 4 == 0) a += Take##name(block) + TakeStackArguments(b, c, i, d);                  \
      small.byte = a, small.half = b;                                                           \
      Fill(&small.word, sizeof small.word);                                                     \
    }                                                                                           \
    return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h ^ small.word;                                          \
  }

DEFINE_FRAME(Near, 96, 220)
DEFINE_FRAME(Beyond1020, 1100, 300)
DEFINE_FRAME(Beyond4095, 4200, 1100)
DEFINE_FRAME(Beyond65535, 96, 17000)
DEFINE_FRAME(Variable, 96, n + 3)
DEFINE_FRAME(VariableBeyond4095, 4200, n + 3)

// Unless each turn gives its array back, this needs more stack than the board has.
OPAQUE void ArrayInLoop(int size) {
  _Alignas(64) char aligned[1500];
  Fill(aligned, sizeof aligned);
  Observe((uintptr_t)HIDE(&aligned[0]) % 64);
  for (int turn = 0; turn < 200; ++turn) {
    uint32_t array[size + turn];
    Fill(array + size + turn - 1, 4);
    Observe(TakeStackArguments(array[size + turn - 1], turn, aligned[1499 - turn], size));
  }
}

#define CHECK(name)                             \
  Observe(name(9, -1, 0xffffffff, 1ULL << 63)); \
  Report(#name)

int main(void) {
  CHECK(Near);
  CHECK(Beyond1020);
  CHECK(Beyond4095);
  CHECK(Beyond65535);
  CHECK(Variable);
  CHECK(VariableBeyond4095);
  ArrayInLoop(10000);
  Report("array in a loop");
  return 0;
}
