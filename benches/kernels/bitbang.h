// SPI and I2C masters that drive general-purpose pins, chosen at run time.

#ifndef CHAINDAG_BENCHES_KERNELS_BITBANG_H_
#define CHAINDAG_BENCHES_KERNELS_BITBANG_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  volatile uint32_t* port;
  uint32_t mask;
} Pin;

typedef struct {
  Pin clock, out, in, select;
  // Turns of an empty loop in half a clock period.
  uint32_t delay;
  bool samples_on_second_edge;
  uint32_t bytes;
} SpiBus;

// The lines are open-drain: each is driven through one register and sensed through another.
typedef struct {
  Pin clock, data, clock_sense, data_sense;
  uint32_t delay;
  uint32_t bytes, refusals, timeouts;
} I2cBus;

void SpiTransfer(SpiBus* bus, const uint8_t* out, uint8_t* in, size_t size);
bool I2cWriteRegisters(I2cBus* bus, uint8_t device, uint8_t first, const uint8_t* data,
                       size_t size);
bool I2cReadRegisters(I2cBus* bus, uint8_t device, uint8_t first, uint8_t* data, size_t size);

#endif  // CHAINDAG_BENCHES_KERNELS_BITBANG_H_
