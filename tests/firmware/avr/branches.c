// Branches on both sides of each limit: 64 words for a conditional branch, and 2,048 for rjmp.

#include <avr/io.h>

#include "../../programs/observe.h"

volatile uint8_t cell;
volatile uint16_t total;

// A store is two words, and the assembly is one to a line.
#define WORDS_1 __asm__ volatile("nop");
#define WORDS_2 cell = x;
#define WORDS_4 WORDS_2 WORDS_2
#define WORDS_8 WORDS_4 __asm__ volatile("nop\n\tlds __tmp_reg__, cell\n\tnop");
#define WORDS_16 WORDS_8 WORDS_4 WORDS_4
#define WORDS_48 WORDS_16 WORDS_16 WORDS_16
#define WORDS_56 WORDS_48 WORDS_8
#define WORDS_240 WORDS_48 WORDS_48 WORDS_48 WORDS_48 WORDS_48
#define WORDS_960 WORDS_240 WORDS_240 WORDS_240 WORDS_240
#define WORDS_2032 WORDS_960 WORDS_960 WORDS_56 WORDS_56

// Forward over the body, and backward to its start.
#define DEFINE_SPAN(name, body)            \
  OPAQUE void name(uint8_t x, uint8_t y) { \
    if (x < y) {                           \
      do {                                 \
        body                               \
      } while (++x != y);                  \
    }                                      \
    total += x;                            \
  }

// clang-format off
#define SPANS(X)                                                                       \
  X(Span52, WORDS_48 WORDS_4) X(Span56, WORDS_56) X(Span57, WORDS_56 WORDS_1)          \
  X(Span58, WORDS_56 WORDS_2) X(Span59, WORDS_56 WORDS_2 WORDS_1)                      \
  X(Span60, WORDS_56 WORDS_4) X(Span61, WORDS_56 WORDS_4 WORDS_1)                      \
  X(Span62, WORDS_56 WORDS_4 WORDS_2) X(Span63, WORDS_56 WORDS_4 WORDS_2 WORDS_1)      \
  X(Span64, WORDS_56 WORDS_8) X(Span240, WORDS_240) X(Span2032, WORDS_2032)            \
  X(Span2040, WORDS_2032 WORDS_8) X(Span2042, WORDS_2032 WORDS_8 WORDS_2)              \
  X(Span2044, WORDS_2032 WORDS_8 WORDS_4) X(Span2048, WORDS_2032 WORDS_16)
// clang-format on

SPANS(DEFINE_SPAN)

// Every kind of condition leaves from before the body, and some from after it.
#define LEAVE_IF(n, condition) \
  if (condition) goto done;    \
  cell = n;
#define DEFINE_EXITS(name, body)                          \
  OPAQUE uint8_t name(uint8_t x, int16_t y, uint32_t z) { \
    cell = 0;                                             \
  again:                                                  \
    LEAVE_IF(1, x == 1)                                   \
    LEAVE_IF(2, y < -100)                                 \
    LEAVE_IF(3, y > 1000)                                 \
    LEAVE_IF(4, z >= 0x1000000)                           \
    LEAVE_IF(5, x & 0x10)                                 \
    LEAVE_IF(6, GPIOR0 & 4)                               \
    LEAVE_IF(7, !(GPIOR0 & 1))                            \
    LEAVE_IF(8, (int8_t)x < 0)                            \
    body;                                                 \
    total += y;                                           \
    if (GPIOR0 & 2) {                                     \
      GPIOR0 &= ~2;                                       \
      goto again;                                         \
    }                                                     \
    if (z-- & 3) goto again;                              \
  done:                                                   \
    return cell;                                          \
  }

DEFINE_EXITS(NearExits, WORDS_16)
DEFINE_EXITS(MiddleExits, WORDS_240)
DEFINE_EXITS(FarExits, WORDS_2032 WORDS_48)

// The arms' jumps to the end are unconditional.
OPAQUE void FarArms(uint8_t x) {
  switch (x) {
    case 0:
      WORDS_960 WORDS_240 total += 3;
      break;
    case 1:
      total ^= 5;
      WORDS_960 WORDS_240 break;
    case 2:
      WORDS_960 total *= 3;
      WORDS_240 cell = 9;
      break;
  }
  total += cell;
}

static void CheckExits(const char* name, uint8_t (*function)(uint8_t, int16_t, uint32_t)) {
  static const struct {
    uint8_t x;
    int16_t y;
    uint32_t z;
    uint8_t port;
  } kInputs[] = {{1, 0, 0, 1},     {0, -101, 0, 1},        {0, 1001, 0, 1}, {0, 0, 0x1000000, 1},
                 {0x10, 0, 0, 1},  {0, 0, 0, 5},           {0, 0, 0, 0},    {0x80, 0, 0, 1},
                 {42, -100, 7, 3}, {43, 1000, 0xFFFFFF, 1}};
  for (int i = 0; i < COUNT(kInputs); ++i) {
    GPIOR0 = kInputs[i].port;
    Observe(function(kInputs[i].x, kInputs[i].y, kInputs[i].z));
    Observe(total);
  }
  Report(name);
}

#define CHECK_SPAN(name, body) \
  name(9, 3);                  \
  Observe(cell);               \
  name(__COUNTER__, 20);       \
  Observe(cell + total);       \
  Report(#name);

int main(void) {
  SPANS(CHECK_SPAN)
  CheckExits("near exits", NearExits);
  CheckExits("middle exits", MiddleExits);
  CheckExits("far exits", FarExits);
  for (uint8_t x = 0; x < 4; ++x) FarArms(x);
  printf("far arms %u\n", total);
  return 0;
}
