// Has Graphviz draw the graphs of a trace.

#ifndef CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_
#define CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"

namespace chaindag::driver {

// The CSS classes by which the page knows a piece: "c4" if it computes line 4, "r4" if it reads it.
std::string ClassesOf(const FunctionTrace::Piece& piece);

// An <svg> element for each graph. The program `dot` must be on the PATH.
absl::StatusOr<std::vector<std::string>> Draw(absl::Span<const FunctionTrace::Graph* const> graphs);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_
