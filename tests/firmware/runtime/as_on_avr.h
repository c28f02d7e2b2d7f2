// Gives the host AVR's 32-bit double, where its build of a program is AVR's reference. Included
// ahead of the program.

#ifndef CHAINDAG_TESTS_FIRMWARE_RUNTIME_AS_ON_AVR_H_
#define CHAINDAG_TESTS_FIRMWARE_RUNTIME_AS_ON_AVR_H_

// The library keeps its own meaning of the word.
#include <stddef.h>
#include <stdio.h>

#define double float

#endif  // CHAINDAG_TESTS_FIRMWARE_RUNTIME_AS_ON_AVR_H_
