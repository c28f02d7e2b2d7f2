// The atomic library calls, which libgcc lacks on the boards. With one core, masking
// interrupts makes anything atomic, so the memory orders that callers pass last are ignored.

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVR__
static inline uint32_t Mask(void) {
  uint8_t status;
  __asm__ volatile("in %0, __SREG__\n\tcli" : "=r"(status) : : "memory");
  return status;
}

static inline void Unmask(const uint32_t* mask) {
  __asm__ volatile("out __SREG__, %0" : : "r"((uint8_t)*mask) : "memory");
}
#elif defined(__riscv)
enum { kInterruptsEnabled = 8 };

static inline uint32_t Mask(void) {
  uint32_t status;
  __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "K"(kInterruptsEnabled) : "memory");
  return status & kInterruptsEnabled;
}

static inline void Unmask(const uint32_t* mask) {
  __asm__ volatile("csrs mstatus, %0" : : "r"(*mask) : "memory");
}
#else
static inline uint32_t Mask(void) {
  uint32_t mask;
  __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask) : : "memory");
  return mask;
}

static inline void Unmask(const uint32_t* mask) {
  __asm__ volatile("msr primask, %0" : : "r"(*mask) : "memory");
}
#endif

// Until the end of the enclosing block.
#define MASK_INTERRUPTS __attribute__((cleanup(Unmask))) const uint32_t mask = Mask()

// clang keeps the real names for its built-ins, so they are given as assembly labels.
#define DEFINE(Result, name, ...)                               \
  Result atomic_##name(__VA_ARGS__) __asm__("__atomic_" #name); \
  Result atomic_##name(__VA_ARGS__)

DEFINE(void, load, size_t size, const void* cell, void* result) {
  MASK_INTERRUPTS;
  memcpy(result, cell, size);
}

DEFINE(void, store, size_t size, void* cell, const void* value) {
  MASK_INTERRUPTS;
  memcpy(cell, value, size);
}

DEFINE(_Bool, compare_exchange, size_t size, void* cell, void* expected, const void* desired) {
  MASK_INTERRUPTS;
  const _Bool equal = memcmp(cell, expected, size) == 0;
  memcpy(equal ? cell : expected, equal ? desired : cell, size);
  return equal;
}

#define DEFINE_UPDATE(T, name, expression) \
  DEFINE(T, name, T* cell, T value) {      \
    MASK_INTERRUPTS;                       \
    const T old = *cell;                   \
    *cell = (expression);                  \
    return old;                            \
  }

#define DEFINE_SIZE(N, T)                                                \
  DEFINE(T, load_##N, const T* cell) {                                   \
    MASK_INTERRUPTS;                                                     \
    return *cell;                                                        \
  }                                                                      \
  DEFINE(_Bool, compare_exchange_##N, T* cell, T* expected, T desired) { \
    return atomic_compare_exchange(N, cell, expected, &desired);         \
  }                                                                      \
  DEFINE_UPDATE(T, store_##N, value)                                     \
  DEFINE_UPDATE(T, exchange_##N, value)                                  \
  DEFINE_UPDATE(T, fetch_add_##N, old + value)                           \
  DEFINE_UPDATE(T, fetch_sub_##N, old - value)                           \
  DEFINE_UPDATE(T, fetch_and_##N, (old & value))                         \
  DEFINE_UPDATE(T, fetch_or_##N, old | value)                            \
  DEFINE_UPDATE(T, fetch_xor_##N, old ^ value)                           \
  DEFINE_UPDATE(T, fetch_nand_##N, ~(old & value))

DEFINE_SIZE(1, uint8_t)
DEFINE_SIZE(2, uint16_t)
DEFINE_SIZE(4, uint32_t)
DEFINE_SIZE(8, uint64_t)
