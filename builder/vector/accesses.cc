// Whole vector registers to and from memory.

#include <algorithm>

#include "memory/memory.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// A vector that fills only some of its last wide register is accessed as a head, and a tail that
// fits a narrow one. This gives the head's length, or 0 for any other vector.
unsigned LanesBeforeTail(const Lowering& lowering, Type type) {
  const Type part = lowering.parts.LayoutOf(type).part;
  if (!part.is_vector() || type.lanes() % part.lanes() == 0) return 0;
  const unsigned narrow = lowering.target.VectorOf(type.element()).lanes();
  return narrow == part.lanes() ? 0 : (type.lanes() - 1) / narrow * narrow;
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

// Gives each register's masked access to `access`, with its first operands. Returns false if the
// machine has none.
template <typename MakeAccess>
bool ForEachMaskedRegister(Lowering& lowering, Type type, Value address, Value mask, bool writes,
                           MakeAccess access) {
  Builder& builder = lowering.builder;
  const Type part = lowering.parts.LayoutOf(type).part;
  if (!part.is_vector() || type.lanes() % part.lanes() != 0 || address.type().is_vector())
    return false;
  const std::optional<TargetNodeId> node = lowering.hooks.MaskedAccessNode(part, writes);
  if (!node) return false;
  const TargetNodeDesc& desc = lowering.target.tables().nodes[static_cast<size_t>(*node)];
  const Value lanes = builder.Resize(kSext, mask, IntegerLike(type));
  for (unsigned first = 0; first < type.lanes(); first += part.lanes()) {
    const Value own = builder.Convert(kBitcast, Subvector(lowering, lanes, first, part.lanes()),
                                      desc.operands[1]);
    access(*node, Values{builder.Add(address, int64_t{first} * type.element().bytes()), own},
           first);
  }
  return true;
}

}  // namespace

Value PackedLoad(Lowering& lowering, Type type, Value address, const Access& access) {
  if (!type.is_vector()) return {};
  if (const unsigned lanes = LanesBeforeTail(lowering, type)) {
    Builder& builder = lowering.builder;
    const Type first = Type::Vector(type.element(), lanes);
    const Value head = builder.Load(first, address, access);
    const Value tail =
        builder.Load(Type::Vector(type.element(), type.lanes() - lanes),
                     builder.Add(address, first.bytes()), Displaced(access, first.bytes()));
    return Concatenate(lowering, {head, tail});
  }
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
  if (const unsigned lanes = LanesBeforeTail(lowering, value.type())) {
    Builder& builder = lowering.builder;
    const Value head = Subvector(lowering, value, 0, lanes);
    const Value tail = Subvector(lowering, value, lanes, value.type().lanes() - lanes);
    const unsigned offset = head.type().bytes();
    builder.Store(head, address, access);
    builder.Store(tail, builder.Add(address, offset), Displaced(access, offset));
    return true;
  }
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

Value PackedMaskedLoad(Lowering& lowering, Value address, Value mask, Value otherwise) {
  Builder& builder = lowering.builder;
  const Type part = lowering.parts.LayoutOf(otherwise.type()).part;
  Values pieces;
  const auto load = [&](TargetNodeId node, const Values& operands, unsigned /*first*/) {
    pieces.push_back(builder.Convert(kBitcast, builder.TargetNode(node, operands)[0], part));
  };
  if (!ForEachMaskedRegister(lowering, otherwise.type(), address, mask, /*writes=*/false, load))
    return {};
  const Value loaded = Concatenate(lowering, pieces);
  const auto may_be_zero = [&](ValueId each) {
    return lowering.dag.Is(each, kUndef) || lowering.dag.Is(each, kVectorZero);
  };
  if (std::ranges::all_of(lowering.parts.Split(otherwise), may_be_zero)) return loaded;
  return builder.Select(mask, loaded, otherwise);
}

bool PackedMaskedStore(Lowering& lowering, Value value, Value address, Value mask) {
  const unsigned lanes = lowering.parts.LayoutOf(value.type()).part.lanes();
  const auto store = [&](TargetNodeId node, Values operands, unsigned first) {
    const Type type = lowering.target.tables().nodes[static_cast<size_t>(node)].operands[2];
    operands.push_back(
        lowering.builder.Convert(kBitcast, Subvector(lowering, value, first, lanes), type));
    lowering.builder.TargetNode(node, operands);
  };
  return ForEachMaskedRegister(lowering, value.type(), address, mask, /*writes=*/true, store);
}

}  // namespace chaindag
