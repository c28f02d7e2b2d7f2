// What vendors' headers and start-up code use: handlers, barriers, exclusives, thread-locals and
// the return address.

#include <stdint.h>
#include <stdio.h>

static volatile uint32_t ticks;
static __thread int per_thread = 5;
__thread char flags[3];

__attribute__((interrupt, noinline)) void handler(void) { ticks += 3; }

__attribute__((pcs("aapcs"), noinline)) static long long widen(int a, long long b) { return a * b; }

__attribute__((noinline)) static uintptr_t caller(int room) {
  volatile char scratch[room];
  scratch[0] = 1;
  return (uintptr_t)__builtin_return_address(0) + scratch[0] - 1;
}

__attribute__((noinline)) static int returns_here(void) {
  const uintptr_t distance = caller(ticks + 1) - (uintptr_t)returns_here;
  return distance < 128;
}

static uint32_t fetch_add(volatile uint32_t* word, uint32_t amount) {
  uint32_t old;
#if __ARM_ARCH >= 7
  uint32_t failed;
  do {
    __asm__ volatile("ldrex %0, %1" : "=r"(old) : "Q"(*word));
    __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(*word) : "r"(old + amount));
  } while (failed);
#else
  __asm__ volatile("ldr %0, %1" : "=l"(old) : "Q"(*word));
  __asm__ volatile("str %1, %0" : "=Q"(*word) : "l"(old + amount));
#endif
  return old;
}

int main(void) {
  void (*volatile vector)(void) = handler;
  vector();
  __builtin_arm_dsb(15);
  __builtin_arm_isb(15);
  __builtin_arm_dmb(15);
  __builtin_arm_nop();
  __builtin_arm_sev();
  const uint32_t before = fetch_add(&ticks, 4);
  per_thread += ticks;
  flags[ticks % 3] = 9;
  printf("%u %u %d %d %d\n", (unsigned)before, (unsigned)ticks, per_thread, flags[0], flags[1]);
  printf("%d %d\n", (int)widen(ticks, 1000), returns_here());
  return 0;
}
