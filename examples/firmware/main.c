// Sleeps through some timer ticks, computes with floats while the timer interrupts, makes a system
// call, and runs a function from RAM.

#include "console.h"
#include "cortex_m.h"
#include "uart.h"

// The linker gathers the steps into one table, to which nothing refers by name.
typedef void (*Step)(void);
extern const Step steps_start[], steps_end[];

// Neither is volatile: the memory clobbers around the critical section are enough.
static uint32_t ticks_left = 5;
static uint32_t tick_sum;

static volatile uint32_t all_ticks;
static volatile float hundred = 100, handlers_pi;

// Sums so many terms of 3 + 4/(2*3*4) - 4/(4*5*6) + ...
__attribute__((noinline)) static float Pi(float terms) {
  float sum = 3, numerator = 4;
  for (float n = 2; n < 2 * terms; n += 2) {
    sum += numerator / (n * (n + 1) * (n + 2));
    numerator = -numerator;
  }
  return sum;
}

void SysTickHandler(void) {
  if (ticks_left > 0) tick_sum += ticks_left-- * ActiveException();
  handlers_pi = Pi(hundred / 25);
  ++all_ticks;
}

static void StartTimer(void) {
  SYSTICK->reload = 20000;
  SYSTICK->current = 0;
  SYSTICK->control = kSysTickEnable | kSysTickInterrupt | kSysTickCoreClock;
}

static void CountTicks(void) {
  StartTimer();
  for (_Bool done = 0; !done;) {
    // A masked interrupt still ends the sleep, so none is lost between the test and the wfi.
    const uint32_t mask = DisableInterrupts();
    done = ticks_left == 0;
    if (!done) WaitForInterrupt();
    RestoreInterrupts(mask);
  }
  SYSTICK->control = 0;
  PrintLine("sum over five ticks: ", tick_sum);
}

// The handler overwrites the same float registers and flags. The core saves those, as it does r0.
static void ComputeUnderInterrupts(void) {
  const float undisturbed = Pi(hundred);
  uint32_t wrong = 0;
  all_ticks = 0;
  StartTimer();
  while (all_ticks < 50) wrong += Pi(hundred) != undisturbed;
  SYSTICK->control = 0;
  PrintLine("pi, in ten-thousandths: ", (uint32_t)(undisturbed * 10000));
  PrintLine("sums that interrupts spoiled: ", wrong);
}

// The core has pushed the caller's r0 to r3, and pops them on return. Only assembly calls this.
__attribute__((used)) static void Multiply(uint32_t* registers) { registers[0] *= registers[1]; }

// A prologue would move the stack pointer before it is read.
__attribute__((naked)) void SvcHandler(void) {
  __asm__("mrs r0, msp\n\tpush {r4, lr}\n\tbl Multiply\n\tpop {r4, pc}");
}

static void CallSupervisor(void) {
  register uint32_t product __asm__("r0") = 6;
  register uint32_t factor __asm__("r1") = 7;
  __asm__ volatile("svc %2" : "+r"(product) : "r"(factor), "i"(0) : "memory", "cc");
  PrintLine("system call: ", product);
}

__attribute__((section(".ramfunc"), noinline)) static uint32_t ProgramCounter(void) {
  uint32_t address;
  __asm__ volatile("mov %0, pc" : "=r"(address));
  return address;
}

static void RunFromRam(void) {
  Print(ProgramCounter() >> 28 == 2 ? "ran in RAM\n" : "ran in ROM\n");
}

__attribute__((section(".steps"), used)) static const Step kSteps[] = {
    CountTicks, ComputeUnderInterrupts, CallSupervisor, RunFromRam};

int main(void) {
  UartStart();
  Print("chaindag firmware\n");
  for (const Step* step = steps_start; step != steps_end; ++step) (*step)();
  Print("done\n");
  return 0;
}
