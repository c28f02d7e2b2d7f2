// Takes out of the layout the blocks that no path from the entry reaches any more.

#ifndef CHAINDAG_CODEGEN_BLOCKS_UNREACHABLE_BLOCKS_H_
#define CHAINDAG_CODEGEN_BLOCKS_UNREACHABLE_BLOCKS_H_

#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

class UnreachableBlocks {
 public:
  // It brings the predecessors up to date too.
  void Drop(MachineFunction& function);

 private:
  IdVector<BlockId, uint8_t> is_reached_;
  std::vector<BlockId> work_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_UNREACHABLE_BLOCKS_H_
