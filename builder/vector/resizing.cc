// Changes the width of a packed vector's lanes.
//
// Where the machine has no instruction for it, that is a shuffle. Doubling interleaves the lanes
// with their upper halves, and narrowing picks the low part of each:
//
//     a b c d e f g h   =>   a 0 b 0 c 0 d 0    e 0 f 0 g 0 h 0
//
// A truncation first looks at how its operand was computed. See origins.h.

#include <algorithm>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;
using Origin = VectorOrigins::Origin;

Value Doubled(Lowering& lowering, Opcode extension, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Value zero = builder.Constant(value.type(), 0);
  const Layout layout = lowering.parts.LayoutOf(type);
  // For one register, a shift brings the sign in with less work than a compare.
  const bool shifts = extension == kSext && layout.count == 1 && HasPacked(lowering, kSraAll, type);
  const Value upper = shifts               ? value
                      : extension == kSext ? lowering.masks.CompareLanes(Cond::kSlt, value, zero)
                                           : zero;
  if (!upper || layout.part.bits() != lowering.parts.LayoutOf(value.type()).part.bits()) return {};
  PartList first = lowering.parts.Split(value);
  PartList second = lowering.parts.Split(upper);
  if (lowering.target.properties().big_endian) std::swap(first, second);
  const int half = static_cast<int>(layout.part.lanes());
  PartList parts;
  for (uint32_t i = 0; i < layout.count; ++i) {
    LaneChoice choice;
    const int start = i % 2 == 0 ? 0 : half;
    for (int lane = start; lane < start + half; ++lane)
      choice.insert(choice.end(), {lane, lane + 2 * half});
    const ValueId interleaved = lowering.vectors.Shuffle(first[i / 2], second[i / 2], choice);
    if (!interleaved) return {};
    parts.push_back(lowering.vectors.Reinterpret(interleaved, layout.part));
    if (extension != kSext) lowering.vectors.NoteZeroExtended(parts.back());
  }
  const Value doubled = lowering.parts.Join(type, parts);
  return shifts ? builder.Binary(kSra, doubled, value.type().element_bits()) : doubled;
}

Value Extend(Lowering& lowering, Opcode extension, Value value, Type type) {
  // The upper bits may be anything, or are zero either way.
  if (extension != kSext || lowering.origins.RangeOf(value).least >= 0) extension = kZext;
  if (const Value extended = ConvertRegisters(lowering, extension, value, type)) return extended;
  while (value && value.type() != type) {
    const Type next = WithBits(type, 2 * value.type().element_bits());
    if (!lowering.parts.IsPacked(next)) return {};
    value = lowering.origins.Note(Doubled(lowering, extension, value, next), extension, value);
  }
  return value;
}

// ---- Truncation ----

// Makes each register of the result from two of the operand's, with `join`. A register that holds
// more lanes than two of the result's is taken in halves.
template <typename Join>
Value Halve(Lowering& lowering, Value value, unsigned count, Join join) {
  const Type type = WithBits(value.type(), value.type().element_bits() / 2);
  const Type source = lowering.target.VectorOf(value.type().element(), count / 2);
  const Type result = Type::Vector(type.element(), count);
  if (2 * source.lanes() != count || !lowering.target.IsLegal(result)) return {};
  Values pieces;
  for (unsigned first = 0; first < type.lanes(); first += count) {
    const auto register_at = [&](unsigned lane) {
      return Parts::Only(Subvector(lowering, value, lane < type.lanes() ? lane : first, count / 2));
    };
    const ValueId low = register_at(first);
    const ValueId joined = join(result, low, register_at(first + count / 2));
    if (!joined) return {};
    pieces.push_back(lowering.Wrap(joined));
  }
  return Subvector(lowering, Concatenate(lowering, pieces), 0, type.lanes());
}

// Picks the low part of each lane of one or two registers, which are read as `type`.
ValueId LowParts(Lowering& lowering, Type type, ValueId a, ValueId b) {
  const unsigned lanes = lowering.dag.TypeOf(a).lanes();
  const auto stride = static_cast<int>(type.lanes() / lanes);
  const int low = lowering.target.properties().big_endian ? stride - 1 : 0;
  LaneChoice choice(type.lanes(), -1);
  for (int lane = 0; std::cmp_less(lane, b ? 2 * lanes : lanes); ++lane)
    choice[lane] = stride * lane + low;
  a = lowering.vectors.Reinterpret(a, type);
  return lowering.vectors.Shuffle(a, b ? lowering.vectors.Reinterpret(b, type) : a, choice);
}

Value ByShuffles(Lowering& lowering, Value value, Type type) {
  while (value && value.type() != type) {
    if (Parts::IsSingle(value)) {
      const unsigned bits = lowering.parts.LayoutOf(value.type()).part.bits();
      const Type whole = Type::Vector(type.element(), bits / type.element_bits());
      const ValueId low = lowering.target.IsLegal(whole)
                              ? LowParts(lowering, whole, Parts::Only(value), ValueId())
                              : ValueId();
      if (low) return Subvector(lowering, lowering.Wrap(low), 0, type.lanes());
    }
    const Type next = WithBits(type, value.type().element_bits() / 2);
    if (!lowering.parts.IsPacked(next)) return {};
    const auto join = [&](Type result, ValueId a, ValueId b) {
      return LowParts(lowering, result, a, b);
    };
    const Value halved = Halve(lowering, value, lowering.parts.LayoutOf(next).part.lanes(), join);
    value = halved ? halved
                   : Halve(lowering, value, lowering.target.VectorOf(next.element()).lanes(), join);
  }
  return value;
}

// Clamps each lane to the type's signed or unsigned range.
Value ByPacks(Lowering& lowering, Opcode last_pack, Value value, Type type) {
  const Target& target = lowering.target;
  while (value && value.type() != type) {
    const Type next = WithBits(type, value.type().element_bits() / 2);
    const Opcode pack = next == type ? last_pack : kPackS;
    if (!lowering.parts.IsPacked(next)) return {};
    Type part = lowering.parts.LayoutOf(next).part;
    const auto has_pack = [&] {
      return target.IsLegal(pack, part, target.VectorOf(value.type().element(), part.lanes() / 2));
    };
    while (!part.is_none() && !has_pack()) part = target.HalfVector(part);
    if (part.is_none()) return {};
    value = Halve(lowering, value, part.lanes(), [&](Type result, ValueId a, ValueId b) {
      return lowering.dag.Add(pack, {result}, {a, b});
    });
  }
  return value;
}

// What gives the same result when it is clamped to the range.
Value Unclamped(const Lowering& lowering, Value value, const LaneRange& range) {
  for (int bounds = 0; bounds < 2; ++bounds) {
    const Origin origin = lowering.origins.Of(value);
    const std::optional<int64_t> bound = lowering.origins.ConstantIn(origin.b);
    const bool is_upper = origin.opcode == kSMin ||
                          (origin.opcode == kUMin && lowering.origins.RangeOf(origin.a).least >= 0);
    if (!bound || (!is_upper && origin.opcode != kSMax) ||
        *bound != (is_upper ? range.greatest : range.least)) {
      break;
    }
    value = origin.a;
  }
  return value;
}

// The vector of `type` that it is an extension of, if that needs no work of its own.
Value Unextended(Lowering& lowering, Opcode extension, Value wide, Type type) {
  const Origin origin = lowering.origins.Of(wide);
  if (!lowering.origins.RangeOf(wide).IsWithin(LaneRange::Of(extension, type.element_bits())) ||
      (!IsExtension(origin.opcode) && !IsConstant(lowering, wide))) {
    return {};
  }
  return lowering.builder.Resize(kTrunc, wide, type);
}

Value NarrowNodes(Lowering& lowering, Opcode opcode, Opcode extension, Value a, Value b,
                  Type type) {
  if (!HasPacked(lowering, opcode, type)) return {};
  a = Unextended(lowering, extension, a, type);
  b = Unextended(lowering, extension, b, type);
  return a && b ? EachRegister(lowering, opcode, type, {a, b}) : Value();
}

// (a + b + 1) >> 1, with the 1 added first or last.
Value AsAverage(Lowering& lowering, const Origin& sum, Type type) {
  const auto without_one = [&](Value term) {
    const Origin origin = lowering.origins.Of(term);
    return origin.opcode == kAdd && lowering.origins.ConstantIn(origin.b) == 1 ? origin.a : Value();
  };
  if (const Value a = without_one(sum.a))
    return NarrowNodes(lowering, kAverage, kZext, a, sum.b, type);
  if (const Value b = without_one(sum.b))
    return NarrowNodes(lowering, kAverage, kZext, sum.a, b, type);
  const Origin inner = lowering.origins.Of(sum.a);
  if (inner.opcode != kAdd || lowering.origins.ConstantIn(sum.b) != 1) return {};
  return NarrowNodes(lowering, kAverage, kZext, inner.a, inner.b, type);
}

Value AsNarrowShift(Lowering& lowering, const Origin& shift, Type type) {
  const Origin inner = lowering.origins.Of(shift.a);
  const std::optional<int64_t> amount = lowering.origins.ConstantIn(shift.b);
  if (inner.opcode == kAdd && amount == 1) return AsAverage(lowering, inner, type);
  if (inner.opcode != kMul || amount != type.element_bits()) return {};
  const Value high = NarrowNodes(lowering, kMulHighS, kSext, inner.a, inner.b, type);
  return high ? high : NarrowNodes(lowering, kMulHighU, kZext, inner.a, inner.b, type);
}

// Does the operation that gave `value` in the narrow lanes, if it is one that they can do.
Value AsNarrowOperation(Lowering& lowering, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Origin origin = lowering.origins.Of(value);
  if (IsExtension(origin.opcode)) return builder.Resize(origin.opcode, origin.a, type);
  if (origin.opcode == kSrl || origin.opcode == kSra) return AsNarrowShift(lowering, origin, type);
  if (origin.opcode != kUSubSat || !HasPacked(lowering, kUSubSat, type)) return {};
  const Value a = Unextended(lowering, kZext, origin.a, type);
  if (!a) return {};
  // To subtract more than the narrow type holds gives zero all the same.
  const Value b =
      builder.Binary(kUMin, origin.b, static_cast<int64_t>(LowBits(type.element_bits())));
  return builder.Binary(kUSubSat, a, builder.Resize(kTrunc, b, type));
}

Value Truncate(Lowering& lowering, Value value, Type type) {
  if (const Value narrow = AsNarrowOperation(lowering, value, type)) return narrow;
  const unsigned bits = type.element_bits();
  for (const Opcode pack : {kPackS, kPackU}) {
    const LaneRange range = LaneRange::Of(pack == kPackS ? kSext : kZext, bits);
    if (!lowering.origins.RangeOf(value).IsWithin(range)) continue;
    if (const Value packed = ByPacks(lowering, pack, Unclamped(lowering, value, range), type))
      return packed;
  }
  if (!Parts::IsSingle(value) && HasPacked(lowering, kAnd, value.type())) {
    const Value low = lowering.builder.Binary(kAnd, value, static_cast<int64_t>(LowBits(bits)));
    if (const Value packed = ByPacks(lowering, kPackU, low, type)) return packed;
  }
  return ByShuffles(lowering, value, type);
}

}  // namespace

bool HasKnownLanes(const Lowering& lowering, Value vector) {
  const absl::Span<const ValueId> lanes =
      lowering.vectors.KnownLanes(lowering.parts.Split(vector)[0]);
  return !lanes.empty() && std::ranges::none_of(lanes, [&](ValueId lane) {
    return lane && lowering.dag.Is(lane, kExtractLane);
  });
}

Value PackedResize(Lowering& lowering, Opcode extension, Value value, Type type) {
  const Type from = value.type();
  if (from.element() == i1) return lowering.masks.Extend(extension, value, type);
  if (!lowering.parts.IsPacked(from) || HasKnownLanes(lowering, value)) return {};
  if (type.element() == i1) return lowering.masks.FromLowBits(value);
  if (!lowering.parts.IsPacked(type)) return {};
  if (type.bits() < from.bits()) {
    const Value narrow = Truncate(lowering, value, type);
    return lowering.origins.Of(narrow).opcode != kUndef
               ? narrow
               : lowering.origins.Note(narrow, kTrunc, value);
  }
  return lowering.origins.Note(Extend(lowering, extension, value, type),
                               extension == kSext ? kSext : kZext, value);
}

}  // namespace chaindag
