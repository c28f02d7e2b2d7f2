// How the programs here show their results. They hold no expected values: whatever they print is
// compared with llc's build, and the first line that differs names the operation at fault.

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

static uint64_t digest;
static uint64_t random_state = 1;

__attribute__((noinline)) static void Observe(uint64_t value) {
  digest = (digest ^ value ^ digest >> 29) * 0x9E3779B97F4A7C15u + 1;
}

__attribute__((noinline)) static void ObserveBytes(const void* data, size_t size) {
  for (size_t i = 0; i < size; ++i) Observe(((const unsigned char*)data)[i]);
}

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
  printf("%s %016llx\n", name, (unsigned long long)digest);
  digest = 0;
}

__attribute__((noinline)) static uint64_t Random(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return random_state ^ random_state >> 33;
}

__attribute__((noinline)) static void Randomise(void* data, size_t size) {
  for (size_t i = 0; i < size; ++i) ((unsigned char*)data)[i] = (unsigned char)Random();
}

#endif  // CHAINDAG_TESTS_PROGRAMS_OBSERVE_H_
