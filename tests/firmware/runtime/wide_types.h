// Stands in for the types that clang offers only on 64-bit machines, so that a program which
// merely lists them among others still runs on a board. Included ahead of the program.

#ifndef CHAINDAG_TESTS_FIRMWARE_RUNTIME_WIDE_TYPES_H_
#define CHAINDAG_TESTS_FIRMWARE_RUNTIME_WIDE_TYPES_H_

typedef _BitInt(128) __int128_t;
typedef unsigned _BitInt(128) __uint128_t;

#endif  // CHAINDAG_TESTS_FIRMWARE_RUNTIME_WIDE_TYPES_H_
