// The constraints and the named registers that vendors' headers and RTOS ports use.

#include <stdint.h>
#include <stdio.h>

#define KEPT __attribute__((noinline))

register uint32_t stack_pointer __asm__("sp");
volatile uint32_t seed = 0x89abcdef;

KEPT static uint32_t Constants(uint32_t a) {
#if __ARM_ARCH_ISA_THUMB == 2
  __asm__("orr %0, %0, %1\n\tand %0, %0, %2\n\tadd %0, %0, %3\n\tbic %0, %0, #%B2"
          : "+r"(a)
          : "I"(0x10000), "K"(0xff00ffff), "L"(-0x3fc00));
  __asm__("eor %0, %0, %1" : "+r"(a) : "I"(0xab00ab00));
#else
  __asm__(".syntax unified\n\tadds %0, %1\n\tadds %0, %0, %2" : "+l"(a) : "I"(200), "L"(6) : "cc");
#endif
  __asm__("add %0, %1" : "+h"(a) : "h"(seed));
  return a;
}

// `ldm` needs its registers in ascending order.
KEPT static uint64_t Wide(const uint64_t* from, uint64_t addend) {
  uint64_t value;
#if __ARM_ARCH_ISA_THUMB == 2
  __asm__("ldm %1!, {%0, %H0}" : "=&r"(value), "+l"(from) : "m"(*from));
#else
  value = *from++;  // llc, which builds the reference, has no %H here.
#endif
  __asm__(".syntax unified\n\tadds %Q0, %Q1\n\tadcs %R0, %R1" : "+l"(value) : "l"(addend) : "cc");
#if __ARM_ARCH_ISA_THUMB == 2
  uint64_t copy;
  __asm__("strd %1, %H1, %0" : "=m"(copy) : "r"(value) : "r0");
  __asm__("ldrd %0, [%1]" : "=&r"(value) : "r"(&copy), "m"(copy));
#endif
  register uint64_t named __asm__("r2") = value;
  __asm__("mov r2, r3" : "+r"(named));
  return named + value;
}

KEPT static uint32_t InFrame(uint32_t a) {
  uint32_t words[3] = {a, 2, 3}, sum;
  __asm__(".syntax unified\n\tldr r0, %1\n\tldr r1, %2\n\tadds r0, r1\n\tstr r0, %0"
          : "=m"(sum)
          : "m"(words[0]), "m"(words[2])
          : "r0", "r1", "cc");
  return sum;
}

KEPT static int SpecialRegisters(void) {
  const uint32_t before = __builtin_arm_rsr("primask");
  __builtin_arm_wsr("PRIMASK", 1);
  const uint32_t masked = __builtin_arm_rsr("primask");
  __builtin_arm_wsr("primask", before);
  __builtin_arm_wsr("psp", 0x20001230);
  const uint32_t top = stack_pointer;
  stack_pointer = top - 64;
  const uint32_t lowered = __builtin_arm_rsr("msp");
  stack_pointer = top;
  printf("%x %d\n", (unsigned)__builtin_arm_rsr("psp"), (int)(top - lowered));
  return (int)(masked * 2 + __builtin_arm_rsr("primask"));
}

int main(void) {
  const uint64_t start = (uint64_t)seed << 24;
  const uint64_t wide = Wide(&start, 0x1ffffffffULL);
  printf("%x %08x%08x\n", (unsigned)Constants(seed), (unsigned)(wide >> 32), (unsigned)wide);
  printf("%x %d\n", (unsigned)InFrame(seed), SpecialRegisters());
  return 0;
}
