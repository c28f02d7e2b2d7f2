// Every atomic operation at every width: exclusives on ARMv7-M, library calls elsewhere.

#include "../../programs/observe.h"

#pragma clang diagnostic ignored "-Watomic-alignment"

#define UPDATE(operation, order)                         \
  Observe(__atomic_fetch_##operation(cell, a, order));   \
  Observe(__atomic_##operation##_fetch(cell, b, order)); \
  Observe(__atomic_exchange_n(cell, a ^ b, order))

#define DEFINE_TYPE(T)                                                                            \
  OPAQUE void Update_##T(T* cell, T a, T b) {                                                     \
    UPDATE(add, __ATOMIC_RELAXED);                                                                \
    UPDATE(sub, __ATOMIC_ACQ_REL);                                                                \
    UPDATE(and, __ATOMIC_ACQUIRE);                                                                \
    UPDATE(or, __ATOMIC_RELEASE);                                                                 \
    UPDATE(xor, __ATOMIC_SEQ_CST);                                                                \
    UPDATE(nand, __ATOMIC_SEQ_CST);                                                               \
    UPDATE(min, __ATOMIC_RELAXED);                                                                \
    UPDATE(max, __ATOMIC_SEQ_CST);                                                                \
    T seen = a & 1 ? a ^ b : a;                                                                   \
    Observe(__atomic_compare_exchange_n(cell, &seen, b, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));  \
    Observe(seen);                                                                                \
    while (!__atomic_compare_exchange_n(cell, &seen, a, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) { \
    }                                                                                             \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                      \
    __atomic_store_n(cell, __atomic_load_n(cell, __ATOMIC_ACQUIRE) ^ 3, __ATOMIC_SEQ_CST);        \
  }                                                                                               \
  static void Check_##T(void) {                                                                   \
    for (int i = 0; i < SCALED(50, 12); ++i) {                                                    \
      T cells[3];                                                                                 \
      Randomise(cells, sizeof cells);                                                             \
      Update_##T(&cells[1], cells[0], cells[2]);                                                  \
      ObserveBytes(cells, sizeof cells);                                                          \
    }                                                                                             \
    Report(#T);                                                                                   \
  }

#define TYPES(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(int64_t)
#define CHECK_TYPE(T) Check_##T();

TYPES(DEFINE_TYPE)

int main(void) {
  TYPES(CHECK_TYPE)
  return 0;
}
