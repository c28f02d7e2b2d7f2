// Runs the programs of scripts/fuzz, and prints a checksum of the memory that each one leaves.
// clang or avr-gcc compiles this file, and scripts/harness/fuzzing/ir.py declares what is in it.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { kRounds = 6, kObjectWords = 64, kResultWords = 2048 };

typedef void Program(void* p, void* q, void* restrict r, uint32_t x, uint64_t y, uint8_t z);

alignas(16) uint32_t first[kObjectWords];
alignas(16) uint32_t second[kObjectWords];
alignas(16) uint32_t results[kResultWords];
alignas(16) static uint32_t unshared[kObjectWords];

static uint32_t state;

static uint32_t Random(void) {
  state = state * 1664525 + 1013904223;
  return state ^ state >> 15;
}

// Odd rounds favour the values at which carries, signs and equalities change.
static uint32_t Word(int round) {
  static const uint32_t kEdges[] = {0,          0,          0xffffffff, 0xffffffff, 1,
                                    0x80000000, 0x7fffffff, 0x80008000, 0x3f800000, 0x7f80ff01};
  if (round % 2 == 0 || Random() % 4 == 0) return Random();
  return kEdges[Random() % (sizeof kEdges / sizeof *kEdges)];
}

// Clears the words too. Most are zero already, and a simulator is slow to multiply.
static uint32_t Checksum(uint32_t sum, const char* name, uint32_t* words, int count, int32_t dump) {
  for (int i = 0; i < count; ++i) {
    if (words[i] == 0) continue;
    sum = ((sum ^ sum >> 16 ^ words[i]) + i) * 16777619;
    if (dump) printf("%s+%d: %08lx\n", name, 4 * i, (unsigned long)words[i]);
    words[i] = 0;
  }
  return sum;
}

// A callee that no compiler can see into. It reads and writes its argument and a global.
uint32_t Disturb(unsigned char* bytes, uint32_t value) {
  uint32_t old;
  memcpy(&old, bytes, sizeof old);
  memcpy(bytes, &value, sizeof value);
  first[1] += old;
  return old ^ second[0];
}

void Run(int32_t seed, Program* program, int32_t dump) {
  // From round to round, the first two arguments are the same, overlap, or are apart.
  uint32_t* const p[kRounds] = {first, first, first + 4, second + 32, second, first + 32};
  uint32_t* const q[kRounds] = {first, second, first, first + 32, second, first + 28};
  uint32_t sum = 0;
  state = seed;
  for (int round = 0; round < kRounds; ++round) {
    for (int i = 0; i < kObjectWords; ++i) {
      first[i] = Word(round);
      second[i] = Word(round);
      unshared[i] = Word(round);
    }
    const uint32_t x = Word(round);
    const uint64_t high = Word(round);
    program(p[round], q[round], unshared, x, high << 32 | Word(round), x >> 8);
    sum = Checksum(sum, "results", results, kResultWords, dump);
    sum = Checksum(sum, "first", first, kObjectWords, dump);
    sum = Checksum(sum, "second", second, kObjectWords, dump);
    sum = Checksum(sum, "unshared", unshared, kObjectWords, dump);
  }
  printf("%ld: %08lx\n", (long)seed, (unsigned long)sum);
}
