#ifndef CHAINDAG_CHECK_FLAGS_H_
#define CHAINDAG_CHECK_FLAGS_H_

#include "absl/status/status.h"
#include "chaindag/machine/function.h"

namespace chaindag::check {

// Confirms that nothing writes a flags register between a reader and the writer that it names.
absl::Status CheckFlags(const MachineFunction& function);

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_FLAGS_H_
