// Changing an integer's width, and reading the same bits as another type.

#include <algorithm>
#include <bit>
#include <numeric>

#include "scalar/scalar.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

Value ScalarBitcast(Lowering& lowering, Value value, Type type) {
  const Type from = value.type();
  if (!lowering.IsLegal(from.is_float() ? from : type)) return Parts::Retype(value, type);
  if (lowering.IsLegal(from) && lowering.IsLegal(type) &&
      lowering.target.IsLegal(kBitcast, type, from)) {
    const ValueId part = Parts::Only(value);
    if (lowering.dag.Is(part, kUndef)) return lowering.builder.Undef(type);
    if (lowering.dag.Is(part, kBitcast)) return lowering.Wrap(lowering.dag.DataOperand(part, 0));
    return lowering.Wrap(lowering.dag.Add(kBitcast, {type}, {part}));
  }
  Builder& builder = lowering.builder;
  const uint64_t align =
      std::min(std::bit_ceil(type.bytes()), lowering.target.convention().stack_align);
  const Value slot = builder.Alloca(type.bytes(), align).address;
  builder.Store(value, slot, {.align = align});
  return builder.Load(type, slot, {.align = align});
}

// Between integers or vectors of them. The lanes are cut into pieces that both widths are made of.
Value Regroup(Lowering& lowering, Value value, Type type) {
  Builder& builder = lowering.builder;
  const Type from = value.type();
  const Type piece = Type::Integer(std::gcd(from.element_bits(), type.element_bits()));
  // Where a lane's `index`th piece in memory order lies.
  const auto shift = [&](unsigned index, Type whole) {
    const unsigned first = index * piece.bits() % whole.element_bits();
    return lowering.target.properties().big_endian ? whole.element_bits() - piece.bits() - first
                                                   : first;
  };
  unsigned index = 0;
  const auto next_lane = [&](unsigned /*lane*/) {
    Value lane = builder.Constant(type.element(), 0);
    for (unsigned bits = 0; bits < type.element_bits(); bits += piece.bits(), ++index) {
      const Value source = from.is_vector()
                               ? builder.Lane(value, index * piece.bits() / from.element_bits())
                               : value;
      const Value cut =
          builder.Resize(kAnyExt, builder.Binary(kSrl, source, shift(index, from)), piece);
      const Value placed =
          builder.Binary(kShl, builder.Resize(kZext, cut, lane.type()), shift(index, type));
      lane = builder.Or(lane, placed);
    }
    return lane;
  };
  return type.is_vector() ? ForEachLane(builder, type, next_lane) : next_lane(0);
}

bool ResizesInteger(Opcode opcode) {
  return InfoOfAny(opcode).has(OpcodeInfo::kExtends) || opcode == kTrunc;
}

bool HaveSameShape(Type a, Type b) {
  return a.is_vector() == b.is_vector() && a.lanes() == b.lanes();
}

bool CanConvert(const CallCheck& check, Opcode opcode, Value value, Type type) {
  const OpcodeInfo& info = InfoOfAny(opcode);
  if (!check.OpcodeIs(info.has(OpcodeInfo::kConverts), "an opcode marked kConverts")) return false;
  const Type from = value.type();
  check.Operand("value", value, TypesOf(info.signature[2]))
      .ValueType("type", type, TypesOf(info.signature[0]));
  const auto expect = [&](bool holds, const char* relation) {
    check.That(holds, "type is ", type, ", expected one ", relation, " the value's ", from);
  };
  if (opcode == kBitcast) {
    expect(type.bits() == from.bits(), "as wide as");
  } else {
    check.ShapedLike("type", type, from);
  }
  if (IsExtension(opcode) || opcode == kFpExtend) expect(type.bits() > from.bits(), "wider than");
  if (opcode == kTrunc || opcode == kFpRound) expect(type.bits() < from.bits(), "narrower than");
  return static_cast<bool>(check);
}

}  // namespace

Value Builder::Resize(Opcode extension, Value value, Type type) {
  const Type from = value.type();
  const CallCheck check(*lowering_, {"Resize", extension});
  check.OpcodeIs(ResizesInteger(extension), "zext, sext, anyext or trunc")
      .Operand("value", value, Types::kInteger);
  if (from == type) return value;
  if (!check.ValueType("type", type, Types::kInteger).ShapedLike("type", type, from).InBlock())
    return Undef(type);
  if (const Opcode opcode = type.bits() < from.bits() ? kTrunc
                            : extension == kTrunc     ? kAnyExt
                                                      : extension;
      lowering_->custom.Lowers(opcode)) {
    if (const auto own = lowering_->custom.Lower({opcode, type, {value}})) return *own;
  }
  if (type.is_vector()) {
    if (const Value packed = PackedResize(*lowering_, extension, value, type)) return packed;
    return ForEachLane(*this, type, [&](unsigned lane) {
      return Resize(extension, Lane(value, lane), type.element());
    });
  }
  if (type.bits() < from.bits() || extension == kTrunc) extension = kAnyExt;
  Simplifier& nodes = lowering_->nodes;
  const Layout layout = lowering_->parts.LayoutOf(type);
  PartList parts = lowering_->ExtendedParts(extension, value);
  parts[0] = nodes.Resize(extension, parts[0], layout.part);
  ValueId fill;
  if (parts.size() < layout.count) {
    fill = extension == kSext ? nodes.Binary(kSra, parts.back(), layout.part.bits() - 1)
                              : nodes.Like(parts[0], 0);
  }
  parts.resize(layout.count, fill);
  return lowering_->Narrowed(lowering_->parts.Join(type, parts), type);
}

Value Builder::Convert(Opcode opcode, Value value, Type type) {
  const Type from = value.type();
  const CallCheck check(*lowering_, {"Convert", opcode});
  if (from == type) return check.Used("value", value) ? value : Undef(type);
  if (!CanConvert(check.InBlock(), opcode, value, type)) return Undef(type);
  if (ResizesInteger(opcode)) return Resize(opcode, value, type);
  if (lowering_->custom.Lowers(opcode)) {
    if (const auto own = lowering_->custom.Lower({opcode, type, {value}})) return *own;
  }
  if (opcode == kFpToSintSat || opcode == kFpToUintSat)
    return SaturatingConvert(*lowering_, opcode, value, type);
  if (const Value packed = PackedConvert(*lowering_, opcode, value, type)) return packed;
  if (!HaveSameShape(from, type)) {
    const Value integers = Convert(kBitcast, value, IntegerLike(from));
    return Convert(kBitcast, Regroup(*lowering_, integers, IntegerLike(type)), type);
  }
  if (type.is_vector()) {
    return ForEachLane(*this, type, [&](unsigned lane) {
      return Convert(opcode, Lane(value, lane), type.element());
    });
  }
  return opcode == kBitcast ? ScalarBitcast(*lowering_, value, type)
                            : ConvertFloat(*lowering_, opcode, value, type);
}

}  // namespace chaindag
