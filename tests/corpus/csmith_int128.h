// Widens the 64-bit integers of a Csmith program to 128 bits, which Csmith 2.3 cannot generate.
//
// Included ahead of the program. Signed arithmetic still goes through Csmith's 64-bit wrappers,
// which keep it defined; unsigned arithmetic is defined at any width.

#ifndef CHAINDAG_TESTS_CORPUS_CSMITH_INT128_H_
#define CHAINDAG_TESTS_CORPUS_CSMITH_INT128_H_

#include <csmith.h>

#define int64_t __int128_t
#define uint64_t __uint128_t

static inline uint64_t Quotient(uint64_t a, uint64_t b) { return b == 0 ? a : a / b; }
static inline uint64_t Remainder(uint64_t a, uint64_t b) { return b == 0 ? a : a % b; }

static inline void ChecksumBothHalves(uint64_t value, char* name, int verbose) {
  transparent_crc(value, name, verbose);
  transparent_crc(value >> 64, name, verbose);
}

#define safe_add_func_uint64_t_u_u(a, b) ((uint64_t)(a) + (uint64_t)(b))
#define safe_sub_func_uint64_t_u_u(a, b) ((uint64_t)(a) - (uint64_t)(b))
#define safe_mul_func_uint64_t_u_u(a, b) ((uint64_t)(a) * (uint64_t)(b))
#define safe_div_func_uint64_t_u_u Quotient
#define safe_mod_func_uint64_t_u_u Remainder
#define transparent_crc ChecksumBothHalves

#endif  // CHAINDAG_TESTS_CORPUS_CSMITH_INT128_H_
