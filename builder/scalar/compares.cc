// Compares and selects.

#include "scalar/scalar.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Signed order needs sign extension. For the rest either kind serves, so take one that is free.
Opcode ExtensionFor(Lowering& lowering, Cond cond, Value a, Value b) {
  if (IsSigned(cond)) return kSext;
  KnownBits& known = lowering.nodes.known();
  const unsigned bits = a.type().bits();
  const bool sign_extended =
      known.SignedWidth(Parts::Only(a)) <= bits && known.SignedWidth(Parts::Only(b)) <= bits;
  return sign_extended && !known.FitsUnsigned(Parts::Only(a), bits) ? kSext : kZext;
}

// A select between booleans, one of them constant, is logic. Branches can take that apart.
Value SelectAsLogic(Lowering& lowering, Value condition, Value if_true, Value if_false) {
  Builder& builder = lowering.builder;
  if (const std::optional<int64_t> constant = lowering.AsConstant(if_false)) {
    return *constant == 0 ? builder.And(condition, if_true)
                          : builder.Or(builder.Not(condition), if_true);
  }
  if (const std::optional<int64_t> constant = lowering.AsConstant(if_true)) {
    return *constant == 0 ? builder.And(builder.Not(condition), if_false)
                          : builder.Or(condition, if_false);
  }
  return {};
}

Value SelectEachLane(Lowering& lowering, Value mask, Value if_true, Value if_false) {
  if (const Value packed = lowering.masks.Select(mask, if_true, if_false)) return packed;
  Builder& builder = lowering.builder;
  if (if_true.type() == mask.type()) {
    // As logic, the result remembers its compares.
    if (lowering.masks.IsAll(if_false, 0)) return builder.And(mask, if_true);
    if (lowering.masks.IsAll(if_true, 1)) return builder.Or(mask, if_false);
    if (lowering.masks.HasRecipe(if_true) || lowering.masks.HasRecipe(if_false)) {
      const Value chosen = builder.And(mask, if_true);
      return builder.Or(chosen, builder.And(builder.Not(mask), if_false));
    }
  }
  return ForEachLane(builder, mask.type(), [&](unsigned lane) {
    const Value chosen = builder.Lane(if_true, lane);
    const Value other = builder.Lane(if_false, lane);
    return builder.Select(builder.Lane(mask, lane), chosen, other);
  });
}

}  // namespace

Value Builder::Compare(Cond cond, Value a, Value b) {
  const Type type = a.type();
  if (!Accept(*lowering_, "Compare")
           .That(IsInteger(cond) || (IsFloat(cond) && cond <= Cond::kFUno),
                 "cond is no condition that compares")
           .Operand("a", a, IsInteger(cond) ? Types::kInteger : Types::kFloat)
           .Operand("b", b, type)) {
    return Undef(type.WithElement(i1));
  }
  if (lowering_->custom.Lowers(kSetCC)) {
    if (const auto own = lowering_->custom.Lower({kSetCC, type.WithElement(i1), {a, b}, cond}))
      return *own;
  }
  if (type.is_vector()) {
    const Value mask = ForEachLane(*this, type, [&](unsigned lane) {
      const Value left = Lane(a, lane);
      return Compare(cond, left, Lane(b, lane));
    });
    return lowering_->masks.NoteCompare(mask, cond, a, b);
  }
  if (type.is_float()) return FloatCompare(*lowering_, cond, a, b);
  if (!Parts::IsSingle(a)) return WideCompare(*lowering_, cond, a, b);
  if (dag().TypeOf(Parts::Only(a)) != type) {
    const Opcode extension = ExtensionFor(*lowering_, cond, a, b);
    a = lowering_->Filled(extension, a);
    b = lowering_->Filled(extension, b);
  }
  return lowering_->parts.Single(i1,
                                 lowering_->nodes.Compare(cond, Parts::Only(a), Parts::Only(b)));
}

Value Builder::ThreeWayCompare(bool is_signed, Value a, Value b, Type result) {
  if (!Accept(*lowering_, "ThreeWayCompare")
           .Operand("a", a, Types::kInteger)
           .Operand("b", b, a.type())
           .ValueType("result", result, Types::kInteger)
           .ShapedLike("result", result, a.type())
           .That(result.element() != i1, "result is ", result, ", expected at least two bits"))
    return Undef(result);
  const auto holds = [&](Cond cond) { return Convert(kZext, Compare(cond, a, b), result); };
  const Value greater = holds(is_signed ? Cond::kSgt : Cond::kUgt);
  return Sub(greater, holds(is_signed ? Cond::kSlt : Cond::kUlt));
}

Value Builder::Select(Value condition, Value if_true, Value if_false) {
  const Type type = if_true.type();
  if (!Accept(*lowering_, "Select")
           .Operand("if_true", if_true)
           .Operand("if_false", if_false, type)
           .Operand("condition", condition,
                    condition.type().is_vector() ? type.WithElement(i1) : i1))
    return Undef(type);
  if (lowering_->custom.Lowers(kSelectCC)) {
    if (const auto own = lowering_->custom.Lower({kSelectCC, type, {condition, if_true, if_false}}))
      return *own;
  }
  if (condition.type().is_vector()) return SelectEachLane(*lowering_, condition, if_true, if_false);
  if (const std::optional<int64_t> constant = lowering_->AsConstant(condition)) {
    return *constant != 0 ? if_true : if_false;
  }
  if (type == i1) {
    if (const Value logic = SelectAsLogic(*lowering_, condition, if_true, if_false)) return logic;
  }
  const bool is_mask =
      type.is_vector() && type.element() == i1 &&
      (lowering_->masks.HasRecipe(if_true) || lowering_->masks.HasRecipe(if_false));
  if (is_mask || (lowering_->parts.IsPacked(type) &&
                  !target().IsLegal(kSelectCC, lowering_->parts.LayoutOf(type).part))) {
    return Select(ForEachLane(*this, type, [&](unsigned) { return condition; }), if_true, if_false);
  }
  const Test test = lowering_->nodes.TestOf(Parts::Only(condition));
  PartList parts = PartsOf(if_true);
  const PartList others = PartsOf(if_false);
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = lowering_->nodes.Select(test, parts[i], others[i]);
  return lowering_->parts.Join(type, parts);
}

}  // namespace chaindag
