// Taking vectors apart and putting them together. Unless a vector is packed, each lane has parts of
// its own, and with a constant index none of this makes a node.

#include <algorithm>

#include "vector/vector.h"

namespace chaindag {
namespace {

// Whether `index` names the lane, whatever the index's width.
Value Names(Builder& builder, Value index, unsigned lane) {
  if (lane > LowBits(index.type().bits())) return builder.Constant(i1, 0);
  return builder.Compare(Cond::kEq, index, builder.Constant(index.type(), lane));
}

}  // namespace

Value Builder::BuildVector(absl::Span<const Value> lanes) {
  const bool fits = !lanes.empty() && lanes.size() <= Type::kMaxLanes && lanes[0] &&
                    std::ranges::all_of(lanes, [&](Value lane) {
                      return lane.type() == lanes[0].type().element();
                    });
  if (!fits) {
    Fail("BuildVector needs scalars of one type");
    return {};
  }
  absl::InlinedVector<ValueId, 16> parts;
  for (const Value lane : lanes) {
    for (const ValueId part : PartsOf(lane)) parts.push_back(part);
  }
  const Type type = Type::Vector(lanes[0].type(), lanes.size());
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
  if (value.type() == type) return value;
  if (value.type() == type.element() && IsValueType(type))
    return ForEachLane(*this, type, [&](unsigned /*lane*/) { return value; });
  Fail("Splat needs a value of the type, or of its elements");
  return Undef(type);
}

Value Builder::Lane(Value vector, unsigned lane) {
  const Type element = vector.type().element();
  if (!vector.type().is_vector()) Fail("Lane needs a vector");
  if (!vector.type().is_vector() || lane >= vector.type().lanes()) return Undef(element);
  if (const Type part = lowering_->parts.LayoutOf(vector.type()).part; part.is_vector()) {
    const ValueId packed = Parts::Only(lowering_->parts.Slice(vector, lane / part.lanes(), part));
    return Parts::Single(element, lowering_->vectors.Unpack(packed, lane % part.lanes()));
  }
  return lowering_->parts.Slice(vector, lane * lowering_->parts.LayoutOf(element).count, element);
}

Value Builder::ExtractElement(Value vector, Value index) {
  const Type type = vector.type();
  if (!lowering_->Accept(type.is_vector() && IsScalarInteger(index.type()), "ExtractElement")) {
    return Undef(type.element());
  }
  if (const std::optional<int64_t> constant = lowering_->AsConstant(index)) {
    return Lane(vector, std::min<uint64_t>(*constant & LowBits(index.type().bits()), type.lanes()));
  }
  Value chosen = Lane(vector, 0);
  for (unsigned lane = 1; lane < type.lanes(); ++lane) {
    chosen = Select(Names(*this, index, lane), Lane(vector, lane), chosen);
  }
  return chosen;
}

Value Builder::InsertElement(Value vector, Value element, Value index) {
  const Type type = vector.type();
  const bool fits =
      type.is_vector() && element.type() == type.element() && IsScalarInteger(index.type());
  if (!lowering_->Accept(fits, "InsertElement")) return Undef(type);
  const std::optional<int64_t> constant = lowering_->AsConstant(index);
  return ForEachLane(*this, type, [&](unsigned lane) {
    if (!constant) return Select(Names(*this, index, lane), element, Lane(vector, lane));
    return (*constant & LowBits(index.type().bits())) == lane ? element : Lane(vector, lane);
  });
}

}  // namespace chaindag
