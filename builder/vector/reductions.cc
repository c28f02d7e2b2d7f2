// Operations across the lanes of a vector. Each takes the lanes one by one.

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

bool IsMaskFor(Value mask, Value vector) {
  return vector.type().is_vector() && mask.type() == vector.type().WithElement(i1);
}

}  // namespace

Value Builder::Reduce(Opcode opcode, Value vector, Value start) {
  const Type type = vector.type();
  const bool fits = type.is_vector() && InfoOf(opcode).has(OpcodeInfo::kBinary) &&
                    FitsSignature(opcode, {type, type, type}) &&
                    (!start || start.type() == type.element());
  if (!lowering_->Accept(fits, "Reduce")) return Undef(type.element());
  Value result = start ? start : Lane(vector, 0);
  for (unsigned lane = start ? 0 : 1; lane < type.lanes(); ++lane)
    result = Binary(opcode, result, Lane(vector, lane));
  return result;
}

// Like LLVM, this deals the terms out in turn.
Value Builder::PartialSums(Value sums, Value terms) {
  const Type type = sums.type();
  const bool fits =
      type.is_vector() && terms.type().is_vector() && type.element() == terms.type().element();
  if (!lowering_->Accept(fits, "PartialSums")) return Undef(type);
  return ForEachLane(*this, type, [&](unsigned first) {
    Value sum = Lane(sums, first);
    for (unsigned lane = first; lane < terms.type().lanes(); lane += type.lanes())
      sum = Binary(type.is_float() ? kFAdd : kAdd, sum, Lane(terms, lane));
    return sum;
  });
}

Value Builder::FirstActiveLane(Value vector, Type result) {
  const Type type = vector.type();
  const bool fits = type.is_vector() && type.is_integer() && IsScalarInteger(result);
  if (!lowering_->Accept(fits, "FirstActiveLane")) return Undef(result);
  const Value active = Compare(Cond::kNe, vector, Constant(type, 0));
  Value index = Constant(result, type.lanes());
  for (unsigned lane = type.lanes(); lane-- > 0;)
    index = Select(Lane(active, lane), Constant(result, lane), index);
  return index;
}

Value Builder::LastActiveValue(Value vector, Value mask, Value otherwise) {
  const Type element = vector.type().element();
  if (!lowering_->Accept(IsMaskFor(mask, vector) && otherwise.type() == element, "LastActiveValue"))
    return Undef(element);
  for (unsigned lane = 0; lane < vector.type().lanes(); ++lane) {
    const Value active = Lane(mask, lane);
    otherwise = Select(active, Lane(vector, lane), otherwise);
  }
  return otherwise;
}

Value Builder::ActiveLaneMask(Value base, Value limit, Type mask) {
  const Type type = base.type();
  const bool fits =
      IsScalarInteger(type) && type == limit.type() && mask.is_vector() && mask.element() == i1;
  if (!lowering_->Accept(fits, "ActiveLaneMask")) return Undef(mask);
  const Value remaining = Binary(kUSubSat, limit, base);
  return ForEachLane(*this, mask, [&](unsigned lane) {
    if (lane > LowBits(type.bits())) return Constant(i1, 0);
    return Compare(Cond::kUgt, remaining, Constant(type, lane));
  });
}

}  // namespace chaindag
