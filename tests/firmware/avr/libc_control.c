// The inline assembly of avr-libc's headers that control the core.

#define F_CPU 16000000

#include <avr/cpufunc.h>
#include <avr/interrupt.h>
#include <avr/power.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/atomic.h>
#include <util/delay.h>
#include <util/delay_basic.h>

#include "../../programs/observe.h"

// Not volatile: the memory clobbers are enough.
uint32_t shared;
volatile uint16_t ticks;

ISR(TIMER0_COMPA_vect) {
  shared += 0x10001;
  ++ticks;
}

static uint8_t Enabled(void) { return SREG >> SREG_I; }

OPAQUE uint8_t LeaveEarly(uint8_t early) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    if (early) return Enabled();
    _NOP();
  }
  return 2 + Enabled();
}

OPAQUE void CriticalSections(void) {
  uint8_t states = 0;
  ATOMIC_BLOCK(ATOMIC_FORCEON) {
    states = states * 2 + Enabled();
    NONATOMIC_BLOCK(NONATOMIC_RESTORESTATE) { states = states * 2 + Enabled(); }
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { states = states * 2 + Enabled(); }
    states = states * 2 + Enabled();
  }
  states = states * 2 + LeaveEarly(1);
  states = states * 2 + Enabled();
  printf("atomic.h %x %d\n", states, LeaveEarly(0));

  TIMSK0 = _BV(OCIE0A);
  for (int i = 0; i < 2000; ++i) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { shared += 3; }
  }
  TIMSK0 = 0;
  _MemoryBarrier();
  printf("interrupted %d, lost %ld\n", ticks > 10, 6000 + ticks * 0x10001 - shared);
}

OPAQUE void Sleep(void) {
  ticks = 0;
  set_sleep_mode(SLEEP_MODE_IDLE);
  TIMSK0 = _BV(OCIE0A);
  for (int i = 0; i < 5; ++i) sleep_mode();
  cli();
  sleep_enable();
  sleep_bod_disable();
  sei();
  sleep_cpu();
  sleep_disable();
  TIMSK0 = 0;
  printf("sleep.h %d %x\n", ticks >= 6, SMCR);
}

OPAQUE void Power(void) {
  power_adc_disable();
  power_spi_disable();
  power_adc_enable();
  clock_prescale_set(HIDE(clock_div_4));
  printf("power.h %x %d\n", PRR0, clock_prescale_get());
  clock_prescale_set(clock_div_1);
}

// Unless it is reset, the watchdog restarts the program after 15 ms.
OPAQUE void Watchdog(void) {
#ifdef __OPTIMIZE__
  wdt_enable(WDTO_15MS);
#else  // wdt_enable needs its argument to fold to a constant.
  __asm__ volatile("sts %0, %1\n\tsts %0, %2"
                   :
                   : "n"(_SFR_MEM_ADDR(WDTCSR)), "r"((uint8_t)(_BV(WDCE) | _BV(WDE))),
                     "r"((uint8_t)_BV(WDE)));
#endif
  const uint8_t running = WDTCSR;
  for (int i = 0; i < 4; ++i) {
    _delay_ms(6);
    wdt_reset();
  }
  wdt_disable();
  printf("wdt.h %x %x\n", running & _BV(WDE), WDTCSR & _BV(WDE));
}

// Without optimisation, a delay also computes its own length.
#define CHECK_DELAY(delay, cycles)                                            \
  do {                                                                        \
    const uint16_t start = TCNT1;                                             \
    delay;                                                                    \
    const uint16_t taken = TCNT1 - start;                                     \
    printf(#delay " %d\n", taken >= (cycles) - 2 && taken < (cycles) + 2000); \
  } while (0)

OPAQUE void Delays(void) {
  TCCR1B = _BV(CS10);
  CHECK_DELAY(_delay_loop_1(200), 600);
  CHECK_DELAY(_delay_loop_2(HIDE(5000)), 20000);
  CHECK_DELAY(_delay_us(30), 480);
  CHECK_DELAY(_delay_ms(1.5), 24000);
}

int main(void) {
  TCCR0A = _BV(WGM01), TCCR0B = _BV(CS01), OCR0A = 60;
  CriticalSections();
  Sleep();
  Power();
  Watchdog();
  Delays();
  return 0;
}
