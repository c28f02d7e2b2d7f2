#include "block_layout.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "same_code.h"

namespace chaindag {
namespace {

constexpr int kMaxSkips = 8;
constexpr size_t kMaxTwinSize = 8;
constexpr size_t kMaxExitTail = 2;
constexpr size_t kMaxInstrsSearched = 8;
constexpr size_t kMaxIndirectTail = 12;
// Each copy has all the edges, so their number grows as its square.
constexpr size_t kMaxIndirectTargets = 512;
constexpr float kCold = 1e-3F;
// A loop is turned round only for a clear gain, since that costs a jump on the way in.
constexpr float kBackEdge = 0.6F;
// Falling through saves a whole instruction where the block has only one way out.
constexpr float kOnlyEdge = 1.1F;

size_t HashOfCode(const MachineFunction& function, const MachineBlock& block) {
  uint64_t hash = block.successors[0].block.index();
  for (const InstrId id : block.instrs) hash = HashCode(function, id, hash);
  return hash >> 32;
}

}  // namespace

void BlockLayout::Run(bool optimize_for_size) {
  SkipEmptyBlocks();
  MergeTwins();
  if (!optimize_for_size) CopyShortTails();
  Order(optimize_for_size);
}

void BlockLayout::Reorder() {
  SkipEmptyBlocks();
  Order(/*optimize_for_size=*/true);
}

void BlockLayout::Order(bool optimize_for_size) {
  DropUnreachable();
  info_.resize(function_.num_blocks());
  uint32_t rank = 0;
  for (const BlockId id : function_.layout) info_[id] = {.rank = rank++, .other_end = id};
  FormChains(optimize_for_size);
  OrderChains();
}

void BlockLayout::SkipEmptyBlocks() {
  for (const BlockId id : function_.layout) {
    for (Successor& edge : function_.block(id).successors) {
      for (int skips = 0; skips < kMaxSkips; ++skips) {
        const MachineBlock& next = function_.block(edge.block);
        if (next.label || !EndsInJump(next) || next.instrs.size() != 1) break;
        edge.block = next.successors[0].block;
      }
    }
  }
}

// What is known of an access holds only for the block that it came from, so no access is shared.
bool BlockLayout::MayShare(BlockId id) const {
  const MachineBlock& block = function_.block(id);
  const auto is_pure = [&](InstrId instr) { return !function_.instr(instr).memory[0]; };
  return !block.label && id != function_.layout[0] && EndsInJump(block) &&
         block.instrs.size() > 1 && block.instrs.size() <= kMaxTwinSize &&
         std::ranges::all_of(block.instrs, is_pure);
}

bool BlockLayout::AreTwins(BlockId a, BlockId b) const {
  const auto is_same = [&](InstrId x, InstrId y) { return IsSameCode(function_, x, y); };
  return function_.block(a).successors[0].block == function_.block(b).successors[0].block &&
         std::ranges::equal(function_.block(a).instrs, function_.block(b).instrs, is_same);
}

// Many edges give a phi the same constant, or the same copy. Going backwards finds the blocks that
// become twins once their successors are one.
void BlockLayout::MergeTwins() {
  info_.assign(function_.num_blocks(), {});
  twins_.assign(2 * std::bit_ceil(function_.layout.size()), BlockId());
  const auto redirect = [&](MachineBlock& block) {
    for (Successor& edge : block.successors) {
      if (const BlockId twin = info_[edge.block].twin) edge.block = twin;
    }
  };
  for (auto id = function_.layout.rbegin(); id != function_.layout.rend(); ++id) {
    MachineBlock& block = function_.block(*id);
    redirect(block);
    if (!MayShare(*id)) continue;
    size_t slot = HashOfCode(function_, block) & (twins_.size() - 1);
    while (twins_[slot] && !AreTwins(twins_[slot], *id)) slot = (slot + 1) & (twins_.size() - 1);
    if (!twins_[slot]) {
      twins_[slot] = *id;
      continue;
    }
    info_[*id].twin = twins_[slot];
    function_.block(twins_[slot]).frequency += block.frequency;
  }
  for (const BlockId id : function_.layout) redirect(function_.block(id));
}

// Inline assembly may define a label, which must not be repeated.
bool BlockLayout::CanCopy(const MachineBlock& tail, size_t max_size) const {
  const auto is_asm = [&](InstrId id) { return function_.instr(id).opcode == kInlineAsm; };
  return tail.instrs.size() <= max_size && std::ranges::none_of(tail.instrs, is_asm);
}

void BlockLayout::ReplaceJump(MachineBlock& block, const MachineBlock& tail) {
  block.instrs.pop_back();
  for (const InstrId instr : tail.instrs) block.instrs.push_back(function_.Clone(instr));
  block.successors = tail.successors;
}

// Whether the block overwrites the units before it reads them.
bool BlockLayout::Overwrites(const MachineBlock& block, UnitMask units) const {
  for (const InstrId id : absl::MakeConstSpan(block.instrs).subspan(0, kMaxInstrsSearched)) {
    if ((function_.Reads(id) & units) != 0 || function_.PredicateOf(id)) return false;
    if ((function_.Writes(id) & units) == units) return true;
  }
  return false;
}

// The other way then makes the constant in vain, so it must not be the more frequent one.
bool BlockLayout::MakeConstantBeforeBranch(size_t position) {
  const std::vector<BlockId>& layout = function_.layout;
  const BlockId id = layout[position];
  const MachineBlock& block = function_.block(id);
  const InstrId constant = block.instrs[0];
  if (block.instrs.size() != 2 || !function_.instr(constant).rematerializable ||
      function_.instr(constant).memory[0] || block.predecessors.size() != 1 || block.label) {
    return false;
  }
  const BlockId from = block.predecessors[0];
  MachineBlock& source = function_.block(from);
  if (source.successors.size() != 2 || !function_.HasDirectBranch(from)) return false;
  const size_t side = source.successors[0].block == id ? 0 : 1;
  const Successor other = source.successors[1 - side];
  const bool still_jumps = layout[position - 1] == from &&
                           (position + 1 == layout.size() || layout[position + 1] != other.block);
  const UnitMask units = function_.Writes(constant);
  const auto is_apart = [&](InstrId instr) {
    return ((function_.Reads(instr) | function_.Writes(instr)) & units) == 0 &&
           !function_.instr(instr).pinned && !function_.instr(instr).predicate;
  };
  if (still_jumps || other.block == id || other.probability > 0.5F ||
      units != function_.UnitsOf(function_.operands(constant)[0]) ||
      !is_apart(source.instrs.back()) || !Overwrites(function_.block(other.block), units)) {
    return false;
  }
  // A compare had better stay beside its branch.
  auto place = source.instrs.end() - 1;
  if (place != source.instrs.begin() && is_apart(place[-1]) && !function_.PredicateOf(place[-1]))
    --place;
  source.instrs.insert(place, constant);
  source.successors[side].block = block.successors[0].block;
  return true;
}

// It goes backwards, since in a series of tests each constant is what overwrites the one before.
void BlockLayout::CopyShortExits() {
  const std::vector<BlockId>& layout = function_.layout;
  bool has_changed = false;
  for (size_t i = layout.size(); i-- > 0;) {
    MachineBlock& block = function_.block(layout[i]);
    if (!EndsInJump(block)) continue;
    const BlockId target = block.successors[0].block;
    if (i + 1 < layout.size() && layout[i + 1] == target) continue;
    const MachineBlock& tail = function_.block(target);
    if (tail.successors.empty() && function_.IsExit(tail.instrs.back()) &&
        CanCopy(tail, kMaxExitTail)) {
      ReplaceJump(block, tail);
      has_changed = true;
    } else if (i != 0 && MakeConstantBeforeBranch(i)) {
      has_changed = true;
    }
  }
  if (has_changed) DropUnreachable();
}

// An interpreter's computed goto predicts far better from the end of each handler than from one
// shared place.
void BlockLayout::CopyShortTails() {
  for (const BlockId id : function_.layout) {
    if (!EndsInJump(function_.block(id))) continue;
    const BlockId tail_id = function_.block(id).successors[0].block;
    const MachineBlock& tail = function_.block(tail_id);
    if (!tail.jump_table && tail.successors.size() > 2 &&
        tail.successors.size() <= kMaxIndirectTargets && CanCopy(tail, kMaxIndirectTail)) {
      ReplaceJump(function_.block(id), tail);
    }
  }
}

void BlockLayout::DropUnreachable() {
  info_.assign(function_.num_blocks(), {});
  chains_ = {{0, function_.layout[0]}};
  info_[function_.layout[0]].rank = 1;
  while (!chains_.empty()) {
    const BlockId id = chains_.back().second;
    chains_.pop_back();
    for (const Successor& edge : function_.block(id).successors) {
      if (std::exchange(info_[edge.block].rank, 1) == 0) chains_.emplace_back(0, edge.block);
    }
  }
  std::erase_if(function_.layout, [&](BlockId id) { return info_[id].rank == 0; });
  function_.UpdatePredecessors();
}

// A block with one way out gains the most. Among the others, near neighbours keep branches short.
float BlockLayout::WeightForSize(BlockId from, BlockId to) const {
  const float distance =
      std::abs(static_cast<float>(info_[to].rank) - static_cast<float>(info_[from].rank));
  return (function_.block(from).successors.size() == 1 ? 2.0F : 1.0F) + 1 / (2 + distance);
}

void BlockLayout::FormChains(bool optimize_for_size) {
  edges_.clear();
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    if (!function_.HasDirectBranch(id)) continue;
    for (const Successor& edge : block.successors) {
      float weight =
          block.frequency * edge.probability * (block.successors.size() == 1 ? kOnlyEdge : 1);
      if (optimize_for_size) weight = WeightForSize(id, edge.block);
      if (info_[edge.block].rank <= info_[id].rank) weight *= kBackEdge;
      edges_.push_back({weight, id, edge.block});
    }
  }
  std::ranges::sort(edges_, {}, [&](const Edge& edge) {
    return std::tuple(-edge.weight, info_[edge.from].rank, info_[edge.to].rank);
  });
  for (const auto& [weight, from, to] : edges_) {
    if (info_[from].next || info_[to].previous || info_[from].other_end == to) continue;
    info_[from].next = to;
    info_[to].previous = from;
    const BlockId first = info_[from].other_end;
    const BlockId last = info_[to].other_end;
    info_[first].other_end = last;
    info_[last].other_end = first;
  }
}

// Chains keep the order of their earliest blocks, but those that hardly ever run go last.
void BlockLayout::OrderChains() {
  for (const BlockId first : function_.layout) {
    if (info_[first].previous) continue;
    uint32_t rank = UINT32_MAX;
    float frequency = 0;
    for (BlockId id = first; id; id = info_[id].next) {
      rank = std::min(rank, info_[id].rank);
      frequency = std::max(frequency, function_.block(id).frequency);
    }
    chains_.emplace_back(frequency < kCold ? rank + function_.layout.size() : rank, first);
  }
  std::ranges::sort(chains_);
  function_.layout.clear();
  for (const auto& [rank, first] : chains_) {
    for (BlockId id = first; id; id = info_[id].next) function_.layout.push_back(id);
  }
}

}  // namespace chaindag
