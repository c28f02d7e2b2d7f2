// What the page's listings and its drawings share.

#ifndef CHAINDAG_DRIVER_VIEW_MARKUP_H_
#define CHAINDAG_DRIVER_VIEW_MARKUP_H_

#include <string>

#include "absl/strings/string_view.h"
#include "chaindag/codegen/trace.h"

namespace chaindag::driver {

// The text as valid UTF-8, with no control characters but tabs and line feeds.
std::string Printable(absl::string_view text);

// The same, fit for an element's content and for an attribute in double quotes.
std::string Escaped(absl::string_view text);

// The CSS classes by which the page's script knows a piece: "c4" if it computes line 4 of the IR,
// "r4" if it reads that, and "s0_12" if it comes from line 12 of subprogram 0.
std::string ClassesOf(const FunctionTrace::Piece& piece);

// The class that shades a block by how deep in loops it lies.
std::string DepthClass(const FunctionTrace& trace, BlockId block);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_MARKUP_H_
