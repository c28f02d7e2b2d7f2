// Settles which machine to compile for, from the command line and the module.

#ifndef CHAINDAG_DRIVER_MACHINE_CHOICE_H_
#define CHAINDAG_DRIVER_MACHINE_CHOICE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/codegen/backend.h"
#include "command_line.h"
#include "llvm/IR/Module.h"

namespace chaindag::driver {

struct MachineChoice {
  const BackendEntry* entry = nullptr;
  // For the file as a whole, and for functions that name no CPU or features of their own.
  BackendOptions options;
  std::vector<std::string> overrides;  // Features that follow each function's own.

  absl::StatusOr<std::unique_ptr<Backend>> Create() const {
    return ForEachCpu(entry->create, options, overrides, {entry->initialize_assembler});
  }
};

// The module's triple must be final. It is an error if its data layout is not that triple's.
absl::StatusOr<MachineChoice> ChooseMachine(const Invocation& invocation,
                                            const llvm::Module& module,
                                            absl::Span<const BackendEntry> backends);

// Those on the command line or on a function that the machine has never had. They change nothing.
std::vector<std::string> UnknownFeatures(const MachineChoice& machine, const Backend& backend,
                                         const llvm::Module& module);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_MACHINE_CHOICE_H_
