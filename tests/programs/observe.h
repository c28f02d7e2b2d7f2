// How the programs here show their results. They hold no expected values: whatever they print is
// compared with a reference, and the first line that differs names the operation at fault.
//
// SMALL_MACHINE is defined for AVR, and for the host where its build is AVR's reference.

#ifndef CHAINDAG_TESTS_PROGRAMS_OBSERVE_H_
#define CHAINDAG_TESTS_PROGRAMS_OBSERVE_H_

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A function that survives as written. It is external, so that clang cannot specialise it for its
// callers, and weak, so that they learn nothing from its body.
#define OPAQUE __attribute__((noinline, weak))

// A value that clang cannot know.
#define HIDE(value)                        \
  ({                                       \
    volatile __auto_type hidden = (value); \
    hidden;                                \
  })

// A program that is too large for a small machine is built once for each value of PART.
#ifdef PART
#define HAS_PART(part) (PART == (part))
#else
#define HAS_PART(part) 1
#endif

static uint64_t digest;
static uint64_t random_state = 1;

#ifdef SMALL_MACHINE
// Chooses less memory or less work.
#define SCALED(usual, small) small

// A 64-bit product takes hundreds of instructions here.
__attribute__((noinline)) static void Observe(uint64_t value) {
  const union {
    uint64_t whole;
    uint32_t halves[2];
  } parts = {value};
  const uint32_t mixed = ((uint32_t)digest ^ parts.halves[0]) * 0x9E3779B1u;
  digest = (uint32_t)((mixed ^ mixed >> 16) + parts.halves[1] + 1);
}

__attribute__((noinline)) static void ObserveBytes(const void* data, size_t size) {
  uint16_t sum = 0;
  for (const unsigned char* byte = data; size > 0; --size) sum = sum * 259u + *byte++;
  Observe(sum);
}
#else
#define SCALED(usual, small) usual

__attribute__((noinline)) static void Observe(uint64_t value) {
  digest = (digest ^ value ^ digest >> 29) * 0x9E3779B97F4A7C15u + 1;
}

__attribute__((noinline)) static void ObserveBytes(const void* data, size_t size) {
  for (size_t i = 0; i < size; ++i) Observe(((const unsigned char*)data)[i]);
}
#endif

// The sign and payload of a computed NaN are unspecified, so all NaNs count as one.
#define OBSERVE_REAL(value)             \
  do {                                  \
    const __auto_type real = (value);   \
    if (real != real)                   \
      Observe(0x7FF8);                  \
    else                                \
      ObserveBytes(&real, sizeof real); \
  } while (0)

// Prints the digest of all that was observed since the last report.
static inline void Report(const char* name) {
  printf("%s %08lx%08lx\n", name, (unsigned long)(digest >> 32), (unsigned long)(uint32_t)digest);
  digest = 0;
}

__attribute__((noinline)) static uint64_t Random(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return random_state ^ random_state >> 33;
}

__attribute__((noinline)) static void Randomise(void* data, size_t size) {
#ifdef SMALL_MACHINE
  uint16_t state = (uint16_t)Random();
  for (unsigned char* byte = data; size > 0; --size)
    *byte++ = (state = state * 25173u + 13849) >> 8;
#else
  for (size_t i = 0; i < size; ++i) ((unsigned char*)data)[i] = (unsigned char)Random();
#endif
}

#endif  // CHAINDAG_TESTS_PROGRAMS_OBSERVE_H_
