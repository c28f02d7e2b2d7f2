// Register allocation.
//
// Phis and tied operands become copies, and copies are merged away where their ranges allow. Ranges
// then take registers, longest first, evicting only lighter ones. One that finds no room is split:
// first along the control flow, around whatever occupies its best register, then into blocks, then
// into single uses. Wherever a value has no register it is in its stack slot, or is a constant that
// is made again.

#ifndef CHAINDAG_REGALLOC_ALLOCATOR_H_
#define CHAINDAG_REGALLOC_ALLOCATOR_H_

#include <bitset>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/machine/function.h"

namespace chaindag {

struct AllocationOptions {
  // Uses only the first so many registers of each class, except where one instruction needs more.
  // 0 means all.
  uint32_t max_registers = 0;
  // Proves, by running the result symbolically, that every operand holds the value that it did.
  bool check = false;
  // By AddressMode: it cannot address the stack, so no reload folds into it.
  std::bitset<256> frameless_modes;
};

// Where a value that is live into a block lies as that begins.
struct LiveIn {
  BlockId block;
  VReg value;  // A copy goes by its source.
  // It is what an edge hands to the phi `value`, and so is that phi only in the phi's own block.
  bool is_phi_input = false;
  PhysReg reg = PhysReg::kNone;
  FrameId slot;  // If it has no register.
};

class RegisterAllocator {
 public:
  struct Counters {
    uint64_t spills = 0;
    uint64_t reloads = 0;
    uint64_t folded_reloads = 0;
    uint64_t rematerialized = 0;
    uint64_t copies = 0;
  };

  // It allocates whatever `function` holds each time that it runs.
  explicit RegisterAllocator(MachineFunction& function, AllocationOptions options = {});
  ~RegisterAllocator();

  // The function is in SSA form, with its layout and frequencies from FlowEstimator. Registers
  // that overlap `reserved` are left alone. `live_ins` is filled, if it is given.
  absl::Status Run(UnitMask reserved = 0, std::vector<LiveIn>* live_ins = nullptr);

  const Counters& counters() const;

 private:
  struct Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_ALLOCATOR_H_
