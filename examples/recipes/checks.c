// Uses each addition of recipes.td and main.cc. The exit status is the number of wrong results.

#define APART __attribute__((noinline))

APART unsigned Products(unsigned x) { return (x * 3) ^ (x * 5) ^ (x * 9); }
APART unsigned Far(unsigned x) { return x + 0x12345fff; }
APART int Magnitude(int x) { return x < 0 ? -x : x; }
APART unsigned long long Wide(unsigned a, unsigned b) { return (unsigned long long)a * b; }
APART unsigned Quotient(unsigned a, unsigned b) { return a / b; }
APART unsigned Rotations(unsigned a, unsigned b) {
  return __builtin_rotateleft32(a, __builtin_rotateleft32(b, a));
}
APART int Ones(const unsigned* words, int count) {
  int ones = 0;
  for (int i = 0; i < count; ++i) ones += __builtin_popcount(words[i]);
  return ones;
}

// Being volatile, they are not folded into the calls.
volatile unsigned seven = 7, large = 0xfffffff1;

int main(void) {
  const unsigned words[] = {seven, 0, large};
  return (Products(seven) != (21 ^ 35 ^ 63)) + (Far(seven) != 0x12346006) +
         (Magnitude((int)large) != 15) + (Magnitude((int)seven) != 7) +
         (Wide(large, seven) != 0x6ffffff97) + (Quotient(large, seven) != 0x24924922) +
         (Rotations(seven - 6, seven - 5) != 16) + (Ones(words, (int)seven - 4) != 32);
}
