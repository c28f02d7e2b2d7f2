#include "live_ranges.h"

#include <algorithm>
#include <cmath>

namespace chaindag {
namespace {

// If fewer than one block in so many is live, sorting those is cheaper than a scan of them all.
constexpr size_t kSparseBlocks = 16;
// The walks may follow so many edges for each position, and after that so many for each register.
constexpr int64_t kBudgetPerPosition = 64;
constexpr int64_t kShortWalk = 64;

}  // namespace

bool Covers(absl::Span<const Segment> segments, Slot slot) {
  const auto* found = std::ranges::upper_bound(segments, slot, {}, &Segment::end);
  return found != segments.end() && found->start <= slot;
}

void LiveRanges::Number() {
  instrs_.clear();
  block_at_.clear();
  blocks_.clear();
  index_of_.resize(function_.num_blocks());
  for (const BlockId id : function_.layout) {
    const MachineBlock& block = function_.block(id);
    const Slot start = ReadSlot(instrs_.size());
    index_of_[id] = blocks_.size();
    instrs_.emplace_back();
    instrs_.insert(instrs_.end(), block.instrs.begin(), block.instrs.end());
    block_at_.resize(instrs_.size(), index_of_[id]);
    // A reload takes as many bytes in cold code as in hot.
    const float weight = function_.optimize_for_size ? std::sqrt(block.frequency) : block.frequency;
    blocks_.push_back({start, ReadSlot(instrs_.size()), weight});
  }
  predecessors_.clear();
  first_predecessor_.assign(1, 0);
  for (const BlockId id : function_.layout) {
    for (const BlockId from : function_.block(id).predecessors)
      predecessors_.push_back(index_of_[from]);
    first_predecessor_.push_back(predecessors_.size());
  }
}

// This also counts each register's mentions, for SortUses.
void LiveRanges::ListUses() {
  mentions_.clear();
  copies_.clear();
  names_physical_.assign(instrs_.size(), 0);
  use_lists_.assign(function_.num_vregs(), {});
  unsigned parts = 0;
  for (uint32_t position = 0, end = instrs_.size(); position < end; ++position) {
    const InstrId id = instrs_[position];
    if (!id) continue;
    const bool is_copy = function_.instr(id).opcode == kCopy;
    bool names_physical = false;
    const absl::Span<Operand> operands = function_.operands(id);
    for (Operand& operand : operands) {
      names_physical |= operand.is_physical();
      parts |= operand.sub_reg;
      if (!operand.is_virtual() || function_.IsFlags(operand.vreg())) continue;
      ++use_lists_[operand.vreg()].count;
      Mention& mention = mentions_.emplace_back();
      mention.operand = &operand;
      mention.reg = operand.vreg();
      mention.use = {position, operand.reads(), operand.is_def, operand.is_early_clobber, is_copy};
    }
    names_physical_[position] = names_physical ? 1 : 0;
    if (function_.IsFullCopy(id) && operands[0].is_virtual() && operands[1].is_virtual())
      copies_.push_back(position);
  }
  names_parts_ = parts != 0;
}

// A counting sort by register. Operands of one instruction that name the same register are merged.
void LiveRanges::SortUses() {
  uint32_t total = 0;
  for (UseList& list : use_lists_) list = {std::exchange(total, total + list.count), 0};
  if (uses_.size() < total) uses_.resize(total);
  for (const auto& [operand, reg, use] : mentions_) {
    UseList& list = use_lists_[reg];
    RegisterUse* const next = &uses_[list.first + list.count];
    if (list.count == 0 || next[-1].position != use.position) {
      *next = use;
      ++list.count;
      continue;
    }
    next[-1].reads |= use.reads;
    next[-1].writes |= use.writes;
    next[-1].writes_early |= use.writes_early;
  }
}

void LiveRanges::Rename(const IdVector<VReg, VReg>& leaders) {
  use_lists_.assign(function_.num_vregs(), {});
  Mention* kept = mentions_.data();
  for (const Mention& mention : mentions_) {
    const VReg leader = leaders[mention.reg];
    mention.operand->id = leader.index();
    // A copy's source follows its result, so both are renamed by now, and the result is taken back.
    const RegisterUse& use = mention.use;
    if (use.is_copy && !use.writes && IsCopyToItself(instrs_[use.position])) {
      --kept;
      --use_lists_[leader].count;
    } else {
      *kept = mention;
      (kept++)->reg = leader;
      ++use_lists_[leader].count;
    }
  }
  mentions_.resize(kept - mentions_.data());
  SortUses();
}

// Lists in order the blocks in which the register is live. From each read that has no write before
// it in its block, this walks back through the predecessors until it meets the writes.
void LiveRanges::FindLiveBlocks(VReg reg) {
  live_blocks_.clear();
  const auto list = [&](uint32_t block) {
    if (std::exchange(marks_[block].listed, reg) != reg) live_blocks_.push_back(block);
  };
  const auto enter = [&](uint32_t block) {
    if (marks_[block].written != reg && std::exchange(marks_[block].live_in, reg) != reg)
      work_.push_back(block);
  };
  for (const RegisterUse& use : uses(reg)) {
    const uint32_t block = block_at_[use.position];
    list(block);
    if (use.reads) enter(block);
    if (use.writes) marks_[block].written = reg;
  }
  const size_t in_order = live_blocks_.size();
  const int64_t limit = std::min<int64_t>(budget_ - kShortWalk, 0);
  while (!work_.empty()) {
    const uint32_t entered = work_.back();
    work_.pop_back();
    budget_ -= first_predecessor_[entered + 1] - first_predecessor_[entered];
    if (budget_ < limit && !function_.frame.has_call_that_returns_twice) {
      live_blocks_.resize(in_order);
      return Park(reg);
    }
    for (uint32_t i = first_predecessor_[entered]; i < first_predecessor_[entered + 1]; ++i) {
      const uint32_t block = predecessors_[i];
      marks_[block].live_out = reg;
      list(block);
      enter(block);
    }
  }
  // The blocks with uses came in layout order, but those that the walk added did not.
  if (live_blocks_.size() == in_order) return;
  const auto [first, last] = std::ranges::minmax(live_blocks_);
  if (last - first > kSparseBlocks * live_blocks_.size()) {
    std::ranges::sort(live_blocks_);
    return;
  }
  // Each is written whether it counts or not, since a branch here could not be predicted.
  uint32_t* next = live_blocks_.data();
  for (uint32_t block = first; block <= last; ++block) {
    *next = block;
    next += marks_[block].listed == reg ? 1 : 0;
  }
}

// Whatever a block writes may be needed later.
void LiveRanges::Park(VReg reg) {
  work_.clear();
  is_parked_.resize(function_.num_vregs(), false);
  is_parked_[reg] = true;
  for (const uint32_t block : live_blocks_) {
    marks_[block].live_out = reg;
    if (marks_[block].written != reg) marks_[block].live_in = reg;
  }
}

// A number for the value that a write leaves. Two segments with the same number may overlap and
// still be coalesced. A copy has its source's number. Any other write of a phi's temporary gets a
// new one, since each edge brings a different value.
inline uint32_t LiveRanges::ValueWritten(VReg reg, const RegisterUse& use,
                                         const IdVector<VReg, SsaValue>& values) const {
  const InstrId id = instrs_[use.position];
  if (use.is_copy && function_.IsFullCopy(id) && function_.operands(id)[1].is_virtual()) {
    return values[function_.operands(id)[1].vreg()].origin.index();
  }
  return values[reg].is_phi_temporary ? values.size() + use.position : values[reg].origin.index();
}

// A read extends the last segment, and a write starts one.
[[gnu::always_inline]] inline void LiveRanges::AddToSegments(
    VReg reg, const RegisterUse& use, const IdVector<VReg, SsaValue>& values) {
  std::vector<Segment>& segments = segments_[reg];
  const Slot written = use.writes_early ? ReadSlot(use.position) : WriteSlot(use.position);
  if (use.reads) segments.back().end = written;
  if (use.writes) segments.emplace_back(written, use.end(), ValueWritten(reg, use, values));
}

// A segment also starts at the top of a block into which the register is live, and being live out
// extends the last.
void LiveRanges::BuildSegments(VReg reg, const IdVector<VReg, SsaValue>& values) {
  std::vector<Segment>& segments = segments_[reg];
  const uint32_t incoming = values[reg].origin.index();
  absl::Span<const RegisterUse> rest = uses(reg);
  for (const uint32_t block : live_blocks_) {
    const BlockSpan& span = blocks_[block];
    const bool continues =
        !segments.empty() && segments.back().end == span.start && segments.back().value == incoming;
    if (marks_[block].live_in == reg && !continues)
      segments.emplace_back(span.start, span.start, incoming);
    for (; !rest.empty() && ReadSlot(rest[0].position) < span.end; rest.remove_prefix(1))
      AddToSegments(reg, rest[0], values);
    if (marks_[block].live_out == reg) segments.back().end = span.end;
  }
}

void LiveRanges::Compute(const IdVector<VReg, SsaValue>& values) {
  Number();
  ListUses();
  SortUses();
  if (segments_.size() < function_.num_vregs()) segments_.resize(function_.num_vregs());
  marks_.assign(blocks_.size(), {});
  is_parked_.clear();
  budget_ = kBudgetPerPosition * std::ssize(instrs_);
  for (const VReg reg : use_lists_.ids()) {
    segments_[reg].clear();
    const absl::Span<const RegisterUse> own = uses(reg);
    if (own.empty()) continue;
    // Most registers are written and read within one block.
    if (!own.front().reads && BlockAt(own.front().position) == BlockAt(own.back().position)) {
      for (const RegisterUse& use : own) AddToSegments(reg, use, values);
    } else {
      FindLiveBlocks(reg);
      BuildSegments(reg, values);
    }
  }
}

}  // namespace chaindag
