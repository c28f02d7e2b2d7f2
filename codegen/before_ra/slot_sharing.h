// Lets stack objects whose lives never overlap share one slot.
//
//     start a   ...   end a   start b   ...   end b        b takes the slot of a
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

  // Without `shares`, it only removes the markers.
  void Run(bool shares = true);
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
    BlockId block;
    FrameId object;
    bool ends;
  };
  struct Object {
    bool is_used = false;
    bool is_started = false;
    uint32_t rank = kNoRank;  // Its index among the candidates.
    FrameId slot;             // If it shares one: the object that owns it.
  };
  struct Flow {
    Set started = 0;  // By the block, and still live at its end.
    Set ended = 0;
    Set live = 0;  // On some path to its start.
    bool is_queued = true;
  };

  void TakeMarkers();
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
  IdVector<FrameId, Object> objects_;
  std::vector<FrameId> candidates_;
  IdVector<BlockId, Flow> flow_;
  std::vector<BlockId> work_;
  uint64_t shared_ = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_SLOT_SHARING_H_
