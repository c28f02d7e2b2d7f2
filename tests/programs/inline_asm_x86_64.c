// GNU inline assembly: each kind of operand, clobbers, modifiers, and assembly outside functions.

#include "observe.h"

__asm__(".pushsection .text\nFortyTwo: movl $42, %eax\nret\n.popsection");
int FortyTwo(void);

OPAQUE void Registers(uint64_t a, uint64_t b) {
  uint64_t tied = a, early, low, high;
  __asm__("addq %1, %0" : "+r"(tied) : "r"(b) : "cc");
  __asm__("movq %1, %0; xorq %2, %0; addq %1, %0" : "=&r"(early) : "r"(a), "r"(b) : "cc");
  __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(a), "rm"(b) : "cc");
  __asm__("rolq %%cl, %[value]" : [value] "+r"(low) : "c"((uint8_t)b) : "cc");
  register uint64_t pinned __asm__("r10") = a;
  __asm__("notq %%r10" : "+r"(pinned));
  Observe(tied + 3 * early + 5 * low + 7 * high + 11 * pinned + a + b);
}

OPAQUE void WidthsAndImmediates(uint64_t a, uint64_t b) {
  uint8_t byte = a;
  uint16_t half = a;
  uint32_t word = a;
  __asm__("addb %3, %0; subw %4, %1; xorl %5, %2"
          : "+q"(byte), "+r"(half), "+r"(word)
          : "i"(3), "n"(-300), "ri"((uint32_t)b)
          : "cc");
  __asm__("xorb %b1, %b0; addw %w1, %w0; leaq %c2(%q0), %q0" : "+r"(a) : "r"(word), "i"(24) : "cc");
  Observe(byte + half + word + a);
}

static uint64_t global_cell;

OPAQUE void Memory(uint64_t a, uint64_t b) {
  uint64_t cells[4] = {a, b, 3, 4}, copy[4];
  __asm__("addq %1, %0" : "+m"(cells[b % 4]) : "r"(a) : "cc");
  __asm__("movq %1, %0" : "=m"(global_cell) : "r"(cells[1]));
  __asm__("subq %1, %0" : "+r"(a) : "m"(global_cell) : "cc");
  void *to = copy, *from = cells;
  size_t size = sizeof copy;
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
  Observe(a + copy[0] + copy[1] + copy[3]);
}

// The comparison is made before the assembly that destroys the flags, and used after it.
OPAQUE void Clobbers(uint64_t a, uint64_t b) {
  const uint64_t product = a * b;
  const int less = a < b;
  __asm__ volatile("xorl %%eax, %%eax; xorl %%ebx, %%ebx; xorl %%edi, %%edi; xorl %%r12d, %%r12d"
                   :
                   :
                   : "rax", "rbx", "rdi", "r12", "cc");
  Observe(less ? product : a);
}

OPAQUE void RealsAndLabels(uint64_t a, uint64_t b) {
  double x = (uint32_t)a;
  __asm__("addsd %1, %0; xorps %%xmm1, %%xmm1" : "+x"(x) : "x"((double)(uint16_t)b) : "xmm1");
  OBSERVE_REAL(x);
  __asm__("testq %0, %0; jns .Lpositive%=; negq %0\n.Lpositive%=:" : "+r"(a) : : "cc");
  __asm__("testb $1, %b0; jz 1f; incq %0\n1:" : "+r"(b) : : "cc");
  __asm__("" : "+r"(b));
  Observe(a + b);
}

#define CHECK(function)          \
  for (int i = 0; i < 20; ++i) { \
    const uint64_t a = Random(); \
    function(a, Random());       \
  }                              \
  Report(#function)

int main(void) {
  CHECK(Registers);
  CHECK(WidthsAndImmediates);
  CHECK(Memory);
  CHECK(Clobbers);
  CHECK(RealsAndLabels);
  printf("outside functions %d\n", FortyTwo());
  return 0;
}
