#include "merges.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "chaindag/dag/type.h"

namespace chaindag::check {

absl::Status Merges::Read(const Program& program, absl::Span<const MergedAccess> merged) {
  merged_.assign(merged.begin(), merged.end());
  std::ranges::sort(merged_, {},
                    [](MergedAccess each) { return std::pair(each.whole, each.part); });
  for (const MergedAccess& merge : merged_) {
    for (const MemOperandId id : {merge.part, merge.whole}) {
      if (program.Knows(id) && !program[id].effects.is_plain())
        return Fault(program.Name(id), " is merged with another access");
    }
  }
  return absl::OkStatus();
}

absl::Status Merges::CheckBytes(const Program& program) const {
  for (size_t first = 0; first < merged_.size();) {
    const MemOperandId id = merged_[first].whole;
    const MemOperand& whole = program[id].effects;
    uint64_t covered = 0;  // A bit for each byte.
    for (const MergedAccess& merge : PartsOf(id)) {
      const MemOperand& part = program[merge.part].effects;
      const uint64_t distance =
          static_cast<uint64_t>(part.offset) - static_cast<uint64_t>(whole.offset);
      if (part.base != whole.base || part.object != whole.object || part.writes != whole.writes ||
          distance >= whole.size || distance + part.size > whole.size) {
        return Fault(program.Name(merge.part), " is no part of ", program.Name(id));
      }
      if (distance < 64) covered |= LowBits(part.size) << distance;
      ++first;
    }
    if (covered != LowBits(whole.size))
      return Fault(program.Name(id), " touches bytes that its parts do not");
  }
  return absl::OkStatus();
}

absl::Span<const MergedAccess> Merges::PartsOf(MemOperandId whole) const {
  const auto parts = std::ranges::equal_range(merged_, whole, {}, &MergedAccess::whole);
  return absl::MakeConstSpan(merged_).subspan(parts.begin() - merged_.begin(), parts.size());
}

}  // namespace chaindag::check
