// The pipeline as --print-pipeline and --time-passes show it.

#ifndef CHAINDAG_DRIVER_PIPELINE_LISTING_H_
#define CHAINDAG_DRIVER_PIPELINE_LISTING_H_

#include <chrono>
#include <string>
#include <vector>

#include "chaindag/codegen/compiler.h"

namespace chaindag::driver {

struct PipelineRow {
  std::string name;  // Indented for a pass that is only part of its stage.
  std::chrono::nanoseconds time;
};

// Each stage, followed by its passes if it has several.
std::vector<PipelineRow> ListPipeline(const Compiler& compiler);

// Whether the compiler has a pass of each of these names.
absl::Status CheckPassNames(absl::Span<const std::string> names, const Compiler& compiler);

}  // namespace chaindag::driver

#endif  // CHAINDAG_DRIVER_PIPELINE_LISTING_H_
