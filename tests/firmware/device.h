// A block of device registers whose accesses are logged from outside. It supplies main, which
// calls the program's Drive with several arguments.
//
// On a board the block is a region that QEMU does not implement: it reads as zero and forgets what
// is written. On the host and on AVR it is plain memory.

#ifndef CHAINDAG_TESTS_FIRMWARE_DEVICE_H_
#define CHAINDAG_TESTS_FIRMWARE_DEVICE_H_

#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

// A function that survives as written, and that knows nothing of its arguments.
#define OPAQUE __attribute__((noinline, weak))

enum { kRegisters = 32 };

typedef union {
  volatile uint32_t word[kRegisters];
  volatile uint16_t half[kRegisters * 2];
  volatile uint8_t byte[kRegisters * 4];
  volatile int16_t signed_half[kRegisters * 2];
  volatile int8_t signed_byte[kRegisters * 4];
  volatile uintptr_t widest[kRegisters / 2];
} Device;

#define DEVICE ((Device*)DEVICE_ADDRESS)

static uint32_t digest;

// Makes a value that was read count in the program's output.
OPAQUE void Observe(uint32_t value) { digest = (digest ^ value ^ digest >> 15) * 0x9E3779B1u + 1; }

// valgrind logs no values, so what has been written so far is read back into the output.
OPAQUE void Snapshot(void) {
#ifdef __linux__
  for (int i = 0; i < kRegisters; ++i) Observe(DEVICE->word[i]);
#endif
  printf("%08" PRIx32 "\n", digest);
}

void Drive(Device* device, uint32_t x);

int main(void) {
#ifdef __linux__
  if (mmap(DEVICE, sizeof(Device), PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != DEVICE) {
    perror("mapping the device");
    return 1;
  }
#endif
  static const uint32_t kArguments[] = {0, 1, 6, 0x80, 0x89ABCDEF, 0xFFFFFFFF};
  for (unsigned turn = 0; turn < sizeof kArguments / sizeof *kArguments; ++turn) {
    for (int i = 0; i < kRegisters; ++i) DEVICE->word[i] = kArguments[turn] * (i * 0x01030507u + 1);
    Drive(DEVICE, kArguments[turn]);
    Snapshot();
  }
  return 0;
}

#endif  // CHAINDAG_TESTS_FIRMWARE_DEVICE_H_
