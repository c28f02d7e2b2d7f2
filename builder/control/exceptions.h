// Landing pads, and the blocks around an invoke. chaindag/dag/exceptions.h shows its shape.
//
// To the front end an invoke is a call after which its block goes on. That block is really three:
//
//     call ═ br ──▶ results, and all that follows
//               └─▶ exception, selector ──▶ the landing pad, with a phi for each
//
// So every edge into a pad is an ordinary one, with room for the copies of its phis. After
// allocation, the small blocks that came out alike are merged.

#ifndef CHAINDAG_BUILDER_CONTROL_EXCEPTIONS_H_
#define CHAINDAG_BUILDER_CONTROL_EXCEPTIONS_H_

#include "lowering.h"

namespace chaindag {

// The call is the last thing that its block does. This joins the chain that the policy gave it with
// the one that a terminator would get.
ValueId ChainForInvoke(DagWriter& writer, ValueId call_chain);

// Ends the block with the call that gives this chain, and begins the one to which it returns.
void ContinueAfterInvoke(Lowering& lowering, ValueId call, BlockId pad);

// Completes the DAG's ExceptionInfo, and checks what only the whole function shows.
void FinishExceptions(DagWriter& writer);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_EXCEPTIONS_H_
