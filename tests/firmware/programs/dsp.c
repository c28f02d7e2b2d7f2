// Every saturating and DSP intrinsic, with the Q and GE flags that each leaves.

#include <arm_acle.h>
#include <stdint.h>
#include <stdio.h>

static volatile uint32_t values[] = {0,          1,          0x7fffffff, 0x80000000, 0xffffffff,
                                     0x80008000, 0x7fff7fff, 0x01fe807f, 0x12345678, 0xdeadbeef};
enum { kCount = sizeof values / sizeof *values };
static const uint32_t kQ = 1 << 27, kGe = 0xf << 16;

static inline void ClearFlags(void) { __asm__ volatile("msr apsr_nzcvqg, %0" : : "r"(0) : "cc"); }
static inline uint32_t Flags(void) {
  uint32_t flags;
  __asm__ volatile("mrs %0, apsr" : "=r"(flags));
  return flags & (kQ | kGe);
}

// LLVM moves an intrinsic that sets Q as it likes, so its inputs and its result are volatile.
#define TRY(name, ...)                                                                \
  __attribute__((noinline)) static void Try_##name(void) {                            \
    uint64_t sum = 0;                                                                 \
    for (int i = 0; i < kCount * kCount; ++i) {                                       \
      ClearFlags();                                                                   \
      [[maybe_unused]] const uint32_t a = values[i / kCount], b = values[i % kCount], \
                                      c = values[i * 7 % kCount];                     \
      const volatile uint64_t result = __builtin_arm_##name(__VA_ARGS__);             \
      sum = (sum * 31 + result) * 31 + Flags();                                       \
    }                                                                                 \
    printf(#name " %08x%08x\n", (unsigned)(sum >> 32), (unsigned)sum);                \
  }

// clang-format off
#define LANES(X, p) X(p##add8, a, b) X(p##add16, a, b) X(p##asx, a, b) X(p##sub8, a, b) \
  X(p##sub16, a, b) X(p##sax, a, b)
#define PRODUCTS(X, alone, summed) X(alone, a, b) X(summed, a, b, c)
#define LONG(X, name) X(name, a, b, (int64_t)((uint64_t)c << 32 | a))
#define ALL(X) \
  LANES(X, s) LANES(X, q) LANES(X, sh) LANES(X, u) LANES(X, uq) LANES(X, uh) \
  X(qadd, a, b) X(qsub, a, b) X(ssat, a, 9) X(usat, a, 31) X(ssat16, a, 1) X(usat16, a, 0) \
  X(sxtb16, a) X(uxtb16, a) X(sxtab16, a, b) X(uxtab16, a, b) \
  PRODUCTS(X, usad8, usada8) PRODUCTS(X, smulbb, smlabb) PRODUCTS(X, smulbt, smlabt) \
  PRODUCTS(X, smultb, smlatb) PRODUCTS(X, smultt, smlatt) PRODUCTS(X, smulwb, smlawb) \
  PRODUCTS(X, smulwt, smlawt) PRODUCTS(X, smuad, smlad) PRODUCTS(X, smuadx, smladx) \
  PRODUCTS(X, smusd, smlsd) PRODUCTS(X, smusdx, smlsdx) \
  LONG(X, smlald) LONG(X, smlaldx) LONG(X, smlsld) LONG(X, smlsldx)
// clang-format on
ALL(TRY)

// The results of the subtractions are unused: only their flags matter.
__attribute__((noinline)) static uint32_t Spread(uint32_t a, uint32_t b, uint32_t c) {
  __usub8(a, b);
  const uint32_t greatest = __sel(a, b);
  __usub8(c, a);
  return greatest - __sel(a, c);
}

int main(void) {
#define CALL(name, ...) Try_##name();
  ALL(CALL)
  for (int i = 0; i + 2 < kCount; ++i)
    printf("%08x\n", (unsigned)Spread(values[i], values[i + 1], values[i + 2]));
  return 0;
}
