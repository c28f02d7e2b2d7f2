// Loads and stores: what they touch, and how one that the machine lacks is split.

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "memory/memory.h"
#include "request_scope.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Splits the address into a base and a constant, and names the object if the base is one.
void Locate(const Dag& dag, ValueId whole, MemOperand& operand) {
  auto [address, offset] = SplitOffset(dag, whole);
  const Node& base = dag.Def(address);
  operand.base = MemOperand::kObjectStart;
  if (base.opcode == kFrameIndex) {
    operand.object = {MemObject::Kind::kFrame, base.ref};
  } else if (base.opcode == kSymbol && base.variant == 0 && !dag.module()[base.symbol()].is_alias) {
    operand.object = {MemObject::Kind::kGlobal, base.ref};
    offset += base.imm;
  } else if (base.opcode == kConstant) {
    operand.object = {};
    offset += base.imm;
  } else {
    operand.base = address;
  }
  operand.offset = SignExtend(offset, dag.TypeOf(address).bits());
}

bool LiesWithinObject(const Dag& dag, const MemOperand& operand) {
  if (operand.base != MemOperand::kObjectStart || !operand.object.is_identified()) return false;
  uint64_t size = 0;
  if (operand.object.kind == MemObject::Kind::kFrame) {
    size = dag.frame.objects[FrameId(operand.object.id)].size;
  } else if (const Symbol& symbol = dag.module()[SymbolId(operand.object.id)];
             symbol.linkage != Symbol::Linkage::kWeak) {
    size = symbol.size;
  }
  return operand.offset >= 0 && static_cast<uint64_t>(operand.offset) + operand.size <= size;
}

// One machine access to a scalar: which of its bytes, counted from the least significant, and
// where they lie.
struct Fragment {
  unsigned first;
  unsigned bytes;
  unsigned offset;
};

// Whether a pattern makes this access to a symbol, though it may be lacking for other addresses.
bool HasDirectAccess(const Lowering& lowering, Type part, Value address, bool writes) {
  const Node& leaf = lowering.dag.Def(Parts::Only(address));
  if (leaf.opcode != kSymbol) return false;
  const auto fits = [&](const Pattern* pattern) {
    const MatchStep& root = pattern->match[0];
    const MatchStep& last = pattern->match.back();
    return pattern->match.size() == (writes ? 3 : 2) && root.memory_bytes == part.bytes() &&
           root.address_space == 0 && !root.plain_only && !root.aligned_only &&
           last.kind == MatchStep::Kind::kSymbol && last.index == leaf.variant &&
           (!writes || pattern->match[1].kind == MatchStep::Kind::kRegister);
  };
  return std::ranges::any_of(
      lowering.target.PatternsFor(writes ? kStore : kLoad, writes ? Type() : part), fits);
}

// In order of address. No fragment crosses from one part to the next.
absl::InlinedVector<Fragment, 4> Fragments(const Lowering& lowering, Type type, Value address,
                                           const Access& access, bool writes) {
  if (type == f80 && lowering.IsLegal(type)) return {{0, type.bytes(), 0}};
  const MachineProperties& machine = lowering.target.properties();
  const Layout layout = lowering.parts.LayoutOf(type);
  const unsigned part_bytes = layout.part.bytes();
  absl::InlinedVector<Fragment, 4> fragments;
  for (unsigned offset = 0; offset < type.bytes(); offset += fragments.back().bytes) {
    const unsigned rest = type.bytes() - offset;
    const unsigned in_part = machine.big_endian ? (rest - 1) % part_bytes + 1
                                                : std::min(rest, part_bytes - offset % part_bytes);
    unsigned bytes = std::bit_floor(in_part);
    if (!machine.unaligned_access)
      bytes = std::min<uint64_t>(bytes, Displaced(access, offset).align);
    while (bytes > 1 && !lowering.target.HasAccess(writes, bytes, access.address_space) &&
           layout.part.is_integer()) {
      if (type == layout.part && bytes == part_bytes && access.address_space == 0 &&
          HasDirectAccess(lowering, type, address, writes))
        break;
      bytes /= 2;
    }
    fragments.push_back({machine.big_endian ? rest - bytes : offset, bytes, offset});
  }
  return fragments;
}

// The offset is not folded into one that the address already has. If that is beyond the reach of an
// address mode, the fragments can then share one addition.
Value AddressOf(Lowering& lowering, const Fragment& fragment, Value address) {
  if (fragment.offset == 0) return address;
  const ValueId base = Parts::Only(address);
  if (!lowering.dag.Is(base, kAdd)) return lowering.builder.Binary(kAdd, address, fragment.offset);
  const ValueId offset = lowering.nodes.Like(base, fragment.offset);
  return lowering.Wrap(lowering.dag.Add(kAdd, {address.type()}, {base, offset}));
}

// The type as which a value must be accessed, or none if its own parts will do.
Type AccessedAs(const Lowering& lowering, Type type, const Access& access) {
  // Halves have no vector registers of their own, but their bits may.
  if (type.is_vector() && type.element() == f16 && lowering.parts.IsPacked(type.WithElement(i16)))
    return type.WithElement(i16);
  // No integer is wider than this. A wider vector is accessed lane by lane, and never uses it.
  const Type integer = Type::Integer(std::min(type.bits(), 2 * Type::kMaxBits));
  if (!type.is_vector()) {
    const bool splits =
        !lowering.target.properties().unaligned_access && access.align < type.bytes();
    return type.is_float() && (splits || access.address_space != 0) ? integer : Type();
  }
  if (type.element_bits() % 8 != 0) return integer;
  // A volatile access stays whole where the machine has one of its width.
  if (!access.is_volatile) return {};
  const Type carrier = lowering.target.convention().vector_carrier;
  if (type.bits() == carrier.bits() && access.address_space == 0) return carrier;
  return type.bits() <= lowering.widest_integer().bits() ? integer : Type();
}

// Whether the machine can make such an access in its address space. If not, the function fails.
bool ReachesSpace(Lowering& lowering, const Access& access, bool writes) {
  const uint8_t space = access.address_space;
  if (space == 0) return true;
  for (unsigned bytes = 1; bytes <= lowering.widest_integer().bytes(); bytes *= 2) {
    if (lowering.target.HasAccess(writes, bytes, space)) return true;
  }
  lowering.Fail(absl::StrCat("this machine has no ", writes ? "store to" : "load from",
                             " address space ", space));
  return false;
}

Access WithAlignment(Access access, Type type) {
  if (access.align == 0) access.align = std::bit_ceil(type.bytes());
  return access;
}

}  // namespace

std::pair<ValueId, uint64_t> SplitOffset(const Dag& dag, ValueId address) {
  constexpr int kMaxSums = 4;  // So that a long chain of them costs no more than a short one.
  uint64_t offset = 0;
  for (int depth = 0; depth < kMaxSums && IsSum(dag.Def(address).opcode); ++depth) {
    const std::optional<int64_t> constant = dag.AsConstant(dag.DataOperand(address, 1));
    if (!constant) break;
    offset += *constant;
    address = dag.DataOperand(address, 0);
  }
  return {address, offset};
}

MemOperand DescribeAccess(Lowering& lowering, Value address, uint64_t size, const Access& access) {
  MemOperand operand = {
      .ordering = access.ordering,
      .is_volatile = access.is_volatile,
      .log2_align = static_cast<uint8_t>(std::countr_zero(std::max<uint64_t>(access.align, 1))),
      .size = size > UINT32_MAX ? 0 : static_cast<uint32_t>(size),
      .object = access.object};
  if (access.address_space != 0) {
    const AddressSpaceDesc* space = lowering.target.FindSpace(access.address_space);
    operand.address_space = access.address_space;
    operand.is_separate = space != nullptr && space->is_separate;
  }
  Locate(lowering.dag, Parts::Only(address), operand);
  operand.may_trap = !access.dereferenceable && !LiesWithinObject(lowering.dag, operand);
  return operand;
}

Access Displaced(Access access, uint64_t offset) {
  if (offset != 0) access.align = std::min(access.align, offset & -offset);
  return access;
}

ValueId LoadNode(Lowering& lowering, Type type, Value address, unsigned bytes,
                 const Access& access) {
  if (const Type half = lowering.target.HalfOf(type); bytes <= half.bytes())
    return lowering.nodes.Resize(kZext, LoadNode(lowering, half, address, bytes, access), type);
  MemOperand load = DescribeAccess(lowering, address, bytes, access);
  load.reads = true;
  if (load.is_plain() && load.object.kind == MemObject::Kind::kGlobal &&
      LiesWithinObject(lowering.dag, load)) {
    load.invariant =
        access.invariant || lowering.dag.module()[SymbolId(load.object.id)].is_constant;
  }
  return lowering.Chained(kLoad, load, {type}, {Parts::Only(address)});
}

void StoreNode(Lowering& lowering, ValueId value, Value address, unsigned bytes,
               const Access& access) {
  if (const Type half = lowering.target.HalfOf(lowering.dag.TypeOf(value)); bytes <= half.bytes())
    return StoreNode(lowering, lowering.nodes.Resize(kAnyExt, value, half), address, bytes, access);
  MemOperand store = DescribeAccess(lowering, address, bytes, access);
  store.writes = true;
  const ValueId chain = lowering.Chained(kStore, store, {}, {value, Parts::Only(address)});
  if (store.is_plain() && lowering.function.options.may_merge)
    lowering.stores.Add(lowering.dag.NodeOf(chain));
}

Value LoadParts(Lowering& lowering, Type type, Value address, const Access& access) {
  const Layout layout = lowering.parts.LayoutOf(type);
  const unsigned part_bytes = layout.part.bytes();
  PartList parts(layout.count);
  for (const Fragment& fragment : Fragments(lowering, type, address, access, /*writes=*/false)) {
    const Value at = AddressOf(lowering, fragment, address);
    ValueId value =
        LoadNode(lowering, layout.part, at, fragment.bytes, Displaced(access, fragment.offset));
    if (fragment.first % part_bytes != 0)
      value = lowering.nodes.Binary(kShl, value, 8 * (fragment.first % part_bytes));
    ValueId& part = parts[fragment.first / part_bytes];
    part = part ? lowering.nodes.Binary(kOr, part, value) : value;
  }
  return lowering.Narrowed(lowering.parts.Join(type, parts), type);
}

void StoreParts(Lowering& lowering, Value value, Value address, const Access& access) {
  const Type type = value.type();
  const PartList parts = lowering.ExtendedParts(type.bits() % 8 != 0 ? kZext : kAnyExt, value);
  const unsigned part_bytes = lowering.dag.TypeOf(parts[0]).bytes();
  for (const Fragment& fragment : Fragments(lowering, type, address, access, /*writes=*/true)) {
    ValueId part = parts[fragment.first / part_bytes];
    if (fragment.first % part_bytes != 0)
      part = lowering.nodes.Binary(kSrl, part, 8 * (fragment.first % part_bytes));
    const Value at = AddressOf(lowering, fragment, address);
    StoreNode(lowering, part, at, fragment.bytes, Displaced(access, fragment.offset));
  }
}

Value Builder::Load(Type type, Value address, const Access& given) {
  if (!Accept(*lowering_, "Load")
           .ValueType("type", type)
           .Address("address", address)
           .ValidAccess("access", given))
    return Undef(type);
  if (lowering_->custom.Lowers(kLoad)) {
    if (const auto own = lowering_->custom.Lower(
            {.opcode = kLoad, .type = type, .operands = {address}, .access = given}))
      return *own;
  }
  const RequestScope request(*lowering_,
                             [&] { return AccessRequest(Direction::kRead, type, given); });
  const Access access = WithAlignment(given, type);
  if (!ReachesSpace(*lowering_, access, /*writes=*/false)) return Undef(type);
  if (access.ordering != Ordering::kNotAtomic) return AtomicLoad(*lowering_, type, address, access);
  if (access.address_space == 0) {
    if (const Value packed = PackedLoad(*lowering_, type, address, access)) return packed;
  }
  if (const Type bits = AccessedAs(*lowering_, type, access); !bits.is_none()) {
    return Convert(kBitcast, Load(bits, address, access), type);
  }
  if (!type.is_vector()) return LoadParts(*lowering_, type, address, access);
  return ForEachLane(*this, type, [&](unsigned lane) {
    const unsigned offset = lane * type.element().bytes();
    return Load(type.element(), Binary(kAdd, address, offset), Displaced(access, offset));
  });
}

void Builder::Prefetch(Value address, const PrefetchHint& hint) {
  if (Accept(*lowering_, "Prefetch")
          .Address("address", address)
          .That(hint.locality <= PrefetchHint::kMaxLocality, "hint.locality is ",
                int{hint.locality}, ", expected at most ", int{PrefetchHint::kMaxLocality})) {
    lowering_->hooks.Prefetch(*this, address, hint);
  }
}

void Builder::Store(Value value, Value address, const Access& given) {
  if (!Accept(*lowering_, "Store")
           .Operand("value", value)
           .Address("address", address)
           .ValidAccess("access", given))
    return;
  const Type type = value.type();
  if (lowering_->custom.Lowers(kStore)) {
    if (lowering_->custom.Lower(
            {.opcode = kStore, .type = type, .operands = {value, address}, .access = given}))
      return;
  }
  const RequestScope request(*lowering_,
                             [&] { return AccessRequest(Direction::kWrite, type, given); });
  const Access access = WithAlignment(given, type);
  if (!ReachesSpace(*lowering_, access, /*writes=*/true)) return;
  if (access.ordering != Ordering::kNotAtomic)
    return AtomicStore(*lowering_, value, address, access);
  if (access.address_space == 0 && PackedStore(*lowering_, value, address, access)) return;
  if (const Type bits = AccessedAs(*lowering_, type, access); !bits.is_none()) {
    return Store(Convert(kBitcast, value, bits), address, access);
  }
  if (!type.is_vector()) return StoreParts(*lowering_, value, address, access);
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    const unsigned offset = lane * type.element().bytes();
    const Value place = Binary(kAdd, address, offset);
    Store(Lane(value, lane), place, Displaced(access, offset));
  }
}

}  // namespace chaindag
