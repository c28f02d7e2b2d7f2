// Integer arithmetic: which rule applies, promotion of narrow types, and the operations that are
// made of simpler ones.

#include <bit>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "memory/adjacent_accesses.h"
#include "scalar/scalar.h"
#include "simplify/multiword.h"
#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

Value IsNegative(Builder& builder, Value a) {
  return builder.Compare(Cond::kSlt, a, builder.Constant(a.type(), 0));
}

// All ones if it is negative, and zero if not.
Value SignMask(Builder& builder, Value a) { return builder.Binary(kSra, a, a.type().bits() - 1); }

Value MinOrMax(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  // The compare extends both anyway. Choosing between those leaves the result extended too.
  const Opcode extension = opcode == kSMin || opcode == kSMax ? kSext : kZext;
  a = lowering.Filled(extension, a);
  b = lowering.Filled(extension, b);
  const Cond cond = opcode == kSMin   ? Cond::kSlt
                    : opcode == kSMax ? Cond::kSgt
                    : opcode == kUMin ? Cond::kUlt
                                      : Cond::kUgt;
  return lowering.Narrowed(builder.Select(builder.Compare(cond, a, b), a, b), type);
}

Value Saturate(Builder& builder, Opcode opcode, Value a, Value b) {
  const bool adds = opcode == kSAddSat || opcode == kUAddSat;
  const bool is_signed = opcode == kSAddSat || opcode == kSSubSat;
  const auto [wrapped, overflow] = builder.WithOverflow(adds ? kAdd : kSub, is_signed, a, b);
  if (!is_signed)
    return builder.Select(overflow, builder.Constant(a.type(), adds ? -1 : 0), wrapped);
  const Value largest = builder.Binary(kSrl, builder.Constant(a.type(), -1), 1);
  return builder.Select(overflow, builder.Xor(SignMask(builder, a), largest), wrapped);
}

Value DoubleWidthProduct(Builder& builder, Opcode extension, Value a, Value b) {
  const Type twice = Type::Integer(2 * a.type().bits());
  const Value wide_a = builder.Resize(extension, a, twice);
  return builder.Mul(wide_a, builder.Resize(extension, b, twice));
}

Value MultiplyHigh(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  if (!lowering.IsLegal(Type::Integer(2 * type.bits())) && lowering.IsLegal(kMulWideU, type) &&
      opcode == kMulHighU) {
    const ValueId low =
        lowering.nodes.WithSecondResult(kMulWideU, type, Parts::Only(a), Parts::Only(b));
    return lowering.Wrap(lowering.dag.Def(low).result(1));
  }
  const Value product = DoubleWidthProduct(builder, opcode == kMulHighU ? kZext : kSext, a, b);
  return builder.Resize(kAnyExt, builder.Binary(kSrl, product, type.bits()), type);
}

// Beside a power of two, a shift and a sum take less time than a product. Small factors are left
// to the patterns, since an address mode can have them: x + x * scale. None for any other factor.
Value MultiplyByShifting(Lowering& lowering, Value a, Value b) {
  const int64_t factor = lowering.AsConstant(b).value_or(0);
  if (factor <= lowering.target.max_scale() + 1 || lowering.function.options.optimize_for_size)
    return {};
  const bool is_above = std::has_single_bit(static_cast<uint64_t>(factor) - 1);
  const uint64_t power = static_cast<uint64_t>(factor) + (is_above ? -1 : 1);
  if (!std::has_single_bit(power)) return {};
  const Value shifted = lowering.builder.Binary(kShl, a, std::countr_zero(power));
  return lowering.builder.Binary(is_above ? kAdd : kSub, shifted, a);
}

// Add, subtract, multiply, logic and shifts.
Value BasicBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  if (!Parts::IsSingle(a)) return WideBinary(lowering, opcode, a, b);
  const Type type = a.type();
  const bool is_shift = IsShift(opcode);
  if (lowering.dag.TypeOf(Parts::Only(a)) != type) {
    const Opcode extension = opcode == kSrl ? kZext : opcode == kSra ? kSext : kAnyExt;
    const Value left = lowering.Filled(extension, a);
    const Value right = lowering.Filled(is_shift ? kZext : kAnyExt, b);
    return lowering.Narrowed(BasicBinary(lowering, opcode, left, right), type);
  }
  if ((opcode == kAdd || opcode == kOr) && lowering.function.options.may_merge) {
    if (const ValueId load = CombineLoads(lowering, Parts::Only(a), Parts::Only(b)))
      return lowering.Wrap(load);
  }
  if (opcode == kMul) {
    if (const Value shifted = MultiplyByShifting(lowering, a, b)) return shifted;
  }
  if ((opcode != kMul && !is_shift) || lowering.IsLegal(opcode, type) ||
      (is_shift && lowering.AsConstant(b))) {
    return lowering.Wrap(lowering.nodes.Binary(opcode, Parts::Only(a), Parts::Only(b)));
  }
  if (const ValueId folded = lowering.nodes.Fold(opcode, Parts::Only(a), Parts::Only(b))) {
    return lowering.Wrap(folded);
  }
  if (const Value split = PairBinary(lowering, opcode, a, b)) return split;
  if (is_shift) return ShiftByCall(lowering, opcode, a, b);
  return LibraryCall(lowering, absl::StrCat("__mul", ModeName(type), "3"), type, {a, b});
}

Value CompositeBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  if (opcode == kRotl || opcode == kRotr)
    return builder.FunnelShift(opcode == kRotl ? kShl : kSrl, a, a, b);
  if (lowering.IsLegal(opcode, a.type())) {
    return lowering.Wrap(lowering.nodes.Binary(opcode, Parts::Only(a), Parts::Only(b)));
  }
  if (opcode == kMulHighU || opcode == kMulHighS) return MultiplyHigh(lowering, opcode, a, b);
  if (InfoOf(opcode).has(OpcodeInfo::kMinOrMax)) return MinOrMax(lowering, opcode, a, b);
  return Saturate(builder, opcode, a, b);
}

std::pair<Value, Value> MultiplyWithOverflow(Lowering& lowering, bool is_signed, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  if (2 * type.bits() <= lowering.widest_integer().bits()) {
    const Opcode extension = is_signed ? kSext : kZext;
    const Value exact = DoubleWidthProduct(builder, extension, a, b);
    const Value low = builder.Resize(kAnyExt, exact, type);
    return {low, builder.Compare(Cond::kNe, exact, builder.Resize(extension, low, exact.type()))};
  }
  const Value low = builder.Mul(a, b);
  const Value high = builder.Binary(is_signed ? kMulHighS : kMulHighU, a, b);
  return {low, builder.Compare(Cond::kNe, high,
                               is_signed ? SignMask(builder, low) : builder.Constant(type, 0))};
}

std::pair<Value, Value> AddWithOverflow(Lowering& lowering, bool adds, bool is_signed, Value a,
                                        Value b) {
  Builder& builder = lowering.builder;
  if (!is_signed && lowering.IsLegal(a.type())) {
    const auto [result, carry] =
        Multiword(lowering.nodes).WithCarry(adds, Parts::Only(a), Parts::Only(b));
    return {lowering.Wrap(result), lowering.parts.Single(i1, carry)};
  }
  const Opcode flag_setter = adds ? kAddC : kSubC;
  if (lowering.IsLegal(flag_setter, a.type()) && lowering.target.Has(Cond::kOverflow)) {
    const ValueId result =
        lowering.nodes.WithSecondResult(flag_setter, Type::Flags(), Parts::Only(a), Parts::Only(b));
    const ValueId overflow =
        lowering.nodes.SetCC({Cond::kOverflow, lowering.dag.Def(result).result(1)});
    return {lowering.Wrap(result), lowering.parts.Single(i1, overflow)};
  }
  const Value result = builder.Binary(adds ? kAdd : kSub, a, b);
  if (!is_signed) return {result, builder.Compare(Cond::kUlt, adds ? result : a, adds ? a : b)};
  const Value changed_sign = builder.Xor(result, a);
  const Value could_overflow = builder.Xor(adds ? result : a, b);
  return {result, IsNegative(builder, builder.And(changed_sign, could_overflow))};
}

// What an opcode of Binary's or Unary's works on.
Types OperandTypes(const OpcodeInfo& info) {
  return info.signature[0] == 'F' ? Types::kFloat : Types::kInteger;
}

}  // namespace

Value ShiftByCall(Lowering& lowering, Opcode opcode, Value a, Value amount) {
  const char* name = opcode == kShl ? "ashl" : opcode == kSrl ? "lshr" : "ashr";
  return LibraryCall(lowering, absl::StrCat("__", name, ModeName(a.type()), "3"), a.type(),
                     {a, lowering.builder.Resize(kZext, amount, lowering.c_int())});
}

Value Builder::Binary(Opcode opcode, Value a, Value b) {
  const Type type = a.type();
  const OpcodeInfo& info = InfoOfAny(opcode);
  if (!Accept(*lowering_, {"Binary", opcode})
           .OpcodeIs(info.has(OpcodeInfo::kBinary), "an opcode marked kBinary")
           .Operand("a", a, OperandTypes(info))
           .Operand("b", b, type))
    return Undef(type);
  if (lowering_->custom.Lowers(opcode)) {
    if (const auto own = lowering_->custom.Lower({opcode, type, {a, b}})) return *own;
  }
  if (type.is_vector()) {
    if (const Value packed = PackedBinary(*lowering_, opcode, a, b)) return packed;
    if (IsFloatExtreme(opcode) && !lowering_->IsLegal(opcode, type.element()))
      return ExpandFloatExtreme(*this, opcode, a, b);
    const Value result = ForEachLane(*this, type, [&](unsigned lane) {
      const Value left = Lane(a, lane);
      return Binary(opcode, left, Lane(b, lane));
    });
    return type.element() == i1 ? lowering_->masks.NoteLogic(result, opcode, a, b) : result;
  }
  if (type.is_float()) return FloatBinary(*lowering_, opcode, a, b);
  if (IsDivision(opcode)) return Divide(*lowering_, opcode, a, b);
  if (info.has(OpcodeInfo::kWraps | OpcodeInfo::kLogic | OpcodeInfo::kShifts))
    return BasicBinary(*lowering_, opcode, a, b);
  return CompositeBinary(*lowering_, opcode, a, b);
}

Value Builder::Unary(Opcode opcode, Value a) {
  const Type type = a.type();
  const OpcodeInfo& info = InfoOfAny(opcode);
  if (!Accept(*lowering_, {"Unary", opcode})
           .OpcodeIs(info.has(OpcodeInfo::kUnary), "an opcode marked kUnary")
           .Operand("a", a, OperandTypes(info))
           .That(opcode != kByteSwap || type.element_bits() % 8 == 0, "a has type ", type,
                 ", expected whole bytes"))
    return Undef(type);
  if (lowering_->custom.Lowers(opcode)) {
    if (const auto own = lowering_->custom.Lower({opcode, type, {a}})) return *own;
  }
  if (type.is_vector()) {
    if (const Value packed = PackedUnary(*lowering_, opcode, a)) return packed;
    return ForEachLane(*this, type, [&](unsigned lane) { return Unary(opcode, Lane(a, lane)); });
  }
  if (lowering_->IsLegal(opcode, type)) {
    const auto apply = [&](Value operand) {
      return lowering_->Wrap(lowering_->dag.Add(opcode, {type}, {Parts::Only(operand)}));
    };
    return opcode == kFRint ? Pin(apply(Pin(a))) : apply(a);
  }
  if (type.is_float()) return FloatUnary(*lowering_, opcode, a);
  if (opcode != kAbs) return CountOrSwapBits(*lowering_, opcode, a);
  const Value sign = SignMask(*this, a);
  return Sub(Xor(a, sign), sign);
}

std::pair<Value, Value> Builder::WithOverflow(Opcode opcode, bool is_signed, Value a, Value b) {
  const Type type = a.type();
  if (!Accept(*lowering_, {"WithOverflow", opcode})
           .OpcodeIs(InfoOfAny(opcode).has(OpcodeInfo::kWraps), "add, sub or mul")
           .Operand("a", a, Types::kInteger)
           .Operand("b", b, type))
    return {Undef(type), Undef(type.WithElement(i1))};
  if (type.is_vector()) {
    if (opcode != kMul && HasPackedArithmetic(*lowering_, type))
      return PackedWithOverflow(*lowering_, opcode, is_signed, a, b);
    Values overflows;
    const Value results = ForEachLane(*this, type, [&](unsigned lane) {
      const Value left = Lane(a, lane);
      const auto [result, overflow] = WithOverflow(opcode, is_signed, left, Lane(b, lane));
      overflows.push_back(overflow);
      return result;
    });
    return {results, BuildVector(overflows)};
  }
  return opcode == kMul ? MultiplyWithOverflow(*lowering_, is_signed, a, b)
                        : AddWithOverflow(*lowering_, opcode == kAdd, is_signed, a, b);
}

}  // namespace chaindag
