// Calls each function in `schedules` on the same arguments, and prints whether its results are
// those of the C function that `expected` points to.

#include <stdint.h>
#include <stdio.h>

typedef uint64_t Function(uint64_t a, uint64_t b, uint32_t n);

extern Function* const schedules[];  // It ends with a null.
extern Function* const expected;

static uint64_t OtherWork(uint32_t n) { return (n << 3) ^ (n + 7); }

uint64_t Sum(uint64_t a, uint64_t b, uint32_t n) { return (a + b) ^ OtherWork(n); }

uint64_t AbsEqualsSelf(uint64_t a, uint64_t b, uint32_t n) {
  return (((int64_t)a < 0 ? -a : a) == a) ^ OtherWork(n);
}

uint64_t CarryUsedTwice(uint64_t a, uint64_t b, uint32_t n) {
  return (a + b) ^ (a + (b ^ (uint64_t)n << 32)) >> 32 ^ OtherWork(n);
}

static int IsRight(Function* function) {
  static const uint64_t kWide[] = {0, 1, 0xffffffff, 1ULL << 32, 1ULL << 63, -(1ULL << 32), -1};
  static const uint32_t kNarrow[] = {1, -1};
  for (size_t i = 0; i < sizeof kWide / sizeof *kWide; ++i) {
    for (size_t j = 0; j < sizeof kWide / sizeof *kWide; ++j) {
      for (size_t k = 0; k < sizeof kNarrow / sizeof *kNarrow; ++k) {
        if (function(kWide[i], kWide[j], kNarrow[k]) != expected(kWide[i], kWide[j], kNarrow[k]))
          return 0;
      }
    }
  }
  return 1;
}

int main(void) {
  for (Function* const* each = schedules; *each; ++each) puts(IsRight(*each) ? "right" : "wrong");
  return 0;
}
