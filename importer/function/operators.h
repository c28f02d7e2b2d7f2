// The instructions without effects: arithmetic, conversions, addresses, and the members of vectors
// and aggregates.

#ifndef CHAINDAG_IMPORTER_FUNCTION_OPERATORS_H_
#define CHAINDAG_IMPORTER_FUNCTION_OPERATORS_H_

#include "function/value_map.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace chaindag::importer {

// An instruction or a constant expression that gives a scalar or a vector.
Value ImportOperator(ValueMap& values, const llvm::Operator& op);

// Nothing for the two predicates that are constant.
std::optional<Cond> ImportPredicate(llvm::CmpInst::Predicate predicate);

// These may give aggregates, so they set their results themselves.
void ImportSelect(ValueMap& values, const llvm::SelectInst& select);
void ImportFreeze(ValueMap& values, const llvm::FreezeInst& freeze);
void ImportExtractValue(ValueMap& values, const llvm::ExtractValueInst& extract);
void ImportInsertValue(ValueMap& values, const llvm::InsertValueInst& insert);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_OPERATORS_H_
