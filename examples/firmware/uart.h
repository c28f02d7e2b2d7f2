// A transmit-only serial port. Each board has a driver of its own.

#ifndef CHAINDAG_EXAMPLES_FIRMWARE_UART_H_
#define CHAINDAG_EXAMPLES_FIRMWARE_UART_H_

void UartStart(void);

// Returns when the byte has left.
void UartSend(char byte);

#endif  // CHAINDAG_EXAMPLES_FIRMWARE_UART_H_
