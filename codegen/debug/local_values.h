// Which of the front end's notes holds for each local, just before a node of the DAG. This is the
// program's meaning, and knows nothing of the machine code.
//
// A note may describe some bytes only. So each local is cut into *slices* wherever one of its notes
// begins or ends, and each slice has one note or none. An object that shares its stack slot has a
// slice too, which says whether the slot is its own at present.

#ifndef CHAINDAG_CODEGEN_DEBUG_LOCAL_VALUES_H_
#define CHAINDAG_CODEGEN_DEBUG_LOCAL_VALUES_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "before_ra/slot_sharing.h"
#include "chaindag/dag/dag.h"
#include "debug/facts.h"

namespace chaindag::debug {

class LocalValues {
 public:
  // Counts the locals that have notes in this function.
  using Index = Id<struct IndexTag>;
  using SliceId = Id<struct SliceTag>;

  struct Local {
    LocalId id;
    SliceId first_slice;
    // Slice i lies between bounds i and i + 1. The last is kOpenEnd if the size is not known.
    absl::InlinedVector<uint32_t, 2> bounds;
  };
  static constexpr uint32_t kOpenEnd = UINT32_MAX;

  LocalValues(const Dag& dag, const SlotSharing& slots);

  // `node` is none for code that has no one place in the program. Only what holds everywhere
  // holds there.
  void MoveTo(NodeId node);

  const IdVector<Index, Local>& locals() const { return locals_; }
  // Notes that say the same are one. Null if there is none.
  const DebugNote* NoteOf(SliceId slice) const {
    return slices_[slice].note == kNothing ? nullptr : &dag_.debug_notes[slices_[slice].note];
  }
  bool OwnsItsSlot(FrameId object) const;

  // The caller clears these two.
  std::vector<Index> changed_locals;
  std::vector<FrameId> changed_objects;

 private:
  static constexpr uint32_t kNothing = UINT32_MAX;

  struct Slice {
    Index local;
    FrameId object;   // In place of that.
    NodeId last_use;  // The last node in its scope.
    uint32_t note = kNothing;
  };
  struct Event {
    NodeId before;
    SliceId slice;
    uint32_t note = kNothing;
    uint32_t previous = kNothing;  // What it replaced, when it was last passed.
  };

  void CutLocals();
  void ListNotes();
  void AddEvents(uint32_t note, uint32_t meaning, IdVector<SliceId, bool>& has_home);
  void ListLifetimes(const SlotSharing& slots);
  void FindScopeEnds();
  void FindConstantFacts();
  void Solve();

  void Set(SliceId slice, uint32_t note);
  void Load(const Facts& facts);
  void BeginBlock(BlockId block, const Facts& facts);
  void PassEvents(NodeId node);

  const Dag& dag_;
  const DebugInfo& info_;
  IdVector<Index, Local> locals_;
  absl::flat_hash_map<LocalId, Index> indices_;
  IdVector<SliceId, Slice> slices_;
  absl::flat_hash_map<FrameId, SliceId> object_slices_;
  std::vector<Event> events_;  // In the order of their nodes.
  IdVector<BlockId, Facts> at_start_;
  Facts everywhere_;

  BlockId block_;
  size_t next_event_ = 0;
  std::vector<SliceId> touched_;  // All that have a note, but for homes. Some are listed twice.
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_LOCAL_VALUES_H_
