// What a test program needs on the ATmega before main: standard output on UART 0, no arguments,
// and interrupts enabled, so that avr_simulator.c watches the stack. avr-gcc compiles this file.

#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdio.h>

// The simulated UART takes bytes as fast as they come.
static int Put(char byte, FILE* stream) {
  UDR0 = byte;
  return 0;
}

static FILE console = FDEV_SETUP_STREAM(Put, NULL, _FDEV_SETUP_WRITE);

__attribute__((used)) static void OpenConsole(void) {
  UCSR0B = _BV(TXEN0);
  stdout = stderr = &console;
  sei();
}

// The start-up code runs through these sections in order. Constructors are called in .init6.
__asm__(
    ".pushsection .init5, \"ax\", @progbits\n"
    "  call OpenConsole\n"
    ".section .init8, \"ax\", @progbits\n"
    "  clr r24\n"
    "  clr r25\n"
    ".popsection");
