// The command line of a compiler from LLVM IR, for any set of back ends.

#ifndef CHAINDAG_DRIVER_DRIVER_H_
#define CHAINDAG_DRIVER_DRIVER_H_

#include "absl/types/span.h"
#include "chaindag/codegen/backend.h"

namespace chaindag {

// The whole of a `main`, whose exit status it returns. Call it once in a process: it takes over
// LLVM's command line, tunes malloc, and leaves the module's memory for the exit to release.
int RunCompiler(int argc, char** argv, absl::Span<const BackendEntry> backends);

}  // namespace chaindag

#endif  // CHAINDAG_DRIVER_DRIVER_H_
