// Calls of LLVM's intrinsics. This file finds who imports each, and itself imports those that are
// no arithmetic: effects, hints and addresses.

#ifndef CHAINDAG_IMPORTER_FUNCTION_INTRINSICS_H_
#define CHAINDAG_IMPORTER_FUNCTION_INTRINSICS_H_

#include "function/memory.h"
#include "function/value_map.h"

namespace chaindag::importer {

void ImportIntrinsic(ValueMap& values, Memory& memory, const llvm::CallInst& call,
                     llvm::Intrinsic::ID id);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_INTRINSICS_H_
