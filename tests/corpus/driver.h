// What the corpus drivers share: a scale, a checksum and a source of test data.
//
// The drivers also run on bare metal, so they use no files, clocks or threads, fit in 4 MB of
// memory, and print nothing wider than 32 bits.

#ifndef CHAINDAG_TESTS_CORPUS_DRIVER_H_
#define CHAINDAG_TESTS_CORPUS_DRIVER_H_

#include <inttypes.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// How many rounds of work to do. One is enough for a test; benchmarks ask for more.
static inline int Scale(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  return scale > 0 ? scale : 1;
}

static inline uint32_t Mix(uint32_t checksum, uint32_t word) {
  checksum = (checksum ^ word) * 0x9E3779B1u;
  return checksum ^ (checksum >> 15);
}

static inline uint32_t MixBytes(uint32_t checksum, const void* data, size_t size) {
  const unsigned char* bytes = (const unsigned char*)data;
  uint32_t sum = 0;
  for (size_t i = 0; i < size; ++i) sum = sum * 33 + bytes[i];
  return Mix(Mix(checksum, sum), (uint32_t)size);
}

static inline uint32_t NextRandom(uint32_t* state) {
  *state = *state * 1664525u + 1013904223u;
  return *state >> 8;
}

static inline void Report(const char* name, uint32_t checksum) {
  printf("%s %08" PRIx32 "\n", name, checksum);
}

static inline void Require(int condition, const char* what) {
  if (condition) return;
  printf("failed: %s\n", what);
  exit(1);
}

#endif  // CHAINDAG_TESTS_CORPUS_DRIVER_H_
