// Integer operations at the widths of C's own types.

#include "integer_operations.h"

#ifdef PART
#define WIDTH(X, N) X(N)
#define WIDTHS(X) WIDTH(X, PART)
#else
#define WIDTHS(X) X(8) X(16) X(32) X(64) X(128)
#endif

WIDTHS(DEFINE_WIDTH)

int main(void) {
  WIDTHS(CHECK_WIDTH)
  return 0;
}
