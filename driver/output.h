// Writes the output files.

#ifndef CHAINDAG_DRIVER_OUTPUT_H_
#define CHAINDAG_DRIVER_OUTPUT_H_

#include <string>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace chaindag::driver {

struct OutputFile {
  std::string path;
  std::string contents;
};

// It fails if an output is an input or another output, under whatever name.
absl::Status CheckPaths(absl::Span<const std::string> inputs,
                        absl::Span<const std::string> outputs);

// Regular files are replaced only once all have been written, so that a failure or a signal leaves
// them as they were. Devices, pipes and "-", which is standard output, are written to. Symbolic
// links are followed. LLVM makes some failures fatal: `subject` starts the message for those.
absl::Status WriteOutputs(absl::Span<const OutputFile> files, std::string& subject);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_OUTPUT_H_
