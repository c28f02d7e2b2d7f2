// Accesses that would be narrowed, widened, merged, repeated or dropped if they were not volatile.

#include "device.h"

OPAQUE void UseOnlyPart(Device* device) {
  Observe((uint8_t)device->word[0]);
  Observe(device->word[1] >> 24);
  Observe((int16_t)device->word[2]);
  Observe((device->word[3] & 0x100) != 0);
  Observe((int32_t)device->word[4] < 0);
  Observe((uint16_t)device->widest[3]);
}

OPAQUE void ChangeOnlyPart(Device* device, uint32_t x) {
  device->word[0] |= 0x80;
  device->word[1] &= ~0xFF00u;
  device->word[2] = (device->word[2] & ~0xFFu) | (x & 0xFF);
  device->half[6] ^= 1;
  device->byte[17] += x;
  device->widest[4] -= x;
}

OPAQUE void Extend(Device* device, uint32_t x) {
  Observe(device->signed_byte[5]);
  Observe(device->signed_half[x & 7]);
  Observe(device->byte[x & 15] + x);
  const uint8_t both = device->byte[3];
  Observe(both * (int8_t)both);
}

OPAQUE void Neighbours(Device* device, uint32_t x) {
  for (int i = 0; i < 4; ++i) device->byte[40 + i] = x >> 8 * i;
  device->half[22] = 0;
  device->half[23] = 0;
  const uint32_t low = device->half[0], high = device->half[1];
  const uint32_t second = device->word[5], first = device->word[4];
  device->word[13] = low | high << 16;
  device->word[12] = first - second;
  device->word[14] = __builtin_bswap32(device->word[6]);
}

OPAQUE void UnusedAndRepeated(Device* device, uint32_t x) {
  (void)device->word[7];
  (void)device->byte[7];
  device->word[15] = x;
  device->word[15] = x;
  device->word[16] = device->word[16];
  const uint32_t once = device->word[8];
  device->word[17] = once * once + (once << 3 | once >> 29);
  (void)device->half[9];
}

typedef struct {
  volatile uint32_t enable : 1, mode : 3, divider : 12, count : 16;
} Control;

OPAQUE void BitFields(Control* control, uint32_t x) {
  control->mode = x;
  control->enable = 1;
  control->count = control->divider + x;
}

void Drive(Device* device, uint32_t x) {
  UseOnlyPart(device);
  ChangeOnlyPart(device, x);
  Extend(device, x);
  Neighbours(device, x);
  UnusedAndRepeated(device, x);
  BitFields((Control*)&device->word[20], x);
}
