// The first CMSDK UART of the MPS2 board.

#include <stdint.h>

#include "uart.h"

typedef struct {
  volatile uint32_t data, state, control, interrupts, baud_divider;
} Uart;

#define UART ((Uart*)0x40004000)

enum { kTransmitterFull = 1, kTransmitterEnable = 1 };

void UartStart(void) {
  UART->baud_divider = 25000000 / 115200;
  UART->control |= kTransmitterEnable;
}

void UartSend(char byte) {
  UART->data = byte;
  while (UART->state & kTransmitterFull) continue;
}
