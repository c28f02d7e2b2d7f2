// The interpreter's values. Beside those of arithmetic.h there is glue, which holds the registers
// that it carries, a lane each.

#ifndef CHAINDAG_TESTING_LANES_H_
#define CHAINDAG_TESTING_LANES_H_

#include "chaindag/testing/bits.h"
#include "expected/arithmetic.h"
#include "llvm/ADT/APInt.h"

namespace chaindag::testing {

// In bits.cc. Values are cut or zero-extended to the width that is asked for.
llvm::APInt ToInteger(const Bits& bits, unsigned width);
Bits ToBits(const llvm::APInt& value);

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_LANES_H_
