// One line of the pipeline.

#ifndef CHAINDAG_CODEGEN_PASS_H_
#define CHAINDAG_CODEGEN_PASS_H_

#include <functional>
#include <string>

#include "chaindag/codegen/compiler.h"
#include "settings.h"

namespace chaindag {

// What a function is between two passes, which decides how it is printed and verified.
enum class Form : uint8_t {
  kDag,
  kSelected,  // Machine instructions that have no order yet.
  kSsa,
  kAllocated,
  kFramed,
  kPlaced,
  kText,
};

struct Pass : PassInfo {
  Form leaves = Form::kDag;
  bool ends_stage = true;
  const bool* only_if = nullptr;  // One of the Settings. Null if it runs on every function.
  std::function<absl::Status()> run;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PASS_H_
