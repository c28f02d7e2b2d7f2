// Prints the value of the formula that calc compiled, for up to four numbers.

#include <stdio.h>
#include <stdlib.h>

long formula(long a, long b, long c, long d);

int main(int argc, char** argv) {
  long values[4] = {0};
  for (int i = 1; i < argc && i <= 4; ++i) values[i - 1] = strtol(argv[i], NULL, 10);
  printf("%ld\n", formula(values[0], values[1], values[2], values[3]));
  return 0;
}
