// Exclusive loads and stores of each width, as built-ins and as CMSIS's assembly.

#include <stdint.h>
#include <stdio.h>

volatile uint8_t byte = 0xf1;
volatile int16_t half = -3;
volatile uint32_t word = 7;
volatile uint32_t inputs[12] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233};

#define UPDATE(load, store, place, change) \
  while (store(load(&(place)) change, &(place))) continue

__attribute__((noinline)) static void EachWidth(void) {
  UPDATE(__builtin_arm_ldrex, __builtin_arm_strex, byte, +0x21);
  UPDATE(__builtin_arm_ldrex, __builtin_arm_strex, half, *3);
  UPDATE(__builtin_arm_ldrex, __builtin_arm_strex, word, ^0x12345678);
#if __ARM_ARCH >= 8
  UPDATE(__builtin_arm_ldaex, __builtin_arm_stlex, byte, -0x21);
  UPDATE(__builtin_arm_ldaex, __builtin_arm_stlex, half, +1000);
  UPDATE(__builtin_arm_ldaex, __builtin_arm_stlex, word, +0x76543210);
#endif
}

static inline uint32_t Load(volatile uint32_t* place) {
  uint32_t value;
  __asm__ volatile("ldrex %0, %1" : "=r"(value) : "Q"(*place));
  return value;
}

static inline uint32_t Store(uint32_t value, volatile uint32_t* place) {
  uint32_t failed;
  __asm__ volatile("strex %0, %2, %1" : "=&r"(failed), "=Q"(*place) : "r"(value));
  return failed;
}

__attribute__((noinline)) static int TryLock(volatile uint32_t* lock) {
  if (Load(lock) == 0) return !Store(1, lock);
  __builtin_arm_clrex();
  return 0;
}

// More values live across the pair than there are registers, and the pair is in no loop.
__attribute__((noinline)) static uint32_t Crowded(void) {
  uint32_t kept[12];
#pragma unroll
  for (int i = 0; i < 12; ++i) kept[i] = inputs[i];
  printf("between\n");
  const uint32_t old = Load(&word);
  uint32_t sum = Store(old > 100 ? old + kept[0] : kept[11] ^ 0xabcdef01, &word);
  printf("after\n");
#pragma unroll
  for (int i = 0; i < 12; ++i) sum = sum * 3 + kept[i];
  return sum + old;
}

int main(void) {
  EachWidth();
  printf("%x %d %x\n", byte, half, (unsigned)word);
  volatile uint32_t lock = 0;
  const int first = TryLock(&lock);
  printf("%d %d\n", first, TryLock(&lock));
  printf("%x\n", (unsigned)Crowded());
  printf("%x\n", (unsigned)word);
  return 0;
}
