// Whole vector registers to and from other types, and to and from memory.
//
// A change of width is a shuffle. Doubling interleaves the lanes with their upper halves, and
// halving picks every other lane:
//
//     a b c d e f g h   =>   a 0 b 0 c 0 d 0    e 0 f 0 g 0 h 0

#include <algorithm>
#include <bit>

#include "memory/memory.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Then the scalars are at hand, and converting those is no dearer.
bool HasKnownLanes(Lowering& lowering, Value vector) {
  const absl::Span<const ValueId> lanes =
      lowering.vectors.KnownLanes(lowering.parts.Split(vector)[0]);
  return !lanes.empty() && std::ranges::none_of(lanes, [&](ValueId lane) {
    return lane && lowering.dag.Is(lane, kExtractLane);
  });
}

Value Doubled(Lowering& lowering, Opcode extension, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Value zero = builder.Constant(value.type(), 0);
  const Value upper =
      extension == kSext ? lowering.masks.CompareLanes(Cond::kSlt, value, zero) : zero;
  if (!upper) return {};
  PartList first = lowering.parts.Split(value);
  PartList second = lowering.parts.Split(upper);
  if (lowering.target.properties().big_endian) std::swap(first, second);
  const Layout layout = lowering.parts.LayoutOf(type);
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
  return lowering.parts.Join(type, parts);
}

Value Halved(Lowering& lowering, Value value, Type type) {
  const Layout layout = lowering.parts.LayoutOf(type);
  PartList wide = lowering.parts.Split(value);
  for (ValueId& part : wide) part = lowering.vectors.Reinterpret(part, layout.part);
  const int count = static_cast<int>(layout.part.lanes());
  PartList parts;
  for (size_t i = 0; i < wide.size(); i += 2) {
    const bool has_second = i + 1 < wide.size();
    LaneChoice choice(count, -1);
    for (int lane = 0; lane < (has_second ? count : count / 2); ++lane)
      choice[lane] = 2 * lane + (lowering.target.properties().big_endian ? 1 : 0);
    parts.push_back(lowering.vectors.Shuffle(wide[i], wide[has_second ? i + 1 : i], choice));
    if (!parts.back()) return {};
  }
  return lowering.parts.Join(type, parts);
}

Value Reinterpreted(Lowering& lowering, Value value, Type type) {
  PartList parts = lowering.parts.Split(value);
  for (ValueId& part : parts)
    part = lowering.vectors.Reinterpret(part, lowering.parts.LayoutOf(type).part);
  return lowering.parts.Join(type, parts);
}

// A packed vector and a type of the same size that is not: the vector's registers are read with
// the other type's elements as their lanes.
Value Bitcast(Lowering& lowering, Value value, Type type) {
  const Type from = value.type();
  Parts& parts = lowering.parts;
  if (parts.IsPacked(from) && parts.IsPacked(type)) return Reinterpreted(lowering, value, type);
  const Type scalar = parts.IsPacked(from) ? type : from;
  if (scalar.is_vector()) return {};
  if (const Type holder = Type::Vector(scalar, 2); parts.IsPacked(holder)) {
    const Type part = parts.LayoutOf(holder).part;
    PackedVectors& vectors = lowering.vectors;
    if (type == scalar)
      return lowering.parts.Single(
          type, vectors.Unpack(vectors.Reinterpret(Parts::Only(value), part), 0));
    const ValueId packed = vectors.Pack(part, {Parts::Only(value)});
    return lowering.parts.Single(type, vectors.Reinterpret(packed, parts.LayoutOf(type).part));
  }
  // A scalar that fills a vector register, such as an f128.
  const Type vector = parts.IsPacked(from) ? from : type;
  if (vector == parts.LayoutOf(vector).part && lowering.target.IsLegal(kBitcast, type, from))
    return lowering.Wrap(lowering.dag.Add(kBitcast, {type}, {Parts::Only(value)}));
  return {};
}

// The lanes that each register of the vector holds. None if accesses of those sizes will not do.
absl::InlinedVector<Type, 4> AccessTypes(Lowering& lowering, Type type, const Access& access) {
  if (!lowering.parts.IsPacked(type)) return {};
  const Layout layout = lowering.parts.LayoutOf(type);
  absl::InlinedVector<Type, 4> types(layout.count, layout.part);
  const unsigned rest = type.bits() % layout.part.bits();
  if (rest != 0) {
    const Type holder = Type::Vector(Type::Integer(rest), 2);
    if (!lowering.parts.IsPacked(holder)) return {};
    types.back() = holder.element();
  }
  const uint64_t needed = std::min(types[0].bytes(), lowering.target.convention().stack_align);
  if (!lowering.target.properties().unaligned_access && access.align < needed) return {};
  return types;
}

}  // namespace

Value PackedResize(Lowering& lowering, Opcode extension, Value value, Type type) {
  const Type from = value.type();
  if (from.element() == i1) return lowering.masks.Extend(extension, value, type);
  if (!lowering.parts.IsPacked(from) || !lowering.parts.IsPacked(type) ||
      HasKnownLanes(lowering, value)) {
    return {};
  }
  while (value && value.type() != type) {
    const unsigned bits = value.type().element_bits();
    const bool grows = bits < type.element_bits();
    const Type next = type.WithElement(Type::Integer(grows ? 2 * bits : bits / 2));
    if (!lowering.parts.IsPacked(next)) return {};
    value = grows ? Doubled(lowering, extension, value, next) : Halved(lowering, value, next);
  }
  return value;
}

Value PackedConvert(Lowering& lowering, Opcode opcode, Value value, Type type) {
  const Type from = value.type();
  Parts& parts = lowering.parts;
  if (!parts.IsPacked(from) && !parts.IsPacked(type)) return {};

  if (opcode == kBitcast) return Bitcast(lowering, value, type);
  if (!parts.IsPacked(from) || !parts.IsPacked(type) || HasKnownLanes(lowering, value)) return {};

  // A narrow integer goes by way of a signed one as wide as the float, which holds all its values.
  Builder& builder = lowering.builder;
  const bool to_float = opcode == kSintToFp || opcode == kUintToFp;
  const Type floats = to_float ? type : from;
  const Type integers = IntegerLike(floats);
  if ((!to_float && opcode != kFpToSint && opcode != kFpToUint) || !parts.IsPacked(integers))
    return {};
  const unsigned bits = (to_float ? from : type).element_bits();
  const Opcode used = bits == floats.element_bits() ? opcode : to_float ? kSintToFp : kFpToSint;
  const Type result = parts.LayoutOf(to_float ? floats : integers).part;
  const Type operand = parts.LayoutOf(to_float ? integers : floats).part;
  if (bits > floats.element_bits() || !lowering.target.IsLegal(used, result, operand)) return {};
  if (to_float) value = builder.Resize(opcode == kSintToFp ? kSext : kZext, value, integers);
  PartList converted = parts.Split(value);
  for (ValueId& part : converted) part = lowering.dag.Add(used, {result}, {part});
  return to_float ? parts.Join(type, converted)
                  : builder.Resize(kTrunc, parts.Join(integers, converted), type);
}

Value PackedLoad(Lowering& lowering, Type type, Value address, const Access& access) {
  if (!type.is_vector()) return {};
  const Type part = lowering.parts.LayoutOf(type).part;
  PartList parts;
  for (const Type piece : AccessTypes(lowering, type, access)) {
    const unsigned offset = parts.size() * part.bytes();
    const Value at = lowering.builder.Binary(kAdd, address, offset);
    if (piece == part) {
      parts.push_back(LoadNode(lowering, part, at, part.bytes(), Displaced(access, offset)));
      continue;
    }
    const Value rest = LoadParts(lowering, piece, at, Displaced(access, offset));
    const ValueId packed =
        lowering.vectors.Pack(lowering.target.VectorOf(piece), {Parts::Only(rest)});
    parts.push_back(lowering.vectors.Reinterpret(packed, part));
  }
  return parts.empty() ? Value() : lowering.parts.Join(type, parts);
}

bool PackedStore(Lowering& lowering, Value value, Value address, const Access& access) {
  if (!value.type().is_vector()) return false;
  const auto pieces = AccessTypes(lowering, value.type(), access);
  const PartList parts = lowering.parts.Split(value);
  // The lanes of a short constant are stored one by one, and merge into an immediate.
  if (!access.is_volatile && value.type().is_integer() &&
      value.type().bits() <= lowering.widest_integer().bits() &&
      lowering.vectors.IsConstant(parts[0])) {
    return false;
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Type part = lowering.dag.TypeOf(parts[i]);
    const unsigned offset = i * part.bytes();
    const Value at = lowering.builder.Binary(kAdd, address, offset);
    if (pieces[i] == part) {
      StoreNode(lowering, parts[i], at, part.bytes(), Displaced(access, offset));
      continue;
    }
    const ValueId rest = lowering.vectors.Unpack(
        lowering.vectors.Reinterpret(parts[i], lowering.target.VectorOf(pieces[i])), 0);
    StoreParts(lowering, lowering.parts.Single(pieces[i], rest), at, Displaced(access, offset));
  }
  return !pieces.empty();
}

}  // namespace chaindag
