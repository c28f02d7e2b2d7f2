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

// Whether the function is machine instructions, each block's in order.
constexpr bool IsMachineCode(Form form) {
  return form != Form::kDag && form != Form::kSelected && form != Form::kText;
}

struct Pass : PassInfo {
  Form leaves = Form::kDag;
  const bool* only_if = nullptr;  // One of the Settings. Null if it runs on every function.
  std::function<absl::Status()> run;
  // These two serve only while the list is made.
  bool exists = true;   // If not, this machine or these options have no use for it.
  std::string follows;  // What a back end's own pass asked to come after.
  bool ends_stage = true;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PASS_H_
