#include "seqlock.h"

enum { kNanosecondsInSecond = 1000000000 };

static void BeginWrite(Clock* clock) {
  const uint32_t sequence = atomic_load_explicit(&clock->sequence, memory_order_relaxed);
  atomic_store_explicit(&clock->sequence, sequence + 1, memory_order_relaxed);
  atomic_thread_fence(memory_order_release);
}

static void EndWrite(Clock* clock) {
  const uint32_t sequence = atomic_load_explicit(&clock->sequence, memory_order_relaxed);
  atomic_store_explicit(&clock->sequence, sequence + 1, memory_order_release);
}

// Returns the counts since the last call.
static uint32_t Advance(Clock* clock) {
  const uint32_t count = clock->timer->count;
  const uint32_t elapsed = count - clock->last_count;
  const uint64_t second = (uint64_t)kNanosecondsInSecond << clock->shift;
  uint64_t scaled = clock->scaled_nanoseconds + (uint64_t)elapsed * clock->multiplier;
  for (; scaled >= second; scaled -= second) clock->seconds++;
  clock->scaled_nanoseconds = scaled;
  clock->last_count = count;
  return elapsed;
}

void ClockTick(Clock* clock) {
  clock->timer->acknowledge = 1;
  clock->timer->compare += clock->period;
  clock->ticks++;
  BeginWrite(clock);
  if (Advance(clock) > clock->period) clock->late_ticks++;
  EndWrite(clock);
}

void ClockTrim(Clock* clock, int32_t change) {
  BeginWrite(clock);
  Advance(clock);
  clock->multiplier += change;
  EndWrite(clock);
}

void ClockRead(const Clock* clock, Time* time) {
  uint32_t sequence, seconds;
  uint64_t scaled;
  do {
    sequence = atomic_load_explicit(&clock->sequence, memory_order_acquire);
    const uint32_t elapsed = clock->timer->count - clock->last_count;
    scaled = clock->scaled_nanoseconds + (uint64_t)elapsed * clock->multiplier;
    seconds = clock->seconds;
    atomic_thread_fence(memory_order_acquire);
  } while (sequence % 2 != 0 ||
           sequence != atomic_load_explicit(&clock->sequence, memory_order_relaxed));

  uint64_t nanoseconds = scaled >> clock->shift;
  if (nanoseconds >= kNanosecondsInSecond) {
    nanoseconds -= kNanosecondsInSecond;
    ++seconds;
  }
  *time = (Time){seconds, nanoseconds};
}
