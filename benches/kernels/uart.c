#include "uart.h"

enum { kErrors = kUartParityError | kUartFramingError | kUartOverrun, kPollLimit = 10000 };

static bool Put(UartRing* ring, uint8_t byte) {
  const uint16_t head = ring->head;
  const uint16_t next = (head + 1) % kUartRingSize;
  if (next == ring->tail) return false;
  ring->bytes[head] = byte;
  ring->head = next;
  return true;
}

static bool Take(UartRing* ring, uint8_t* byte) {
  const uint16_t tail = ring->tail;
  if (tail == ring->head) return false;
  *byte = ring->bytes[tail];
  ring->tail = (tail + 1) % kUartRingSize;
  return true;
}

void UartOpen(Uart* uart, UartRegisters* registers, uint32_t clock, uint32_t baud) {
  uart->registers = registers;
  uart->rx.head = uart->rx.tail = 0;
  uart->tx.head = uart->tx.tail = 0;
  uart->counts = (UartCounts){0};
  registers->control &= ~kUartEnable;
  registers->divisor = (clock + baud / 2) / baud;
  registers->clear = kErrors;
  registers->control |= kUartEnable | kUartRxInterrupt;
}

void UartInterrupt(Uart* uart) {
  UartRegisters* registers = uart->registers;
  const uint32_t status = registers->status;
  if (status & kErrors) {
    if (status & kUartOverrun) uart->counts.overruns++;
    if (status & kUartFramingError) uart->counts.framing_errors++;
    if (status & kUartParityError) uart->counts.parity_errors++;
    registers->clear = status & kErrors;
  }
  if (status & kUartRxReady) {
    const uint8_t byte = registers->received;
    uart->counts.received++;
    if (!Put(&uart->rx, byte)) uart->counts.dropped++;
  }
  if ((status & kUartTxEmpty) && (registers->control & kUartTxInterrupt)) {
    uint8_t byte;
    if (Take(&uart->tx, &byte)) {
      registers->transmit = byte;
      uart->counts.sent++;
    } else {
      registers->control &= ~kUartTxInterrupt;
    }
  }
}

size_t UartRead(Uart* uart, uint8_t* data, size_t size) {
  size_t done = 0;
  while (done < size && Take(&uart->rx, &data[done])) ++done;
  return done;
}

size_t UartWrite(Uart* uart, const uint8_t* data, size_t size) {
  size_t done = 0;
  while (done < size && Put(&uart->tx, data[done])) ++done;
  if (done > 0) uart->registers->control |= kUartTxInterrupt;
  return done;
}

bool UartWritePolled(Uart* uart, const char* text) {
  for (; *text; ++text) {
    for (int polls = 0; !(uart->registers->status & kUartTxEmpty); ++polls) {
      if (polls == kPollLimit) return false;
    }
    uart->registers->transmit = (uint8_t)*text;
    uart->counts.sent++;
  }
  return true;
}
