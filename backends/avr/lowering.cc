// Wide shifts and compares, where this machine has a better way than the builder's, and atomics.

#include <algorithm>
#include <bit>

#include "hooks.h"

namespace chaindag::avr {
namespace {

using enum Opcode;

constexpr unsigned kWordBits = 16;

Value WordOf(Builder& builder, Value value, unsigned index) {
  return builder.Resize(kTrunc, builder.Binary(kSrl, value, index * kWordBits), i16);
}

Value Shift32(Builder& builder, Opcode opcode, Value value, Value amount) {
  const Value low = WordOf(builder, value, 0);
  const TargetNodeId node = opcode == kShl ? shl32 : opcode == kSrl ? srl32 : sra32;
  const Values words = builder.TargetNode(node, {low, WordOf(builder, value, 1), amount});
  const Value high = builder.Binary(kShl, builder.Resize(kZext, words[1], i32), kWordBits);
  return builder.Or(builder.Resize(kZext, words[0], i32), high);
}

Value Shift64(Builder& builder, Opcode opcode, Value value, Value amount) {
  const char* name = opcode == kShl ? "__ashldi3" : opcode == kSrl ? "__lshrdi3" : "__ashrdi3";
  return builder.Call(builder.dag().module().LibraryFunction(name),
                      {.parameters = {{i64}, {i8}}, .results = {{i64}}}, {value, amount},
                      {.reads = false, .writes = false, .may_not_return = false})[0];
}

// The builder does well where whole bytes move, or only one word is left to shift.
std::optional<Value> LowerShift(Builder& builder, Opcode opcode, Value value, Value amount) {
  const Type type = value.type();
  if (type.bits() <= kWordBits || type.bits() > 64) return std::nullopt;
  const Type whole = Type::Integer(std::bit_ceil(type.bits()));
  if (const std::optional<int64_t> constant = builder.AsConstant(amount)) {
    if (*constant % 8 == 0 || *constant < 0 ||
        *constant + kWordBits >= AlignUp(type.bits(), kWordBits) || builder.AsConstant(value)) {
      return std::nullopt;
    }
  }
  value = builder.Resize(opcode == kSra ? kSext : kZext, value, whole);
  amount = builder.Resize(kTrunc, amount, i8);
  return builder.Resize(kTrunc, (whole == i32 ? Shift32 : Shift64)(builder, opcode, value, amount),
                        type);
}

// The flags answer "less" but not "greater", and only the second operand can be a constant. So
// x > 5 becomes x >= 6.
void AvoidGreater(Builder& builder, Cond& cond, Value& a, Value& b) {
  if (builder.target().Has(cond)) return;
  const std::optional<int64_t> bound = builder.AsConstant(b);
  const int64_t greatest = IsSigned(cond) ? static_cast<int64_t>(LowBits(b.type().bits() - 1)) : -1;
  if (bound && bound != greatest) {
    b = builder.Constant(b.type(), static_cast<int64_t>(static_cast<uint64_t>(*bound) + 1));
    cond = Inverse(Swapped(cond));
  } else {
    std::swap(a, b);
    cond = Swapped(cond);
  }
}

Value LowerCompare(Builder& builder, Cond cond, Value a, Value b) {
  AvoidGreater(builder, cond, a, b);
  const unsigned words = (a.type().bits() + kWordBits - 1) / kWordBits;
  const std::optional<int64_t> bound = builder.AsConstant(b);
  const bool top_decides =
      !IsEquality(cond) && bound && (*bound & LowBits((words - 1) * kWordBits)) == 0;
  if (words == 1 || top_decides || (bound && builder.AsConstant(a)))
    return builder.Compare(cond, a, b);
  const Type whole = Type::Integer(words * kWordBits);
  a = builder.Resize(IsSigned(cond) ? kSext : kZext, a, whole);
  b = builder.Resize(IsSigned(cond) ? kSext : kZext, b, whole);
  // Words that are visibly equal decide nothing.
  std::vector<std::pair<Value, Value>> pairs;
  for (unsigned word = 0; word < words; ++word) {
    const Value left = WordOf(builder, a, word);
    const Value right = WordOf(builder, b, word);
    const std::optional<int64_t> known = builder.AsConstant(left);
    if (!IsEquality(cond) || !known || known != builder.AsConstant(right) ||
        (pairs.empty() && word + 1 == words))
      pairs.emplace_back(left, right);
  }
  if (pairs.size() == 1) return builder.Compare(cond, pairs[0].first, pairs[0].second);
  Value flags;
  for (const auto& [left, right] : pairs) {
    flags = flags ? builder.TargetNode(compare_more, {left, right, flags})[0]
                  : builder.TargetNode(compare_first, {left, right})[0];
  }
  return builder.TestFlags(cond, flags);
}

// An ordinary instruction moves one byte, and an interrupt could come before the next.
std::optional<Value> LowerAccess(Builder& builder, const DagOperation& access) {
  if (access.access.ordering == Ordering::kNotAtomic || access.type.bits() != kWordBits ||
      access.access.address_space != 0) {
    return std::nullopt;
  }
  const Value first = access.operands[0];
  if (access.opcode == kLoad)
    return builder.Convert(kBitcast, builder.TargetNode(load_whole, {first})[0], access.type);
  builder.TargetNode(store_whole, {builder.Convert(kBitcast, first, i16), access.operands[1]});
  return Value();
}

}  // namespace

Value Lowering::GlobalAddress(Builder& builder, SymbolId symbol) const {
  if (builder.dag().module()[symbol].kind == Symbol::Kind::kData)
    return LoweringHooks::GlobalAddress(builder, symbol);
  return builder.SymbolLeaf(symbol, 0, kCode);
}

std::vector<Opcode> Lowering::LoweredOpcodes() const {
  return {kAdd, kShl, kSrl, kSra, kSetCC, kLoad, kStore};
}

std::optional<Value> Lowering::Lower(Builder& builder, const DagOperation& operation) const {
  if (operation.opcode == kLoad || operation.opcode == kStore)
    return LowerAccess(builder, operation);
  const Value a = operation.operands[0];
  const Value b = operation.operands[1];
  if (!a.type().is_integer() || a.type().is_vector()) return std::nullopt;
  if (operation.opcode == kSetCC) return LowerCompare(builder, operation.cond, a, b);
  if (operation.opcode != kAdd) return LowerShift(builder, operation.opcode, a, b);
  // Only a subtraction takes a constant and a carry.
  const std::optional<int64_t> addend =
      a.type().bits() > kWordBits ? builder.AsConstant(b) : std::nullopt;
  if (!addend || builder.AsConstant(a)) return std::nullopt;
  return builder.Binary(kSub, a, static_cast<int64_t>(-static_cast<uint64_t>(*addend)));
}

unsigned Lowering::AddressParts(uint8_t mode) const {
  return Address::kOffset | (mode == absolute ? Address::kSymbol : Address::kFrame);
}

bool Lowering::IsLegalAddress(uint8_t mode, const Address& address) const {
  // Ports have instructions of their own, which know where the flags are.
  const bool is_port =
      !address.symbol && address.offset >= kFirstPort && address.offset <= kStatusPort;
  if (mode == absolute) return !address.has_base() && address.variant == 0 && !is_port;
  if (address.frame && !address.index) return true;
  if (mode == in_frame || address.index) return false;
  return address.stack_pointer ||
         (address.base && address.offset >= 0 && address.offset <= kMaxDisplacement);
}

// The shapes are those of one_bit and all_but_one_bit.
bool Lowering::HasShape(uint8_t shape, int64_t value) const {
  return std::has_single_bit(static_cast<uint8_t>(shape == 1 ? value : ~value));
}

}  // namespace chaindag::avr
