// Plays the UART, and a main loop that echoes what arrives.

#include "driver.h"
#include "uart.h"

int main(int argc, char** argv) {
  static UartRegisters registers;
  static Uart uart;
  UartOpen(&uart, &registers, 48000000, 115200);
  uint32_t random = 1, line = registers.divisor;
  for (int round = Scale(argc, argv); round > 0; --round) {
    for (int burst = 0; burst < 40; ++burst) {
      // The longest bursts overflow the ring.
      for (int tick = 0; tick < 30 + burst; ++tick) {
        const uint32_t noise = NextRandom(&random);
        const uint32_t errors = noise % 256 == 0 ? noise >> 8 & 15 : 0;
        registers.status = kUartRxReady | kUartTxEmpty | errors;
        registers.received = noise >> 16;
        UartInterrupt(&uart);
        line = line * 33 + registers.transmit;
      }
      uint8_t data[kUartRingSize];
      UartWrite(&uart, data, UartRead(&uart, data, sizeof data));
    }
    Require(UartWritePolled(&uart, "watchdog: the main loop is late\r\n"), "a polled write");
  }
  Report("line", Mix(Mix(line, registers.control), registers.clear));
  Report("counts", MixBytes(0, &uart.counts, sizeof uart.counts));
  return 0;
}
