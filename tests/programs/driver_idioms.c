// What drivers and lock-free code are made of: counted polls, reference counts, and results that a
// branch has already decided.

#include <stdatomic.h>
#include <stdbool.h>

#include "observe.h"

#define NOT_UNROLLED _Pragma("clang loop unroll(disable)")

volatile uint32_t device;
uint32_t count;

// ---- Counters that only count ----

OPAQUE void Pulse(uint32_t times) {
  NOT_UNROLLED for (uint32_t i = 3; i != times * 5 + 3; i += 5) device += 7;
}

OPAQUE void PulseDownwards(int64_t last) {
  NOT_UNROLLED for (int64_t i = 9; i != last; i -= 3) device ^= device << 1 | 1;
}

OPAQUE bool Poll(uint32_t wanted) {
  for (int polls = 0; ++device != wanted; ++polls) {
    if (polls == 20) return false;
  }
  return true;
}

OPAQUE void PulseInRows(uint32_t rows) {
  NOT_UNROLLED for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t length = device % 4 + 1;
    NOT_UNROLLED for (uint32_t i = 0; i < length; ++i) device = device * 3 + 1;
  }
}

OPAQUE void PulseToMovingLimit(void) {
  uint32_t i = 0;
  NOT_UNROLLED do device += 3;
  while (++i != device % 8 + 20);
}

OPAQUE uint32_t Delay(uint32_t turns) {
  uint32_t seen = 0;
  NOT_UNROLLED while (turns--) __asm__ volatile("" : "+r"(seen) : : "cc");
  return seen;
}

// The assembly reads the counter between its step and its test.
OPAQUE uint32_t DelayAndWatch(uint32_t turns) {
  uint32_t sum = 0, seen;
  NOT_UNROLLED do {
    __asm__ volatile("" : "=r"(seen) : "0"(--turns) : "cc");
    sum += seen;
  }
  while (turns != 0);
  return sum;
}

static void CheckCounters(void) {
  for (uint32_t i = 0; i < 30; ++i) {
    Pulse(i);
    PulseDownwards(9 - 3 * (int64_t)i);
    Observe(Poll(device + i));
    PulseInRows(i);
    Observe(Delay(i) + DelayAndWatch(i + 1));
    Observe(device);
  }
  device = 0;
  PulseToMovingLimit();
  Observe(device);
  Report("counters");
}

// ---- Atomics whose old value is only compared ----

#define ATOMICS(Name, Type)                                                                 \
  OPAQUE void Release##Name(_Atomic Type* p) {                                              \
    if (atomic_fetch_sub(p, 1) == 1) ++count;                                               \
  }                                                                                         \
  OPAQUE bool ReleaseAndCount##Name(_Atomic Type* p) {                                      \
    const Type old = atomic_fetch_sub(p, 1);                                                \
    count += 3;                                                                             \
    return old == 1;                                                                        \
  }                                                                                         \
  OPAQUE bool OthersRemain##Name(_Atomic Type* p) { return atomic_fetch_sub(p, 1) > 1; }    \
  OPAQUE bool Wraps##Name(_Atomic Type* p) { return atomic_fetch_add(p, 1) == (Type) - 1; } \
  OPAQUE bool Replace##Name(_Atomic Type* p, Type old, Type* seen) {                        \
    Type found = old;                                                                       \
    const bool replaced = atomic_compare_exchange_strong(p, &found, 5);                     \
    *seen = found;                                                                          \
    return replaced;                                                                        \
  }                                                                                         \
  OPAQUE bool FindsLess##Name(_Atomic Type* p, Type old) {                                  \
    Type found = old;                                                                       \
    atomic_compare_exchange_strong(p, &found, 5);                                           \
    return found < old;                                                                     \
  }                                                                                         \
  static void Check##Name(Type value) {                                                     \
    _Atomic Type cells[] = {value, value, value, value, value, value};                      \
    Type seen;                                                                              \
    Release##Name(&cells[0]);                                                               \
    Observe(ReleaseAndCount##Name(&cells[1]));                                              \
    Observe(OthersRemain##Name(&cells[2]));                                                 \
    Observe(Wraps##Name(&cells[3]));                                                        \
    Observe(Replace##Name(&cells[4], 1, &seen));                                            \
    Observe(FindsLess##Name(&cells[5], 1));                                                 \
    Observe(seen + count);                                                                  \
    for (int i = 0; i < COUNT(cells); ++i) Observe(cells[i]);                               \
  }
ATOMICS(Int, int)
ATOMICS(Unsigned, unsigned)
ATOMICS(Long, long)

// ---- Conditions as values ----

OPAQUE bool Admit(uint32_t level, uint32_t limit) {
  if (level > limit) {
    ++count;
    return false;
  }
  NOT_UNROLLED for (uint32_t i = 0; i < level % 4; ++i) device += i;
  return true;
}

// The two ways meet before the return.
OPAQUE bool AdmitAndDrain(uint32_t level, uint32_t limit) {
  const bool fits = level <= limit;
  if (fits) device += 1;
  if (device % 2 != 0) device += 3;
  return fits;
}

OPAQUE uint32_t AddBelow(uint32_t n, uint32_t a, uint32_t b) { return n + (a < b); }
OPAQUE uint32_t AddNotBelow(uint32_t n, uint32_t a, uint32_t b) { return n + (a >= b); }
OPAQUE uint64_t AddSecond(uint64_t n, uint32_t a) { return n + (a >= 1000000000); }
OPAQUE uint64_t AddBelowWide(uint64_t n, uint64_t a, uint64_t b) { return n + (a < b); }
OPAQUE uint32_t IsOdd(uint8_t a) { return (a & 1) != 0; }

OPAQUE int Bucket(uint32_t a, const volatile uint32_t* bounds) {
  _Pragma("clang loop unroll(full)") for (int i = 0; i < 6; ++i) {
    if (a < bounds[i]) return i;
  }
  return 6;
}

static void CheckConditions(void) {
  static const uint32_t kValues[] = {0, 1, 2, 7, 999999999, 1000000000, 1000000001, UINT32_MAX};
  for (int i = 0; i < COUNT(kValues); ++i) {
    const uint32_t a = kValues[i];
    Observe(AddSecond(UINT32_MAX, a) + IsOdd(a));
    Observe(Bucket(a, kValues + 1));
    for (int j = 0; j < COUNT(kValues); ++j) {
      const uint32_t b = kValues[j];
      Observe(Admit(a, b) + 2 * AdmitAndDrain(a, b));
      Observe(AddBelow(UINT32_MAX, a, b) + 2 * AddNotBelow(0, a, b));
      Observe(AddBelowWide(UINT32_MAX, a, b) + count + device);
    }
  }
  Report("conditions");
}

// ---- Rings of large entries ----

typedef struct {
  uint32_t words[5];
} Entry;

OPAQUE void Number(volatile Entry* entries, size_t size) {
  _Pragma("clang loop unroll_count(4)") for (size_t i = 0; i < size; ++i) entries[i].words[3] = i;
}

int main(void) {
  CheckCounters();
  static const long kCounts[] = {-2, -1, 0, 1, 2, INT32_MIN, INT32_MAX, UINT32_MAX};
  for (int i = 0; i < COUNT(kCounts); ++i) {
    CheckInt(kCounts[i]);
    CheckUnsigned(kCounts[i]);
    CheckLong(kCounts[i]);
  }
  Report("atomics");
  CheckConditions();
  static Entry entries[11];
  Number(entries, COUNT(entries));
  ObserveBytes(entries, sizeof entries);
  Report("entries");
  return 0;
}
