// A clock that a timer interrupt advances, and that readers see through a sequence lock.

#ifndef CHAINDAG_BENCHES_KERNELS_SEQLOCK_H_
#define CHAINDAG_BENCHES_KERNELS_SEQLOCK_H_

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
  volatile uint32_t count;
  volatile uint32_t compare;
  volatile uint32_t acknowledge;
} TimerRegisters;

typedef struct {
  // Odd while the writer is at work.
  atomic_uint sequence;
  // As in an operating system's kernel, what the lock guards is volatile between fences.
  volatile uint32_t last_count, multiplier, seconds;
  volatile uint64_t scaled_nanoseconds;

  TimerRegisters* timer;
  uint32_t shift, period;
  uint32_t ticks, late_ticks;
} Clock;

typedef struct {
  uint32_t seconds, nanoseconds;
} Time;

void ClockTick(Clock* clock);
// Makes the clock run faster or slower.
void ClockTrim(Clock* clock, int32_t change);
void ClockRead(const Clock* clock, Time* time);

#endif  // CHAINDAG_BENCHES_KERNELS_SEQLOCK_H_
