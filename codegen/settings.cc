#include "settings.h"

namespace chaindag {

CompileOptions CompileOptions::Unoptimized() {
  return {.chain = ChainKind::kSerial,
          .fold_loads = false,
          .may_merge = false,
          .post_ra_scheduling = PostRaScheduling::kOff};
}

PostRaScheduling PostRaSchedulingFor(const CompileOptions& options, const Target& target) {
  return options.post_ra_scheduling.value_or(target.model().post_ra_scheduling);
}

Settings SettingsFor(const FunctionOptions& function, const CompileOptions& options,
                     const Target& target, ModuleWriter& file) {
  const bool may_merge = function.may_merge && options.may_merge;
  // No alias answer holds for an access that several paths share, so no scheduler may follow.
  const bool schedules_last = PostRaSchedulingFor(options, target) == PostRaScheduling::kLate;
  const std::optional<bool> unwind_tables =
      function.personality ? function.unwind_tables.value_or(true) : function.unwind_tables;
  Settings settings = {
      .builder = function,
      .optimizes = may_merge,
      .for_speed = !function.optimize_for_size,
      .moves_code = may_merge && !function.optimize_for_size,
      .shares_tails =
          function.optimize_for_size && may_merge && !function.keep_calls_apart && !schedules_last,
      .marks_branch_targets = file.protection().branches,
      .tables = file.TablesFor(unwind_tables, static_cast<bool>(function.position))};
  settings.builder.may_merge = may_merge;
  settings.builder.record_requests |= options.verify || options.verify_order;
  if (options.verify) settings.builder.assume_valid_ssa = false;
  if (options.oracle != nullptr) settings.builder.oracle = options.oracle;
  return settings;
}

}  // namespace chaindag
