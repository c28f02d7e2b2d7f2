// Plays a timer of 24 MHz that interrupts 100 times a second, and reads the clock in between.

#include "driver.h"
#include "seqlock.h"

enum { kPeriod = 240000, kShift = 20, kReadsInTick = 8 };

int main(int argc, char** argv) {
  static TimerRegisters timer;
  static Clock clock = {
      .multiplier = (1000L << kShift) / 24, .timer = &timer, .shift = kShift, .period = kPeriod};
  uint32_t random = 1, count = 0, checksum = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    for (int tick = 0; tick < 128; ++tick) {
      for (int read = 0; read < kReadsInTick; ++read) {
        timer.count = count += kPeriod / kReadsInTick;
        Time time;
        ClockRead(&clock, &time);
        checksum = checksum * 33 + time.seconds + time.nanoseconds;
      }
      timer.count = count += tick % 32 == 0 ? 500 : 0;
      ClockTick(&clock);
    }
    ClockTrim(&clock, (int32_t)(NextRandom(&random) % 201) - 100);
  }
  Report("times", checksum);
  Report("ticks", Mix(Mix(Mix(0, clock.ticks), clock.late_ticks), timer.compare));
  return 0;
}
