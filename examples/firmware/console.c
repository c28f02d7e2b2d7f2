#include "console.h"

#include "uart.h"

void Print(const char* text) {
  while (*text) UartSend(*text++);
}

static void PrintDecimal(uint32_t number) {
  if (number >= 10) PrintDecimal(number / 10);
  UartSend('0' + number % 10);
}

void PrintLine(const char* label, uint32_t number) {
  Print(label);
  PrintDecimal(number);
  Print("\n");
}

const char kHexDigits[] = "0123456789abcdef";

void PrintHex(uint32_t number) {
  for (int shift = 28; shift >= 0; shift -= 4) UartSend(kHexDigits[number >> shift & 15]);
}
