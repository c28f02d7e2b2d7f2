// Loops that the optimiser replaces with intrinsics or tables.

#include "observe.h"

uint8_t bytes[256];
int32_t words[256];

// The array's size is known, so the vectoriser may read beyond the early exit.
OPAQUE int FindByte(uint8_t wanted) {
  for (int i = 0; i < COUNT(bytes); ++i) {
    if (bytes[i] == wanted) return i;
  }
  return -1;
}

OPAQUE int LastIndexAbove(const int32_t* values, int count, int32_t limit) {
  int last = -1;
  for (int i = 0; i < count; ++i) last = values[i] > limit ? i : last;
  return last;
}

OPAQUE int32_t LastValueAbove(const int32_t* values, int count, int32_t limit) {
  int32_t last = -1;
  for (int i = 0; i < count; ++i) last = values[i] > limit ? values[i] : last;
  return last;
}

OPAQUE uint32_t Crc(uint32_t crc, uint8_t byte) {
  crc ^= byte;
  for (int i = 0; i < 8; ++i) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
  return crc;
}

int main(void) {
  Randomise(bytes, sizeof bytes);
  Randomise(words, sizeof words);
  for (int i = 0; i < 256; ++i) Observe(FindByte(i));
  Report("first");
  for (int i = 0; i < 256; ++i) Observe(LastIndexAbove(words, i, Random()));
  for (int i = 0; i < 256; ++i) Observe(LastValueAbove(words, i, Random()));
  Report("last");
  for (int i = 0; i < 256; ++i) Observe(Crc(Random(), i));
  Report("crc");
  return 0;
}
