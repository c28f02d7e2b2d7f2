// Control flow: Builder's blocks, phis, branches and switches.
//
// The front end sees only its own blocks. Lowering may continue one in inner blocks, for a loop or
// a search tree, say. Each of those remembers the front end's block as its `source`.

#ifndef CHAINDAG_BUILDER_CONTROL_CONTROL_H_
#define CHAINDAG_BUILDER_CONTROL_CONTROL_H_

#include "dag_writer.h"

namespace chaindag {

// phis.cc
// The front end names a phi's inputs by its own blocks. Each may have become several, and
// simplification may have removed edges. This gives every real edge its inputs.
void ResolvePhiInputs(DagWriter& writer);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_CONTROL_H_
