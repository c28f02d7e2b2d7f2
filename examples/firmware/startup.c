// The vector table, and what happens between reset and main.

#include "console.h"
#include "cortex_m.h"

// From firmware.ld.
extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);

void ResetHandler(void) {
  EnableFpu();
  const uint32_t* from = data_image;
  for (uint32_t* to = data_start; to != data_end;) *to++ = *from++;
  for (uint32_t* to = bss_start; to != bss_end;) *to++ = 0;
  CompleteAccesses();
  main();
  ResetSystem();
}

static void DefaultHandler(void) {
  PrintLine("unexpected exception ", ActiveException());
  ResetSystem();
}

// A program takes over an exception by defining its handler.
#define OVERRIDABLE __attribute__((weak, alias("DefaultHandler")))
void NmiHandler(void) OVERRIDABLE;
void HardFaultHandler(void) OVERRIDABLE;
void SvcHandler(void) OVERRIDABLE;
void PendSvHandler(void) OVERRIDABLE;
void SysTickHandler(void) OVERRIDABLE;

typedef union {
  uint32_t* stack;
  void (*handler)(void);
} Vector;

__attribute__((section(".vectors"), used)) static const Vector kVectors[16] = {
    [0].stack = stack_top,          [1].handler = ResetHandler, [2].handler = NmiHandler,
    [3].handler = HardFaultHandler, [11].handler = SvcHandler,  [14].handler = PendSvHandler,
    [15].handler = SysTickHandler,
};
