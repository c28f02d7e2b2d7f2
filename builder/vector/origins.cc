#include "vector/origins.h"

#include <algorithm>
#include <bit>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// The fewest bits that hold the range as signed numbers.
unsigned SignedWidth(const LaneRange& range) {
  const absl::int128 magnitude = std::max(range.greatest, ~range.least);
  return std::bit_width(static_cast<uint64_t>(magnitude)) + 1;
}

LaneRange OfLogic(Opcode opcode, const LaneRange& a, const LaneRange& b) {
  if (opcode == kAnd && (a.least >= 0 || b.least >= 0)) {
    return {0, std::min(a.least >= 0 ? a.greatest : b.greatest,
                        b.least >= 0 ? b.greatest : a.greatest)};
  }
  LaneRange range = LaneRange::Signed(std::max(SignedWidth(a), SignedWidth(b)));
  if (a.least >= 0 && b.least >= 0) range.least = 0;
  return range;
}

std::optional<LaneRange> OfShift(Opcode opcode, const LaneRange& a, int amount, unsigned bits) {
  if (opcode == kShl) {
    const absl::int128 factor = absl::int128(1) << amount;
    return {{a.least * factor, a.greatest * factor}};
  }
  if (opcode == kSrl && a.least < 0) return LaneRange::Unsigned(bits - amount);
  return {{a.least >> amount, a.greatest >> amount}};
}

}  // namespace

const VectorOrigins::Facts* VectorOrigins::Find(Value vector) const {
  const auto found = facts_.find(std::pair(Parts::Identity(vector), vector.type().raw()));
  return found != facts_.end() ? &found->second : nullptr;
}

VectorOrigins::Origin VectorOrigins::Of(Value vector) const {
  const Facts* facts = Find(vector);
  return facts != nullptr ? facts->origin : Origin();
}

LaneRange VectorOrigins::RangeOf(Value vector) const {
  if (const Facts* facts = Find(vector)) return facts->range;
  if (!IsConstant(lowering_, vector)) return LaneRange::Signed(vector.type().element_bits());
  LaneRange range = {INT64_MAX, INT64_MIN};
  for (unsigned lane = 0; lane < vector.type().lanes(); ++lane) {
    const absl::int128 value =
        lowering_.AsConstant(lowering_.builder.Lane(vector, lane)).value_or(0);
    range = {std::min(range.least, value), std::max(range.greatest, value)};
  }
  return range;
}

std::optional<int64_t> VectorOrigins::ConstantIn(Value vector) const {
  if (!vector || !IsConstant(lowering_, vector)) return std::nullopt;
  const LaneRange range = RangeOf(vector);
  if (range.least != range.greatest) return std::nullopt;
  return static_cast<int64_t>(range.least);
}

std::optional<LaneRange> VectorOrigins::Derive(const Origin& origin) const {
  const Opcode opcode = origin.opcode;
  if (opcode == kCompareLanes) return LaneRange::Signed(1);
  const unsigned bits = origin.a.type().element_bits();
  const LaneRange a = RangeOf(origin.a);
  const LaneRange b = origin.b ? RangeOf(origin.b) : a;
  if (InfoOf(opcode).has(OpcodeInfo::kLogic)) return OfLogic(opcode, a, b);
  if (IsShift(opcode)) {
    if (b.least != b.greatest || b.least < 0 || b.least >= bits) return std::nullopt;
    return OfShift(opcode, a, static_cast<int>(b.least), bits);
  }
  switch (opcode) {
    case kSext:
    case kTrunc:
      return a;
    case kZext:
      return a.least >= 0 ? a : LaneRange::Unsigned(bits);
    case kAdd:
      return {{a.least + b.least, a.greatest + b.greatest}};
    case kSub:
      return {{a.least - b.greatest, a.greatest - b.least}};
    case kMul: {
      const auto [least, greatest] = std::minmax(
          {a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest});
      return {{least, greatest}};
    }
    case kSMin:
      return {{std::min(a.least, b.least), std::min(a.greatest, b.greatest)}};
    case kSMax:
      return {{std::max(a.least, b.least), std::max(a.greatest, b.greatest)}};
    case kUMin:
      if (a.least < 0 && b.least < 0) return std::nullopt;
      return OfLogic(kAnd, a, b);
    case kUSubSat:
      if (a.least < 0) return std::nullopt;
      return {{0, a.greatest}};
    default:
      return std::nullopt;
  }
}

Value VectorOrigins::Note(Value result, Opcode opcode, Value a, Value b) {
  if (!result || !result.type().is_integer() || result == a || result == b) return result;
  // An older value may have users that these operands do not reach.
  const Dag& dag = lowering_.dag;
  if (dag.Def(lowering_.parts.Split(result)[0]).block != dag.current_block()) return result;
  if (Commutes(opcode) && IsConstant(lowering_, a)) std::swap(a, b);
  const Origin origin = {opcode, a, b};
  const LaneRange any = LaneRange::Signed(result.type().element_bits());
  const LaneRange range = Derive(origin).value_or(any);
  facts_.insert_or_assign(std::pair(Parts::Identity(result), result.type().raw()),
                          Facts{origin, range.IsWithin(any) ? range : any});
  return result;
}

}  // namespace chaindag
