// Writes the output file.

#ifndef CHAINDAG_DRIVER_OUTPUT_H_
#define CHAINDAG_DRIVER_OUTPUT_H_

#include <string>

#include "absl/status/status.h"

namespace chaindag::driver {

// A regular file is replaced in one step, so that a failure or a signal leaves it as it was.
// Devices, pipes and "-", which is standard output, are written to. Symbolic links are followed.
absl::Status WriteOutput(const std::string& path, const std::string& contents);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_OUTPUT_H_
