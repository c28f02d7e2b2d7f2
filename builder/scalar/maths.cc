// Float operations of the C maths library, and others like them: by an instruction where one has a
// pattern, and otherwise mostly by a call.

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "request_scope.h"
#include "scalar/float_formats.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

Value ToSingle(Builder& builder, Value halves) {
  return builder.Convert(kFpExtend, halves, halves.type().WithElement(f32));
}

bool AcceptProduct(Lowering& lowering, const char* call, Value a, Value b, Value addend) {
  return static_cast<bool>(Accept(lowering, call)
                               .Operand("a", a, Types::kFloat)
                               .Operand("b", b, a.type())
                               .Operand("addend", addend, a.type()));
}

// None if the machine has no such instruction.
Value FuseByInstruction(Lowering& lowering, Value a, Value b, Value addend) {
  const Type type = a.type();
  if (const Value packed = PackedNodes(lowering, kFma, type, {a, b, addend})) return packed;
  if (!lowering.IsLegal(kFma, type.element())) return {};
  return ForEachScalar(lowering.builder, type, [&](unsigned lane) {
    PartList operands;
    for (const Value operand : {a, b, addend})
      operands.push_back(Parts::Only(LaneOrScalar(lowering.builder, operand, lane)));
    return lowering.Wrap(lowering.dag.Add(kFma, {type.element()}, operands));
  });
}

// It writes the exponent to `slot`.
Value CallFrexp(Lowering& lowering, Value value, Value slot) {
  const RequestScope request(
      lowering, [] { return CallRequest({.synchronizes = false, .may_not_return = false}); });
  return LibraryCall(lowering, absl::StrCat("frexp", lowering.hooks.MathSuffix(value.type())),
                     value.type(), {value, slot},
                     {.reads = true, .writes = true, .may_trap = true});
}

}  // namespace

Value Builder::MathCall(absl::string_view name, Type result, absl::Span<const Value> arguments) {
  const CallCheck check = Accept(*lowering_, "MathCall");
  check.That(!name.empty(), "name is empty")
      .That(!arguments.empty(), "there are no arguments")
      .ValueType("result", result);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const OperandName argument("arguments[]", i);
    const Type type = arguments[i].type();
    check.Operand(argument, arguments[i], i == 0 ? Types::kFloat : Types::kAny);
    if (type.is_vector()) check.HasType(argument, arguments[i], result.WithElement(type.element()));
    check.That(!type.is_integer() || type.element() == lowering_->c_int(), argument, " has type ",
               type, ", but ", name, " takes an int, which is ", lowering_->c_int());
  }
  if (!check) return Undef(result);
  if (result.is_vector()) {
    return ForEachLane(*this, result, [&](unsigned lane) {
      Values scalars(arguments.begin(), arguments.end());
      for (Value& argument : scalars) argument = LaneOrScalar(*this, argument, lane);
      return MathCall(name, result.element(), scalars);
    });
  }
  const Type type = arguments[0].type();
  if (type == f16) {
    // Rounding twice does no harm if the wider type has enough bits. A fused product needs more.
    const Type wide = name == "fma" ? f64 : f32;
    Values widened;
    for (const Value argument : arguments)
      widened.push_back(argument.type() == f16 ? Convert(kFpExtend, argument, wide) : argument);
    return Convert(kFpRound, MathCall(name, result == f16 ? wide : result, widened), result);
  }
  const absl::string_view suffix = lowering_->hooks.MathSuffix(type);
  return LibraryCall(*lowering_, absl::StrCat(name, suffix), result, arguments);
}

Value Builder::FusedMultiplyAdd(Value a, Value b, Value addend) {
  if (!AcceptProduct(*lowering_, "FusedMultiplyAdd", a, b, addend)) return Undef(a.type());
  if (lowering_->custom.Lowers(kFma)) {
    if (const auto own = lowering_->custom.Lower({kFma, a.type(), {a, b, addend}})) return *own;
  }
  if (const Value fused = FuseByInstruction(*lowering_, a, b, addend)) return fused;
  return MathCall("fma", a.type(), {a, b, addend});
}

Value Builder::MultiplyAdd(Value a, Value b, Value addend) {
  if (!AcceptProduct(*lowering_, "MultiplyAdd", a, b, addend)) return Undef(a.type());
  if (lowering_->hooks.FusesMultiplyAdd()) {
    if (const Value fused = FuseByInstruction(*lowering_, a, b, addend)) return fused;
  }
  return Binary(kFAdd, Binary(kFMul, a, b), addend);
}

Value Builder::IntegerPower(Value base, Value exponent) {
  const Type type = base.type();
  const Type power = exponent.type();
  if (!Accept(*lowering_, "IntegerPower")
           .Operand("base", base, Types::kFloat)
           .Operand("exponent", exponent, Types::kInteger)
           .HasType("exponent", exponent,
                    power.is_vector() ? type.WithElement(power.element()) : power)
           .That(power.element_bits() <= lowering_->c_int().bits(), "exponent has type ", power,
                 ", but must fit an int, which is ", lowering_->c_int()))
    return Undef(type);
  if (type.element() == f16)
    return Convert(kFpRound, IntegerPower(ToSingle(*this, base), exponent), type);
  const std::string name = absl::StrCat("__powi", ModeName(type.element()), "2");
  exponent = Resize(kSext, exponent, power.WithElement(lowering_->c_int()));
  return ForEachScalar(*this, type, [&](unsigned lane) {
    return LibraryCall(*lowering_, name, type.element(),
                       {LaneOrScalar(*this, base, lane), LaneOrScalar(*this, exponent, lane)});
  });
}

std::pair<Value, Value> Builder::SplitFraction(Value value) {
  const Type type = value.type();
  if (!Accept(*lowering_, "SplitFraction").Operand("value", value, Types::kFloat))
    return {value, value};
  const Value whole = Unary(kFTrunc, value);
  const Value zero = ConstantOf(*this, type, llvm::APFloat::getZero(SemanticsOf(type)));
  // An infinity has no fraction, though the difference is a NaN.
  const Value difference = Binary(kFSub, value, whole);
  const Value fraction = Select(Compare(Cond::kFOeq, value, whole), zero, difference);
  return {Binary(kFCopySign, fraction, value), whole};
}

std::pair<Value, Value> Builder::SplitExponent(Value value, Type exponent_type) {
  const Type type = value.type();
  if (!Accept(*lowering_, "SplitExponent")
           .Operand("value", value, Types::kFloat)
           .ValueType("exponent_type", exponent_type, Types::kInteger)
           .ShapedLike("exponent_type", exponent_type, type))
    return {value, Undef(exponent_type)};
  if (type.element() == f16) {
    const auto [fraction, exponent] = SplitExponent(ToSingle(*this, value), exponent_type);
    return {Convert(kFpRound, fraction, type), exponent};
  }
  const OperationScope own_accesses(lowering_->function);
  const Type c_int = lowering_->c_int();
  const Value slot = Alloca(c_int.bytes(), c_int.bytes()).address;
  Values exponents;
  const Value fractions = ForEachScalar(*this, type, [&](unsigned lane) {
    const Value fraction = CallFrexp(*lowering_, LaneOrScalar(*this, value, lane), slot);
    exponents.push_back(Resize(kSext, Load(c_int, slot), exponent_type.element()));
    return fraction;
  });
  return {fractions, type.is_vector() ? BuildVector(exponents) : exponents[0]};
}

}  // namespace chaindag
