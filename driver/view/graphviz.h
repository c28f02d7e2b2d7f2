// Has Graphviz draw the graphs of a trace.

#ifndef CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_
#define CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"

namespace chaindag::driver {

// The graph in Graphviz's language, laid out to be about `width` characters wide. It has no
// colours: the page's style sheet gives those.
std::string DotOf(const FunctionTrace& trace, const FunctionTrace::Graph& graph, size_t width);

// A drawing in HTML for each text from DotOf. The program `dot` must be on the PATH.
absl::StatusOr<std::vector<std::string>> Draw(absl::Span<const std::string> graphs);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_GRAPHVIZ_H_
