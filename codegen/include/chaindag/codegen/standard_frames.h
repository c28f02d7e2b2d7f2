// Frames for a machine whose addresses reach any offset from a register. It needs no frame code of
// its own: registers are saved with the stores of its `Moves`, and one instruction does the rest.
//
//     incoming arguments | return address | saved registers | objects | outgoing   <- stack pointer

#ifndef CHAINDAG_CODEGEN_STANDARD_FRAMES_H_
#define CHAINDAG_CODEGEN_STANDARD_FRAMES_H_

#include <cstdint>

#include "chaindag/codegen/frame_hooks.h"

namespace chaindag {

// It writes no call frame information.
class StandardFrames : public FrameHooks {
 public:
  struct Options {
    // (outs to), (ins address): puts the address itself in a register.
    MachineOpcode load_address = kNoOpcode;
    // One of the callee-saved registers. Only a function that needs a frame pointer gives it up.
    PhysReg frame_pointer = PhysReg::kNone;
    // What a call pushes. Where it writes a link register instead, list that as callee-saved and
    // among the call's Defs.
    int64_t return_address_size = 0;
    // Calls do neither: they keep return addresses on a stack of their own.
    bool has_return_stack = false;
    // What an interrupt handler returns with, if not as other functions do. It has no operands. A
    // handler saves the flags if a FlagsCopy says how; otherwise the processor must.
    MachineOpcode handler_return = kNoOpcode;
  };

  // The target must outlive it.
  StandardFrames(const Target& target, Options options) : target_(target), options_(options) {}

  absl::Status Check() const override;
  PhysReg FramePointer() const override { return options_.frame_pointer; }
  int64_t FrameSize(const FrameLayout& layout, const Target& /*target*/) const override {
    return layout.size;
  }
  void Complete(FrameLayout& layout) const override;
  void EmitPrologue(const FrameLayout& layout, InstrSink& sink) const override;
  void EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const override;
  void ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                           InstrSink& sink) const override;

 private:
  const RegisterClassDesc& ClassOf(PhysReg saved) const;
  void SetRegister(PhysReg to, PhysReg from, int64_t offset, InstrSink& sink) const;
  // The register through which flags are saved. None for a register of any other kind.
  PhysReg CarrierOf(PhysReg saved) const;
  void MoveSavedRegister(PhysReg reg, int64_t offset, bool restores, InstrSink& sink) const;
  void MoveSavedRegisters(const FrameLayout& layout, bool restores, InstrSink& sink) const;

  const Target& target_;
  Options options_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_STANDARD_FRAMES_H_
