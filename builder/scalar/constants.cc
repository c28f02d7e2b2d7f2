// Constants, symbols and undefined values.

#include <algorithm>
#include <bit>
#include <string>

#include "scalar/scalar.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

// The bits from `first` upwards, of a number that goes on with `fill`.
uint64_t BitsAt(absl::Span<const uint64_t> words, uint64_t fill, unsigned first) {
  return (first / 64 < words.size() ? words[first / 64] : fill) >> (first % 64);
}

Value IntegerConstant(Lowering& lowering, Type type, absl::Span<const uint64_t> words,
                      uint64_t fill) {
  const Layout layout = lowering.parts.LayoutOf(type);
  const auto part_at = [&](unsigned first) {
    const uint64_t bits = BitsAt(words, fill, first);
    return lowering.dag.Constant(layout.part,
                                 type == i1 ? bits & 1 : SignExtend(bits, type.bits() - first));
  };
  if (layout.count == 1) return lowering.parts.Single(type, part_at(0));
  PartList parts;
  for (unsigned first = 0; first < type.bits(); first += layout.part.bits())
    parts.push_back(part_at(first));
  return lowering.parts.Join(type, parts);
}

// Whether a pattern makes the float from the bits of a constant, with no place in .rodata.
bool MakesFromBits(const Target& target, Type type) {
  return std::ranges::any_of(target.PatternsFor(Opcode::kBitcast, type), [](const Pattern* each) {
    return each->match[1].kind == MatchStep::Kind::kImmediate;
  });
}

}  // namespace

ValueId PooledConstant(DagWriter& writer, Type type, absl::Span<const uint64_t> words) {
  const Target& target = writer.target;
  Dag& dag = writer.dag;
  std::string bytes;
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    for (unsigned first = 0; first < type.element_bits(); first += 8)
      bytes += static_cast<char>(BitsAt(words, 0, 64 * lane + first));
    if (target.properties().big_endian)
      std::reverse(bytes.end() - type.element().bytes(), bytes.end());
  }
  const Opcode zero = type.is_vector() ? Opcode::kVectorZero : Opcode::kFloatZero;
  if (bytes.find_first_not_of('\0') == std::string::npos && target.IsLegal(zero, type, Type()))
    return dag.Leaf(zero, type);
  if (!type.is_vector() && MakesFromBits(target, type)) {
    const auto bits = static_cast<int64_t>(BitsAt(words, 0, 0));
    return dag.FloatingBitcast(type, dag.Constant(Type::Integer(type.bits()), bits));
  }
  bytes.resize(std::bit_ceil(bytes.size()));
  const SymbolId constant = dag.module().PoolConstant(bytes);
  return dag.FloatingLoad(
      type, dag.Leaf(Opcode::kSymbol, target.pointer_type(), {.ref = constant.index()}));
}

ValueId ZeroOf(DagWriter& writer, Type type) {
  return IsScalarInteger(type) ? writer.dag.Constant(type, 0) : PooledConstant(writer, type, {});
}

Value Builder::Constant(Type type, int64_t value) {
  if (!type.is_integer() || !IsValueType(type)) {
    CallCheck(*lowering_, "Constant").ValueType("type", type, Types::kInteger);
    return Undef(type);
  }
  if (type.is_vector()) {
    return ForEachLane(*this, type, [&](unsigned) { return Constant(type.element(), value); });
  }
  const auto word = static_cast<uint64_t>(value);
  return IntegerConstant(*lowering_, type, {word}, value < 0 ? ~uint64_t{0} : 0);
}

Value Builder::ConstantBits(Type type, absl::Span<const uint64_t> words) {
  if (!IsValueType(type) || type.is_vector()) {
    CallCheck(*lowering_, "ConstantBits").ValueType("type", type, Types::kScalar);
    return Undef(type);
  }
  if (!type.is_float() || !lowering_->IsLegal(type))
    return IntegerConstant(*lowering_, type, words, 0);
  return lowering_->Wrap(PooledConstant(*lowering_, type, words));
}

Value Builder::Undef(Type type) {
  if (!IsValueType(type)) {
    CallCheck(*lowering_, "Undef").ValueType("type", type);
    return {};
  }
  const Layout layout = lowering_->parts.LayoutOf(type);
  const ValueId part = type.element() != i1 && lowering_->freezer.CanDefine(layout.part)
                           ? lowering_->dag.Leaf(Opcode::kUndef, layout.part)
                           : ZeroOf(*lowering_, layout.part);
  return lowering_->parts.Join(type, PartList(layout.count, part));
}

Value Builder::Freeze(Value value) {
  if (!Accept(*lowering_, "Freeze").Operand("value", value)) return value;
  if (lowering_->parts.IsPacked(value.type())) {
    return ForEachLane(*this, value.type(),
                       [&](unsigned lane) { return Freeze(Lane(value, lane)); });
  }
  PartList parts = PartsOf(value);
  for (ValueId& part : parts) {
    if (dag().Is(part, Opcode::kUndef)) part = ZeroOf(*lowering_, dag().TypeOf(part));
    lowering_->freezer.Freeze(part);
  }
  const Value frozen = lowering_->parts.Join(value.type(), parts);
  return value.type().is_vector() ? lowering_->masks.NoteCopy(frozen, value) : frozen;
}

Value Builder::GlobalAddress(SymbolId symbol, int64_t offset) {
  if (!CallCheck(*lowering_, "GlobalAddress").KnownSymbol("symbol", symbol))
    return Undef(pointer_type());
  const Value address = lowering_->hooks.GlobalAddress(*this, symbol);
  return offset == 0 ? address : Binary(Opcode::kAdd, address, offset);
}

Value Builder::SymbolLeaf(SymbolId symbol, int64_t offset, uint8_t variant) {
  if (!CallCheck(*lowering_, "SymbolLeaf").KnownSymbol("symbol", symbol))
    return Undef(pointer_type());
  return lowering_->Wrap(lowering_->dag.Leaf(
      Opcode::kSymbol, pointer_type(), {.imm = offset, .ref = symbol.index(), .variant = variant}));
}

Value Builder::LoadConstant(Type type, Value leaf) {
  const CallCheck check(*lowering_, "LoadConstant");
  if (!check.Address("leaf", leaf) ||
      !check.That(dag().Is(Parts::Only(leaf), Opcode::kSymbol), "leaf is not from SymbolLeaf")
           .That(IsValueType(type) && target().IsLegal(type), "type is ", type,
                 ", expected a legal type")) {
    return Undef(type);
  }
  return lowering_->Wrap(lowering_->dag.FloatingLoad(type, Parts::Only(leaf)));
}

}  // namespace chaindag
