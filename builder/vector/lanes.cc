// Taking vectors apart and putting them together. Unless a vector is packed, each lane has parts of
// its own, and with a constant index none of this makes a node.

#include <algorithm>
#include <bit>

#include "vector/vector.h"

namespace chaindag {
namespace {

// Whether `index` names the lane, whatever the index's width.
Value Names(Builder& builder, Value index, unsigned lane) {
  if (lane > LowBits(index.type().bits())) return builder.Constant(i1, 0);
  return builder.Compare(Cond::kEq, index, builder.Constant(index.type(), lane));
}

// A packed vector's copy on the stack, where an index that is not constant can reach a lane.
class StackCopy {
 public:
  static bool Serves(const Lowering& lowering, Type type) {
    return lowering.parts.IsPacked(type) && type.lanes() > 2;
  }

  StackCopy(Lowering& lowering, Value vector)
      : builder_(lowering.builder),
        own_accesses_(lowering.function),
        type_(vector.type()),
        access_{.align = std::min(std::bit_floor(type_.bytes()),
                                  lowering.target.convention().stack_align)},
        slot_(builder_.Alloca(type_.bytes(), access_.align).address) {
    builder_.Store(vector, slot_, access_);
  }

  // An index past the end must still stay within the slot.
  Value AddressOf(Value index) {
    index = builder_.Resize(Opcode::kZext, index, slot_.type());
    index = builder_.Binary(std::has_single_bit(type_.lanes()) ? Opcode::kAnd : Opcode::kUMin,
                            index, type_.lanes() - 1);
    return builder_.Add(slot_, builder_.Binary(Opcode::kMul, index, type_.element().bytes()));
  }
  Value Reload() { return builder_.Load(type_, slot_, access_); }

 private:
  Builder& builder_;
  const OperationScope own_accesses_;
  const Type type_;
  const Access access_;
  const Value slot_;
};

}  // namespace

Value Builder::BuildVector(absl::Span<const Value> lanes) {
  const CallCheck check(*lowering_, "BuildVector");
  if (lanes.empty() || lanes.size() > Type::kMaxLanes) {
    check.That(false, "the number of lanes is ", lanes.size(), ", expected 1 to ", Type::kMaxLanes);
    return {};
  }
  const Type type = Type::Vector(lanes[0].type(), lanes.size());
  check.Operand("lanes[]", lanes[0], Types::kScalar);
  for (size_t i = 1; i < lanes.size(); ++i) check.Operand({"lanes[]", i}, lanes[i], type.element());
  if (!check) return Undef(type);
  absl::InlinedVector<ValueId, 16> parts;
  for (const Value lane : lanes) {
    for (const ValueId part : lowering_->parts.Split(lane)) parts.push_back(part);
  }
  const Type part = lowering_->parts.LayoutOf(type).part;
  if (!part.is_vector()) return lowering_->parts.Join(type, parts);
  PartList packed;
  for (size_t first = 0; first < parts.size(); first += part.lanes()) {
    packed.push_back(
        lowering_->vectors.Pack(part, absl::MakeConstSpan(parts).subspan(first, part.lanes())));
  }
  return lowering_->parts.Join(type, packed);
}

Value Builder::Splat(Type type, Value value) {
  const CallCheck check(*lowering_, "Splat");
  if (value.type() == type) return check.Used("value", value) ? value : Undef(type);
  if (!check.ValueType("type", type).Operand("value", value, type.element())) return Undef(type);
  return ForEachLane(*this, type, [&](unsigned /*lane*/) { return value; });
}

// Only the part that holds the lane counts as used, or a walk over the lanes would be quadratic.
Value Builder::Lane(Value vector, unsigned lane) {
  const Type element = vector.type().element();
  const CallCheck check(*lowering_, "Lane");
  check.Owned("vector", vector);
  if (!vector.type().is_vector()) check.Operand("vector", vector, Types::kVector);
  if (!check || lane >= vector.type().lanes()) return Undef(element);
  if (const Type part = lowering_->parts.LayoutOf(vector.type()).part; part.is_vector()) {
    const Value holder = lowering_->parts.Slice(vector, lane / part.lanes(), part);
    check.Used("vector", holder);
    const ValueId packed = Parts::Only(holder);
    return lowering_->parts.Single(element, lowering_->vectors.Unpack(packed, lane % part.lanes()));
  }
  return lowering_->parts.Slice(vector, lane * lowering_->parts.LayoutOf(element).count, element);
}

Value Builder::ExtractElement(Value vector, Value index) {
  const Type type = vector.type();
  if (!Accept(*lowering_, "ExtractElement")
           .Operand("vector", vector, Types::kVector)
           .Operand("index", index, Types::kScalarInteger)) {
    return Undef(type.element());
  }
  if (const std::optional<int64_t> constant = lowering_->AsConstant(index)) {
    return Lane(vector, std::min<uint64_t>(*constant & LowBits(index.type().bits()), type.lanes()));
  }
  if (StackCopy::Serves(*lowering_, type)) {
    StackCopy copy(*lowering_, vector);
    return Load(type.element(), copy.AddressOf(index));
  }
  Value chosen = Lane(vector, 0);
  for (unsigned lane = 1; lane < type.lanes(); ++lane) {
    const Value candidate = Lane(vector, lane);
    chosen = Select(Names(*this, index, lane), candidate, chosen);
  }
  return chosen;
}

Value Builder::InsertElement(Value vector, Value element, Value index) {
  const Type type = vector.type();
  if (!Accept(*lowering_, "InsertElement")
           .Operand("vector", vector, Types::kVector)
           .Operand("element", element, type.element())
           .Operand("index", index, Types::kScalarInteger))
    return Undef(type);
  const std::optional<int64_t> constant = lowering_->AsConstant(index);
  if (!constant && StackCopy::Serves(*lowering_, type)) {
    StackCopy copy(*lowering_, vector);
    Store(element, copy.AddressOf(index));
    return copy.Reload();
  }
  return ForEachLane(*this, type, [&](unsigned lane) {
    if (constant && (*constant & LowBits(index.type().bits())) == lane) return element;
    const Value old = Lane(vector, lane);
    return constant ? old : Select(Names(*this, index, lane), element, old);
  });
}

}  // namespace chaindag
