// Adds instructions and patterns to a back end at run time.

#ifndef CHAINDAG_CODEGEN_EXTRA_PATTERNS_H_
#define CHAINDAG_CODEGEN_EXTRA_PATTERNS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "chaindag/codegen/backend.h"

namespace chaindag {

// A back end with the hooks of `base`, which must outlive it, and with tables that
// ExtendDescription makes of the TableGen text. Errors and reports call the text `name`.
absl::StatusOr<std::unique_ptr<Backend>> AddPatterns(const Backend& base, absl::string_view text,
                                                     const std::string& name = "patterns.td");

// The same for a file on disk. The result owns `base`.
absl::StatusOr<std::unique_ptr<Backend>> AddPatternFile(std::unique_ptr<Backend> base,
                                                        const std::string& path);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_EXTRA_PATTERNS_H_
