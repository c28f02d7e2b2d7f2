#include "simplify/pairs.h"

#include <array>

#include "simplify/multiword.h"
#include "simplify/simplifier.h"

namespace chaindag {

namespace {
using enum Opcode;
}  // namespace

// Halves from another block would stay alive beside their pair, so those are taken out again.
bool Pairs::IsApart(ValueId value) const {
  const Node& def = dag_.Def(value);
  switch (def.opcode) {
    case kConstant:
    case kUndef:
      return true;
    case kZext:
    case kAnyExt:
      return dag_.TypeOf(dag_.DataOperand(value, 0)) == HalfOf(value);
    case kPair:
      return def.block == dag_.current_block();
    case kSplitAdd:
      return IsApart(dag_.DataOperand(value, 2));
    default:
      return false;
  }
}

Pairs::Halves Pairs::Split(ValueId value) {
  const Type half = HalfOf(value);
  const Node def = dag_.Def(value);
  const auto operand = [&](unsigned index) { return dag_.DataOperand(value, index); };
  if (def.opcode == kSext && dag_.TypeOf(operand(0)) == half)
    return {operand(0), nodes_.Binary(kSra, operand(0), half.bits() - 1)};
  if (!IsApart(value)) {
    const ValueId low = dag_.Add(kHalves, {half, half}, {value});
    const ValueId high = dag_.Def(low).result(1);
    return {HasZeroLowHalf(value) ? nodes_.Like(low, 0) : low,
            HasZeroHighHalf(value) ? nodes_.Like(low, 0) : high};
  }
  switch (def.opcode) {
    case kConstant:
      return {dag_.Constant(half, def.imm), dag_.Constant(half, def.imm >> half.bits())};
    case kUndef:
      return {dag_.Leaf(kUndef, half), dag_.Leaf(kUndef, half)};
    case kPair:
      return {operand(0), operand(1)};
    case kSplitAdd:
      return Split(operand(2));
    default:
      return {operand(0), dag_.Constant(half, 0)};
  }
}

ValueId Pairs::Join(Halves halves) {
  const auto [low, high] = halves;
  const Type half = dag_.TypeOf(low);
  const Type type = Type::Integer(2 * half.bits());
  const std::optional<int64_t> upper = dag_.AsConstant(high);
  if (const std::optional<int64_t> lower = dag_.AsConstant(low); lower && upper) {
    const uint64_t bits =
        static_cast<uint64_t>(*upper) << half.bits() | (*lower & LowBits(half.bits()));
    return dag_.Constant(type, static_cast<int64_t>(bits));
  }
  if (dag_.Is(low, kHalves) && high.index() == low.index() + 1 &&
      dag_.NodeOf(high) == dag_.NodeOf(low))
    return dag_.DataOperand(low, 0);
  if (upper == 0 && target_.IsLegal(kZext, type, half)) return dag_.Add(kZext, {type}, {low});
  const bool repeats_sign = dag_.Is(high, kSra) && dag_.DataOperand(high, 0) == low &&
                            dag_.AsConstant(dag_.DataOperand(high, 1)) == half.bits() - 1;
  if (repeats_sign && target_.IsLegal(kSext, type, half)) return dag_.Add(kSext, {type}, {low});
  return dag_.Add(kPair, {type}, {low, high});
}

bool Pairs::HasPattern(Opcode opcode, ValueId b) const {
  const std::optional<int64_t> constant = dag_.AsConstant(b);
  return target_.IsLegal(opcode, dag_.TypeOf(b)) ||
         (constant && target_.TakesConstant(opcode, dag_.TypeOf(b), *constant));
}

bool Pairs::HasZeroLowHalf(ValueId value) {
  return (nodes_.known().MaybeOnes(value) & LowBits(HalfOf(value).bits())) == 0;
}

bool Pairs::HasZeroHighHalf(ValueId value) {
  return nodes_.known().FitsUnsigned(value, HalfOf(value).bits());
}

ValueId Pairs::Binary(Opcode opcode, ValueId a, ValueId b) {
  if (HalfOf(a).is_none()) return {};
  if (InfoOf(opcode).has(OpcodeInfo::kLogic)) return Logic(opcode, a, b);
  if (opcode == kAdd || opcode == kSub) return AddOrSubtract(opcode, a, b);
  return IsShift(opcode) && dag_.Is(b, kConstant) ? Shift(opcode, a, b) : ValueId();
}

ValueId Pairs::Logic(Opcode opcode, ValueId a, ValueId b) {
  const bool clears_half = opcode == kAnd && (HasZeroLowHalf(a) || HasZeroHighHalf(a) ||
                                              HasZeroLowHalf(b) || HasZeroHighHalf(b));
  if (HasPattern(opcode, b) && !clears_half && !(IsApart(a) && IsApart(b))) return {};
  const Halves x = Split(a);
  const Halves y = Split(b);
  return Join({nodes_.Binary(opcode, x.low, y.low), nodes_.Binary(opcode, x.high, y.high)});
}

ValueId Pairs::AddOrSubtract(Opcode opcode, ValueId a, ValueId b) {
  const bool adds = opcode == kAdd;
  const bool never_carries = HasZeroLowHalf(b) || (adds && HasZeroLowHalf(a));
  if (HasPattern(opcode, b) && !(never_carries && IsApart(a) && IsApart(b))) return {};
  const Halves x = Split(a);
  const Halves y = Split(b);
  std::array<ValueId, 2> words = {x.low, x.high};
  Multiword(nodes_).AddOrSubtract(adds, absl::MakeSpan(words), {y.low, y.high});
  const ValueId result = Join({words[0], words[1]});
  if (!adds || never_carries || !dag_.Is(result, kPair)) return result;
  return dag_.Add(kSplitAdd, {dag_.TypeOf(a)}, {a, b, result});
}

ValueId Pairs::Shift(Opcode opcode, ValueId a, ValueId amount) {
  const int64_t bits = HalfOf(a).bits();
  const int64_t count = dag_.Def(amount).imm;
  const bool stays_in_half = opcode == kShl ? HasZeroLowHalf(a) : HasZeroHighHalf(a);
  if (count < bits && HasPattern(opcode, amount) && !(stays_in_half && IsApart(a))) return {};
  const auto [low, high] = Split(a);
  const ValueId zero = nodes_.Like(low, 0);
  if (count >= bits) {
    if (opcode == kShl) return Join({zero, nodes_.Binary(kShl, low, count - bits)});
    return Join({nodes_.Binary(opcode, high, count - bits),
                 opcode == kSra ? nodes_.Binary(kSra, high, bits - 1) : zero});
  }
  const Type half = HalfOf(a);
  const bool shifts_by_steps =
      !target_.IsLegal(kSrl, half) && !target_.TakesConstant(kSrl, half, bits - count);
  if (opcode == kShl && shifts_by_steps && !stays_in_half && target_.IsLegal(kAddE, half)) {
    // Each doubling passes one bit on through the carry.
    std::array<ValueId, 2> words = {low, high};
    for (int64_t i = 0; i < count; ++i)
      Multiword(nodes_).AddOrSubtract(true, absl::MakeSpan(words), std::array(words));
    return Join({words[0], words[1]});
  }
  // The bits that cross from one half to the other.
  const ValueId crossing = opcode == kShl ? nodes_.Binary(kSrl, low, bits - count)
                                          : nodes_.Binary(kShl, high, bits - count);
  if (opcode == kShl) {
    return Join({nodes_.Binary(kShl, low, count),
                 nodes_.Binary(kOr, nodes_.Binary(kShl, high, count), crossing)});
  }
  return Join({nodes_.Binary(kOr, nodes_.Binary(kSrl, low, count), crossing),
               nodes_.Binary(opcode, high, count)});
}

ValueId Pairs::Compare(Cond cond, ValueId a, ValueId b) {
  if (HalfOf(a).is_none()) return {};
  if (HasZeroHighHalf(a) && HasZeroHighHalf(b)) {
    const ValueId left = Split(a).low;
    return nodes_.Compare(IsSigned(cond) ? OtherSignedness(cond) : cond, left, Split(b).low);
  }
  const bool tests_sign = IsOneOf(cond, Cond::kSlt, Cond::kSge) && dag_.AsConstant(b) == 0;
  if ((HasZeroLowHalf(a) && HasZeroLowHalf(b)) || (tests_sign && IsApart(a))) {
    const ValueId left = Split(a).high;
    return nodes_.Compare(cond, left, Split(b).high);
  }
  if (target_.Compares(dag_.TypeOf(a))) return {};
  const Halves x = Split(a);
  const Halves y = Split(b);
  return Multiword(nodes_).Compare(cond, {x.low, x.high}, {y.low, y.high});
}

ValueId Pairs::Select(Test test, ValueId if_true, ValueId if_false) {
  if (HalfOf(if_true).is_none()) return {};
  const bool has_pattern = !target_.PatternsFor(kSelectCC, dag_.TypeOf(if_true)).empty();
  if (has_pattern && !(IsApart(if_true) && IsApart(if_false))) return {};
  const Halves x = Split(if_true);
  const Halves y = Split(if_false);
  if (has_pattern && x.low != y.low && x.high != y.high) return {};
  return Join({nodes_.Select(test, x.low, y.low), nodes_.Select(test, x.high, y.high)});
}

ValueId Pairs::Resize(Opcode extension, ValueId value, Type type) {
  const Type from = dag_.TypeOf(value);
  if (type.bits() < from.bits())
    return HalfOf(value).is_none() ? ValueId() : nodes_.Resize(extension, Split(value).low, type);
  const Type half = target_.HalfOf(type);
  if (half.is_none()) return {};
  // The low half of a pair whose other half is what the extension would give.
  if (from == half && dag_.Is(value, kHalves) && value == dag_.Def(value).first_result) {
    const ValueId whole = dag_.DataOperand(value, 0);
    if (extension == kAnyExt || (extension == kZext && HasZeroHighHalf(whole))) return whole;
  }
  if (target_.IsLegal(extension, type, from)) return {};
  const ValueId low = nodes_.Resize(extension, value, half);
  return Join(
      {low, extension == kSext ? nodes_.Binary(kSra, low, half.bits() - 1) : nodes_.Like(low, 0)});
}

}  // namespace chaindag
