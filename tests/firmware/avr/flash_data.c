// Constants in flash, of every width, read through every kind of pointer.

#include "../../programs/observe.h"

#define DEFINE_TYPE(T, ...)                                                         \
  const __flash T k_##T[] = {__VA_ARGS__};                                          \
  OPAQUE T At_##T(const __flash T* table, int index) { return table[index]; }       \
  OPAQUE T Third_##T(const __flash T* table) { return table[2]; }                   \
  OPAQUE T Last_##T(void) { return *(const volatile __flash T*)&k_##T[3]; }         \
  OPAQUE void Copy_##T(T* to, const __flash T* from, uint8_t count) {               \
    while (count--) *to++ = *from++;                                                \
  }                                                                                 \
  OPAQUE T Mix_##T(const __flash T* a, const __flash T* b, const T* c, uint8_t n) { \
    T sum = 0;                                                                      \
    while (n--) sum = sum / 2 + *a++ / 4 + *--b / 8 + *c++ / 8;                     \
    return sum;                                                                     \
  }                                                                                 \
  static void Check_##T(void) {                                                     \
    T seen[12];                                                                     \
    Copy_##T(seen, k_##T, 4);                                                       \
    for (int i = 0; i < 4; ++i) seen[4 + i] = At_##T(k_##T + 3, -i);                \
    seen[8] = Third_##T(k_##T);                                                     \
    seen[9] = Last_##T();                                                           \
    seen[10] = k_##T[HIDE(1)];                                                      \
    seen[11] = Mix_##T(k_##T, k_##T + 4, seen, 4);                                  \
    ObserveBytes(seen, sizeof seen);                                                \
    Observe((int64_t)k_##T[HIDE(2)]);                                               \
    Report(#T);                                                                     \
  }

DEFINE_TYPE(int8_t, 1, 127, -128, -2)
DEFINE_TYPE(uint8_t, 3, 0x7F, 0x80, 0xFE)
DEFINE_TYPE(int16_t, 0x102, 0x7FFE, -0x7FFF, -3)
DEFINE_TYPE(uint16_t, 0x304, 0xFF, 0x8001, 0xFEDC)
DEFINE_TYPE(int32_t, 0x1020304, INT32_MAX, -0x12345678, -4)
DEFINE_TYPE(uint64_t, 0x102030405060708, UINT32_MAX, 0x8877665544332211, -5)
DEFINE_TYPE(float, 0.1f, 3e9f, -1234.5f, 7)

typedef struct Item Item;
struct Item {
  char tag;
  const __flash Item* next;
  const __flash char* name;
  uint16_t* counter;
  uint16_t (*action)(uint16_t);
  uint8_t gap[70];
  uint32_t beyond;
};

static uint16_t counters[2];
static uint16_t Twice(uint16_t x) { return 2 * x + 1; }
static uint16_t Flip(uint16_t x) { return ~x; }

static const __flash char kFirst[] = "first", kSecond[] = "the second";
const __flash Item kItems[2] = {{'a', &kItems[1], kFirst, &counters[1], Twice, {9}, 0xCAFEF00D},
                                {'b', kItems, kSecond + 4, &counters[0], Flip, {[69] = 5}, 77}};
const __flash uint8_t kZeros[40] = {0};
// This pointer is in RAM.
const __flash Item* start = kItems;

OPAQUE void Print(const __flash char* text) {
  while (*text) putchar(*text++);
  putchar('\n');
}

OPAQUE const __flash Item* Visit(const __flash Item* item) {
  Print(item->name);
  *item->counter = item->action(*item->counter + item->tag);
  Observe(item->beyond + item->gap[69]);
  return item->next;
}

OPAQUE void CopyItem(Item* to, const __flash Item* from) { *to = *from; }

// A store to RAM changes nothing in flash, even at the same address.
OPAQUE uint8_t SameAddress(uint16_t address) {
  *(uint8_t*)address = 0x5A;
#ifndef __clang__  // avr-gcc 5 would return what it stored.
  __asm__("" : "+r"(address));
#endif
  return *(const __flash uint8_t*)address;
}

// It spans the addresses of the first variables in RAM.
const __flash uint8_t kSpan[4000] = {[0 ... 3999] = 0x33};

int main(void) {
  Check_int8_t();
  Check_uint8_t();
  Check_int16_t();
  Check_uint16_t();
  Check_int32_t();
  Check_uint64_t();
  Check_float();
  const __flash Item* item = start;
  for (int i = 0; i < 5; ++i) item = Visit(item);
  Item copy;
  CopyItem(&copy, item);
  Print(copy.name);
  ObserveBytes(copy.gap, sizeof copy.gap);
  ObserveBytes(counters, sizeof counters);
  Observe(copy.beyond + (item - kItems) + (item > start) + kZeros[HIDE(39)]);
  Report("pointers");
  printf("same address %x\n", SameAddress((uint16_t)&kSpan[3999]));
  return 0;
}
