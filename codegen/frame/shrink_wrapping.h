// Moves the prologue past the tests by which a function returns early (shrink-wrapping):
//
//     push rbx;  rbx = rdi                      test rdi;  jne body
//     test rbx;  je done                        ret
//     ...                              =>       body: push rbx;  rbx = rdi
//     done: pop rbx;  ret                       ...;  pop rbx;  ret
//
// The *spine* is the run of blocks from the entry that need no frame. Each branch off it leads to a
// small tree of blocks that return, which are copied where other paths share them. Values that the
// allocator gave a callee-saved register get another there. All these blocks come first in the
// layout, so the unwinder's rules for the rest of the function are as if there were none.

#ifndef CHAINDAG_CODEGEN_FRAME_SHRINK_WRAPPING_H_
#define CHAINDAG_CODEGEN_FRAME_SHRINK_WRAPPING_H_

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "chaindag/machine/function.h"

namespace chaindag {

struct FrameRegisters {
  absl::Span<const PhysReg> movable;  // Saved ones that the allocator gives out.
  UnitMask fixed = 0;  // The stack pointer, and all else that is of no use before the prologue.
  absl::FunctionRef<UnitMask()> scratch;  // What the prologue overwrites besides.
};

// Frame objects have their addresses. Returns the new block that the prologue belongs in, or none.
// It sets MachineBlock::starts_without_frame on that block and all before it.
BlockId ShrinkWrap(MachineFunction& function, const FrameRegisters& registers);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FRAME_SHRINK_WRAPPING_H_
