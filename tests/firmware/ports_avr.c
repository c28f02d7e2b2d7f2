// The ATmega's own registers: those that sbi, cbi, sbis and sbic reach, those that in and out
// reach, and those of 16 bits.

#include <avr/io.h>

#include "device.h"

OPAQUE void ChangeBits(uint8_t x) {
  PORTB |= _BV(3);
  PORTB |= _BV(3);
  PORTB &= ~_BV(0);
  DDRB |= _BV(1) | _BV(7);
  PORTC ^= _BV(2);
  PORTD |= x;
  GPIOR0 |= _BV(7);
  GPIOR1 |= _BV(7);   // Beyond sbi.
  TIMSK0 &= ~_BV(1);  // Beyond in and out.
  PORTA = PORTB | _BV(4);
  if (x & 2) {
    PORTD |= _BV(5);
  } else {
    PORTD &= ~_BV(5);
  }
}

// None of these may become one instruction, which would read again or move the read.
OPAQUE void ChangeBitsApart(uint8_t* plain) {
  const uint8_t kept = PORTB;
  PORTB = kept | _BV(1);
  Observe(kept);
  const uint8_t early = PORTC;
  (void)PIND;
  PORTC = early & ~_BV(2);
  const uint8_t stale = PORTA;
  PORTA = 0x55;
  PORTA = stale | _BV(6);
  // Only a plain access lies within this one.
  const uint8_t around = PORTD;
  ++*plain;
  PORTD = around | _BV(0);
}

OPAQUE uint8_t TestBits(uint8_t x) {
  if (PINB & _BV(0)) PORTA = 1;
  if (!(PINB & _BV(7))) OCR1AL = 2;
  if (GPIOR2 & _BV(1)) x += 3;
  const uint8_t once = PINC;
  if (once & _BV(1)) PORTA = 3;
  if (once & _BV(2)) PORTA = 4;
  const uint8_t early = PIND;
  PIND = ~x;
  if (early & _BV(1)) PORTA = 5;
  if ((PINA & _BV(1)) && (PINB & _BV(2))) x ^= 0x10;
  if (((PINA & _BV(3)) != 0) | ((PINC & _BV(3)) != 0)) x ^= 0x20;
  for (uint8_t polls = 3; polls > 0 && bit_is_clear(PINA, 5); --polls) ++x;
  return PINC & _BV(4) ? x : -x;
}

OPAQUE void WideRegisters(volatile uint16_t* any, uint16_t x) {
  OCR1A = x;
  OCR1B = 0x1200;
  TCNT1 = 0;
  TCNT1 += x;
  OCR1A |= 1;
  EEAR = x + 1;  // Within reach of out.
  Observe((uint8_t)OCR1B);
  Observe(EEAR >> 8);
  Observe(TCNT1 > x);
  (void)ADC;
  *any = x >> 3;
  any[1] += *any;
  any[40] = any[31];  // Beyond ldd and std.
}

// The bytes keep their order when the pointer steps either way.
OPAQUE void WideLoops(volatile uint16_t* first, uint8_t count) {
  volatile uint16_t *from = first, *to = first + 2 * count;
  for (uint8_t n = count; n > 0; --n) *--to = *from++;
  for (uint8_t n = count; n > 0; --n) *to++ = *--from + 1;
}

void Drive(Device* device, uint32_t x) {
  static uint8_t plain;
  PINA = x, PINB = x >> 1, PINC = ~x, PIND = x >> 8, GPIOR2 = x, PORTB = x >> 16;
  ChangeBits(x);
  ChangeBitsApart(&plain);
  Observe(TestBits(x) + plain);
  WideRegisters(device->half, x);
  WideLoops(device->half, 3);
}
