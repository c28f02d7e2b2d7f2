// Keeps the call frame information that only a debugger wants out of the passes' way.
//
// Its directives are instructions, so they would count in a block's length and part the scheduler's
// regions. The code would then depend on -g. So they are taken out as soon as the back end has made
// them, and each is put back behind the instruction that it followed, or any copy of that.

#ifndef CHAINDAG_CODEGEN_FRAME_DEBUGGER_RULES_H_
#define CHAINDAG_CODEGEN_FRAME_DEBUGGER_RULES_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class DebuggerRules {
 public:
  explicit DebuggerRules(MachineFunction& function) : function_(function) {}

  void BeginFunction();
  void TakeOut();
  void PutBack();

 private:
  using Rules = absl::InlinedVector<InstrId, 2>;

  MachineFunction& function_;
  absl::flat_hash_map<InstrId, Rules> after_;  // By Origin::instr.
  absl::flat_hash_map<BlockId, Rules> at_start_;
  std::vector<InstrId> instrs_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FRAME_DEBUGGER_RULES_H_
