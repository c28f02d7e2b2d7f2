// Output on UART 0, from a ring buffer that an interrupt drains.

#ifndef CHAINDAG_EXAMPLES_ATMEGA_UART_H_
#define CHAINDAG_EXAMPLES_ATMEGA_UART_H_

#include <stdint.h>

void UartStart(void);
// These wait while the buffer is full, so interrupts must be enabled.
void UartPut(char byte);
void UartPrint(const __flash char* text);
void UartPrintNumber(uint32_t number);
// Waits until the buffer is empty.
void UartFlush(void);

// A string that takes no RAM.
#define FLASH(text)                           \
  ({                                          \
    static const __flash char kText[] = text; \
    kText;                                    \
  })

#endif  // CHAINDAG_EXAMPLES_ATMEGA_UART_H_
