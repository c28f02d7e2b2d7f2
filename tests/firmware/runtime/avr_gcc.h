// Lets avr-gcc 5 read programs that are written for clang and C23. Included ahead of the program.

#ifndef CHAINDAG_TESTS_FIRMWARE_RUNTIME_AVR_GCC_H_
#define CHAINDAG_TESTS_FIRMWARE_RUNTIME_AVR_GCC_H_

#include <stdalign.h>
#include <stdbool.h>

#define __builtin_memcpy_inline __builtin_memcpy

// For reals, all of which have 32 bits.
#define __builtin_elementwise_abs __builtin_fabs
#define __builtin_elementwise_ceil __builtin_ceil
#define __builtin_elementwise_copysign __builtin_copysign
#define __builtin_elementwise_cos __builtin_cos
#define __builtin_elementwise_exp __builtin_exp
#define __builtin_elementwise_floor __builtin_floor
#define __builtin_elementwise_fma __builtin_fma
#define __builtin_elementwise_fmod __builtin_fmod
#define __builtin_elementwise_log __builtin_log
#define __builtin_elementwise_maxnum __builtin_fmax
#define __builtin_elementwise_minnum __builtin_fmin
#define __builtin_elementwise_pow __builtin_pow
#define __builtin_elementwise_round __builtin_round
#define __builtin_elementwise_sin __builtin_sin
#define __builtin_elementwise_sqrt __builtin_sqrt
#define __builtin_elementwise_trunc __builtin_trunc

#endif  // CHAINDAG_TESTS_FIRMWARE_RUNTIME_AVR_GCC_H_
