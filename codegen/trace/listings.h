// The listings of a trace.

#ifndef CHAINDAG_CODEGEN_TRACE_LISTINGS_H_
#define CHAINDAG_CODEGEN_TRACE_LISTINGS_H_

#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"
#include "chaindag/emit/function_writer.h"
#include "trace/annotator.h"

namespace chaindag {

// The front end's lines.
std::vector<FunctionTrace::Piece> ListInput(Annotator& annotator);
std::vector<FunctionTrace::Piece> ListFolds(Annotator& annotator,
                                            absl::Span<const SelectionReport::Fold> folds);
// The machine function as it stands. Each block begins with its phis.
std::vector<FunctionTrace::Piece> ListCode(Annotator& annotator);
// Sets the trace's `assembly` and `instructions`.
void ListAssembly(Annotator& annotator, absl::string_view assembly,
                  absl::Span<const FunctionWriter::Extent> extents, FunctionTrace& trace);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_TRACE_LISTINGS_H_
