// Follows values through the final code: which registers and spill slots hold each one now?
//
// Definitions says where a value starts. A copy, a spill or a reload takes it to one more place,
// and any other write ends it there. So a value stays known after its last use, until it is
// overwritten.

#ifndef CHAINDAG_CODEGEN_DEBUG_VALUE_PLACES_H_
#define CHAINDAG_CODEGEN_DEBUG_VALUE_PLACES_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "debug/definitions.h"
#include "debug/facts.h"

namespace chaindag::debug {

// A register, or a spill slot.
class Place {
 public:
  Place() = default;
  explicit Place(uint32_t index) : index_(index) {}
  explicit Place(PhysReg reg) : index_(static_cast<uint32_t>(reg)) {}
  explicit Place(FrameId slot) : index_(kMaxPhysRegs + slot.index()) {}

  explicit operator bool() const { return index_ != 0; }
  bool operator==(const Place&) const = default;
  uint32_t index() const { return index_; }
  bool is_register() const { return index_ < kMaxPhysRegs; }
  PhysReg reg() const { return static_cast<PhysReg>(index_); }
  FrameId slot() const { return FrameId(index_ - kMaxPhysRegs); }

 private:
  uint32_t index_ = 0;
};

class ValuePlaces {
 public:
  ValuePlaces(const MachineFunction& function, const Definitions& definitions);

  // Analyses the function. After that, walk any block from its start.
  void Solve();
  void EnterBlock(BlockId block);
  // An instruction takes these two steps. Between them, a call is under way.
  void Begin(InstrId id);
  void End(InstrId id);

  // The one that has held it longest comes first.
  absl::Span<const Place> PlacesOf(NameId name) const { return places_[name]; }

  std::vector<NameId> moved;  // Those that have gained or lost a place. The caller clears it.

 private:
  // A zero extension copies the narrower of two legal integers.
  enum class Move : uint8_t { kNone, kCopy, kCopyLow, kSpill, kReload };
  struct Content {
    NameId name;
    uint32_t rank = 0;  // In `occupied_`.
  };

  bool MayCut(InstrId id) const;
  bool IsWide(NameId name) const;
  void Load(BlockId block, const Facts& facts);
  Facts Snapshot() const;
  void Clear(Place place);
  void Clear(const UnitMask& units);
  void Put(NameId name, Place place);
  // The slot that it stores or loads a whole register in, if there is one.
  Place SlotOf(InstrId id) const;

  const MachineFunction& function_;
  const Target& target_;
  const Definitions& definitions_;
  std::vector<Move> moves_;  // By opcode.
  IdVector<BlockId, Facts> at_start_;
  UnitMask may_be_cut_ = 0;  // Where the allocator's word for a wide value does not count.

  std::vector<Content> contents_;  // By place.
  std::vector<Place> owners_;      // By unit: the register that holds a value in it.
  std::vector<Place> occupied_;
  IdVector<NameId, absl::InlinedVector<Place, 2>> places_;
  // What the instruction in hand moves, and where to.
  NameId carried_;
  Place destination_;
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_VALUE_PLACES_H_
