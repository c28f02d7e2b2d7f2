// A counter that a handler shares, behind assembly that has no "memory" clobber.

#include <stdint.h>
#include <stdio.h>

#define VECTOR_TABLE (*(volatile uint32_t*)0xE000ED08)
#define INTERRUPT_CONTROL (*(volatile uint32_t*)0xE000ED04)
enum { kPendSv = 14, kSetPendSv = 1 << 28 };

uint32_t counter;

static void Handler(void) { ++counter; }

__attribute__((aligned(256))) void (*vectors[16])(void) = {[kPendSv] = Handler};

// The pending interrupt is taken at the last moment before the section begins.
__attribute__((noinline)) void AddOne(void) {
  __asm__ volatile("cpsie i\n\tisb\n\tcpsid i");
  ++counter;
  __asm__ volatile("cpsie i");
}

int main(void) {
  VECTOR_TABLE = (uint32_t)vectors;
  for (int i = 0; i < 1000; ++i) {
    __asm__ volatile("cpsid i" : : : "memory");
    INTERRUPT_CONTROL = kSetPendSv;
    AddOne();
  }
  printf("lost %d\n", (int)(2000 - counter));
  return counter != 2000;
}
