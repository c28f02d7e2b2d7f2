// GNU inline assembly on s390x: each kind of operand, clobbers, and assembly outside functions.

#include "observe.h"

__asm__(".pushsection .text\n.balign 2\nFortyTwo: lghi %r2, 42\nbr %r14\n.popsection");
int FortyTwo(void);

OPAQUE void Registers(uint64_t a, uint64_t b) {
  uint64_t tied = a, early, sum;
  __asm__("agr %0, %1" : "+r"(tied) : "d"(b) : "cc");
  __asm__("lgr %0, %1; xgr %0, %2; agr %0, %1" : "=&r"(early) : "r"(a), "r"(b) : "cc");
  // As a base or an index, r0 would count as zero.
  __asm__("la %0, 5(%1,%2)" : "=r"(sum) : "a"(a ^ 1), "a"(b ^ 2));
  register uint64_t high __asm__("r6");
  register uint64_t low __asm__("r7") = a;
  __asm__("mlgr %0, %2" : "=&r"(high), "+r"(low) : "r"(b));
  Observe(tied + 3 * early + 5 * low + 7 * high + 11 * sum + a + b);
}

OPAQUE void Immediates(uint64_t a, uint64_t b) {
  uint32_t word = b;
  __asm__("aghi %0, %1; la %0, %2(%0); lay %0, %3(%0); xilf %0, %4"
          : "+a"(a)
          : "K"(-300), "J"(4095), "L"(-500000), "M"(0x7fffffff)
          : "cc");
  __asm__("ahi %0, %1; rll %0, %0, %2" : "+d"(word) : "I"(200), "i"(7) : "cc");
  Observe(word + a);
}

static uint64_t global_cell;

OPAQUE void Memory(uint64_t a, uint64_t b) {
  uint64_t cells[4] = {a, b, 3, 4}, copy[4];
  __asm__("agsi %0, 9" : "+S"(cells[b % 4]) : : "cc");
  __asm__("stg %1, %0" : "=m"(global_cell) : "r"(cells[1]));
  __asm__("sg %0, %1" : "+r"(a) : "T"(global_cell) : "cc");
  __asm__("mvc %O0(32,%R0), %1" : "=Q"(copy) : "Q"(cells));
  Observe(a + copy[0] + copy[1] + copy[3]);
}

// The comparison is made before the assembly that destroys the flags, and used after it.
OPAQUE void Clobbers(uint64_t a, uint64_t b) {
  const uint64_t product = a * b;
  const int less = a < b;
  __asm__ volatile("xgr %%r2, %%r2; xgr %%r6, %%r6; xgr %%r13, %%r13; xgr %%r14, %%r14; lzdr %%f8"
                   :
                   :
                   : "r2", "r6", "r13", "r14", "f8", "cc");
  Observe(less ? product : a);
}

typedef uint32_t Words __attribute__((vector_size(16)));

OPAQUE void RealsAndVectors(uint64_t a, uint64_t b) {
  double x = (uint32_t)a;
  float y = (uint8_t)b;
  __asm__("adbr %0, %1; lzdr %%f1" : "+f"(x) : "f"((double)(uint16_t)b) : "f1", "cc");
  __asm__("meebr %0, %0" : "+f"(y));
  OBSERVE_REAL(x + y);
  Words words = {a, b, 3, 4};
  __asm__("vaf %0, %0, %1; vzero %%v16" : "+v"(words) : "v"((Words){5, a, b, 8}) : "v16");
  ObserveBytes(&words, sizeof words);
}

// No short branch reaches across this, so each compare and branch around it is split.
#define FAR(value) __asm__ volatile("jg 1f\n.space 70000\n1: aghi %0, 1" : "+r"(value) : : "cc")

OPAQUE void FarBranches(uint64_t a, uint64_t b) {
  uint64_t count = 0;
  if (a < b) FAR(count);
  if ((int64_t)a > (int64_t)b) FAR(count);
  if ((uint32_t)a >= (uint32_t)b) FAR(count);
  if ((int32_t)a <= (int32_t)b) FAR(count);
  if ((int64_t)a >> 57 > -5) FAR(count);
  if ((int32_t)a >> 25 < 9) FAR(count);
  if (b >> 55 > 200) FAR(count);
  if ((uint32_t)b >> 23 < 250) FAR(count);
  if (a & 64) FAR(count);
  for (int trips = HIDE(3); trips != 0; --trips) FAR(count);
  Observe(count);
}

#define CHECK(function)          \
  for (int i = 0; i < 20; ++i) { \
    const uint64_t a = Random(); \
    function(a, Random());       \
  }                              \
  Report(#function)

int main(void) {
  CHECK(Registers);
  CHECK(Immediates);
  CHECK(Memory);
  CHECK(Clobbers);
  CHECK(RealsAndVectors);
  CHECK(FarBranches);
  printf("outside functions %d\n", FortyTwo());
  return 0;
}
