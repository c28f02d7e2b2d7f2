// The types and attributes of a function or a call, as the builder's signature.

#ifndef CHAINDAG_IMPORTER_FUNCTION_SIGNATURES_H_
#define CHAINDAG_IMPORTER_FUNCTION_SIGNATURES_H_

#include "absl/status/status.h"
#include "chaindag/builder/value.h"
#include "llvm/IR/Instructions.h"
#include "type_map.h"

namespace chaindag::importer {

Parameter::Passing PassingOf(llvm::AttributeSet attributes);

// Both overwrite `signature`, whose storage they reuse.
absl::Status DescribeFunction(TypeMap& types, const llvm::Function& function, Signature& signature);
absl::Status DescribeCall(TypeMap& types, const llvm::CallBase& call, Signature& signature);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_SIGNATURES_H_
