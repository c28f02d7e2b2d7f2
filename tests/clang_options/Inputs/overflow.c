// Fills three kinds of buffer exactly, and then overflows each. Build it with a stack protector.

#include <setjmp.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

static jmp_buf recovery;
static volatile int intact, caught;

__attribute__((noreturn, no_stack_protector)) void __stack_chk_fail(void) {
  ++caught;
  longjmp(recovery, 1);
}
#ifndef __linux__
unsigned long __stack_chk_guard = 0x5eC2e700;
#endif

OPAQUE void Fill(volatile char* bytes, int count) {
  for (int i = 0; i < count; ++i) bytes[i] = 'x';
}

OPAQUE void Succeed(int excess) { ++intact; }

// The larger local would lie above the array, if arrays were not kept next to the canary.
OPAQUE void Fixed(int excess) {
  volatile struct {
    long long a, b, c, d, e, f;
  } neighbour = {0};
  char buffer[16];
  Fill(buffer, sizeof buffer + excess);
  if (neighbour.a != 0 || neighbour.f != 0) puts("the neighbour is overwritten");
  intact += excess == 0;
}

OPAQUE void Jumps(int excess) {
  char buffer[16];
  Fill(buffer, sizeof buffer + excess);
#if !defined __ARM_ARCH_6M__
  __attribute__((musttail))
#endif
  return Succeed(excess);
}

// No analysis sees that these stores can reach the canary.
OPAQUE void Inline(int excess) {
  volatile char buffer[16];
  for (int i = 0; i < 16 + excess; ++i) buffer[i] = 'x';
  intact += excess == 0;
}

static void (*const kFunctions[])(int) = {Fixed, Jumps, Inline};

int main(void) {
  for (int i = 0; i < 3; ++i) kFunctions[i](0);
  printf("intact %d\n", intact);
  static volatile int i;
  for (i = 0; i < 3; ++i) {
    if (setjmp(recovery) == 0) kFunctions[i](8);
  }
  printf("caught %d\n", caught);
  return 0;
}
