// What frame layout asks a back end.

#ifndef CHAINDAG_CODEGEN_FRAME_HOOKS_H_
#define CHAINDAG_CODEGEN_FRAME_HOOKS_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/machine/instr_sink.h"

namespace chaindag {

// The frame, from high addresses to low:
//
//     incoming arguments | saved registers, and what else the back end keeps | objects | outgoing
//
// The outgoing area is always reserved, so only a dynamic allocation moves the stack pointer
// between prologue and epilogue.
struct FrameLayout {
  // The callee-saved registers that the function writes. For a handler, all that it writes of those
  // and of the classes' registers, flags included.
  std::vector<PhysReg> saved;
  // Of the objects and the outgoing area. An object's offset counts from the bottom of this.
  int64_t size = 0;
  uint32_t align = 1;  // The most that one of the objects, or the outgoing area, needs.
  // Room to make directly below the incoming arguments, for those that came in registers.
  int64_t argument_room = 0;
  // From the canonical frame address, where the incoming arguments must begin, down to the bottom
  // of `size`. Unless FrameHooks::Complete sets it, a debugger finds no variable in the frame.
  std::optional<int64_t> depth;
  UnitMask written = 0;
  int64_t code_size = 0;  // At most, before the frame is added, with every branch short.
  bool has_frame_pointer = false;
  bool has_dynamic_allocation = false;
  bool has_base_pointer = false;  // See FrameHooks::BasePointer.
  bool has_calls = false;
  bool unwind_tables = false;  // The frame describes itself with .cfi directives.
  bool unwind_entry = false;   // It describes itself for the machine's own unwind tables.
  // It calls nothing, has no inline assembly, and no interrupt overwrites what lies below the stack
  // pointer. So it may keep its objects there, if the ABI has a red zone.
  bool may_use_red_zone = false;
  bool reads_stack_arguments = false;
  uint8_t handler = 0;          // The kind of interrupt handler, as in FunctionOptions.
  uint32_t probe_interval = 0;  // As in FunctionOptions. See stack_probes.h.

  bool needs_probes() const { return probe_interval != 0 && size > probe_interval / 2; }
};

class FrameHooks {
 public:
  virtual ~FrameHooks() = default;

  // Why these hooks do not suit the machine, if they do not. A compiler asks once.
  virtual absl::Status Check() const { return absl::OkStatus(); }
  // It is not allocated in a function that needs a frame pointer.
  virtual PhysReg FramePointer() const = 0;
  // For a machine that cannot reach objects from a frame pointer that names the frame record. It is
  // not allocated in a function that asks for a frame pointer and also allocates dynamically.
  virtual PhysReg BasePointer() const { return PhysReg::kNone; }
  // Whether the prologue obeys FrameLayout::probe_interval. If not, asking for probes is an error.
  virtual bool ProbesStack() const { return false; }
  // Whether the prologue may stand later than the entry, so that an early return needs neither it
  // nor an epilogue. Its instructions must then show all the registers that they overwrite.
  virtual bool CanShrinkWrap(const FrameLayout& /*layout*/) const { return false; }
  // The bytes of stack that the prologue takes, for reports. The default suits a machine that
  // pushes the saved registers, and leaves them out of `size`.
  virtual int64_t FrameSize(const FrameLayout& layout, const Target& target) const {
    return layout.size + layout.argument_room +
           target.convention().slot_size * static_cast<int64_t>(layout.saved.size());
  }
  // Adds padding to `size`, or registers to `saved`, before anything is emitted.
  virtual void Complete(FrameLayout& layout) const = 0;
  virtual void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const = 0;
  // Emits the epilogue, and with it `exit`, which is a return or a tail call.
  virtual void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const = 0;
  // Starts a block that is laid out after an epilogue, where the frame is still in place.
  virtual void ResumeFrame(const FrameLayout& /*layout*/, InstrSink& /*sink*/) const {}
  // Replaces the frame object that is the base of the address at `position` with a register and
  // an offset. It may first add instructions, which must leave the flags alone.
  virtual void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                   InstrSink& sink) const = 0;

  // The peepholes of a back end that has no PeepholeHooks. It emits `id`, or a better form that its
  // registers allow. `live_flags` are the flags units that are live after it.
  virtual void Improve(InstrId id, UnitMask /*live_flags*/, InstrSink& sink) const { sink.Add(id); }
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FRAME_HOOKS_H_
