// Code above the first 64 KB of flash, where a byte address needs 17 bits and lpm cannot reach.

#include <avr/pgmspace.h>

#include "../../programs/observe.h"

// avr-gcc 5, which is the reference, indexes a jump table by the low 16 bits of a wider key.
#ifndef __clang__
#pragma GCC optimize("no-jump-tables")
#endif

// The linker puts this section after the constants in flash, and before all the code.
__asm__(
    ".pushsection .lowtext, \"ax\", @progbits\n"
    ".space 0x10100\n"
    ".global kFar\n"
    "kFar: .byte 1, 2, 3, 4, 5, 6, 7, 8\n"
    ".popsection");
extern const uint8_t kFar[];

typedef uint16_t Function(uint16_t);

OPAQUE uint16_t Triple(uint16_t x) { return 3 * x; }
static uint16_t Swap(uint16_t x) { return x << 8 | x >> 8; }

Function* in_ram[] = {Triple, Swap};
Function* const __flash kInFlash[] = {Swap, Triple};

OPAQUE Function* Choose(uint8_t which) { return which ? Triple : Swap; }
OPAQUE uint16_t Forward(Function* function, uint16_t x) { return function(x + 1); }

#define CASE(n)          \
  case n:                \
    Observe(n* n + x);   \
    if (n % 3) return n; \
    x ^= Triple(n)

#define DEFINE_SWITCH(T, first)       \
  OPAQUE uint16_t Switch_##T(T key) { \
    uint16_t x = 1;                   \
    switch (key - (T)(first)) {       \
      CASE(0);                        \
      CASE(1);                        \
      CASE(2);                        \
      CASE(3);                        \
      CASE(4);                        \
      CASE(6);                        \
      CASE(7);                        \
      CASE(8);                        \
      CASE(9);                        \
      CASE(10);                       \
      CASE(11);                       \
      CASE(13);                       \
      CASE(14);                       \
      CASE(15);                       \
      CASE(16);                       \
      CASE(17);                       \
      CASE(18);                       \
      CASE(19);                       \
    }                                 \
    return x;                         \
  }

DEFINE_SWITCH(uint8_t, 120)
DEFINE_SWITCH(int16_t, -5)
DEFINE_SWITCH(uint32_t, 0xFFF8)

OPAQUE uint16_t Thread(const uint8_t* code) {
  static const void* const kLabels[] = {&&halt, &&add, &&shift};
  uint16_t value = 1;
  goto* kLabels[*code++];
add:
  value += 77;
  goto* kLabels[*code++];
shift:
  value <<= 2;
  goto* kLabels[*code++];
halt:
  return value;
}

static uint8_t constructed;
__attribute__((constructor)) static void Construct(void) { constructed = HIDE(42); }

int main(void) {
  printf("above 64 KB %d, constructed %d\n", (uintptr_t)Choose(1) >= 0x8000, constructed);
  for (uint8_t i = 0; i < 2; ++i) {
    Observe(in_ram[i](0x1234));
    Observe(kInFlash[HIDE(i)](0x4321));
    Observe(Forward(Choose(i), 500));
    Observe(Choose(i) == in_ram[0]);
  }
  Report("function pointers");
  for (int step = -2; step < 23; ++step) {
    Observe(Switch_uint8_t(120 + step));
    Observe(Switch_int16_t(-5 + step));
    Observe(Switch_int16_t(251 + step));
    Observe(Switch_uint32_t(0xFFF8L + step));
    Observe(Switch_uint32_t(0x1FFF8L + step));
  }
  Report("switches");
  printf("computed goto %u\n", Thread((const uint8_t[]){1, 2, 2, 1, 0}));
  const uint32_t far = pgm_get_far_address(kFar);
  const uint8_t byte = pgm_read_byte_far(far + 1);
  const uint16_t word = pgm_read_word_far(far + 2);
  printf("far data %x %x %lx\n", byte, word, pgm_read_dword_far(far + 4));
  return 0;
}
