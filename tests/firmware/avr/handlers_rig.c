// Enters a handler as an interrupt does, with a known value in every register.

#include <avr/io.h>
#include <stdint.h>
#include <stdio.h>

// The first 32 are r0 to r31.
enum { kSreg = 32, kRampz, kStateBytes };

uint8_t state_before[kStateBytes], state_after[kStateBytes];

void Enter(void (*handler)(void));

// With no register to spare, it goes to the handler by returning to it.
__asm__(
    ".text\n"
    "Enter:\n"
    "  .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29\n"
    "    push r\\n\n"
    "  .endr\n"
    "  rcall 1f\n"
    "  .set n, 0\n"
    "  .rept 32\n"
    "    sts state_after + n, n\n"
    "    .set n, n + 1\n"
    "  .endr\n"
    "  in r0, __SREG__\n"
    "  sts state_after + 32, r0\n"
    "  in r0, __RAMPZ__\n"
    "  sts state_after + 33, r0\n"
    "  clr r1\n"
    "  .irp n, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2\n"
    "    pop r\\n\n"
    "  .endr\n"
    "  ret\n"
    "1:\n"
    "  push r24\n"
    "  push r25\n"
    "  lds r0, state_before + 32\n"
    "  out __SREG__, r0\n"
    "  lds r0, state_before + 33\n"
    "  out __RAMPZ__, r0\n"
    "  .set n, 0\n"
    "  .rept 32\n"
    "    lds n, state_before + n\n"
    "    .set n, n + 1\n"
    "  .endr\n"
    "  ret\n");

void CheckHandler(const char* name, void (*handler)(void)) {
  printf("%s changes:", name);
  // The second round inverts every bit.
  for (int flip = 0; flip <= 0xFF; flip += 0xFF) {
    for (int i = 0; i < kStateBytes; ++i) state_before[i] = (0x45 + 7 * i) ^ flip;
    state_before[kSreg] &= ~_BV(SREG_I);
    state_before[kRampz] = flip & 1;
    Enter(handler);
    // reti enables interrupts.
    state_before[kSreg] |= _BV(SREG_I);
    for (int i = 0; i < kStateBytes; ++i) {
      if (state_after[i] != state_before[i])
        printf(i < kSreg ? " r%d" : i == kSreg ? " SREG" : " RAMPZ", i);
    }
  }
  printf("\n");
}
