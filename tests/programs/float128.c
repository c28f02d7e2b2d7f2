// Quadruple precision, where every operation is a library call.

#include "real_operations.h"

DEFINE_REAL(__float128)

int main(void) {
  Check___float128();
  return 0;
}
