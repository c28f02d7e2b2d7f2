// Lays out the stack frame, adds the prologue and the epilogues, and gives frame objects their
// addresses. The back end gets its last look at each instruction on the way.

#ifndef CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_
#define CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_

#include <vector>

#include "absl/status/status.h"
#include "chaindag/codegen/frame_hooks.h"
#include "chaindag/emit/frame_tables.h"

namespace chaindag {

class FrameLowering {
 public:
  FrameLowering(MachineFunction& function, const FrameHooks& hooks)
      : function_(function), hooks_(hooks) {}

  // What the allocator must leave alone in this function.
  UnitMask ReservedUnits() const;
  absl::Status Run(const FrameTables& tables, bool naked);
  // The bytes of stack that the last function's prologue takes.
  int64_t frame_size() const;
  // Call it once the order of the blocks is final.
  void ResumeAfterEpilogues();

 private:
  bool NeedsFramePointer() const;
  bool NeedsBasePointer() const;
  void Survey();
  void PlaceObjects();
  void Rewrite(MachineBlock& block, InstrSink& sink);

  MachineFunction& function_;
  const FrameHooks& hooks_;
  FrameLayout layout_;
  std::vector<FrameId> objects_;  // Those that an instruction refers to.
  std::vector<UnitMask> live_flags_;
  std::vector<InstrId> rewritten_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_
