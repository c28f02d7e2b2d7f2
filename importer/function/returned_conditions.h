// Returns a constant on each side of a branch, in place of the condition that the branch tested.
//
// Optimisers turn `if (c) { ...; return true; } ...; return false;` into a return of `c`. As a phi
// of constants again, it needs no register on the way.

#ifndef CHAINDAG_IMPORTER_FUNCTION_RETURNED_CONDITIONS_H_
#define CHAINDAG_IMPORTER_FUNCTION_RETURNED_CONDITIONS_H_

#include "function/block_map.h"
#include "function/value_map.h"

namespace chaindag::importer {

// For a conditional branch that was just imported. It does nothing unless the only other use of the
// condition is a return.
void ReturnConditionByEdge(ValueMap& values, BlockMap& blocks, const llvm::BranchInst& branch);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_RETURNED_CONDITIONS_H_
