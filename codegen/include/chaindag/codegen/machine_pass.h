// A pass of a back end's own. It is listed, dumped, timed and verified like the built-in ones.

#ifndef CHAINDAG_CODEGEN_MACHINE_PASS_H_
#define CHAINDAG_CODEGEN_MACHINE_PASS_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "chaindag/machine/editor.h"

namespace chaindag {

struct MachinePass {
  std::string name;
  // Exactly one of these names a pass, a stage, or an earlier pass of the same list. The place must
  // be one where the function is machine code in order: after list-sched, and before emit.
  std::string before;
  std::string after;
  std::function<absl::Status(MachineEditor&)> run;

  // Runs it, and reports an edit that could not be made too.
  absl::Status RunOn(MachineFunction& function, UnitMask reserved = 0) const;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_MACHINE_PASS_H_
