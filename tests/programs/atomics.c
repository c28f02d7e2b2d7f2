// Every atomic operation at every width, and then threads that would lose updates without them.

#include <pthread.h>
#include <sched.h>

#include "observe.h"

#define OBSERVE_WIDE(value)           \
  do {                                \
    const __uint128_t wide = (value); \
    Observe(wide);                    \
    Observe(wide >> 64);              \
  } while (0)

// The old value, the new value and no value at all can each select another instruction.
#define UPDATE(operation, order)                              \
  OBSERVE_WIDE(__atomic_fetch_##operation(cell, a, order));   \
  OBSERVE_WIDE(__atomic_##operation##_fetch(cell, b, order)); \
  __atomic_fetch_##operation(cell, 5, order);                 \
  OBSERVE_WIDE(__atomic_exchange_n(cell, a ^ b, order))

#define DEFINE_TYPE(T)                                                                             \
  OPAQUE void Update_##T(T* cell, T a, T b) {                                                      \
    UPDATE(add, __ATOMIC_RELAXED);                                                                 \
    UPDATE(sub, __ATOMIC_ACQ_REL);                                                                 \
    UPDATE(and, __ATOMIC_ACQUIRE);                                                                 \
    UPDATE(or, __ATOMIC_RELEASE);                                                                  \
    UPDATE(xor, __ATOMIC_SEQ_CST);                                                                 \
    UPDATE(nand, __ATOMIC_SEQ_CST);                                                                \
    UPDATE(min, __ATOMIC_RELAXED);                                                                 \
    UPDATE(max, __ATOMIC_SEQ_CST);                                                                 \
    T expected = a & 1 ? a ^ b : a;                                                                \
    Observe(                                                                                       \
        __atomic_compare_exchange_n(cell, &expected, b, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));   \
    OBSERVE_WIDE(expected);                                                                        \
    while (                                                                                        \
        !__atomic_compare_exchange_n(cell, &expected, a, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) { \
    }                                                                                              \
    __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_ACQUIRE) ^ 3, __ATOMIC_RELEASE);         \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                       \
    __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_RELAXED) | b, __ATOMIC_SEQ_CST);         \
    __atomic_signal_fence(__ATOMIC_SEQ_CST);                                                       \
  }                                                                                                \
  static void Check_##T(void) {                                                                    \
    for (int i = 0; i < 50; ++i) {                                                                 \
      T cells[3];                                                                                  \
      Randomise(cells, sizeof cells);                                                              \
      Update_##T(&cells[1], cells[0], cells[2]);                                                   \
      ObserveBytes(cells, sizeof cells);                                                           \
    }                                                                                              \
    Report(#T);                                                                                    \
  }

// clang-format off
#define TYPES(X)                                                                              \
  X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t) X(uint64_t)   \
  X(__uint128_t)
// clang-format on

TYPES(DEFINE_TYPE)

enum { kThreads = 3, kTurns = 20000 };

static _Atomic uint16_t counter;
static _Atomic double real_sum;
static _Atomic float real_count;
static char* cursor;
static char span[kThreads * kTurns];
static _Bool lock;
static uint64_t guarded;

static void* Contend(void* unused) {
  for (int turn = 0; turn < kTurns; ++turn) {
    ++counter;
    real_sum += 0.5;
    real_count -= 1;
    ++*__atomic_fetch_add(&cursor, 1, __ATOMIC_RELAXED);
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) sched_yield();
    guarded += turn;
    __atomic_clear(&lock, __ATOMIC_RELEASE);
  }
  return unused;
}

#define CHECK_TYPE(T) Check_##T();

int main(void) {
  TYPES(CHECK_TYPE)
  cursor = span;
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, Contend, NULL);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  printf("contended %d %g %g %lu\n", counter, real_sum, (double)real_count, guarded);
  ObserveBytes(span, sizeof span);
  Report("each byte claimed once");
  return 0;
}
