#ifndef CHAINDAG_DAG_VERIFY_H_
#define CHAINDAG_DAG_VERIFY_H_

#include "absl/status/status.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

// Checks a finished function: signatures, edges that must stay within a block, glue, terminators,
// phi inputs, and that each block's terminator follows every operation with an effect.
absl::Status VerifyDag(const Dag& dag);

}  // namespace chaindag

#endif  // CHAINDAG_DAG_VERIFY_H_
