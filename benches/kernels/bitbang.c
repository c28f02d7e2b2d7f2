#include "bitbang.h"

enum { kStretchLimit = 1000 };

static void Set(const Pin* pin, bool high) {
  if (high) {
    *pin->port |= pin->mask;
  } else {
    *pin->port &= ~pin->mask;
  }
}

static bool Get(const Pin* pin) { return *pin->port & pin->mask; }

static void Wait(uint32_t turns) {
  while (turns--) __asm__ volatile("");
}

static uint8_t SpiExchange(const SpiBus* bus, uint8_t byte) {
  for (int bit = 0; bit < 8; ++bit) {
    if (bus->samples_on_second_edge) Set(&bus->clock, true);
    Set(&bus->out, byte & 0x80);
    Wait(bus->delay);
    Set(&bus->clock, !bus->samples_on_second_edge);
    byte = byte << 1 | Get(&bus->in);
    Wait(bus->delay);
    if (!bus->samples_on_second_edge) Set(&bus->clock, false);
  }
  return byte;
}

void SpiTransfer(SpiBus* bus, const uint8_t* out, uint8_t* in, size_t size) {
  Set(&bus->select, false);
  for (size_t i = 0; i < size; ++i) in[i] = SpiExchange(bus, out[i]);
  Set(&bus->select, true);
  bus->bytes += size;
}

// A slow device may hold the clock low for a while.
static void ReleaseClock(I2cBus* bus) {
  Set(&bus->clock, true);
  for (int polls = 0; !Get(&bus->clock_sense); ++polls) {
    if (polls == kStretchLimit) {
      bus->timeouts++;
      break;
    }
  }
  Wait(bus->delay);
}

static void Start(I2cBus* bus) {
  Set(&bus->data, true);
  ReleaseClock(bus);
  Set(&bus->data, false);
  Wait(bus->delay);
  Set(&bus->clock, false);
}

static void Stop(I2cBus* bus) {
  Set(&bus->data, false);
  ReleaseClock(bus);
  Set(&bus->data, true);
  Wait(bus->delay);
}

static bool ClockBit(I2cBus* bus, bool bit) {
  Set(&bus->data, bit);
  Wait(bus->delay);
  ReleaseClock(bus);
  const bool sensed = Get(&bus->data_sense);
  Set(&bus->clock, false);
  return sensed;
}

static bool WriteByte(I2cBus* bus, uint8_t byte) {
  for (int bit = 7; bit >= 0; --bit) ClockBit(bus, byte >> bit & 1);
  if (ClockBit(bus, true)) {
    bus->refusals++;
    return false;
  }
  bus->bytes++;
  return true;
}

static uint8_t ReadByte(I2cBus* bus, bool is_last) {
  uint8_t byte = 0;
  for (int bit = 0; bit < 8; ++bit) byte = byte << 1 | ClockBit(bus, true);
  ClockBit(bus, is_last);
  bus->bytes++;
  return byte;
}

bool I2cWriteRegisters(I2cBus* bus, uint8_t device, uint8_t first, const uint8_t* data,
                       size_t size) {
  Start(bus);
  bool ok = WriteByte(bus, device << 1) && WriteByte(bus, first);
  for (size_t i = 0; ok && i < size; ++i) ok = WriteByte(bus, data[i]);
  Stop(bus);
  return ok;
}

bool I2cReadRegisters(I2cBus* bus, uint8_t device, uint8_t first, uint8_t* data, size_t size) {
  Start(bus);
  bool ok = WriteByte(bus, device << 1) && WriteByte(bus, first);
  if (ok) {
    Start(bus);
    ok = WriteByte(bus, device << 1 | 1);
  }
  for (size_t i = 0; ok && i < size; ++i) data[i] = ReadByte(bus, i == size - 1);
  Stop(bus);
  return ok;
}
