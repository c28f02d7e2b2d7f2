#include "blocks/tail_sharing.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "blocks/same_code.h"

namespace chaindag {
namespace {

// How many instructions must go to pay for a jump where there was none.
constexpr int kWorthNewJump = 2;

// Assembly may define labels, and a call that returns twice is known by where it returns to.
bool MayShare(const MachineFunction& function, InstrId id) {
  const Instr& instr = function.instr(id);
  return instr.opcode != kInlineAsm &&
         !(instr.memory[0] && function.mem_operands[instr.memory[0]].returns_twice);
}

// One instruction cannot stand for both a plain access and one that is not.
bool HaveSameEffects(const MachineFunction& function, InstrId a, InstrId b) {
  const auto effects = [&](MemOperandId id) {
    const MemOperand access = id ? function.mem_operands[id] : MemOperand();
    return std::tuple(static_cast<bool>(id), access.kind, access.is_volatile, access.ordering,
                      static_cast<bool>(access.is_unchecked),
                      static_cast<uint8_t>(access.clobbers));
  };
  return std::ranges::equal(function.instr(a).memory, function.instr(b).memory, {}, effects,
                            effects);
}

// What is true of both.
PositionId CommonPosition(DebugInfo& info, PositionId a, PositionId b) {
  if (!a || !b) return a ? a : b;
  DebugInfo::Position common = info.positions[a];
  const DebugInfo::Position& other = info.positions[b];
  if (common.inlined_at != other.inlined_at) {
    while (common.inlined_at) common = info.positions[common.inlined_at];
  } else if (common.line == 0 || (common.line == other.line && common.file == other.file)) {
    return a;
  }
  common.line = common.column = 0;
  if (common.block != other.block) common.block = DebugEntryId();
  return info.positions.Add(common);
}

}  // namespace

void TailSharing::Run() {
  size_t instrs = 0;
  for (const BlockId id : function_.layout) {
    std::vector<InstrId>& code = function_.block(id).instrs;
    std::erase_if(code, [&](InstrId instr) { return function_.instr(instr).opcode == kMarker; });
    instrs += code.size();
  }
  tails_.clear();
  cuts_.clear();
  table_.assign(2 * std::bit_ceil(instrs), TailId());
  info_.assign(function_.num_blocks(), {});
  VisitSuccessorsFirst();
  if (!cuts_.empty()) Rewrite();
}

void TailSharing::VisitSuccessorsFirst() {
  for (path_ = {{function_.layout[0], 0}}; !path_.empty();) {
    const auto [id, done] = path_.back();
    const MachineBlock& block = function_.block(id);
    if (done == block.successors.size()) {
      Visit(id);
      path_.pop_back();
      continue;
    }
    ++path_.back().second;
    const BlockId next = block.successors[done].block;
    if (!std::exchange(info_[next].is_seen, true)) path_.emplace_back(next, 0);
  }
}

// A loop's header is wanted before it is visited.
TailSharing::TailId TailSharing::TailAt(BlockId id) {
  if (!info_[id].tail) info_[id].tail = tails_.Add({});
  return info_[id].tail;
}

TailSharing::TailId TailSharing::Intern(const Tail& tail) {
  if (!MayShare(function_, tail.first)) return tails_.Add({});
  const uint64_t ways = uint64_t{tail.otherwise.index()} << 32 | tail.rest.index();
  for (size_t slot = HashCode(function_, tail.first, ways) >> 32;; ++slot) {
    TailId& known = table_[slot & (table_.size() - 1)];
    if (!known) return known = tails_.Add(tail);
    const Tail& other = tails_[known];
    if (other.rest == tail.rest && other.otherwise == tail.otherwise &&
        IsSameCode(function_, other.first, tail.first) &&
        HaveSameEffects(function_, other.first, tail.first)) {
      return known;
    }
  }
}

// No edge may lead into a bundle, a prologue or an epilogue, or carry flags.
void TailSharing::FindEntrances(BlockId id) {
  const std::vector<InstrId>& instrs = function_.block(id).instrs;
  can_enter_.resize(instrs.size());
  FlagsMask live = 0;
  for (size_t i = instrs.size(); i-- > 0;) {
    const Instr& instr = function_.instr(instrs[i]);
    if (live != 0) live &= ~function_.FlagsWritten(instrs[i]);
    live |= function_.FlagsRead(instrs[i]);
    can_enter_[i] = live == 0 && (i == 0 ? id != function_.layout[0]
                                         : !instr.pinned || !function_.instr(instrs[i - 1]).pinned);
    std::fill_n(can_enter_.begin() + static_cast<ptrdiff_t>(i) + 1, instr.bundle_size, false);
  }
}

void TailSharing::Visit(BlockId id) {
  const MachineBlock& block = function_.block(id);
  const auto& ways = block.successors;
  if (ways.size() > 2 || block.invoke || (!ways.empty() && !function_.HasDirectBranch(id))) return;
  FindEntrances(id);
  const bool jumps = function_.instr(block.instrs.back()).opcode == function_.target().jump();
  TailId rest = ways.empty() ? TailId() : TailAt(ways[0].block);
  TailId otherwise = ways.size() == 2 ? TailAt(ways[1].block) : TailId();
  Cut cut = {};
  int length = 0;
  for (uint32_t i = block.instrs.size() - (jumps ? 1 : 0); i-- > 0;) {
    rest = Intern({.first = block.instrs[i],
                   .rest = rest,
                   .otherwise = std::exchange(otherwise, TailId()),
                   .block = id,
                   .index = i,
                   .can_enter = can_enter_[i]});
    length += function_.instr(block.instrs[i]).opcode >= kNumPseudos ? 1 : 0;
    const bool pays = i == 0 || jumps || length >= kWorthNewJump;
    if (pays && tails_[rest].block != id && tails_[rest].can_enter && can_enter_[i])
      cut = {id, i, rest};
  }
  if (cut.block) {
    cuts_.push_back(cut);
    MergePositions(cut);
  }
  if (!info_[id].tail) info_[id].tail = rest;
}

void TailSharing::MergePositions(const Cut& cut) {
  const std::vector<InstrId>& instrs = function_.block(cut.block).instrs;
  TailId tail = cut.tail;
  for (const InstrId dropped : absl::MakeConstSpan(instrs).subspan(cut.index)) {
    if (function_.instr(dropped).opcode == function_.target().jump()) break;
    const InstrId kept = tails_[tail].first;
    if (const PositionId common =
            CommonPosition(function_.module().debug_info, function_.PositionOf(kept),
                           function_.PositionOf(dropped)))
      function_.SetOrigin(kept, {.position = common, .instr = function_.OriginOf(kept).instr});
    function_.MarkShared(kept);
    tail = tails_[tail].rest;
  }
}

void TailSharing::EndWithJump(BlockId id, uint32_t index, BlockId target) {
  MachineBlock& block = function_.block(id);
  block.instrs.resize(index);
  block.instrs.push_back(function_.AddInstr(function_.target().jump(), {Operand::Successor(0)}));
  block.successors = {{target, 1}};
}

void TailSharing::Rewrite() {
  for (const Cut& cut : cuts_) {
    Tail& tail = tails_[cut.tail];
    if (!tail.entry) tail.entry = tail.index == 0 ? tail.block : function_.AddBlock();
    EndWithJump(cut.block, cut.index, tail.entry);
  }
  info_.resize(function_.num_blocks());
  // A block's tails are numbered from its end, so each split leaves the next one's place alone.
  for (const Tail& tail : tails_) {
    if (!tail.entry || tail.entry == tail.block) continue;
    const MachineBlock& whole = function_.block(tail.block);
    MachineBlock& part = function_.block(tail.entry);
    part.instrs.assign(whole.instrs.begin() + tail.index, whole.instrs.end());
    part.successors = whole.successors;
    part.frequency = whole.frequency;
    EndWithJump(tail.block, tail.index, tail.entry);
    info_[tail.entry].next_part = std::exchange(info_[tail.block].next_part, tail.entry);
  }
  order_.clear();
  for (const BlockId whole : function_.layout) {
    for (BlockId id = whole; id; id = info_[id].next_part) order_.push_back(id);
  }
  function_.layout = order_;
}

}  // namespace chaindag
