// Float arithmetic and compares: by an instruction, on the bits, or by a library call.

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

// The sign bit alone, or every bit but that one.
Value SignBit(Builder& builder, Type type, bool inverted) {
  std::array<uint64_t, 2> words = {0, 0};
  words[(type.bits() - 1) / 64] = uint64_t{1} << (type.bits() - 1) % 64;
  for (uint64_t& word : words) word = inverted ? ~word : word;
  return builder.ConstantBits(type, words);
}

// kFAnd, kFOr or kFXor.
Value Bitwise(Lowering& lowering, Opcode opcode, Value a, Value b) {
  const Type type = a.type();
  if (lowering.IsLegal(opcode, type)) {
    return lowering.Wrap(lowering.dag.Add(opcode, {type}, {Parts::Only(a), Parts::Only(b)}));
  }
  Builder& builder = lowering.builder;
  const Value left = builder.Convert(kBitcast, a, Type::Integer(type.bits()));
  const Value right = builder.Convert(kBitcast, b, Type::Integer(type.bits()));
  const Opcode on_integers = opcode == kFAnd ? kAnd : opcode == kFOr ? kOr : kXor;
  return builder.Convert(kBitcast, builder.Binary(on_integers, left, right), type);
}

// Half precision is computed in single, which has enough bits that rounding twice does no harm.
Value Widened(Builder& builder, Value value) {
  return value.type() == f16 ? builder.Convert(kFpExtend, value, f32) : value;
}

// Each library function is exact for one ordered condition, and so for its inverse.
Value CompareByCall(Lowering& lowering, Cond cond, Value a, Value b) {
  struct Function {
    Cond cond;
    const char* name;
    Cond against_zero;
  };
  static constexpr Function kFunctions[] = {
      {Cond::kFOeq, "eq", Cond::kEq},  {Cond::kFOlt, "lt", Cond::kSlt},
      {Cond::kFOle, "le", Cond::kSle}, {Cond::kFOgt, "gt", Cond::kSgt},
      {Cond::kFOge, "ge", Cond::kSge}, {Cond::kFOrd, "unord", Cond::kEq}};
  Builder& builder = lowering.builder;
  for (const Function& function : kFunctions) {
    if (cond != function.cond && cond != Inverse(function.cond)) continue;
    const std::string predicate = absl::StrCat("is", function.name, ModeName(a.type()));
    if (lowering.target.NamesLibcall(predicate)) {
      const Value holds = LibraryCall(lowering, predicate, lowering.c_int(), {a, b});
      const bool is_asked = cond == (function.cond == Cond::kFOrd ? Cond::kFUno : function.cond);
      return builder.Compare(is_asked ? Cond::kNe : Cond::kEq, holds,
                             builder.Constant(holds.type(), 0));
    }
    const Value answer =
        LibraryCall(lowering, absl::StrCat("__", function.name, ModeName(a.type()), "2"),
                    lowering.hooks.FloatCompareType(lowering.c_int()), {a, b});
    return builder.Compare(
        cond == function.cond ? function.against_zero : Inverse(function.against_zero), answer,
        builder.Constant(answer.type(), 0));
  }
  const Value equal = CompareByCall(lowering, Cond::kFOeq, a, b);
  const Value equal_or_nan = builder.Or(equal, CompareByCall(lowering, Cond::kFUno, a, b));
  return cond == Cond::kFUeq ? equal_or_nan : builder.Not(equal_or_nan);
}

// None if the machine can test it neither way round.
Value CompareByFlags(Lowering& lowering, Cond cond, Value a, Value b) {
  if (!lowering.target.Has(cond)) {
    std::swap(a, b);
    cond = Swapped(cond);
    if (!lowering.target.Has(cond)) return {};
  }
  const ValueId flags = lowering.dag.Add(kCmpF, {Type::Flags()}, {Parts::Only(a), Parts::Only(b)});
  return lowering.parts.Single(i1, lowering.nodes.SetCC({cond, flags}));
}

}  // namespace

Value FloatBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  if (lowering.IsLegal(opcode, type)) {
    return lowering.Wrap(lowering.dag.Add(opcode, {type}, {Parts::Only(a), Parts::Only(b)}));
  }
  if (IsFloatExtreme(opcode)) return ExpandFloatExtreme(builder, opcode, a, b);
  if (opcode == kFRem) return builder.MathCall("fmod", type, {a, b});
  if (opcode == kFCopySign) {
    const Value sign = Bitwise(lowering, kFAnd, b, SignBit(builder, type, false));
    return Bitwise(lowering, kFOr, builder.Unary(kFAbs, a), sign);
  }
  if (type == f16) {
    const Value left = Widened(builder, a);
    return builder.Convert(kFpRound, builder.Binary(opcode, left, Widened(builder, b)), type);
  }
  // The opcode's name without its f.
  const absl::string_view name = InfoOf(opcode).name.substr(1);
  return LibraryCall(lowering, absl::StrCat("__", name, ModeName(type), "3"), type, {a, b});
}

Value FloatUnary(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  if (opcode == kFNeg) return Bitwise(lowering, kFXor, a, SignBit(builder, a.type(), false));
  if (opcode == kFAbs) return Bitwise(lowering, kFAnd, a, SignBit(builder, a.type(), true));
  if (a.type() == f16)
    return builder.Convert(kFpRound, builder.Unary(opcode, Widened(builder, a)), f16);
  return builder.MathCall(InfoOf(opcode).name.substr(1), a.type(), {a});
}

Value FloatCompare(Lowering& lowering, Cond cond, Value a, Value b) {
  a = Widened(lowering.builder, a);
  b = Widened(lowering.builder, b);
  if (!lowering.IsLegal(a.type()) || !lowering.target.Compares(a.type())) {
    return CompareByCall(lowering, cond, a, b);
  }
  if (const Value direct = CompareByFlags(lowering, cond, a, b)) return direct;
  // An ordered condition is its unordered twin without the NaNs.
  using enum Cond;
  static constexpr std::pair<Cond, Cond> kTwins[] = {{kFOeq, kFUeq}, {kFOne, kFUne},
                                                     {kFOlt, kFUlt}, {kFOle, kFUle},
                                                     {kFOgt, kFUgt}, {kFOge, kFUge}};
  for (const auto& [ordered, unordered] : kTwins) {
    if (cond != ordered && cond != unordered) continue;
    const Value twin = CompareByFlags(lowering, cond == ordered ? unordered : ordered, a, b);
    const Value nans = CompareByFlags(lowering, cond == ordered ? kFOrd : kFUno, a, b);
    if (twin && nans) return lowering.builder.Binary(cond == ordered ? kAnd : kOr, twin, nans);
  }
  return CompareByCall(lowering, cond, a, b);
}

}  // namespace chaindag
