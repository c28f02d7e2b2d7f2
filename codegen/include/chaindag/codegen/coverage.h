// What a back end makes of each operation at each type: the text that --coverage prints.

#ifndef CHAINDAG_CODEGEN_COVERAGE_H_
#define CHAINDAG_CODEGEN_COVERAGE_H_

#include <string>

#include "chaindag/codegen/backend.h"

namespace chaindag {

// A table that calls each operation selected, free, expanded, a library call or missing. After it
// come the essentials that the description lacks, and the run-time functions that programs need.
std::string DescribeCoverage(const Backend& backend);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_COVERAGE_H_
