// Lays out the stack frame, gives frame objects their addresses, and adds the prologue and the
// epilogues. FrameLayout, in frame_hooks.h, has a picture of the frame.

#ifndef CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_
#define CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_

#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/builder/builder.h"
#include "chaindag/codegen/frame_hooks.h"
#include "chaindag/emit/frame_tables.h"

namespace chaindag {

class FrameLowering {
 public:
  FrameLowering(MachineFunction& function, const FrameHooks& hooks);

  // What the allocator must leave alone in this function.
  UnitMask ReservedUnits() const;

  // The passes, in their order. The last waits until the order of the blocks is final.
  absl::Status LayOut(const FrameTables& tables, const FunctionOptions& options);
  void ShrinkWrap();
  void AddPrologueAndEpilogues();
  // Puts an instruction that calls a profiler before the prologue.
  void AddEntryCall(MachineOpcode call, SymbolId profiler);
  void ResumeAfterEpilogues();

  // LayOut added the instructions from the first up to the second, to reach objects that are too
  // far for an offset.
  std::pair<InstrId, InstrId> added() const { return added_; }
  // The bytes of stack that the last function's prologue takes.
  int64_t frame_size() const;
  // See FrameLayout::depth.
  std::optional<int64_t> depth() const { return layout_.depth; }
  // The objects that have a place in the frame.
  absl::Span<const FrameId> objects() const { return objects_; }

 private:
  bool NeedsFramePointer() const;
  bool NeedsBasePointer() const;
  void Survey();
  void SaveOthers(UnitMask unsaved);
  void AddAllLocals();
  void PlaceObjects();
  void ResolveAddresses(MachineBlock& block);
  UnitMask SavedUnits() const;
  bool StaysShrinkWrapped() const;

  MachineFunction& function_;
  const FrameHooks& hooks_;
  FrameLayout layout_;
  std::vector<FrameId> objects_;  // Those that get a place.
  IdVector<FrameId, uint32_t> accesses_;
  std::vector<BlockId> users_;  // The blocks that refer to them.
  std::pair<InstrId, InstrId> added_;
  BlockId prologue_block_;
  UnitMask clobbered_by_calls_ = 0;  // The link register among them.
  std::vector<InstrId> rewritten_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_FRAME_FRAME_LOWERING_H_
