// Integer operations at the widths of C's own types.

#include "integer_operations.h"

#define WIDTHS(X) X(8) X(16) X(32) X(64) X(128)

WIDTHS(DEFINE_WIDTH)

int main(void) {
  WIDTHS(CHECK_WIDTH)
  return 0;
}
