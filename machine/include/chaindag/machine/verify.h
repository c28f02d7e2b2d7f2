#ifndef CHAINDAG_MACHINE_VERIFY_H_
#define CHAINDAG_MACHINE_VERIFY_H_

#include "absl/status/status.h"
#include "chaindag/machine/function.h"
#include "chaindag/machine/selected.h"

namespace chaindag {

enum class MachineForm : uint8_t {
  kSsa,        // Each virtual register has one definition, which dominates its uses.
  kAllocated,  // Only flags are virtual, and tied operands share a register.
  kFinal,      // Frame objects and the allocator's pseudo instructions are gone too.
  kPlaced,     // A block has all its jumps, or falls into the next. Literals lie among the code.
};

// Checks operands against their instruction's description, the shape of the blocks, and that each
// reader of flags sees the writer that it names.
absl::Status VerifyMachineFunction(const MachineFunction& function, MachineForm form);
// Checks the operands of instructions that are not scheduled yet.
absl::Status VerifySelected(const MachineFunction& function,
                            absl::Span<const SelectedBlock> blocks);

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_VERIFY_H_
