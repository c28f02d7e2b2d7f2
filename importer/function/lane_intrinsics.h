// The intrinsics that choose or rearrange lanes, most of them written by the loop vectoriser.

#ifndef CHAINDAG_IMPORTER_FUNCTION_LANE_INTRINSICS_H_
#define CHAINDAG_IMPORTER_FUNCTION_LANE_INTRINSICS_H_

#include "function/value_map.h"
#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

// Gives the results, or none for an intrinsic of another kind.
Values ImportLaneIntrinsic(ValueMap& values, const llvm::CallInst& call, llvm::Intrinsic::ID id,
                           absl::Span<const Value> arguments);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_LANE_INTRINSICS_H_
