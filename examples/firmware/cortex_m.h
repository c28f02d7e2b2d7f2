// The instructions and registers of the core that C cannot name.

#ifndef CHAINDAG_EXAMPLES_FIRMWARE_CORTEX_M_H_
#define CHAINDAG_EXAMPLES_FIRMWARE_CORTEX_M_H_

#include <stdint.h>

typedef struct {
  volatile uint32_t control, reload, current;
} SysTick;

#define SYSTICK ((SysTick*)0xE000E010)
enum { kSysTickEnable = 1, kSysTickInterrupt = 2, kSysTickCoreClock = 4 };

// Returns the mask to give to RestoreInterrupts.
static inline uint32_t DisableInterrupts(void) {
  uint32_t mask;
  __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask) : : "memory");
  return mask;
}

static inline void RestoreInterrupts(uint32_t mask) {
  __asm__ volatile("msr primask, %0\n\tisb" : : "r"(mask) : "memory");
}

static inline void CompleteAccesses(void) { __asm__ volatile("dsb" : : : "memory"); }

// The floating-point unit is off after a reset, and any of its instructions then faults.
static inline void EnableFpu(void) {
#ifdef __ARM_FP
  *(volatile uint32_t*)0xE000ED88 |= 0xF << 20;  // CPACR: full access.
  __asm__ volatile("dsb\n\tisb" : : : "memory");
#endif
}

static inline void WaitForInterrupt(void) { __asm__ volatile("wfi" : : : "memory"); }

// Zero outside handlers.
static inline uint32_t ActiveException(void) {
  uint32_t number;
  __asm__ volatile("mrs %0, ipsr" : "=r"(number));
  return number;
}

static inline _Noreturn void ResetSystem(void) {
  CompleteAccesses();
  *(volatile uint32_t*)0xE000ED0C = 0x05FA0004;  // AIRCR: the key, and SYSRESETREQ.
  CompleteAccesses();
  for (;;) WaitForInterrupt();
}

#endif  // CHAINDAG_EXAMPLES_FIRMWARE_CORTEX_M_H_
