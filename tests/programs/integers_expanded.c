// Integer operations at widths that take several registers.

#include "integer_operations.h"

#if __BITINT_MAXWIDTH__ > 128
#define WIDTHS(X) X(65) X(96) X(127) X(129) X(256) X(512)
#else
#define WIDTHS(X) X(65) X(96) X(127)
#endif

WIDTHS(DEFINE_WIDTH)

int main(void) {
  WIDTHS(CHECK_WIDTH)
  return 0;
}
