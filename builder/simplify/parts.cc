#include "simplify/parts.h"

#include <chrono>

#include "absl/hash/hash.h"

namespace chaindag {

Layout OtherLayout(const Target& target, Type type) {
  if (type.is_vector()) {
    const Layout lane = LayoutFor(target, type.element());
    const Type packed = target.VectorOf(type.element(), type.lanes());
    if (!packed.is_none() && lane.count == 1 && type.lanes() > 1)
      return {packed, (type.lanes() + packed.lanes() - 1) / packed.lanes()};
    return {lane.part, lane.count * type.lanes()};
  }
  if (type.is_float()) {
    return target.IsLegal(type) ? Layout{type, 1} : LayoutFor(target, Type::Integer(type.bits()));
  }
  const Type widest = target.legal_integers().back();
  return {widest, (type.bits() + widest.bits() - 1) / widest.bits()};
}

// Each builder counts from a number of its own. The time tells it from one that had its address
// before. No stamp is 0, which is an empty Value's, and none reaches the output.
Parts::Parts(const Target& target)
    : target_(target),
      stamp_(absl::HashOf(this, std::chrono::steady_clock::now().time_since_epoch().count()) / 2 +
             1) {}

Value Parts::Join(Type type, absl::Span<const ValueId> parts) {
  if (parts.size() == 1) return Single(type, parts[0]);
  const auto first = static_cast<uint32_t>(pool_.size());
  pool_.insert(pool_.end(), parts.begin(), parts.end());
  return {type, first | kInPool, stamp_};
}

PartList Parts::Split(Value value) const {
  if (IsSingle(value)) return {Only(value)};
  const auto first = pool_.begin() + (value.index_ & ~kInPool);
  return {first, first + LayoutOf(value.type()).count};
}

Value Parts::Slice(Value value, uint32_t first, Type type) const {
  if (IsSingle(value)) return Retype(value, type);
  if (LayoutOf(type).count > 1) return {type, value.index_ + first, stamp_};
  return Single(type, pool_[(value.index_ & ~kInPool) + first]);
}

}  // namespace chaindag
