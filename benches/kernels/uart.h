// An interrupt-driven UART with a ring buffer in each direction.

#ifndef CHAINDAG_BENCHES_KERNELS_UART_H_
#define CHAINDAG_BENCHES_KERNELS_UART_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  volatile uint32_t status;
  volatile uint32_t received;
  volatile uint32_t transmit;
  volatile uint32_t control;
  volatile uint32_t clear;
  volatile uint32_t divisor;
} UartRegisters;

// Bits of `status` and `clear`.
enum {
  kUartParityError = 1 << 0,
  kUartFramingError = 1 << 1,
  kUartOverrun = 1 << 3,
  kUartRxReady = 1 << 5,
  kUartTxEmpty = 1 << 7,
};

// Bits of `control`.
enum { kUartEnable = 1 << 0, kUartRxInterrupt = 1 << 5, kUartTxInterrupt = 1 << 7 };

enum { kUartRingSize = 64 };

// The handler moves one index and the main loop the other, on one core.
typedef struct {
  volatile uint16_t head;
  volatile uint16_t tail;
  volatile uint8_t bytes[kUartRingSize];
} UartRing;

typedef struct {
  uint32_t received, sent, dropped, overruns, framing_errors, parity_errors;
} UartCounts;

typedef struct {
  UartRegisters* registers;
  UartRing rx, tx;
  UartCounts counts;
} Uart;

void UartOpen(Uart* uart, UartRegisters* registers, uint32_t clock, uint32_t baud);
void UartInterrupt(Uart* uart);
// These two return how many bytes they moved, and never wait.
size_t UartRead(Uart* uart, uint8_t* data, size_t size);
size_t UartWrite(Uart* uart, const uint8_t* data, size_t size);
// Writes without interrupts, as a console does after a fault.
bool UartWritePolled(Uart* uart, const char* text);

#endif  // CHAINDAG_BENCHES_KERNELS_UART_H_
