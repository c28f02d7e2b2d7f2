#include <stdint.h>

int putchar(int);
#define APART __attribute__((noinline))

APART static void Show(uint32_t n) {
  for (int i = 0; i < 8; ++i, n <<= 4) putchar("0123456789abcdef"[n >> 28]);
  putchar('\n');
}
