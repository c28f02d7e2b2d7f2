// Settles which machine to compile for, from the command line and the module.

#ifndef CHAINDAG_DRIVER_MACHINE_CHOICE_H_
#define CHAINDAG_DRIVER_MACHINE_CHOICE_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/codegen/backend.h"
#include "command_line.h"
#include "llvm/IR/Module.h"

namespace chaindag::driver {

struct MachineChoice {
  const BackendEntry* entry = nullptr;
  BackendOptions options;
};

// The module's triple must be final. It is an error if its data layout is not that triple's.
absl::StatusOr<MachineChoice> ChooseMachine(const Invocation& invocation,
                                            const llvm::Module& module,
                                            absl::Span<const BackendEntry> backends);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_MACHINE_CHOICE_H_
