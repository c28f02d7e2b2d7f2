// Where each virtual register is live: its live interval, as a sorted list of segments.
//
// Each block's label and each instruction has a position, in layout order, and each position has
// two slots: inputs are read in the first and outputs written in the second. So an input that dies
// can share its register with an output.
//
//     position    slots
//     1           2  3     a = ...
//     2           4  5     b = ADD a, 1        a is live in [3, 5), and b in [5, 7)
//     3           6  7     ST b
//
// There is no data-flow analysis over sets of registers. Each register is followed backwards from
// its uses by itself, so the work is in proportion to the size of its range.
//
// Thousands of values that are each live across thousands of blocks would still make that
// quadratic. So the walks have a budget. Once it is spent, a register that is live across more than
// a few blocks is *parked*: it stays in a stack slot of its own between blocks, and has segments
// only in those that use it.

#ifndef CHAINDAG_REGALLOC_LIVE_RANGES_H_
#define CHAINDAG_REGALLOC_LIVE_RANGES_H_

#include <vector>

#include "chaindag/machine/function.h"
#include "ssa_destruction.h"

namespace chaindag {

using Slot = uint32_t;
inline constexpr Slot kNoSlot = UINT32_MAX;

constexpr Slot ReadSlot(uint32_t position) { return 2 * position; }
constexpr Slot WriteSlot(uint32_t position) { return 2 * position + 1; }
constexpr uint32_t PositionOf(Slot slot) { return slot / 2; }

// The slots from `start` up to, but without, `end`.
struct Segment {
  Slot start;
  Slot end;
  uint32_t value = 0;  // Only for the coalescer: segments with the same one hold the same bits.
};

// All that one instruction does with one register.
struct RegisterUse {
  uint32_t position;
  bool reads = false;
  bool writes = false;
  bool writes_early = false;
  bool is_copy = false;

  // The slots in which it needs the value in a register.
  Slot start() const { return reads || writes_early ? ReadSlot(position) : WriteSlot(position); }
  Slot end() const { return writes ? ReadSlot(position + 1) : WriteSlot(position); }
};

// Whether one of these segments, which are in order, holds the slot.
bool Covers(absl::Span<const Segment> segments, Slot slot);

class LiveRanges {
 public:
  // Blocks are known by their index in the layout.
  struct BlockSpan {
    Slot start;  // Of its label.
    Slot end;
    float frequency;
  };

  // An operand that names a register which is to be allocated.
  struct Mention {
    Operand* operand;  // It lasts until an instruction is added.
    VReg reg;
    RegisterUse use;
  };

  explicit LiveRanges(MachineFunction& function) : function_(function) {}

  void Compute(const IdVector<VReg, SsaValue>& values);
  // After coalescing: replaces each register with the leader of its group, in the code too. A copy
  // that then has the same register on both sides no longer counts as a use.
  void Rename(const IdVector<VReg, VReg>& leaders);

  size_t num_positions() const { return instrs_.size(); }
  // None for a label.
  InstrId instr(uint32_t position) const { return instrs_[position]; }
  uint32_t BlockAt(uint32_t position) const { return block_at_[position]; }
  float FrequencyAt(uint32_t position) const { return blocks_[block_at_[position]].frequency; }
  absl::Span<const BlockSpan> blocks() const { return blocks_; }
  uint32_t IndexOf(BlockId block) const { return index_of_[block]; }

  // Flags are not allocated, so they have neither segments nor uses.
  std::vector<Segment>& segments(VReg reg) { return segments_[reg]; }
  const std::vector<Segment>& segments(VReg reg) const { return segments_[reg]; }
  absl::Span<const RegisterUse> uses(VReg reg) const {
    return {uses_.data() + use_lists_[reg].first, use_lists_[reg].count};
  }
  bool IsParked(VReg reg) const { return !is_parked_.empty() && is_parked_[reg]; }
  // In order of position.
  absl::Span<const Mention> mentions() const { return mentions_; }
  // The positions at which one whole virtual register was copied to another, before coalescing.
  absl::Span<const uint32_t> copies() const { return copies_; }
  // Whether an operand of the instruction is a physical register.
  bool NamesPhysical(uint32_t position) const { return names_physical_[position] != 0; }
  // Whether any operand of the function is a sub-register.
  bool names_parts() const { return names_parts_; }
  bool IsCopyToItself(InstrId id) const {
    if (!function_.IsFullCopy(id)) return false;
    const absl::Span<const Operand> operands = function_.operands(id);
    return operands[0].kind == operands[1].kind && operands[0].id == operands[1].id;
  }

 private:
  struct UseList {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  // Facts about one block. Each holds for the register that it names, so nothing has to be cleared
  // between one register and the next.
  struct Marks {
    VReg listed;
    VReg written;
    VReg live_in;
    VReg live_out;
  };

  void Number();
  void ListUses();
  void SortUses();
  void FindLiveBlocks(VReg reg);
  void Park(VReg reg);
  void BuildSegments(VReg reg, const IdVector<VReg, SsaValue>& values);
  void AddToSegments(VReg reg, const RegisterUse& use, const IdVector<VReg, SsaValue>& values);
  uint32_t ValueWritten(VReg reg, const RegisterUse& use,
                        const IdVector<VReg, SsaValue>& values) const;

  MachineFunction& function_;
  std::vector<InstrId> instrs_;
  std::vector<uint32_t> block_at_;
  std::vector<BlockSpan> blocks_;
  IdVector<BlockId, uint32_t> index_of_;
  IdVector<VReg, std::vector<Segment>> segments_;  // Spare ones follow, to keep their storage.
  IdVector<VReg, UseList> use_lists_;
  std::vector<RegisterUse> uses_;
  std::vector<Mention> mentions_;
  std::vector<uint32_t> copies_;
  std::vector<uint8_t> names_physical_;  // By position.
  bool names_parts_ = false;
  // Those of block i begin at first_predecessor_[i].
  std::vector<uint32_t> predecessors_;
  std::vector<uint32_t> first_predecessor_;
  std::vector<Marks> marks_;
  std::vector<uint32_t> live_blocks_;
  std::vector<uint32_t> work_;
  int64_t budget_ = 0;              // In edges.
  IdVector<VReg, bool> is_parked_;  // Empty if none is.
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_LIVE_RANGES_H_
