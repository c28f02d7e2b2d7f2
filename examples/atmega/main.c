// Sleeps through some timer ticks, each of which plays a step of a pattern on a pin.

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "uart.h"

enum { kTicksInSecond = 1000, kSteps = 8 };

static const uint16_t kPattern[kSteps] PROGMEM = {1, 1, 2, 3, 5, 8, 13, 2100};

// Neither is volatile: the memory clobbers of ATOMIC_BLOCK are enough.
static uint8_t steps_left = kSteps;
static uint32_t sum;

ISR(TIMER1_COMPA_vect) {
  if (steps_left == 0) return;
  const uint16_t step = pgm_read_word(&kPattern[kSteps - steps_left]);
  if (step & 1) {
    PORTB |= _BV(PB0);
  } else {
    PORTB &= ~_BV(PB0);
  }
  sum += (uint32_t)step * step * steps_left--;
}

static void PrintLine(const __flash char* label, uint32_t number) {
  UartPrint(label);
  UartPrintNumber(number);
  UartPut('\n');
}

static void PlayPattern(void) {
  DDRB |= _BV(PB0);
  TCCR1B = _BV(WGM12) | _BV(CS11);
  OCR1A = F_CPU / 8 / kTicksInSecond - 1;
  TIMSK1 = _BV(OCIE1A);
  uint8_t left;
  uint32_t total;
  do {
    sleep_mode();
    ATOMIC_BLOCK(ATOMIC_FORCEON) {
      left = steps_left;
      total = sum;
    }
  } while (left > 0);
  TIMSK1 = 0;
  PrintLine(FLASH("sum over eight ticks: "), total);
  PrintLine(FLASH("pin: "), bit_is_set(PINB, PB0));
}

static void TimeDelay(void) {
  UartFlush();
  TCCR3B = _BV(CS31) | _BV(CS30);
  const uint16_t start = TCNT3;
  _delay_ms(12);
  PrintLine(FLASH("milliseconds of delay: "), (TCNT3 - start + 50) / (F_CPU / 64 / 1000));
}

int main(void) {
  UartStart();
  sei();
  UartPrint(FLASH("chaindag firmware\n"));
  PlayPattern();
  TimeDelay();
  UartPrint(FLASH("done\n"));
  UartFlush();
  // Nothing can end this sleep, so simavr stops.
  cli();
  sleep_mode();
}
