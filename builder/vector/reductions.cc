// Operations across the lanes of a vector.

#include <algorithm>
#include <bit>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

bool AcceptReduction(Lowering& lowering, const char* call, Opcode opcode, Value vector,
                     Value start) {
  const OpcodeInfo& info = InfoOfAny(opcode);
  const CallCheck check = Accept(lowering, {call, opcode});
  check.OpcodeIs(info.has(OpcodeInfo::kBinary), "an opcode marked kBinary")
      .Operand("vector", vector, Types::kVector)
      .Operand("vector", vector, TypesOf(info.signature[0]));
  if (start) check.Operand("start", start, vector.type().element());
  return static_cast<bool>(check);
}

// Whether neither the order nor the grouping of its operands changes the result.
bool IsAssociative(Opcode opcode) {
  return opcode == kAdd || opcode == kMul ||
         InfoOf(opcode).has(OpcodeInfo::kLogic | OpcodeInfo::kMinOrMax);
}

// Looks at all its lanes at once, as the bits of a number.
Value ReduceMask(Lowering& lowering, Opcode opcode, Value mask) {
  Builder& builder = lowering.builder;
  const Value bits = lowering.masks.ToBits(mask, Type::Integer(mask.type().lanes()));
  if (!bits) return {};
  if (opcode == kAdd || opcode == kXor)
    return builder.Resize(kTrunc, builder.Unary(kPopCount, bits), i1);
  const bool needs_any = opcode == kOr || opcode == kUMax || opcode == kSMin;
  return builder.Compare(needs_any ? Cond::kNe : Cond::kEq, bits,
                         builder.Constant(bits.type(), needs_any ? 0 : -1));
}

// Combines the upper half of the lanes with the lower, until one is left.
Value ReduceByHalves(Lowering& lowering, Opcode opcode, Value vector) {
  Builder& builder = lowering.builder;
  if (vector.type().element() == i1) return ReduceMask(lowering, opcode, vector);
  if (!lowering.parts.IsPacked(vector.type()) || !std::has_single_bit(vector.type().lanes()) ||
      HasKnownLanes(lowering, vector)) {
    return {};
  }
  for (unsigned half = vector.type().lanes() / 2; half != 0; half /= 2) {
    // One lane alone would leave its register.
    const unsigned count = std::max(half, 2U);
    const Value low = Subvector(lowering, vector, 0, count);
    const Value high = half > 1 ? Subvector(lowering, vector, half, count)
                                : builder.BuildVector({builder.Lane(vector, 1),
                                                       builder.Undef(vector.type().element())});
    vector = builder.Binary(opcode, low, high);
  }
  return builder.Lane(vector, 0);
}

Value Combine(Lowering& lowering, Opcode opcode, Value vector, Value start, bool in_any_order) {
  Builder& builder = lowering.builder;
  if (const Value all = in_any_order ? ReduceByHalves(lowering, opcode, vector) : Value())
    return start ? builder.Binary(opcode, start, all) : all;
  Value result = start ? start : builder.Lane(vector, 0);
  for (unsigned lane = start ? 0 : 1; lane < vector.type().lanes(); ++lane)
    result = builder.Binary(opcode, result, builder.Lane(vector, lane));
  return result;
}

}  // namespace

Value Builder::Reduce(Opcode opcode, Value vector, Value start) {
  if (!AcceptReduction(*lowering_, "Reduce", opcode, vector, start))
    return Undef(vector.type().element());
  return Combine(*lowering_, opcode, vector, start, IsAssociative(opcode));
}

Value Builder::ReduceInAnyOrder(Opcode opcode, Value vector, Value start) {
  if (!AcceptReduction(*lowering_, "ReduceInAnyOrder", opcode, vector, start))
    return Undef(vector.type().element());
  return Combine(*lowering_, opcode, vector, start,
                 IsAssociative(opcode) || (vector.type().is_float() && Commutes(opcode)));
}

// Like LLVM, this deals the terms out in turn.
Value Builder::PartialSums(Value sums, Value terms) {
  const Type type = sums.type();
  if (!Accept(*lowering_, "PartialSums")
           .Operand("sums", sums, Types::kVector)
           .Operand("terms", terms, Types::kVector)
           .HasType("terms", terms, terms.type().WithElement(type.element())))
    return Undef(type);
  if (lowering_->parts.IsPacked(type) && terms.type().lanes() % type.lanes() == 0) {
    for (unsigned first = 0; first < terms.type().lanes(); first += type.lanes())
      sums = Binary(type.is_float() ? kFAdd : kAdd, sums,
                    Subvector(*lowering_, terms, first, type.lanes()));
    return sums;
  }
  return ForEachLane(*this, type, [&](unsigned first) {
    Value sum = Lane(sums, first);
    for (unsigned lane = first; lane < terms.type().lanes(); lane += type.lanes())
      sum = Binary(type.is_float() ? kFAdd : kAdd, sum, Lane(terms, lane));
    return sum;
  });
}

Value Builder::AsMask(Value vector) {
  if (!Accept(*lowering_, "AsMask")
           .Operand("vector", vector, Types::kVector)
           .Operand("vector", vector, Types::kInteger))
    return Undef(vector.type().WithElement(i1));
  const Value zero = Constant(vector.type(), 0);
  return Compare(Cond::kSlt, lowering_->origins.Note(vector, kCompareLanes, zero, zero), zero);
}

Value Builder::FirstActiveLane(Value vector, Type result) {
  const Type type = vector.type();
  if (!Accept(*lowering_, "FirstActiveLane")
           .Operand("vector", vector, Types::kVector)
           .Operand("vector", vector, Types::kInteger)
           .ValueType("result", result, Types::kScalarInteger))
    return Undef(result);
  const Value active =
      type.element() == i1 ? vector : Compare(Cond::kNe, vector, Constant(type, 0));
  if (const Value bits = lowering_->masks.ToBits(active, Type::Integer(type.lanes())))
    return Resize(kZext, Unary(kCtz, bits), result);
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
