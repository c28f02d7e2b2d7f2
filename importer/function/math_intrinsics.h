// The intrinsics that compute with integers and floats.

#ifndef CHAINDAG_IMPORTER_FUNCTION_MATH_INTRINSICS_H_
#define CHAINDAG_IMPORTER_FUNCTION_MATH_INTRINSICS_H_

#include "function/value_map.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

// Gives the results, or none for an intrinsic of another kind.
Values ImportMathIntrinsic(ValueMap& values, const llvm::CallInst& call, llvm::Intrinsic::ID id,
                           absl::Span<const Value> arguments);
// One with a single result, which has this type whatever the call's is: one of its lanes, say.
Value ImportMathFunction(ValueMap& values, const llvm::CallInst& call, llvm::Intrinsic::ID id,
                         Type result, absl::Span<const Value> in);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_MATH_INTRINSICS_H_
