#include "coalescer.h"

#include <algorithm>
#include <bit>

namespace chaindag {
namespace {

constexpr size_t kLongRange = 256;  // In segments.

bool Conflict(absl::Span<const Segment> many, absl::Span<const Segment> few) {
  const Segment* next = many.begin();
  for (const Segment& segment : few) {
    next = std::ranges::upper_bound(next, many.end(), segment.start, {}, &Segment::end);
    for (const Segment* other = next; other != many.end() && other->start < segment.end; ++other) {
      if (other->value != segment.value) return true;
    }
  }
  return false;
}

}  // namespace

void Coalescer::Run() {
  leaders_.clear();
  for (const VReg reg : function_.vreg_classes.ids()) leaders_.push_back(reg);
  returns_twice_.clear();
  if (function_.frame.has_call_that_returns_twice) FindCallsThatReturnTwice();
  copies_.clear();
  for (const uint32_t position : ranges_.copies()) {
    copies_.push_back(uint64_t{~std::bit_cast<uint32_t>(ranges_.FrequencyAt(position))} << 32 |
                      position);
  }
  std::ranges::sort(copies_);
  for (const uint64_t copy : copies_) {
    const auto position = static_cast<uint32_t>(copy);
    const absl::Span<const Operand> operands = function_.operands(ranges_.instr(position));
    TryToMerge(Leader(operands[0].vreg()), Leader(operands[1].vreg()));
  }
  while (!pending_.empty()) Settle(VReg(pending_.begin()->first));
  Rename();
}

void Coalescer::FindCallsThatReturnTwice() {
  for (uint32_t position = 0; position < ranges_.num_positions(); ++position) {
    const InstrId id = ranges_.instr(position);
    if (!id) continue;
    for (const MemOperandId memory : function_.instr(id).memory) {
      if (memory && function_.mem_operands[memory].returns_twice)
        returns_twice_.push_back(position);
    }
  }
}

VReg Coalescer::Leader(VReg reg) {
  while (leaders_[reg] != reg) reg = leaders_[reg] = leaders_[leaders_[reg]];
  return reg;
}

// Such a value is live again after a longjmp, from places where it seems dead. Nothing else may
// write its stack slot.
bool Coalescer::SurvivesSecondReturn(VReg reg) const {
  return std::ranges::any_of(returns_twice_, [&](uint32_t position) {
    return Covers(ranges_.segments(reg), WriteSlot(position));
  });
}

void Coalescer::TryToMerge(VReg a, VReg b) {
  if (a == b || ranges_.IsParked(a) || ranges_.IsParked(b)) return;
  if (ranges_.segments(a).size() < ranges_.segments(b).size()) std::swap(a, b);
  Settle(b);
  const bool is_long = ranges_.segments(a).size() > kLongRange;
  const Target& target = function_.target();
  const ClassId first = function_.vreg_classes[a];
  const ClassId second = function_.vreg_classes[b];
  const ClassId common = target.Constrain(first, second);
  if (common == ClassId::kNone ||
      target.reg_class(first).spill_size != target.reg_class(second).spill_size ||
      Conflict(ranges_.segments(a), ranges_.segments(b)) ||
      (is_long && Conflict(pending_[a.index()], ranges_.segments(b))) || SurvivesSecondReturn(a) ||
      SurvivesSecondReturn(b)) {
    return;
  }
  std::vector<Segment>& into = is_long ? pending_[a.index()] : ranges_.segments(a);
  Absorb(into, ranges_.segments(b));
  if (is_long && into.size() * into.size() > ranges_.segments(a).size()) Settle(a);
  ranges_.segments(b).clear();
  function_.vreg_classes[a] = common;
  leaders_[b] = a;
}

void Coalescer::Settle(VReg reg) {
  if (ranges_.segments(reg).size() <= kLongRange) return;
  const auto entry = pending_.extract(reg.index());
  if (entry && !entry.mapped().empty()) Absorb(ranges_.segments(reg), entry.mapped());
}

// Only the segments from the first added one onwards move, and a chain of copies adds at the end.
void Coalescer::Absorb(std::vector<Segment>& into, const std::vector<Segment>& added) {
  tail_.clear();
  for (; !into.empty() && into.back().start >= added[0].start; into.pop_back())
    tail_.push_back(into.back());
  for (size_t i = tail_.size(), j = 0; i != 0 || j < added.size();) {
    const bool takes_tail = j == added.size() || (i != 0 && tail_[i - 1].start < added[j].start);
    const Segment& next = takes_tail ? tail_[--i] : added[j++];
    if (!into.empty() && into.back().end >= next.start && into.back().value == next.value) {
      into.back().end = std::max(into.back().end, next.end);
    } else {
      into.push_back(next);
    }
  }
}

void Coalescer::Rename() {
  // Values no longer matter, so segments that touch become one.
  for (const VReg reg : leaders_.ids()) {
    leaders_[reg] = Leader(reg);
    std::vector<Segment>& segments = ranges_.segments(reg);
    if (segments.size() < 2) continue;
    size_t count = 0;
    for (const Segment& segment : segments) {
      if (count != 0 && segments[count - 1].end == segment.start) {
        segments[count - 1].end = segment.end;
      } else {
        segments[count++] = segment;
      }
    }
    segments.resize(count);
  }
  ranges_.Rename(leaders_);
}

}  // namespace chaindag
