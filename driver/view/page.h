// The page that --view writes: one function at each stage, under each chain policy.

#ifndef CHAINDAG_DRIVER_VIEW_PAGE_H_
#define CHAINDAG_DRIVER_VIEW_PAGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "chaindag/codegen/trace.h"
#include "excerpts.h"

namespace chaindag::driver {

struct PolicyTrace {
  std::string policy;
  bool is_shown = false;  // When the page opens.
  FunctionTrace trace;
};

// All the traces are of one function. The page refers to no other file.
absl::StatusOr<std::string> MakeView(const std::string& function, const std::string& triple,
                                     absl::Span<const Excerpt> excerpts,
                                     absl::Span<const PolicyTrace> traces);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_VIEW_PAGE_H_
