// The calls between the two halves of the AAPCS test. One half is compiled by clang, so a mistake
// that caller and callee would otherwise share shows up.

#ifndef CHAINDAG_TESTS_FIRMWARE_PROGRAMS_AAPCS_INTERFACE_H_
#define CHAINDAG_TESTS_FIRMWARE_PROGRAMS_AAPCS_INTERFACE_H_

#include <stdarg.h>
#include <stdint.h>

// None has padding, so their bytes can be compared. clang passes those over 64 bytes as `byval`.
// clang-format off
typedef struct { char bytes[3]; } ThreeBytes;
typedef struct { int words[3]; } ThreeWords;
typedef struct { int64_t a, b; } TwoPairs;
typedef struct { char bytes[67]; } OddByval;
typedef struct { int64_t pairs[9]; } AlignedByval;
typedef struct { int words[300]; } LargeByval;

#define TYPES(X) \
  X(int32_t) X(int64_t) X(double) X(ThreeBytes) X(ThreeWords) X(TwoPairs) X(OddByval) \
  X(AlignedByval) X(LargeByval)
// clang-format on

// Each type starts in every register and on the stack, so it is aligned and split in every way.
#define DECLARE(T)                                                 \
  void After0_##T(T value, int last);                              \
  void After1_##T(int a, T value, int last);                       \
  void After2_##T(int a, int b, T value, int last);                \
  void After3_##T(int a, int b, int c, T value, int last);         \
  void After5_##T(int64_t a, int64_t b, int c, T value, int last); \
  T Second_##T(T first, T second);                                 \
  void Variadic_##T(int count, ...);                               \
  void VariadicAfter_##T(T value, int count, ...);

TYPES(DECLARE)

int Widen(int8_t a, uint8_t b, int16_t c, uint16_t d, int8_t e, uint16_t f, float g);
void ReadList(int count, va_list list);

// Prints what the callee has seen.
void ReportCallee(const char* name);

#endif  // CHAINDAG_TESTS_FIRMWARE_PROGRAMS_AAPCS_INTERFACE_H_
