#include "chaindag/alias/oracle.h"

namespace chaindag {

Overlap CompareLocations(const MemOperand& a, const MemOperand& b) {
  if (AreDistinctObjects(a.object, b.object)) return Overlap::kNo;
  if (a.address_space != b.address_space) [[unlikely]] {
    // Anything but an access, such as a call, may touch every space.
    const bool are_accesses = a.kind == MemOperand::Kind::kAccess && a.kind == b.kind;
    return are_accesses && (a.is_separate || b.is_separate) ? Overlap::kNo : Overlap::kUnknown;
  }
  const bool same_base =
      a.base && a.base == b.base && (a.base != MemOperand::kObjectStart || a.object == b.object);
  if (!same_base || a.size == 0 || b.size == 0) return Overlap::kUnknown;
  const uint64_t distance = static_cast<uint64_t>(b.offset) - static_cast<uint64_t>(a.offset);
  return distance < a.size || -distance < b.size ? Overlap::kYes : Overlap::kNo;
}

}  // namespace chaindag
