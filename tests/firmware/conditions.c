// Accesses around selects, branches and loops: each happens exactly when the source says.

#include "device.h"

// A predicated move must not take the loads with it.
OPAQUE uint32_t ReadBothUseOne(Device* device, uint32_t x) {
  const uint32_t a = device->word[0], b = device->word[1];
  return x & 1 ? a : b;
}

OPAQUE uint32_t ReadOnlyOne(Device* device, uint32_t x) {
  return x > 5 ? device->word[2] : device->half[7] + 1;
}

OPAQUE void ShortArms(Device* device, uint32_t x) {
  if (x & 2) device->word[4] = x;
  if (x & 4) {
    device->byte[20] = 1;
  } else {
    (void)device->word[6];
  }
  const uint32_t early = device->word[7];
  if (x == 1) device->word[8] = early;
}

// One comparison serves several selects, with a store between them that a copy of it would repeat.
OPAQUE void SharedComparison(Device* device, uint32_t x) {
  const _Bool below = device->word[9] < x;
  device->word[10] = below ? x : 7;
  device->word[11] += x;
  device->word[12] = below ? 3 : x + 9;
  Observe(below);
}

OPAQUE int Poll(Device* device, uint32_t mask, int attempts) {
  while (attempts > 0 && !(device->word[13] & mask)) --attempts;
  return attempts;
}

OPAQUE void FillQueue(const char* text, uint32_t x) {
  for (; *text; ++text) {
    (void)DEVICE->word[14];
    DEVICE->byte[60] = *text ^ x;
  }
}

OPAQUE void Dispatch(Device* device, uint32_t x) {
  switch ((device->word[16] + x) & 7) {
    case 0:
      device->word[17] = 1;
      __attribute__((fallthrough));
    case 1:
      device->half[36] = 2;
      break;
    case 4:
      (void)device->byte[76];
      break;
    case 6:
      device->word[20] ^= x;
      break;
    case 7:
      device->word[21] = device->word[22];
      break;
  }
}

void Drive(Device* device, uint32_t x) {
  Observe(ReadBothUseOne(device, x));
  Observe(ReadOnlyOne(device, x));
  ShortArms(device, x);
  SharedComparison(device, x);
  Observe(Poll(device, 0x10, x % 5));
  FillQueue("queue", x);
  Dispatch(device, x);
}
