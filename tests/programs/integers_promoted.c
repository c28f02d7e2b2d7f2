// Integer operations at widths that fill only part of a register.

#include "integer_operations.h"

#define WIDTHS(X) X(3) X(7) X(9) X(24) X(31) X(33) X(63)

WIDTHS(DEFINE_WIDTH)

int main(void) {
  WIDTHS(CHECK_WIDTH)
  return 0;
}
