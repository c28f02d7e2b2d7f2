// What a function asks to have at its entry: stack probes, a call to a profiler, a mark for
// indirect branches, and the bytes by which -fsanitize=function knows its type.

#ifndef CHAINDAG_IMPORTER_FUNCTION_ENTRY_OPTIONS_H_
#define CHAINDAG_IMPORTER_FUNCTION_ENTRY_OPTIONS_H_

#include <string>

#include "absl/status/status.h"
#include "chaindag/builder/builder.h"
#include "llvm/IR/Function.h"

namespace chaindag::importer {

// `prefix` is the storage for FunctionOptions::prefix.
absl::Status AddEntryOptions(const llvm::Function& function, Module& module, std::string& prefix,
                             FunctionOptions& options);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_ENTRY_OPTIONS_H_
