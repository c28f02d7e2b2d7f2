// The graphs of a trace.

#ifndef CHAINDAG_CODEGEN_TRACE_GRAPHS_H_
#define CHAINDAG_CODEGEN_TRACE_GRAPHS_H_

#include <vector>

#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"
#include "chaindag/machine/selected.h"
#include "trace/annotator.h"

namespace chaindag {

// The function's layout must be a reverse post-order.
FunctionTrace::Graph DrawFlow(const Annotator& annotator);

// Both give a graph for each block, in the DAG's order. `blocks` has the reverse of that.
std::vector<FunctionTrace::Graph> DrawDag(Annotator& annotator);
std::vector<FunctionTrace::Graph> DrawSelected(Annotator& annotator,
                                               absl::Span<const SelectedBlock> blocks);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_GRAPHS_H_
