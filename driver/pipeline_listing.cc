#include "pipeline_listing.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace chaindag::driver {

std::vector<PipelineRow> ListPipeline(const Compiler& compiler) {
  std::vector<PipelineRow> rows;
  const auto stage_times = compiler.stage_times();
  std::optional<Stage> stage;
  const std::vector<PassInfo> passes = compiler.passes();
  for (const PassInfo& pass : passes) {
    if (std::exchange(stage, pass.stage) != pass.stage)
      rows.push_back(
          {std::string(NameOf(pass.stage)), stage_times[static_cast<size_t>(pass.stage)]});
    const bool is_whole_stage = pass.name == NameOf(pass.stage) &&
                                std::ranges::count(passes, pass.stage, &PassInfo::stage) == 1;
    if (!is_whole_stage) rows.push_back({"  " + pass.name, pass.time});
  }
  return rows;
}

absl::Status CheckPassNames(absl::Span<const std::string> names, const Compiler& compiler) {
  for (const std::string& name : names) {
    if (name == "all" || std::ranges::count(compiler.passes(), name, &PassInfo::name) != 0)
      continue;
    std::string message = absl::StrCat("there is no stage or pass '", name, "'; choose from ");
    for (const PipelineRow& row : ListPipeline(compiler))
      absl::StrAppend(&message, absl::StripLeadingAsciiWhitespace(row.name), ", ");
    return absl::InvalidArgumentError(message + "or all");
  }
  return absl::OkStatus();
}

}  // namespace chaindag::driver
