#include "uart.h"

#include <avr/interrupt.h>
#include <avr/io.h>

#define BAUD 500000
#include <util/setbaud.h>

enum { kRingSize = 16 };

// The main loop moves the head, and the handler the tail.
static volatile char ring[kRingSize];
static volatile uint8_t head, tail;

void UartStart(void) {
  UBRR0 = UBRR_VALUE;
  UCSR0B = _BV(TXEN0);
}

ISR(USART0_UDRE_vect) {
  if (tail == head) {
    UCSR0B &= ~_BV(UDRIE0);
    return;
  }
  UDR0 = ring[tail];
  tail = (tail + 1) % kRingSize;
}

void UartPut(char byte) {
  const uint8_t next = (head + 1) % kRingSize;
  while (next == tail) {
  }
  ring[head] = byte;
  head = next;
  UCSR0B |= _BV(UDRIE0);
}

void UartPrint(const __flash char* text) {
  while (*text) UartPut(*text++);
}

void UartPrintNumber(uint32_t number) {
  if (number >= 10) UartPrintNumber(number / 10);
  UartPut('0' + number % 10);
}

void UartFlush(void) {
  while (tail != head) {
  }
}
