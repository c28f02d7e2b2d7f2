// Operations across the lanes of a vector. Each takes the lanes one by one.

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

}  // namespace

Value Builder::Reduce(Opcode opcode, Value vector, Value start) {
  const Type type = vector.type();
  const OpcodeInfo& info = InfoOfAny(opcode);
  const CallCheck check = Accept(*lowering_, {"Reduce", opcode});
  check.OpcodeIs(info.has(OpcodeInfo::kBinary), "an opcode marked kBinary")
      .Operand("vector", vector, Types::kVector)
      .Operand("vector", vector, TypesOf(info.signature[0]));
  if (start) check.Operand("start", start, type.element());
  if (!check) return Undef(type.element());
  Value result = start ? start : Lane(vector, 0);
  for (unsigned lane = start ? 0 : 1; lane < type.lanes(); ++lane)
    result = Binary(opcode, result, Lane(vector, lane));
  return result;
}

// Like LLVM, this deals the terms out in turn.
Value Builder::PartialSums(Value sums, Value terms) {
  const Type type = sums.type();
  if (!Accept(*lowering_, "PartialSums")
           .Operand("sums", sums, Types::kVector)
           .Operand("terms", terms, Types::kVector)
           .HasType("terms", terms, terms.type().WithElement(type.element())))
    return Undef(type);
  return ForEachLane(*this, type, [&](unsigned first) {
    Value sum = Lane(sums, first);
    for (unsigned lane = first; lane < terms.type().lanes(); lane += type.lanes())
      sum = Binary(type.is_float() ? kFAdd : kAdd, sum, Lane(terms, lane));
    return sum;
  });
}

Value Builder::FirstActiveLane(Value vector, Type result) {
  const Type type = vector.type();
  if (!Accept(*lowering_, "FirstActiveLane")
           .Operand("vector", vector, Types::kVector)
           .Operand("vector", vector, Types::kInteger)
           .ValueType("result", result, Types::kScalarInteger))
    return Undef(result);
  const Value active = Compare(Cond::kNe, vector, Constant(type, 0));
  Value index = Constant(result, type.lanes());
  for (unsigned lane = type.lanes(); lane-- > 0;)
    index = Select(Lane(active, lane), Constant(result, lane), index);
  return index;
}

Value Builder::LastActiveValue(Value vector, Value mask, Value otherwise) {
  const Type element = vector.type().element();
  if (!Accept(*lowering_, "LastActiveValue")
           .Operand("vector", vector, Types::kVector)
           .Operand("mask", mask, vector.type().WithElement(i1))
           .Operand("otherwise", otherwise, element))
    return Undef(element);
  for (unsigned lane = 0; lane < vector.type().lanes(); ++lane) {
    const Value active = Lane(mask, lane);
    otherwise = Select(active, Lane(vector, lane), otherwise);
  }
  return otherwise;
}

Value Builder::ActiveLaneMask(Value base, Value limit, Type mask) {
  const Type type = base.type();
  if (!Accept(*lowering_, "ActiveLaneMask")
           .Operand("base", base, Types::kScalarInteger)
           .Operand("limit", limit, type)
           .ValueType("mask", mask, Types::kVector)
           .That(mask.element() == i1, "mask is ", mask, ", expected ", mask.WithElement(i1)))
    return Undef(mask);
  const Value remaining = Binary(kUSubSat, limit, base);
  return ForEachLane(*this, mask, [&](unsigned lane) {
    if (lane > LowBits(type.bits())) return Constant(i1, 0);
    return Compare(Cond::kUgt, remaining, Constant(type, lane));
  });
}

}  // namespace chaindag
