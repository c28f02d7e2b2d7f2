// The UART of the micro:bit's nRF51.

#include <stdint.h>

#include "uart.h"

#define REGISTER(offset) (*(volatile uint32_t*)(0x40002000 + (offset)))
#define START_TRANSMITTER REGISTER(0x008)
#define BYTE_SENT REGISTER(0x11C)
#define ENABLE REGISTER(0x500)
#define TRANSMIT_DATA REGISTER(0x51C)

enum { kEnabled = 4 };

void UartStart(void) {
  ENABLE = kEnabled;
  START_TRANSMITTER = 1;
}

void UartSend(char byte) {
  BYTE_SENT = 0;
  TRANSMIT_DATA = byte;
  while (!BYTE_SENT) continue;
}
