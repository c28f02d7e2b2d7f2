// Reads how a machine block ends, before placement or after it.

#ifndef CHAINDAG_CHECK_BRANCHES_H_
#define CHAINDAG_CHECK_BRANCHES_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "chaindag/machine/function.h"

namespace chaindag::check {

// How a block chooses between two ways.
struct Branch {
  InstrId instr;  // None if it does not.
  VReg flags;
  std::optional<Cond> cond;
  uint32_t taken = 0;  // An index into the successors.
};

Branch BranchOf(const MachineFunction& function, BlockId block);

// Whether `now` has the successors of `original` the other way round. None if it tests another
// condition.
std::optional<bool> IsSwapped(const Branch& original, const Branch& now);

// Where placed code goes when it takes no conditional branch must be what its edges say.
absl::Status CheckJumps(const MachineFunction& function, BlockId block, BlockId next,
                        const Branch& branch);

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_BRANCHES_H_
