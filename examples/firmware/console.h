// Text and numbers over the UART.

#ifndef CHAINDAG_EXAMPLES_FIRMWARE_CONSOLE_H_
#define CHAINDAG_EXAMPLES_FIRMWARE_CONSOLE_H_

#include <stdint.h>

void Print(const char* text);
void PrintLine(const char* label, uint32_t number);

// The program never calls this, so the linker drops its section and that of its table.
void PrintHex(uint32_t number);

#endif  // CHAINDAG_EXAMPLES_FIRMWARE_CONSOLE_H_
