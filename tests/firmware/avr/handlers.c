// `signal` and `interrupt` handlers, which must leave every register and SREG as they found them.
// Each is first called with a known value in every register, and then fired by a timer in the
// middle of a computation.

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>

#include "../../programs/observe.h"

// In handlers_rig.c. It prints whatever the handler changes.
void CheckHandler(const char* name, void (*handler)(void));

volatile uint8_t enabled_inside;
volatile uint16_t calls, factor = 0x1234;
volatile uint32_t words[8] = {1, 2, 3, 4, 5, 6, 7, 8};
const __flash uint8_t kSteps[] = {3, 5, 7, 11};

// Each counts its calls, and needs more to be saved than the last.
#define COUNT_ONLY ++calls
#define ZERO_AND_PRODUCT                       \
  ++calls;                                     \
  factor = factor * calls + kSteps[calls & 3]; \
  words[0] = calls
#define MANY_REGISTERS                                                    \
  ++calls;                                                                \
  const uint32_t a = words[0], b = words[1], c = words[2], d = words[3];  \
  const uint32_t e = words[4], f = words[5], g = words[6], h = words[7];  \
  words[0] = h + a, words[1] = g - b, words[2] = f ^ c, words[3] = e + d; \
  words[4] = d - a, words[5] = c + h, words[6] = b ^ g, words[7] = e - f + 1
// Its only call is to libgcc.
#define HIDDEN_CALL \
  ++calls;          \
  words[1] = words[2] / (factor | 1) + words[3] * words[4]
#define FRAME_AND_CALL           \
  ++calls;                       \
  uint8_t bytes[70];             \
  Scribble(bytes, sizeof bytes); \
  factor += bytes[69]

OPAQUE void Scribble(uint8_t* bytes, uint8_t size) {
  memset(bytes, calls, size);
  __asm__ volatile(
      "set\n\tser r18\n\tser r19\n\tmovw r20, r18\n\tmovw r22, r18\n\tmovw r24, r18\n\t"
      "movw r26, r18\n\tmovw r30, r18\n\tmov r0, r18"
      :
      :
      : "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r30", "r31");
}

ISR(TIMER0_COMPA_vect) { COUNT_ONLY; }
ISR(TIMER0_COMPB_vect) { ZERO_AND_PRODUCT; }
ISR(TIMER1_COMPA_vect) { MANY_REGISTERS; }
ISR(TIMER1_COMPB_vect) { HIDDEN_CALL; }
ISR(TIMER2_COMPA_vect) { FRAME_AND_CALL; }
ISR(TIMER2_COMPB_vect, ISR_NOBLOCK) { MANY_REGISTERS; }
ISR(TIMER3_COMPA_vect, ISR_NOBLOCK) { FRAME_AND_CALL; }
ISR(INT0_vect) { enabled_inside = SREG >> SREG_I; }
ISR(INT1_vect, ISR_NOBLOCK) { enabled_inside = SREG >> SREG_I; }
ISR(INT2_vect) {}
ISR(PCINT0_vect, ISR_NAKED) { reti(); }
// Reading far flash changes RAMPZ.
ISR(PCINT1_vect) { factor += pgm_read_byte_far(0x1FF00); }

// Products leave r1 other than zero, and the frame moves the stack pointer.
OPAQUE uint32_t Churn(uint32_t seed) {
  volatile uint8_t frame[300];
  uint32_t a = seed, b = ~seed, c = seed * 3, d = seed >> 3, e = 5, f = 6;
  for (uint8_t i = 0; i < 6; ++i) {
    a += f, b -= a, c ^= b >> 1, d += c < a, e = e * 77 + d, f += (uint16_t)e * (uint16_t)b;
    frame[299 - i] = f;
  }
  return a ^ b ^ c ^ d ^ e ^ f ^ frame[297];
}

static uint32_t Compute(void) {
  uint32_t result = 1;
  for (int i = 0; i < 60; ++i) result = Churn(result + i);
  return result;
}

static void Fire(const char* name, volatile uint8_t* mask, uint8_t bit, uint32_t expected) {
  calls = 0;
  *mask = _BV(bit);
  const uint32_t result = Compute();
  *mask = 0;
  printf("%s: fired %d, same result %d\n", name, calls > 10, result == expected);
}

#define CHECK(vector) CheckHandler(#vector, vector)

int main(void) {
  CHECK(TIMER0_COMPA_vect);
  CHECK(TIMER0_COMPB_vect);
  CHECK(TIMER1_COMPA_vect);
  CHECK(TIMER1_COMPB_vect);
  CHECK(TIMER2_COMPA_vect);
  CHECK(TIMER2_COMPB_vect);
  CHECK(TIMER3_COMPA_vect);
  CHECK(INT0_vect);
  printf("enabled in a signal handler %d\n", enabled_inside);
  CHECK(INT1_vect);
  printf("enabled in an interrupt handler %d\n", enabled_inside);
  CHECK(INT2_vect);
  CHECK(PCINT0_vect);
  CHECK(PCINT1_vect);
  for (int i = 0; i < COUNT(words); ++i) Observe(words[i]);
  Observe(factor + calls);
  Report("the handlers' work");

  const uint32_t expected = Compute();
  printf("undisturbed %lx\n", expected);
  // Each timer starts again at its first compare value, after about 2,000 cycles.
  TCCR0A = _BV(WGM01), TCCR0B = _BV(CS01), OCR0A = 250, OCR0B = 100;
  TCCR1B = _BV(WGM12) | _BV(CS10), OCR1A = 2002, OCR1B = 100;
  TCCR2A = _BV(WGM21), TCCR2B = _BV(CS21), OCR2A = 250, OCR2B = 100;
  TCCR3B = _BV(WGM32) | _BV(CS30), OCR3A = 2002;
  Fire("count only", &TIMSK0, OCIE0A, expected);
  Fire("zero and product", &TIMSK0, OCIE0B, expected);
  Fire("many registers", &TIMSK1, OCIE1A, expected);
  Fire("hidden call", &TIMSK1, OCIE1B, expected);
  Fire("frame and call", &TIMSK2, OCIE2A, expected);
  Fire("many registers, not blocking", &TIMSK2, OCIE2B, expected);
  Fire("frame and call, not blocking", &TIMSK3, OCIE3A, expected);
  return 0;
}
