// Division and remainder: by a multiplication where the divisor is a constant, otherwise by an
// instruction, a library call or a loop, whichever the width allows.

#include <bit>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "control/control.h"
#include "llvm/ADT/APInt.h"
#include "llvm/Support/DivisionByConstantInfo.h"
#include "scalar/scalar.h"

namespace chaindag {
namespace {

using enum Opcode;

bool IsSignedDivision(Opcode opcode) { return opcode == kSDiv || opcode == kSRem; }
bool IsRemainder(Opcode opcode) { return opcode == kSRem || opcode == kURem; }

Value UnsignedByMagic(Lowering& lowering, Value a, uint64_t divisor) {
  Builder& builder = lowering.builder;
  const unsigned bits = a.type().element_bits();
  const llvm::APInt d(bits, divisor);
  const unsigned zeros =
      a.type().is_vector()
          ? 0
          : bits - std::bit_width(lowering.nodes.known().MaybeOnes(Parts::Only(a)));
  const auto magic = llvm::UnsignedDivisionByConstantInfo::get(d, std::min(zeros, d.countl_zero()));
  Value quotient = builder.Binary(kMulHighU, builder.Binary(kSrl, a, magic.PreShift),
                                  magic.Magic.getSExtValue());
  if (magic.IsAdd)
    quotient = builder.Add(builder.Binary(kSrl, builder.Sub(a, quotient), 1), quotient);
  return builder.Binary(kSrl, quotient, magic.PostShift);
}

Value SignedByMagic(Builder& builder, Value a, int64_t divisor) {
  const unsigned bits = a.type().element_bits();
  const auto magic =
      llvm::SignedDivisionByConstantInfo::get(llvm::APInt(bits, divisor, /*isSigned=*/true));
  Value quotient = builder.Binary(kMulHighS, a, magic.Magic.getSExtValue());
  if ((divisor < 0) != magic.Magic.isNegative())
    quotient = builder.Binary(divisor < 0 ? kSub : kAdd, quotient, a);
  quotient = builder.Binary(kSra, quotient, magic.ShiftAmount);
  return builder.Add(quotient, builder.Binary(kSrl, quotient, bits - 1));
}

// A shift rounds down, so a negative dividend first gains 2^shift - 1.
Value SignedByPowerOfTwo(Builder& builder, Value a, int shift, bool negate) {
  const unsigned bits = a.type().element_bits();
  if (shift != 0) {
    const Value sign = shift == 1 ? a : builder.Binary(kSra, a, bits - 1);
    a = builder.Binary(kSra, builder.Add(a, builder.Binary(kSrl, sign, bits - shift)), shift);
  }
  return negate ? builder.Sub(builder.Constant(a.type(), 0), a) : a;
}

// The divisor, if it is a constant whose parts above the first only extend it.
std::optional<int64_t> SmallConstant(Lowering& lowering, Value b) {
  const PartList parts = lowering.parts.Split(b);
  const std::optional<int64_t> low = lowering.dag.AsConstant(parts[0]);
  for (size_t i = 1; low && i < parts.size(); ++i) {
    if (*low < 0 || lowering.dag.AsConstant(parts[i]) != 0) return std::nullopt;
  }
  return low;
}

bool PrefersProduct(const Lowering& lowering, bool is_signed, Type type) {
  if (type.is_vector()) return type.element_bits() < 64;
  return !lowering.function.options.optimize_for_size &&
         (lowering.IsLegal(kMul, Type::Integer(2 * type.bits())) ||
          lowering.IsLegal(is_signed ? kMulHighS : kMulHighU, type) ||
          (!is_signed && lowering.IsLegal(kMulWideU, type)));
}

// None where dividing is better.
Value QuotientByConstant(Lowering& lowering, bool is_signed, Value a, int64_t divisor) {
  const Type type = a.type();
  const auto bits = static_cast<uint64_t>(divisor);
  const uint64_t magnitude =
      (is_signed && divisor < 0 ? -bits : bits) & LowBits(type.element_bits());
  if (std::has_single_bit(magnitude)) {
    const int shift = std::countr_zero(magnitude);
    return is_signed ? SignedByPowerOfTwo(lowering.builder, a, shift, divisor < 0)
                     : lowering.builder.Binary(kSrl, a, shift);
  }
  if (divisor == 0 || !PrefersProduct(lowering, is_signed, type)) return {};
  return is_signed ? SignedByMagic(lowering.builder, a, divisor)
                   : UnsignedByMagic(lowering, a, magnitude);
}

// A division may trap, so it takes a chain. Nothing has to wait for it, so it gives none.
Value DivisionNode(Lowering& lowering, Opcode opcode, absl::Span<const Type> results, Value a,
                   Value b) {
  MemOperand division = {.kind = MemOperand::Kind::kDivision, .may_trap = true};
  const ValueId chain = lowering.ChainFor(division);
  return lowering.Wrap(lowering.dag.Add(opcode, results, {chain, Parts::Only(a), Parts::Only(b)}));
}

// One bit of the quotient for each trip, as on paper. Returns the quotient and the remainder.
std::pair<Value, Value> UnsignedByLoop(Lowering& lowering, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const Type word = lowering.widest_integer();
  const BlockId before = builder.current_block();
  const ExpansionBlocks blocks(lowering);
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  const Value pending = builder.Phi(loop, type);  // The dividend leaves it as the quotient enters.
  const Value partial = builder.Phi(loop, type);
  const Value trips = builder.Phi(loop, word);
  builder.AddIncoming(pending, before, a);
  builder.AddIncoming(partial, before, builder.Constant(type, 0));
  builder.AddIncoming(trips, before, builder.Constant(word, type.bits()));
  builder.Branch(loop);

  builder.BeginBlock(loop);
  const Value next_bit = builder.Binary(kSrl, pending, type.bits() - 1);
  const Value trial = builder.Or(builder.Binary(kShl, partial, 1), next_bit);
  const Value reduced = builder.Sub(trial, b);
  const Value fits = builder.Compare(Cond::kUge, trial, b);
  const Value remainder = builder.Select(fits, reduced, trial);
  const Value quotient_bit = builder.Resize(kZext, fits, type);
  const Value quotient = builder.Or(builder.Binary(kShl, pending, 1), quotient_bit);
  const Value left = builder.Binary(kAdd, trips, -1);
  builder.AddIncoming(pending, loop, quotient);
  builder.AddIncoming(partial, loop, remainder);
  builder.AddIncoming(trips, loop, left);
  builder.Branch(builder.Compare(Cond::kNe, left, builder.Constant(word, 0)), loop, done);
  builder.BeginBlock(done);
  return {quotient, remainder};
}

Value ByLoop(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const bool is_signed = IsSignedDivision(opcode);
  const Value dividend = is_signed ? builder.Unary(kAbs, a) : a;
  const Value divisor = is_signed ? builder.Unary(kAbs, b) : b;
  const auto [quotient, remainder] = UnsignedByLoop(lowering, dividend, divisor);
  const Value magnitude = IsRemainder(opcode) ? remainder : quotient;
  if (!is_signed) return magnitude;
  const Value sign =
      builder.Binary(kSra, IsRemainder(opcode) ? a : builder.Xor(a, b), a.type().bits() - 1);
  return builder.Sub(builder.Xor(magnitude, sign), sign);
}

}  // namespace

Value DivideByConstant(Lowering& lowering, Opcode opcode, Value a, Value b, int64_t divisor) {
  Builder& builder = lowering.builder;
  if (opcode == kURem && divisor > 0 && std::has_single_bit<uint64_t>(divisor))
    return builder.Binary(kAnd, a, divisor - 1);
  const Value quotient = QuotientByConstant(lowering, IsSignedDivision(opcode), a, divisor);
  return quotient && IsRemainder(opcode) ? builder.Sub(a, builder.Mul(quotient, b)) : quotient;
}

Value Divide(Lowering& lowering, Opcode opcode, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type type = a.type();
  const bool is_signed = IsSignedDivision(opcode);
  const Layout layout = lowering.parts.LayoutOf(type);
  if (layout.filled() != type) {
    const Value dividend = lowering.Filled(is_signed ? kSext : kZext, a);
    const Value divisor = lowering.Filled(is_signed ? kSext : kZext, b);
    return lowering.Narrowed(Divide(lowering, opcode, dividend, divisor), type);
  }
  if (const std::optional<int64_t> divisor = SmallConstant(lowering, b)) {
    if (const Value result = DivideByConstant(lowering, opcode, a, b, *divisor)) return result;
  }
  if (lowering.IsLegal(opcode, type)) return DivisionNode(lowering, opcode, {type}, a, b);
  if (const Opcode both = is_signed ? kSDivRem : kUDivRem; lowering.IsLegal(both, type)) {
    const Value quotient = DivisionNode(lowering, both, {type, type}, a, b);
    return lowering.Wrap(
        lowering.dag.Def(Parts::Only(quotient)).result(IsRemainder(opcode) ? 1 : 0));
  }
  if (const Opcode divide = is_signed ? kSDiv : kUDiv; lowering.IsLegal(divide, type)) {
    const Value quotient = DivisionNode(lowering, divide, {type}, a, b);
    return IsRemainder(opcode) ? builder.Sub(a, builder.Mul(quotient, b)) : quotient;
  }
  if (type.bits() > kWidestLibraryInteger) return ByLoop(lowering, opcode, a, b);
  const Type whole = Type::Integer(std::bit_ceil(type.bits()));
  const std::string name = absl::StrCat(is_signed ? "__" : "__u",
                                        IsRemainder(opcode) ? "mod" : "div", ModeName(whole), "3");
  if (layout.count > 2 && !lowering.target.NamesLibcall(name))
    return ByLoop(lowering, opcode, a, b);
  if (whole != type) {
    const Value dividend = builder.Resize(is_signed ? kSext : kZext, a, whole);
    const Value divisor = builder.Resize(is_signed ? kSext : kZext, b, whole);
    return builder.Resize(kAnyExt, Divide(lowering, opcode, dividend, divisor), type);
  }
  const std::string both = absl::StrCat(is_signed ? "" : "u", "divmod", ModeName(type));
  if (lowering.target.NamesLibcall(both) && !lowering.target.NamesLibcall(name)) {
    return DivisionCall(lowering, both, a, b)[IsRemainder(opcode) ? 1 : 0];
  }
  return LibraryCall(lowering, name, type, {a, b}, {.may_trap = true});
}

// Dividing by an odd number, when nothing is left over, is multiplying by its inverse modulo 2^n.
Value Builder::ExactDivide(Opcode opcode, Value a, Value b) {
  const Type type = a.type();
  if (!Accept(*lowering_, {"ExactDivide", opcode})
           .OpcodeIs(opcode == kSDiv || opcode == kUDiv, "sdiv or udiv")
           .Operand("a", a, Types::kInteger)
           .Operand("b", b, type))
    return Undef(type);
  const std::optional<int64_t> divisor = type.is_vector() ? std::nullopt : lowering_->AsConstant(b);
  if (!divisor || *divisor <= 0) return Binary(opcode, a, b);
  const int shift = std::countr_zero<uint64_t>(*divisor);
  const llvm::APInt inverse = llvm::APInt(64, *divisor >> shift).multiplicativeInverse();
  return Binary(kMul, Binary(opcode == kSDiv ? kSra : kSrl, a, shift), inverse.getSExtValue());
}

}  // namespace chaindag
