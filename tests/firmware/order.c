// Accesses that folding, scheduling or register pressure would like to put in another order.

#include "device.h"

OPAQUE uint32_t UsedInReverse(Device* device) {
  const uint32_t a = device->word[0], b = device->word[1], c = device->word[2];
  return (c - b) * 3 ^ a;
}

// The plain update may become one instruction; the reads inside it may not move.
OPAQUE uint32_t BetweenPlainAccesses(Device* device, uint32_t* restrict count, uint32_t* sum) {
  const uint32_t taken = *count;
  const uint32_t status = device->word[3];
  const uint32_t before = *sum;
  const uint32_t sample = device->word[4];
  *count = taken + 1;
  device->word[5] = status;
  *sum = before + sample;
  return status;
}

OPAQUE void InterleavedUpdates(Device* device, uint32_t x) {
  const uint32_t a = device->word[6], b = device->word[7];
  device->word[6] = a + x;
  device->word[7] = b | x;
  const uint32_t c = device->word[8];
  (void)device->word[9];
  device->word[8] = c + 1;
}

// Each read comes while a carry could be live.
OPAQUE void InsideCarryChain(Device* device, uint64_t total) {
  const uint32_t low = device->word[10];
  total += low;
  const uint32_t high = device->word[11];
  total -= (uint64_t)high << 32 | device->word[12];
  device->word[11] = total >> 32;
  device->word[10] = total;
}

// More values than registers: a spilled one must not be read from the device again.
OPAQUE void UnderPressure(Device* device, uint32_t x) {
  uint32_t values[20];
#pragma clang loop unroll(full)
  for (int i = 0; i < 20; ++i) values[i] = device->word[i * 7 % 20];
  Observe(x);
#pragma clang loop unroll(full)
  for (int i = 0; i < 20; ++i) device->word[31 - i] = values[19 - i] + values[i] * x + i;
}

// More accesses in one block than the dependence graph's window holds.
OPAQUE void LongBlock(uint32_t* restrict samples) {
#pragma clang loop unroll(full)
  for (int i = 0; i < 80; ++i) {
    samples[i] += DEVICE->half[i * 5 % 64];
    if (i % 9 == 0) DEVICE->byte[i] = samples[79 - i];
  }
}

void Drive(Device* device, uint32_t x) {
  static uint32_t count, sum, samples[80];
  Observe(UsedInReverse(device));
  Observe(BetweenPlainAccesses(device, &count, &sum));
  Observe(count + sum);
  InterleavedUpdates(device, x);
  InsideCarryChain(device, x * 0x100000003ull);
  Snapshot();
  UnderPressure(device, x);
  Snapshot();
  LongBlock(samples);
}
