// Output for programs that must print the same whatever the width of int.

#include <stdint.h>

int putchar(int);

__attribute__((noinline)) static void show(const char* name, uint64_t value) {
  while (*name != 0) putchar(*name++);
  putchar(' ');
  for (int shift = 60; shift >= 0; shift -= 4) putchar("0123456789abcdef"[value >> shift & 15]);
  putchar('\n');
}

static uint32_t state = 1;

__attribute__((noinline)) static uint32_t next(void) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

static uint64_t digest;

__attribute__((noinline)) static void mix(uint64_t value) {
  digest = (digest << 7 | digest >> 57) + value;
}
