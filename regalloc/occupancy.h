// Which register units are taken in which slots: a bit for each, so that testing a range costs a
// word for every 32 instructions.

#ifndef CHAINDAG_REGALLOC_OCCUPANCY_H_
#define CHAINDAG_REGALLOC_OCCUPANCY_H_

#include <algorithm>
#include <bit>
#include <vector>

#include "pieces.h"

namespace chaindag {

class Occupancy {
 public:
  // Starts with what the instructions themselves take of `allocatable`: their physical operands,
  // from each write to its last read, and all that they clobber.
  void Reset(const MachineFunction& function, const LiveRanges& ranges,
             const UnitMask& allocatable);

  // A bit for each taken slot from `start` up to `end`, which are at most kShort apart.
  static constexpr Slot kShort = 64;
  uint64_t Taken(UnitList units, Slot start, Slot end) const {
    const uint64_t* const words = &taken_[start / 64 * num_units_];
    uint64_t first = words[units[0]];
    uint64_t second = words[num_units_ + units[0]];
    for (size_t i = 1; i < units.size(); ++i) {
      first |= words[units[i]];
      second |= words[num_units_ + units[i]];
    }
    return (first >> start % 64 | second << 1 << (63 - start % 64)) & LowBits(end - start);
  }
  // The first taken slot from `start` up to `end`, or kNoSlot.
  Slot FirstTaken(UnitList units, Slot start, Slot end) const {
    if (end <= start + kShort) {
      const uint64_t taken = Taken(units, start, end);
      return taken != 0 ? start + std::countr_zero(taken) : kNoSlot;
    }
    return end > start + kLongSearch ? FirstByLeaps(units, start, end) : First(units, start, end);
  }
  Slot LastTaken(UnitList units, Slot start, Slot end) const;
  bool IsFree(UnitList units, absl::Span<const Segment> segments) const {
    return std::ranges::all_of(segments, [&](const Segment& each) {
      return FirstTaken(units, each.start, each.end) == kNoSlot;
    });
  }
  // Whether the instructions themselves are in the way.
  bool IsFixed(UnitList units, Slot slot) const {
    return (Word(fixed_, units, slot / 64) >> slot % 64 & 1) != 0;
  }
  // The piece in a slot that is taken, and not fixed.
  PieceId Owner(unsigned unit, Slot slot) const {
    const Owners& owners = owners_[slot / 64 * num_units_ + unit];
    if (owners.whole) return owners.whole;
    const Share* share = &shares_[owners.latest_share];
    while (slot < share->start || slot >= share->end) share = &shares_[share->earlier];
    return share->owner;
  }

  void Take(UnitList units, absl::Span<const Segment> segments, PieceId owner);
  void Release(UnitList units, absl::Span<const Segment> segments);

 private:
  using Bits = std::vector<uint64_t>;  // For each 64 slots, a word for each unit.

  // Of one word. Unless a piece has all its slots, the latest share that holds a slot says whose it
  // is. Releasing a piece changes nothing here.
  struct Owners {
    PieceId whole;
    uint32_t latest_share = 0;
  };
  struct Share {
    Slot start;
    Slot end;
    PieceId owner;
    uint32_t earlier;
  };

  static constexpr Slot kLongSearch = 1024;

  // The part of a word that lies from `start` up to `end`.
  static uint64_t Within(size_t word, Slot start, Slot end) {
    const uint64_t from = word == start / 64 ? ~uint64_t{0} << start % 64 : ~uint64_t{0};
    return word == (end - 1) / 64 ? from & ~uint64_t{0} >> (63 - (end - 1) % 64) : from;
  }
  uint64_t Word(const Bits& bits, UnitList units, size_t word) const {
    uint64_t any = 0;
    for (const RegUnit unit : units) any |= bits[word * num_units_ + unit];
    return any;
  }
  Slot First(UnitList units, Slot start, Slot end) const {
    for (size_t word = start / 64; word * 64 < end; ++word) {
      const uint64_t found = Word(taken_, units, word) & Within(word, start, end);
      if (found != 0) return word * 64 + std::countr_zero(found);
    }
    return kNoSlot;
  }
  uint64_t& Summary(unsigned unit, size_t word) {
    return summary_[unit * summary_width_ + word / 64];
  }
  void TakeFixed(const MachineFunction& function, const LiveRanges& ranges,
                 const UnitMask& allocatable);
  // The first from `word` on in which the unit is taken, or else one beyond `last_word`.
  size_t NextBusyWord(unsigned unit, size_t word, size_t last_word) const;
  Slot FirstByLeaps(UnitList units, Slot start, Slot end) const;
  void Set(unsigned unit, Slot start, Slot end, bool taken);

  size_t num_units_ = 0;
  size_t num_slots_ = 0;
  Bits taken_;
  Bits fixed_;
  std::vector<Owners> owners_;  // Laid out alike.
  // A row for each unit, with a bit for each of its words in `taken_` that is not zero.
  std::vector<uint64_t> summary_;
  size_t summary_width_ = 0;
  std::vector<Share> shares_;
  std::vector<Slot> written_at_;  // By unit.
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_OCCUPANCY_H_
