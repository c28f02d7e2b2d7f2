#include "simplify/simplifier.h"

#include <bit>
#include <utility>

namespace chaindag {
namespace {

using enum Opcode;

// `a` and `b` are sign-extended from `bits`. Shift amounts are in range.
std::optional<uint64_t> Evaluate(Opcode opcode, uint64_t a, uint64_t b, unsigned bits) {
  switch (opcode) {
    case kAdd:
      return a + b;
    case kSub:
      return a - b;
    case kMul:
      return a * b;
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kShl:
      return a << b;
    case kSrl:
      return (a & LowBits(bits)) >> b;
    case kSra:
      return static_cast<int64_t>(a) >> b;
    default:
      return std::nullopt;
  }
}

int64_t SignBit(Type type) { return ~static_cast<int64_t>(LowBits(type.bits() - 1)); }

// Sign extension keeps unsigned order too.
bool Holds(Cond cond, int64_t a, int64_t b) {
  const bool less = IsSigned(cond) ? a < b : static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
  switch (cond) {
    case Cond::kEq:
      return a == b;
    case Cond::kSlt:
    case Cond::kUlt:
      return less;
    case Cond::kSle:
    case Cond::kUle:
      return less || a == b;
    default:
      return !Holds(Inverse(cond), a, b);
  }
}

}  // namespace

// Looking into another block would keep that node's operand alive across the edge.
std::optional<int64_t> Simplifier::ConstantOperand(ValueId value, Opcode opcode) const {
  const Node& def = dag_.Def(value);
  if (def.opcode != opcode || def.block != dag_.current_block()) return std::nullopt;
  return dag_.AsConstant(dag_.DataOperand(value, 1));
}

ValueId Simplifier::FoldAdd(ValueId a, int64_t b) {
  const Node& def = dag_.Def(a);
  if (def.opcode == kSymbol && def.variant == 0) {
    const int64_t offset = SignExtend(static_cast<uint64_t>(def.imm) + b, dag_.TypeOf(a).bits());
    if (hooks_.FoldsOffset(offset)) {
      return dag_.Leaf(kSymbol, dag_.TypeOf(a), {.imm = offset, .ref = def.ref});
    }
  }
  if (const std::optional<int64_t> inner =
          IsSum(def.opcode) ? ConstantOperand(a, def.opcode) : std::nullopt) {
    return Binary(kAdd, dag_.DataOperand(a, 0), static_cast<int64_t>(uint64_t{0} + *inner + b));
  }
  return {};
}

ValueId Simplifier::FoldAnd(ValueId a, int64_t b) {
  const auto mask = static_cast<uint64_t>(b);
  if ((known_.MaybeOnes(a) & mask) == 0) return Like(a, 0);
  if ((known_.MaybeOnes(a) & ~mask) == 0) return a;
  if (const std::optional<int64_t> inner = ConstantOperand(a, kAnd)) {
    return Binary(kAnd, dag_.DataOperand(a, 0), *inner & b);
  }
  const std::optional<int64_t> from = ConstantOperand(a, kSextInReg);
  if (from && (mask & ~LowBits(*from)) == 0) return Binary(kAnd, dag_.DataOperand(a, 0), b);
  return {};
}

ValueId Simplifier::FoldShift(Opcode opcode, ValueId a, uint64_t amount) {
  const unsigned bits = dag_.TypeOf(a).bits();
  if (opcode == kSra && known_.IsNonNegative(a)) return Binary(kSrl, a, Like(a, amount));
  if (opcode == kSra && known_.SignedWidth(a) == 1) return a;
  if (opcode == kSrl && known_.FitsUnsigned(a, amount)) return Like(a, 0);
  if (opcode == kSra && ConstantOperand(a, kShl) == amount &&
      target_.HasSignExtension(dag_.TypeOf(a), bits - amount))
    return ExtendInRegister(kSext, dag_.DataOperand(a, 0), bits - amount);
  if (opcode != kShl && dag_.Is(a, kTrunc)) {
    // The upper part of a wider value, as a division by a constant leaves it.
    const ValueId upper = dag_.DataOperand(a, 0);
    const int64_t below = dag_.TypeOf(upper).bits() - bits;
    if (ConstantOperand(upper, kSrl) == below || ConstantOperand(upper, kSra) == below) {
      const ValueId shifted = Binary(opcode, dag_.DataOperand(upper, 0), below + amount);
      return dag_.Add(kTrunc, {dag_.TypeOf(a)}, {shifted});
    }
  }
  const std::optional<int64_t> inner = ConstantOperand(a, opcode);
  if (!inner) return {};
  const uint64_t total = *inner + amount;
  if (total >= bits && opcode != kSra) return Like(a, 0);
  return Binary(opcode, dag_.DataOperand(a, 0), std::min<int64_t>(total, bits - 1));
}

ValueId Simplifier::FoldWithConstant(Opcode opcode, ValueId a, int64_t b) {
  const unsigned bits = dag_.TypeOf(a).bits();
  const uint64_t magnitude = b & LowBits(bits);
  if (IsShift(opcode) && magnitude >= bits) return Like(a, 0);
  if (const std::optional<int64_t> left = dag_.AsConstant(a)) {
    if (const std::optional<uint64_t> result = Evaluate(opcode, *left, b, bits)) {
      return Like(a, static_cast<int64_t>(*result));
    }
  }
  switch (opcode) {
    case kAdd:
      return b == 0 ? a : FoldAdd(a, b);
    case kSub:
      return Binary(kAdd, a, static_cast<int64_t>(-magnitude));
    case kMul:
      if (b == 0) return Like(a, 0);
      if (b == -1) return Binary(kSub, Like(a, 0), a);
      return std::has_single_bit(magnitude) ? Binary(kShl, a, std::countr_zero(magnitude))
                                            : ValueId();
    case kAnd:
      return FoldAnd(a, b);
    case kOr:
      if (b == -1) return Like(a, -1);
      return b == 0 ? a : ValueId();
    case kXor:
      if (const std::optional<Test> test = b == 1 ? AvailableTest(a) : std::nullopt) {
        return SetCC({Inverse(test->cond), test->flags});
      }
      return b == 0 ? a : ValueId();
    case kShl:
    case kSrl:
    case kSra:
      return b == 0 ? a : FoldShift(opcode, a, magnitude);
    default:
      return {};
  }
}

ValueId Simplifier::Fold(Opcode opcode, ValueId a, ValueId b) {
  if (const std::optional<int64_t> right = dag_.AsConstant(b))
    return FoldWithConstant(opcode, a, *right);
  if (const std::optional<int64_t> left = dag_.AsConstant(a)) {
    if (Commutes(opcode)) return FoldWithConstant(opcode, b, *left);
    if (IsShift(opcode) && *left == 0) return a;
  }
  if (a != b) return {};
  if (opcode == kSub || opcode == kXor) return Like(a, 0);
  return opcode == kAnd || opcode == kOr ? a : ValueId();
}

ValueId Simplifier::Binary(Opcode opcode, ValueId a, ValueId b) {
  if (const ValueId folded = Fold(opcode, a, b)) return folded;
  if (Commutes(opcode) && dag_.Is(a, kConstant)) std::swap(a, b);
  if (target_.has_pairs()) {
    if (const ValueId split = pairs_.Binary(opcode, a, b)) return split;
  }
  if (IsShift(opcode) && !target_.IsLegal(opcode, dag_.TypeOf(a)) && dag_.Is(b, kConstant)) {
    if (const ValueId stepped = ShiftStepByStep(opcode, a, dag_.Def(b).imm)) return stepped;
  }
  return dag_.Add(opcode, {dag_.TypeOf(a)}, {a, b});
}

ValueId Simplifier::ShiftStepByStep(Opcode opcode, ValueId a, int64_t amount) {
  const Type type = dag_.TypeOf(a);
  if (target_.TakesConstant(opcode, type, amount)) return {};
  if (opcode == kSra && amount == type.bits() - 1 && target_.IsLegal(kSubC, type) &&
      target_.IsLegal(kSubE, type)) {
    // Only a negative number borrows from the greatest positive one.
    const ValueId difference = WithSecondResult(kSubC, Type::Flags(), Like(a, ~SignBit(type)), a);
    return WithSecondResult(kSubE, Type::Flags(), a, a, dag_.Def(difference).result(1));
  }
  if (!target_.TakesConstant(opcode, type, 1)) {
    if (opcode != kSra) return {};
    // A bias makes the number unsigned, and is shifted with it.
    const ValueId shifted = Binary(kSrl, Binary(kXor, a, SignBit(type)), amount);
    return Binary(kAdd, shifted, SignBit(type) >> amount);
  }
  for (; amount > 0; --amount) a = dag_.Add(opcode, {type}, {a, Like(a, 1)});
  return a;
}

PartList Simplifier::HalvesOf(absl::Span<const ValueId> values) {
  PartList halves;
  for (const ValueId value : values) {
    const auto [low, high] = pairs_.Split(value);
    halves.insert(halves.end(), {low, high});
  }
  return halves;
}

ValueId Simplifier::WithSecondResult(Opcode opcode, Type second, ValueId a, ValueId b,
                                     ValueId carry) {
  if (Commutes(opcode) && dag_.Is(a, kConstant)) std::swap(a, b);
  const ValueId operands[] = {a, b, carry};
  return dag_.Add(opcode, {dag_.TypeOf(a), second}, {operands, carry ? 3U : 2U});
}

ValueId Simplifier::ExtendInRegister(Opcode extension, ValueId value, unsigned bits) {
  const Type type = dag_.TypeOf(value);
  if (extension == kAnyExt || bits >= type.bits()) return value;
  if (extension == kZext) return Binary(kAnd, value, static_cast<int64_t>(LowBits(bits)));
  if (known_.SignedWidth(value) <= bits) return value;
  if (const std::optional<int64_t> constant = dag_.AsConstant(value)) {
    return Like(value, SignExtend(*constant, bits));
  }
  if (bits == 1 && known_.FitsUnsigned(value, 1)) return Binary(kSub, Like(value, 0), value);
  const std::optional<int64_t> mask = ConstantOperand(value, kAnd);
  if (mask && (~*mask & LowBits(bits)) == 0) {
    return ExtendInRegister(kSext, dag_.DataOperand(value, 0), bits);
  }
  if (ConstantOperand(value, kSrl) == type.bits() - bits)
    return Binary(kSra, dag_.DataOperand(value, 0), type.bits() - bits);
  if (target_.HasSignExtension(type, bits)) {
    return dag_.Add(kSextInReg, {type}, {value, Like(value, bits)});
  }
  return Binary(kSra, Binary(kShl, value, type.bits() - bits), type.bits() - bits);
}

ValueId Simplifier::Resize(Opcode extension, ValueId value, Type type) {
  const Type from = dag_.TypeOf(value);
  if (from == type) return value;
  const Node def = dag_.Def(value);
  if (def.opcode == kConstant) {
    return dag_.Constant(type, extension == kZext ? def.imm & LowBits(from.bits()) : def.imm);
  }
  if (target_.has_pairs()) {
    if (extension == kSext && known_.IsNonNegative(value)) extension = kZext;
    if (const ValueId split = pairs_.Resize(extension, value, type)) return split;
  }
  if (type.bits() < from.bits()) {
    const bool undoes = (def.opcode == kZext || def.opcode == kSext || def.opcode == kAnyExt) &&
                        def.block == dag_.current_block() &&
                        dag_.TypeOf(dag_.DataOperand(value, 0)) == type;
    return undoes ? dag_.DataOperand(value, 0) : dag_.Add(kTrunc, {type}, {value});
  }
  if (def.opcode == kTrunc && dag_.TypeOf(dag_.DataOperand(value, 0)) == type) {
    const ValueId whole = dag_.DataOperand(value, 0);
    if (extension == kAnyExt || (extension == kZext && known_.FitsUnsigned(whole, from.bits())) ||
        (extension == kSext && known_.SignedWidth(whole) <= from.bits())) {
      return whole;
    }
  }
  if ((extension == kSext && known_.IsNonNegative(value)) ||
      (extension == kAnyExt && !target_.IsLegal(kAnyExt, type, from))) {
    extension = kZext;
  }
  return dag_.Add(extension, {type}, {value});
}

ValueId Simplifier::SetCC(Test test) {
  return dag_.Add(kSetCC, {target_.legal_integers()[0]}, {ConditionLeaf(test.cond), test.flags});
}

ValueId Simplifier::Compare(Cond cond, ValueId a, ValueId b) {
  if (dag_.Is(a, kConstant)) {
    std::swap(a, b);
    cond = Swapped(cond);
  }
  const Type boolean = target_.legal_integers()[0];
  if (a == b) return dag_.Constant(boolean, Holds(cond, 0, 0) ? 1 : 0);
  if (dag_.Is(a, kConstant)) {
    return dag_.Constant(boolean, Holds(cond, dag_.Def(a).imm, dag_.Def(b).imm) ? 1 : 0);
  }
  if (IsEquality(cond) && dag_.AsConstant(b) == 0 && dag_.Is(a, kSetCC)) {
    return cond == Cond::kNe ? a : Binary(kXor, a, 1);
  }
  // A compare with zero is the cheapest on every machine.
  if (dag_.AsConstant(b) == -1 && (cond == Cond::kSgt || cond == Cond::kSle)) {
    return Compare(cond == Cond::kSgt ? Cond::kSge : Cond::kSlt, a, Like(a, 0));
  }
  if (dag_.AsConstant(b) == 1 && (cond == Cond::kSlt || cond == Cond::kSge)) {
    return Compare(cond == Cond::kSlt ? Cond::kSle : Cond::kSgt, a, Like(a, 0));
  }
  if (IsSigned(cond) && known_.IsNonNegative(a) && known_.IsNonNegative(b))
    cond = OtherSignedness(cond);
  // x > 0x1ffff becomes x >= 0x20000, where the machine finds a round bound no harder to encode.
  // The carry alone then gives the answer. A bound that fits 16 bits is easy as it is, and one past
  // INT32_MAX would not be sign-extended as it was.
  if (const int64_t unit = target_.properties().round_bounds; cond == Cond::kUgt && unit != 0) {
    const int64_t bound = dag_.AsConstant(b).value_or(0);
    if (bound > UINT16_MAX && bound < INT32_MAX && (bound + 1) % unit == 0)
      return Compare(Cond::kUge, a, Like(a, bound + 1));
  }
  if (!IsSigned(cond) && dag_.AsConstant(b) == 0) {
    if (cond == Cond::kUlt || cond == Cond::kUge)
      return dag_.Constant(boolean, cond == Cond::kUge ? 1 : 0);
    cond = cond == Cond::kEq || cond == Cond::kUle ? Cond::kEq : Cond::kNe;
    if (cond == Cond::kNe && ConstantOperand(a, kAnd) == 1 && dag_.TypeOf(a) == boolean) return a;
  }
  if (IsSigned(cond) && !target_.Has(cond) && !target_.Has(Swapped(cond))) {
    // With their sign bits flipped, the numbers are in the same order as unsigned ones.
    const ValueId left = Binary(kXor, a, SignBit(dag_.TypeOf(a)));
    return Compare(OtherSignedness(cond), left, Binary(kXor, b, SignBit(dag_.TypeOf(b))));
  }
  if (target_.has_pairs()) {
    if (const ValueId split = pairs_.Compare(cond, a, b)) return split;
  }
  if (!target_.Has(cond) && target_.Has(Swapped(cond))) {
    std::swap(a, b);
    cond = Swapped(cond);
  }
  return SetCC({cond, dag_.Add(IsSigned(cond) ? kCmpS : kCmpU, {Type::Flags()}, {a, b})});
}

// Comparing again is cheaper than carrying the answer in a register from another block.
std::optional<Test> Simplifier::AvailableTest(ValueId boolean) {
  if (!dag_.Is(boolean, kSetCC)) return std::nullopt;
  const Cond cond = dag_.Def(dag_.DataOperand(boolean, 0)).cond();
  const ValueId flags = dag_.DataOperand(boolean, 1);
  const Opcode producer = dag_.Def(flags).opcode;
  if (dag_.Def(flags).block == dag_.current_block()) return Test{cond, flags};
  if (producer != kCmpS && producer != kCmpU && producer != kCmpF) return std::nullopt;
  return Test{cond, dag_.Add(producer, {Type::Flags()},
                             {dag_.DataOperand(flags, 0), dag_.DataOperand(flags, 1)})};
}

Test Simplifier::TestOf(ValueId boolean) {
  if (const std::optional<Test> test = AvailableTest(boolean)) return *test;
  return {Cond::kNe, dag_.Add(kCmpU, {Type::Flags()}, {boolean, Like(boolean, 0)})};
}

ValueId Simplifier::Select(Test test, ValueId if_true, ValueId if_false) {
  if (if_true == if_false || dag_.Is(if_false, kUndef)) return if_true;
  if (dag_.Is(if_true, kUndef)) return if_false;
  if (target_.has_pairs()) {
    if (const ValueId split = pairs_.Select(test, if_true, if_false)) return split;
  }
  return dag_.Add(kSelectCC, {dag_.TypeOf(if_true)},
                  {ConditionLeaf(test.cond), test.flags, if_true, if_false});
}

}  // namespace chaindag
