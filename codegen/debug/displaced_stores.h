// Finds the stack objects whose memory is ahead of the program, or behind it, because a scheduler
// has moved a store or a call past the instruction in hand.
//
//     line 5:  a[0] = 1            n = m + 1       ◀── stopped at line 6, where a[0] is still old
//     line 6:  n = m + 1           a[0] = 1

#ifndef CHAINDAG_CODEGEN_DEBUG_DISPLACED_STORES_H_
#define CHAINDAG_CODEGEN_DEBUG_DISPLACED_STORES_H_

#include <cstdint>
#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag::debug {

class DisplacedStores {
 public:
  explicit DisplacedStores(const MachineFunction& function);

  void EnterBlock(BlockId block);
  // The block's first so many instructions have run, and the program is said to be just before
  // `node`. That is none for code that has no one place in the program.
  void MoveTo(size_t num_run, NodeId node);

  bool IsUpToDate(FrameId slot) const { return calls_ == 0 && counts_[slot] == 0; }

  // The slots for which the answer may have changed, with none for all. The caller clears it.
  std::vector<FrameId> changed;

 private:
  struct Store {
    NodeId node;
    uint32_t index = 0;  // In the block.
    FrameId slot;        // None for a call, which may write any.
    bool is_displaced = false;
  };

  void Update(Store& store);

  const MachineFunction& function_;
  IdVector<MemOperandId, NodeId> first_parts_;  // Of an access that stands for several.
  std::vector<Store> stores_;
  std::vector<uint32_t> by_node_;
  size_t num_run_ = 0;
  NodeId node_;
  size_t stores_run_ = 0;
  size_t stores_due_ = 0;  // Of `by_node_`.
  IdVector<FrameId, uint32_t> counts_;
  uint32_t calls_ = 0;
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_DISPLACED_STORES_H_
