// What --function and --view ask of a module.

#ifndef CHAINDAG_DRIVER_INSPECTION_H_
#define CHAINDAG_DRIVER_INSPECTION_H_

#include <string>

#include "absl/status/statusor.h"
#include "chaindag/importer/importer.h"
#include "command_line.h"
#include "llvm/IR/Module.h"

namespace chaindag::driver {

// An error, which lists the choices, if --function names no definition or --view needs it to.
absl::Status CheckChosenFunction(const llvm::Module& module, const Invocation& invocation);

// Compiles the module under each chain policy, and makes the page for the chosen function.
absl::StatusOr<std::string> ViewFunction(llvm::Module& module, const Backend& backend,
                                         const Invocation& invocation, ImportOptions import);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_INSPECTION_H_
