// Makes an object file of our assembly text, with LLVM's MC layer.

#ifndef CHAINDAG_DRIVER_ASSEMBLER_H_
#define CHAINDAG_DRIVER_ASSEMBLER_H_

#include <string>

#include "absl/status/statusor.h"
#include "machine_choice.h"

namespace chaindag::driver {

// The object's bytes, or the assembler's first error. Its warnings go to standard error.
absl::StatusOr<std::string> Assemble(const std::string& text, const MachineChoice& machine);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_ASSEMBLER_H_
