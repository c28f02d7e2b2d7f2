// Removes some of the jumps that the final order of the blocks would need, in two ways.
//
// A jump to a short return becomes a copy of that return. And a block that only makes a constant
// and jumps is dropped, once the constant is hoisted above the branch that leads there:
//
//     branch a, b                              r0 = 1
//     a: r0 = 1; jump c             =>         branch c, b
//     b: r0 = ...                              b: r0 = ...

#ifndef CHAINDAG_CODEGEN_BLOCKS_JUMP_REMOVAL_H_
#define CHAINDAG_CODEGEN_BLOCKS_JUMP_REMOVAL_H_

#include "blocks/unreachable_blocks.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class JumpRemoval {
 public:
  explicit JumpRemoval(MachineFunction& function) : function_(function) {}

  // The frame is in place, and the order final.
  void Run();

 private:
  // Whether the block overwrites the units before it reads them.
  bool Overwrites(const MachineBlock& block, UnitMask units) const;
  // `position` is that of the constant's block, in the layout.
  bool HoistConstant(size_t position);

  MachineFunction& function_;
  UnreachableBlocks unreachable_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_JUMP_REMOVAL_H_
