// Puts a back end's own passes into the pipeline.

#ifndef CHAINDAG_CODEGEN_OWN_PASSES_H_
#define CHAINDAG_CODEGEN_OWN_PASSES_H_

#include <functional>
#include <vector>

#include "chaindag/codegen/machine_pass.h"
#include "pass.h"

namespace chaindag {

// The new pass does `run`. It joins the stage of the pass that it is placed by.
absl::Status InsertOwnPass(std::vector<Pass>& passes, const MachinePass& own,
                           std::function<absl::Status()> run);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_OWN_PASSES_H_
