// How deep in loops each block lies, which the pipeline itself never needs to know.

#ifndef CHAINDAG_CODEGEN_TRACE_LOOPS_H_
#define CHAINDAG_CODEGEN_TRACE_LOOPS_H_

#include "chaindag/codegen/trace.h"
#include "chaindag/machine/function.h"

namespace chaindag {

// The function's layout must be a reverse post-order.
IdVector<BlockId, FunctionTrace::Block> SurveyBlocks(const Dag& dag,
                                                     const MachineFunction& function);

// Adds the blocks that passes have made since. Each lies in the loops that are around both its
// ends.
void AddNewBlocks(const MachineFunction& function, IdVector<BlockId, FunctionTrace::Block>& blocks);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_LOOPS_H_
