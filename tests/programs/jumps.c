// Jumps out of inline assembly, and tail calls that carry aggregates.

#include "observe.h"

#if defined __x86_64__
#define JUMP_IF_ZERO(value, label) "test " value ", " value "\n\tjz " label "\n\t"
#define SET_TO_NINE(operand) "movl $9, " operand "\n\t"
#elif defined __s390x__
#define JUMP_IF_ZERO(value, label) "ltr " value ", " value "\n\tje " label "\n\t"
#define SET_TO_NINE(operand) "lhi " operand ", 9\n\t"
#elif defined __riscv
#define JUMP_IF_ZERO(value, label) "beqz " value ", " label "\n\t"
#define SET_TO_NINE(operand) "li " operand ", 9\n\t"
#elif defined __AVR__
// The operands are small, so their low bytes tell.
#define JUMP_IF_ZERO(value, label) "tst " value "\n\tbrne 1f\n\tjmp " label "\n1:\n\t"
#define SET_TO_NINE(operand) "clr %B0\n\tclr %A0\n\tset\n\tbld %A0, 0\n\tbld %A0, 3\n\t"
#else
#define JUMP_IF_ZERO(value, label) "cmp " value ", #0\n\tbeq " label "\n\t"
#define SET_TO_NINE(operand) "movs " operand ", #9\n\t"
#endif

OPAQUE int Classify(int a, int b) {
  int result = 1;
  asm goto(JUMP_IF_ZERO("%0", "%l[first]") JUMP_IF_ZERO("%1", "%l3")
           :
           : "r"(a), "r"(b)
           : "cc"
           : first, second);
  result += a;
first:
  result *= 10;
second:
  return result + b;
}

OPAQUE int WithOutput(int a) {
  int out;
  asm goto(SET_TO_NINE("%0") JUMP_IF_ZERO("%1", "%l[zero]") : "=&r"(out) : "r"(a) : "cc" : zero);
  return out + a;
zero:
  return -out;
}

#if defined __x86_64__ && !defined SMALL_MACHINE
OPAQUE int Flags(unsigned a, unsigned b) {
  _Bool borrow;
  int differs;
  long less;
  asm("subl %4, %0" : "+r"(a), "=@ccc"(borrow), "=@ccnz"(differs), "=@ccl"(less) : "r"(b));
  return a * 8 + borrow + 2 * differs + 4 * less;
}
#endif

// s390x and RISC-V pass an aggregate as the address of a copy, and llc has no tail calls for
// ARMv6-M or AVR.
#if !defined __s390x__ && !defined __riscv && !defined __ARM_ARCH_6M__ && !defined SMALL_MACHINE
typedef struct {
  long words[20];
} Large;

OPAQUE long Total(Large a, int count, Large b) { return a.words[0] * 100 + b.words[19] + count; }

// So many frames of this size would overflow the stack.
OPAQUE long Alternate(Large a, int count, Large b) {
  if (count == 0) __attribute__
    ((musttail)) return Total(a, 5, b);
  ++a.words[0];
  b.words[19] += 2;
  __attribute__((musttail)) return Alternate(b, count - 1, a);
}
#endif

int main(void) {
  for (int i = 0; i < 4; ++i) {
    printf("%d %d\n", Classify(i & 1, i & 2), WithOutput(i));
#if defined __x86_64__ && !defined SMALL_MACHINE
    printf("%d %d\n", Flags(i, 2), Flags(-i, 1));
#endif
  }
#if !defined __s390x__ && !defined __riscv && !defined __ARM_ARCH_6M__ && !defined SMALL_MACHINE
  printf("%ld\n", Alternate((Large){{1, [19] = 2}}, 100001, (Large){{30, [19] = 40}}));
#endif
  return 0;
}
