// Float operations for a program that changes the rounding mode, or reads the exception flags.
//
// Arithmetic has no chain, so it could move past a call of fesetround, or be merged with its like
// from before that call. Pinning one operand and the result ties it to its place:
//
//     fesetround ──chain──▶ pin a ──▶ fadd ──▶ pin ──chain──▶ fetestexcept

#include <utility>

#include "lowering.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Lanes that only pad a register could raise exceptions, and packed conversions take short cuts
// that hold only when rounding to nearest.
bool WorksOnWholeRegister(const Target& target, Type type, absl::Span<const Value> operands) {
  for (const Value operand : operands) {
    if (operand.type() != type) return false;
  }
  return target.IsLegal(type);
}

// Whether every machine's compare for it lets a quiet NaN pass.
bool IsAlwaysQuiet(Cond cond) {
  return IsOneOf(cond, Cond::kFOeq, Cond::kFUne, Cond::kFOrd, Cond::kFUno);
}

bool HoldsForNan(Cond cond) {
  using enum Cond;
  return IsOneOf(cond, kFUne, kFUeq, kFUge, kFUgt, kFUle, kFUlt, kFUno);
}

// Machines differ in which compares signal. So those never see a NaN, and one is dealt with apart.
Value CompareScalars(Builder& builder, Cond cond, Value a, Value b, bool signals) {
  b = builder.Pin(b);
  const Type type = a.type();
  const Value zero = builder.ConstantBits(type, {0, 0});
  const Value has_nan = builder.Compare(Cond::kFUno, a, b);
  if (signals) {
    // 0 / 0 is invalid, and 0 / 1 raises nothing.
    const Value divisor =
        builder.Convert(kSintToFp, builder.Resize(kZext, builder.Not(has_nan), i32), type);
    builder.Pin(builder.Binary(kFDiv, zero, divisor));
  }
  if (IsAlwaysQuiet(cond)) return builder.Compare(cond, a, b);
  a = builder.Select(has_nan, zero, a);
  b = builder.Select(has_nan, zero, b);
  const Value holds = builder.Compare(cond, a, b);
  return HoldsForNan(cond) ? builder.Or(holds, has_nan) : builder.And(holds, builder.Not(has_nan));
}

}  // namespace

Value Builder::StrictFloat(Type type, absl::Span<const Value> operands, FloatOperation operation) {
  const CallCheck check = Accept(*lowering_, "StrictFloat");
  check.ValueType("type", type).That(!operands.empty(), "there are no operands");
  for (size_t i = 0; i < operands.size(); ++i) {
    const OperandName name("operands[]", i);
    const Type own = operands[i].type();
    if (check.Operand(name, operands[i]) && own.is_vector())
      check.HasType(name, operands[i], type.WithElement(own.element()));
  }
  if (!check) return Undef(type);
  Values inputs(operands.begin(), operands.end());
  if (type.is_vector() && !WorksOnWholeRegister(target(), type, operands)) {
    return ForEachLane(*this, type, [&](unsigned lane) {
      for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = LaneOrScalar(*this, operands[i], lane);
      return StrictFloat(type.element(), inputs, operation);
    });
  }
  inputs[0] = Pin(inputs[0]);
  const bool outer = std::exchange(lowering_->function.is_strict_float, true);
  const Value result = operation(type, inputs);
  lowering_->function.is_strict_float = outer;
  if (!check.Operand("the operation's result", result, type)) return Undef(type);
  if (type != i1) return Pin(result);
  return Resize(kTrunc, Pin(Resize(kZext, result, i8)), i1);
}

Value Builder::StrictCompare(Cond cond, Value a, Value b, bool signals) {
  const Type type = a.type().WithElement(i1);
  if (!Accept(*lowering_, "StrictCompare")
           .Enumerator("cond", cond, Cond::kFUno)
           .That(IsFloat(cond), "cond is not one for floats")
           .Operand("a", a, Types::kFloat)
           .Operand("b", b, a.type())) {
    return Undef(type);
  }
  return StrictFloat(type, {a, b}, [&](Type /*type*/, absl::Span<const Value> operands) {
    return CompareScalars(*this, cond, operands[0], operands[1], signals);
  });
}

}  // namespace chaindag
