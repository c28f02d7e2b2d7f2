// Runs the random signatures of scripts/fuzz, with each compiler on each side of the call.
//
// The side that sends a value reads it from `given`. The side that receives it writes it to the
// same place in `seen`, which begins as a copy. So a call that works leaves the two equal.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { kBytes = sizeof(void*) > 2 ? 8192 : 4096 };

typedef void Function(void);

// Each compiler builds one list of these, which ends in a seed of 0.
struct Case {
  long seed;
  long bytes;  // How much of `given` it uses.
  Function* caller;
  Function* callee;
};
extern const struct Case llc_cases[], ours_cases[];

alignas(64) unsigned char given[kBytes];
alignas(64) unsigned char seen[kBytes];
Function* callee;  // Whom every caller calls.

// The bytes are new for every call, so that none is right by being left over from the last.
static void Fill(int bytes) {
  static uint32_t state;
  for (int i = 0; i < bytes; ++i) {
    state = state * 1664525 + 1013904223;
    given[i] = state >> 24;
    // No float may be a NaN, whose bits the x87 can change.
    if ((given[i] & 0x7c) == 0x7c) given[i] ^= 0x10;
  }
  memcpy(seen, given, bytes);
}

// A single bit is right by chance half of the time, hence the repeats.
static int Works(const struct Case* from, const struct Case* to) {
  for (int round = 0; round < 8; ++round) {
    Fill(from->bytes);
    callee = to->callee;
    from->caller();
    if (memcmp(seen, given, from->bytes) != 0) return 0;
  }
  return 1;
}

// Prints a line for each case, a word at a time, so that a crash shows where it happened.
int main(void) {
#ifndef __AVR__  // avr-libc has no buffers.
  setvbuf(stdout, NULL, _IONBF, 0);
#endif
  for (const struct Case *llc = llc_cases, *ours = ours_cases; llc->seed != 0; ++llc, ++ours) {
    printf("case %ld", llc->seed);
    if (Works(llc, llc)) {
      printf(" compared");
      if (!Works(ours, llc)) printf(" ours-calls-llc");
      if (!Works(llc, ours)) printf(" llc-calls-ours");
      if (!Works(ours, ours)) printf(" ours-calls-ours");
    }
    printf(" end\n");
  }
  return 0;
}
