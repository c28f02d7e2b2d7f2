// Makes room for a frame, and touches the stack on the way if the function asks for probes. A frame
// then cannot step over the guard page below a stack, into other memory.
//
// Each function leaves at most half an interval untouched below its last access. So a smaller frame
// needs no probe, and a larger one begins with a short step:
//
//     sp -= 1024;  touch
//     limit = sp - 24 * 4096                    from here, unwinders go by the limit
//     do { sp -= 4096;  touch } while (sp != limit)
//     sp -= 672;  touch

#ifndef CHAINDAG_CODEGEN_STACK_PROBES_H_
#define CHAINDAG_CODEGEN_STACK_PROBES_H_

#include <cstdint>
#include <optional>

#include "chaindag/codegen/frame_hooks.h"

namespace chaindag {

// What a machine's probes are made of. Flags are dead in a prologue, so these may write them.
struct StackProbes {
  // Adds what sets a register, which may be the stack pointer, to the stack pointer + `distance`.
  void (*offset_stack_pointer)(PhysReg to, int64_t distance, InstrSink& sink) = nullptr;
  // It has no operands, and writes where the stack pointer points.
  MachineOpcode touch = kNoOpcode;
  // (ins limit, distance): adds the distance to the stack pointer and touches, until it is there.
  MachineOpcode loop = kNoOpcode;
  MachineOpcode describe_base = kNoOpcode;  // The FrameRule "def_cfa".
  PhysReg limit = PhysReg::kNone;           // A register that is free in the prologue.
  int64_t longest_step = 0;                 // That `loop` can take: a power of two.

  // Moves the stack pointer down by `bytes`. `depth` is what the frame's base lies above it before
  // that, if unwinders find the base from there. The caller describes where the base ends up.
  void Lower(const FrameLayout& layout, int64_t bytes, std::optional<int64_t> depth,
             InstrSink& sink) const;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_STACK_PROBES_H_
