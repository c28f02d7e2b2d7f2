// Questions about a float's class, and about the rounding mode.

#include "scalar/float_formats.h"

namespace chaindag {
namespace {

using enum Opcode;
using llvm::APFloat;
using llvm::APInt;

static_assert(FloatClass::kSignalingNan == llvm::fcSNan &&
              FloatClass::kNegativeZero == llvm::fcNegZero &&
              FloatClass::kPositiveInfinity == llvm::fcPosInf);

// Read as an unsigned integer, a float passes through the classes in order, once for each sign. So
// each run of wanted classes is one range check.
Value ByRangeChecks(Builder& builder, Value value, llvm::FPClassTest classes) {
  const llvm::fltSemantics& semantics = SemanticsOf(value.type());
  const unsigned width = value.type().element_bits();
  const APInt infinity = APFloat::getInf(semantics).bitcastToAPInt();
  const APInt starts[] = {APInt(width, 0),
                          APInt(width, 1),
                          APFloat::getSmallestNormalized(semantics).bitcastToAPInt(),
                          infinity,
                          infinity + 1,
                          APFloat::getQNaN(semantics).bitcastToAPInt(),
                          APInt::getSignMask(width)};
  constexpr llvm::FPClassTest kClasses[] = {llvm::fcZero, llvm::fcSubnormal, llvm::fcNormal,
                                            llvm::fcInf,  llvm::fcSNan,      llvm::fcQNan};

  Value bits = BitsOf(builder, value);
  const Type type = bits.type();
  const bool ignores_sign = llvm::fneg(classes) == classes;
  if (ignores_sign) bits = builder.And(bits, ConstantOf(builder, type, ~APInt::getSignMask(width)));
  Value result = builder.Constant(type.WithElement(i1), 0);
  for (const bool negative : {false, true}) {
    if (negative && ignores_sign) break;
    const llvm::FPClassTest wanted = classes & ~(negative ? llvm::fcPositive : llvm::fcNegative);
    for (size_t first = 0, end = 0; first < std::size(kClasses); first = ++end) {
      while (end < std::size(kClasses) && (wanted & kClasses[end]) != llvm::fcNone) ++end;
      if (end == first) continue;
      APInt start = starts[first];
      start.setBitVal(width - 1, negative);
      const Value distance = builder.Sub(bits, ConstantOf(builder, type, start));
      const Value length = ConstantOf(builder, type, starts[end] - starts[first]);
      result = builder.Or(result, builder.Compare(Cond::kUlt, distance, length));
    }
  }
  return result;
}

}  // namespace

Value Builder::IsInClass(Value value, uint32_t classes) {
  if (!Accept(*lowering_, "IsInClass")
           .Operand("value", value, Types::kFloat)
           .That(classes <= llvm::fcAllFlags, "classes has bits that are no FloatClass"))
    return Undef(value.type().WithElement(i1));
  return ByRangeChecks(*this, value, static_cast<llvm::FPClassTest>(classes));
}

// Only a signalling NaN has another form, and arithmetic on it gives that.
Value Builder::Canonicalize(Value value) {
  if (!Accept(*lowering_, "Canonicalize").Operand("value", value, Types::kFloat)) return value;
  const Value quiet = Binary(kFAdd, value, value);
  return Select(Compare(Cond::kFUno, value, value), quiet, value);
}

// Seeing how three sums round needs no knowledge of the machine. The volatile accesses keep them
// between the calls that may change the mode.
Value Builder::RoundingMode() {
  if (!Accept(*lowering_, "RoundingMode")) return Undef(i32);
  const OperationScope own_accesses(lowering_->function);
  const Value slot = Alloca(4, 4).address;
  const auto pinned = [&](Value value) {
    Store(value, slot, Volatile());
    return Load(value.type(), slot, Volatile());
  };
  const Value tiny = pinned(ConstantOf(*this, f32, APFloat(0x1p-40F)));
  Value mode = Constant(i32, static_cast<int>(llvm::RoundingMode::NearestTiesToEven));
  const auto try_sum = [&](float start, Opcode opcode, llvm::RoundingMode if_changed) {
    const Value before = ConstantOf(*this, f32, APFloat(start));
    const Value changed = Compare(Cond::kFOne, Binary(opcode, before, tiny), before);
    mode = Select(changed, Constant(i32, static_cast<int>(if_changed)), mode);
  };
  // Rounding down changes the first sum as well, so the later answers overrule it.
  try_sum(1, kFSub, llvm::RoundingMode::TowardZero);
  try_sum(-1, kFSub, llvm::RoundingMode::TowardNegative);
  try_sum(1, kFAdd, llvm::RoundingMode::TowardPositive);
  return pinned(mode);
}

}  // namespace chaindag
