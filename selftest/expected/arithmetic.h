// What each pure operation gives, on the host. The DAG interpreter in testing/ uses this too.

#ifndef CHAINDAG_SELFTEST_EXPECTED_ARITHMETIC_H_
#define CHAINDAG_SELFTEST_EXPECTED_ARITHMETIC_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/dag/opcode.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/SmallVector.h"

namespace chaindag {

// A scalar has one lane. Flags have one for each lane that was compared, and a condition is its
// number.
using Lanes = llvm::SmallVector<llvm::APInt, 1>;

// The first lane is the least significant. Split cuts or zero-extends to the type's width.
llvm::APInt Join(const Lanes& lanes);
Lanes Split(const llvm::APInt& whole, Type type);

// The data results of arithmetic, a compare, a conversion or a vector operation.
absl::StatusOr<std::vector<Lanes>> Compute(Opcode opcode, Type result,
                                           absl::Span<const Lanes> operands, bool big_endian);
bool Holds(const Lanes& condition, const llvm::APInt& flags);
// What a store or an atomic update other than cmpxchg leaves in memory.
llvm::APInt Updated(Opcode opcode, const llvm::APInt& old, const llvm::APInt& operand);

const llvm::fltSemantics& FloatFormat(unsigned width);

// What stands for bits that the DAG leaves undefined. It is not zero, which would hide their use.
llvm::APInt Undefined(unsigned width);
llvm::APInt AnyExtend(const llvm::APInt& value, unsigned width);

}  // namespace chaindag

#endif  // CHAINDAG_SELFTEST_EXPECTED_ARITHMETIC_H_
