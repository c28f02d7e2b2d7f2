// Links one object into memory, with JITLink.

#ifndef CHAINDAG_JIT_LINK_H_
#define CHAINDAG_JIT_LINK_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "loaded_module.h"

namespace chaindag::jit {

// Undefined symbols come from `known`, or else from the process. None of the module's code runs.
absl::StatusOr<std::unique_ptr<LoadedModule>> Link(absl::string_view object,
                                                   const SymbolTable& known);

}  // namespace chaindag::jit

#endif  // CHAINDAG_JIT_LINK_H_
