// Inline assembly that uses r8 to r12 and lr, which Thumb-1 cannot push or pop directly.

#include "../../programs/observe.h"

#define CLOBBER(x)                                                                             \
  __asm__ volatile("mov r8, %0; mov r9, %0; mov r10, %0; mov r11, %0; mov r12, %0; mov lr, %0" \
                   :                                                                           \
                   : "l"(x)                                                                    \
                   : "r8", "r9", "r10", "r11", "r12", "lr")

OPAQUE uint64_t Leaf(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  CLOBBER(a);
  return (uint64_t)(a + c) << 32 | (b ^ d);
}

OPAQUE uint64_t OneRegister(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  __asm__ volatile("mov r10, %1; add %0, r10" : "+l"(a) : "l"(b) : "r10");
  return a + c * d;
}

OPAQUE uint64_t LiveAcross(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint64_t p = Random(), q = Random(), r = Random(), s = Random();
  CLOBBER(a);
  return (p + a) * (q + b) ^ (r + c) * (s + d);
}

OPAQUE uint64_t WithVariableArray(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  uint32_t array[a % 8 + 1];
  Randomise(array, sizeof array);
  CLOBBER(b);
  return array[a % 8] + c + d;
}

typedef uint64_t Function(uint32_t, uint32_t, uint32_t, uint32_t);

// Calls with 8 to 11 in r8 to r11, and stores what they hold afterwards.
__attribute__((naked, noinline)) uint64_t CallAndWatch(Function* callee, uint32_t after[4]) {
  __asm__(
      "push {r1, r4-r7, lr}\n"
      "mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11\n"
      "push {r4-r7}\n"
      "mov r4, r0\n"
      "movs r0, #8; movs r1, #9; movs r2, #10; movs r3, #11\n"
      "mov r8, r0; mov r9, r1; mov r10, r2; mov r11, r3\n"
      "movs r0, #101; movs r1, #102; movs r2, #103; movs r3, #104\n"
      "blx r4\n"
      "mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11\n"
      "ldr r2, [sp, #16]\n"
      "stm r2!, {r4-r7}\n"
      "pop {r4-r7}\n"
      "mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7\n"
      "pop {r2, r4-r7, pc}");
}

static void Check(const char* name, Function* callee) {
  uint32_t after[4];
  Observe(CallAndWatch(callee, after));
  ObserveBytes(after, sizeof after);
  Report(name);
}

int main(void) {
  Check("leaf", Leaf);
  Check("one register", OneRegister);
  Check("values live across", LiveAcross);
  Check("with a variable array", WithVariableArray);
  return 0;
}
