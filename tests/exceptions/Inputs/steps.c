// The C frames of steps.h, which can only clean up. They need -fexceptions.

#include "steps.h"

static void Leave(long* value) { Note(*value); }

long SIDE(const struct Step* step) {
  __attribute__((cleanup(Leave))) long outer = Hide(40);
  for (int turn = 0; turn < 2; ++turn) {
    __attribute__((cleanup(Leave))) long inner = outer + turn;
    ++outer;
    outer += NEXT(step);
  }
  return outer;
}
