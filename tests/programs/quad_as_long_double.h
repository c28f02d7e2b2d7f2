// For a machine whose long double has quadruple precision, and where clang has no __float128.

typedef long double Quad;
#define __float128 Quad
