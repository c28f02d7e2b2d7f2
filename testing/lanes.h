// The interpreter's values, and the operations that need nothing but values.

#ifndef CHAINDAG_TESTING_LANES_H_
#define CHAINDAG_TESTING_LANES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/dag/opcode.h"
#include "chaindag/testing/bits.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"

namespace chaindag::testing {

// A scalar has one lane. Flags have one for each lane that was compared, and a condition is its
// number. Glue holds the registers that it carries, a lane each.
using Lanes = llvm::SmallVector<llvm::APInt, 1>;

// In bits.cc. Values are cut or zero-extended to the width that is asked for.
llvm::APInt ToInteger(const Bits& bits, unsigned width);
Bits ToBits(const llvm::APInt& value);
llvm::APInt Join(const Lanes& lanes);
Lanes Split(const llvm::APInt& whole, Type type);

// The data results of arithmetic, a compare, a conversion or a vector operation.
absl::StatusOr<std::vector<Lanes>> Compute(Opcode opcode, Type result,
                                           absl::Span<const Lanes> operands, bool big_endian);
bool Holds(const Lanes& condition, const llvm::APInt& flags);

// What stands for bits that the DAG leaves undefined. It is not zero, which would hide their use.
llvm::APInt Undefined(unsigned width);
llvm::APInt AnyExtend(const llvm::APInt& value, unsigned width);

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_LANES_H_
