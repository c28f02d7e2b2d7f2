// What the compiler's options and one function's options come to together. They are worked out
// here, once. An option that no function can change goes straight to its pass's constructor.

#ifndef CHAINDAG_CODEGEN_SETTINGS_H_
#define CHAINDAG_CODEGEN_SETTINGS_H_

#include "chaindag/codegen/compiler.h"
#include "chaindag/emit/module_writer.h"

namespace chaindag {

struct Settings {
  FunctionOptions builder;  // With the oracle in force, and with what the checks need.
  // Otherwise it is compiled as for -O0, where a debugger must find each line and each variable.
  bool optimizes = true;
  bool for_speed = true;   // Not for size.
  bool moves_code = true;  // It is optimised, and for speed.
  bool shares_tails = false;
  bool marks_branch_targets = false;
  FrameTables tables;
};

// Where the second scheduler runs. That decides which passes there are, so it holds for all
// functions.
PostRaScheduling PostRaSchedulingFor(const CompileOptions& options, const Target& target);

Settings SettingsFor(const FunctionOptions& function, const CompileOptions& options,
                     const Target& target, ModuleWriter& file);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_SETTINGS_H_
