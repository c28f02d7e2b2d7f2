// Lets stack objects whose lives never overlap share one slot.
//
//     start a   ...   end a   start b   ...   end b        b takes the slot of a
//
// An object is live once it has been started and some instruction has taken its address. So one
// that is declared early and first used late can still share.
//
// It goes by where the first scheduling left the lifetime markers, and then removes them. What
// keeps the accesses of `a` before those of `b` from then on is that they name one object.
//
// Objects go in batches of 64, largest first, and share only within their batch. So a set of them
// is one word, and a batch takes linear time.

#ifndef CHAINDAG_CODEGEN_BEFORE_RA_SLOT_SHARING_H_
#define CHAINDAG_CODEGEN_BEFORE_RA_SLOT_SHARING_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class SlotSharing {
 public:
  explicit SlotSharing(MachineFunction& function) : function_(function) {}

  // In unoptimised code it only removes the markers.
  void Run();
  // In the last function: the owner of the slot that the object shares, or none.
  FrameId SharedSlotOf(FrameId object) const {
    return object.index() < objects_.size() ? objects_[object].slot : FrameId();
  }
  // How many objects have taken another's slot, over all runs.
  uint64_t shared() const { return shared_; }

 private:
  using Set = uint64_t;
  static constexpr size_t kBatch = 64;
  static constexpr uint32_t kNoRank = UINT32_MAX;

  struct Marker {
    enum class Kind : uint8_t { kUse, kStart, kEnd };  // A use is the first in its block.

    BlockId block;
    FrameId object;
    Kind kind;
  };
  struct Use {
    uint32_t place;  // How many of the block's markers come before it.
    FrameId object;
  };
  struct Object {
    BlockId user;      // The last block that was seen to use it.
    uint32_t use = 0;  // That use, in `uses_`.
    bool is_started = false;
    uint32_t rank = kNoRank;  // Its index among the candidates.
    FrameId slot;             // If it shares one: the object that owns it.
  };
  struct Flow {
    Set starts = 0;  // The block starts them, and does not end them afterwards.
    Set ends = 0;
    Set uses = 0;
    // On some path to the block's start.
    Set started = 0;
    Set used = 0;
    bool is_queued = true;
  };

  void TakeMarkers(BlockId block);
  void NoteUse(BlockId block, FrameId object, size_t place);
  void ChooseCandidates();
  // The marker's object as a set, which is empty unless it is in the batch.
  Set Member(const Marker& marker, size_t batch) const;
  void FindLive(size_t batch);
  // For each object of the batch, those that may be live at the same time.
  std::array<Set, kBatch> FindConflicts(size_t batch);
  void AssignSlots(absl::Span<const FrameId> batch, const std::array<Set, kBatch>& conflicts);
  void Rewrite();

  MachineFunction& function_;
  std::vector<Marker> markers_;
  // Of the block in hand.
  std::vector<MemOperandId> lifetimes_;
  std::vector<Use> uses_;
  IdVector<FrameId, Object> objects_;
  std::vector<FrameId> candidates_;
  IdVector<BlockId, Flow> flow_;
  std::vector<BlockId> work_;
  uint64_t shared_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_SLOT_SHARING_H_
