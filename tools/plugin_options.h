// The requests that clang hands straight to its code generator. They leave no trace in the IR,
// where the importer would find them.

#ifndef CHAINDAG_TOOLS_PLUGIN_OPTIONS_H_
#define CHAINDAG_TOOLS_PLUGIN_OPTIONS_H_

#include "absl/status/status.h"
#include "chaindag/codegen/backend.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace chaindag {

// Refuses the first one that we would otherwise drop.
absl::Status CheckHostOptions(const llvm::TargetMachine& host, const llvm::Module& module,
                              const Backend& backend, bool emit_object);

}  // namespace chaindag

#endif  // CHAINDAG_TOOLS_PLUGIN_OPTIONS_H_
