#include "occupancy.h"

#include <utility>

namespace chaindag {

[[gnu::always_inline]] inline void Occupancy::TakeFixed(const MachineFunction& function,
                                                        const LiveRanges& ranges,
                                                        const UnitMask& allocatable) {
  // A physical register is live only within a block: from a write, or else from the start of the
  // entry block or of an invoke's successor.
  const bool has_invokes = static_cast<bool>(function.exceptions.personality);
  Slot block_start = 0;
  written_at_.assign(num_units_, 0);
  for (uint32_t position = 0; position < ranges.num_positions(); ++position) {
    const InstrId id = ranges.instr(position);
    if (!id) {
      if (has_invokes) block_start = ReadSlot(position);
      continue;
    }
    const InstrDesc& desc = function.desc(id);
    // Most instructions leave the choice of every register to the allocator.
    if (!ranges.NamesPhysical(position) && ((desc.uses | desc.defs) & allocatable) == 0 &&
        function.instr(id).opcode != kInlineAsm) {
      continue;
    }
    const Slot slot = WriteSlot(position);
    UnitMask early = desc.uses;
    // An asm's operands must stay out of the registers that it clobbers.
    if (function.instr(id).opcode == kInlineAsm)
      early |= function.asm_blocks[function.operands(id)[0].imm].clobbers;
    for (const Operand& operand : function.operands(id)) {
      if (!operand.is_physical()) continue;
      const UnitMask units = function.UnitsOf(operand) & allocatable;
      if (operand.is_early_clobber) early |= units;
      if (operand.is_def) continue;
      for (const unsigned unit : units)
        Set(unit, std::max(written_at_[unit], block_start), slot, true);
    }
    for (const unsigned unit : early& allocatable) Set(unit, ReadSlot(position), slot, true);
    for (const unsigned unit : function.Writes(id) & allocatable) {
      written_at_[unit] = slot;
      taken_[slot / 64 * num_units_ + unit] |= uint64_t{1} << slot % 64;
    }
  }
}

void Occupancy::Reset(const MachineFunction& function, const LiveRanges& ranges,
                      const UnitMask& allocatable) {
  num_units_ = function.target().num_units();
  num_slots_ = ReadSlot(ranges.num_positions());
  taken_.assign((num_slots_ / 64 + 2) * num_units_, 0);  // Taken reads one word further.
  summary_width_ = num_slots_ / 64 / 64 + 1;
  summary_.assign(summary_width_ * num_units_, 0);
  owners_.resize(taken_.size());
  shares_.clear();
  // The first call compiles to code for masks of one word.
  if (num_units_ <= 64) {
    TakeFixed(function, ranges, allocatable.first_word());
  } else {
    TakeFixed(function, ranges, allocatable);
  }
  fixed_ = taken_;
  for (size_t word = 0; num_slots_ > kLongSearch && word * 64 < num_slots_; ++word) {
    for (size_t unit = 0; unit < num_units_; ++unit) {
      if (taken_[word * num_units_ + unit] != 0) Summary(unit, word) |= uint64_t{1} << word % 64;
    }
  }
}

void Occupancy::Set(unsigned unit, Slot start, Slot end, bool taken) {
  for (size_t word = start / 64; word * 64 < end; ++word) {
    const uint64_t mask = Within(word, start, end);
    uint64_t& bits = taken_[word * num_units_ + unit];
    bits = taken ? bits | mask : bits & ~mask;
    uint64_t& summary = Summary(unit, word);
    const uint64_t bit = uint64_t{1} << word % 64;
    summary = bits != 0 ? summary | bit : summary & ~bit;
  }
}

size_t Occupancy::NextBusyWord(unsigned unit, size_t word, size_t last_word) const {
  if (word > last_word) return word;
  const uint64_t* const row = &summary_[unit * summary_width_];
  if (const uint64_t ahead = row[word / 64] >> word % 64) return word + std::countr_zero(ahead);
  const uint64_t* const end = row + last_word / 64 + 1;
  const uint64_t* const next =
      std::find_if(row + word / 64 + 1, end, [](uint64_t bits) { return bits != 0; });
  return (next - row) * 64 + (next != end ? std::countr_zero(*next) : 0);
}

Slot Occupancy::FirstByLeaps(UnitList units, Slot start, Slot end) const {
  Slot first = kNoSlot;
  for (const RegUnit unit : units) {
    const size_t last_word = std::min(end - 1, first) / 64;
    for (size_t word = NextBusyWord(unit, start / 64, last_word); word <= last_word;
         word = NextBusyWord(unit, word + 1, last_word)) {
      if (const uint64_t found = taken_[word * num_units_ + unit] & Within(word, start, end)) {
        first = std::min<Slot>(first, word * 64 + std::countr_zero(found));
        break;
      }
    }
  }
  return first;
}

Slot Occupancy::LastTaken(UnitList units, Slot start, Slot end) const {
  for (size_t word = (end - 1) / 64 + 1; word-- > start / 64;) {
    const uint64_t found = Word(taken_, units, word) & Within(word, start, end);
    if (found != 0) return word * 64 + std::bit_width(found) - 1;
  }
  return kNoSlot;
}

void Occupancy::Take(UnitList units, absl::Span<const Segment> segments, PieceId owner) {
  for (const Segment& segment : segments) {
    for (Slot start = segment.start, end = 0; start < segment.end; start = end) {
      end = std::min(segment.end, (start | 63) + 1);
      const size_t word = start / 64;
      for (const RegUnit unit : units) {
        taken_[word * num_units_ + unit] |= LowBits(end - start) << start % 64;
        Summary(unit, word) |= uint64_t{1} << word % 64;
        Owners& owners = owners_[word * num_units_ + unit];
        owners.whole = end - start == 64 ? owner : PieceId();
        if (owners.whole) continue;
        shares_.emplace_back(start, end, owner, std::exchange(owners.latest_share, shares_.size()));
      }
    }
  }
}

void Occupancy::Release(UnitList units, absl::Span<const Segment> segments) {
  for (const RegUnit unit : units) {
    for (const Segment& segment : segments) Set(unit, segment.start, segment.end, false);
  }
}

}  // namespace chaindag
