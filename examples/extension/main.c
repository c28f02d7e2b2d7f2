#include <stdio.h>

unsigned long carryless_multiply(unsigned long a, unsigned long b);

int main(int argc, char** argv) {
  (void)argv;
  const unsigned long bits = (unsigned long)argc | 1UL << (argc + 3);
  printf("%lx %lx\n", bits, carryless_multiply(bits, 3));
  return 0;
}
