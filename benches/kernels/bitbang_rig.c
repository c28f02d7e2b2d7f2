// Wires SPI's output to its input. The I2C device holds the data line low, unless it is absent.

#include <string.h>

#include "bitbang.h"
#include "driver.h"

int main(int argc, char** argv) {
  static volatile uint32_t port, device_line;
  SpiBus spi = {.clock = {&port, 1}, .out = {&port, 2}, .in = {&port, 2}, .select = {&port, 4}};
  I2cBus i2c = {.clock = {&port, 16},
                .data = {&port, 32},
                .clock_sense = {&port, 16},
                .data_sense = {&device_line, 1},
                .delay = 1};
  uint32_t random = 1, checksum = 0;
  uint8_t out[32], in[32];
  for (size_t i = 0; i < sizeof out; ++i) out[i] = NextRandom(&random) >> 16;
  for (int round = Scale(argc, argv); round > 0; --round) {
    for (int message = 0; message < 8; ++message) {
      spi.samples_on_second_edge = message % 2;
      SpiTransfer(&spi, out, in, sizeof out);
      Require(memcmp(out, in, sizeof out) == 0, "hearing what was sent");

      device_line = message == 7;
      checksum = Mix(checksum, I2cWriteRegisters(&i2c, 0x68, message, out, 4));
      checksum = Mix(checksum, I2cReadRegisters(&i2c, 0x68, message, in, 6));
      checksum = Mix(Mix(checksum, in[5] << 8 | in[6]), port);
    }
  }
  Report("transfers", checksum);
  Report("counts", Mix(Mix(Mix(Mix(0, spi.bytes), i2c.bytes), i2c.refusals), i2c.timeouts));
  return 0;
}
