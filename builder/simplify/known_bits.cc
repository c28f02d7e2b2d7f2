#include "simplify/known_bits.h"

#include <algorithm>
#include <bit>

namespace chaindag {
namespace {

unsigned Width(uint64_t word) { return std::bit_width(word); }

// Every bit from `bits` - 1 upwards becomes that bit.
uint64_t Spread(uint64_t maybe_ones, unsigned bits) { return SignExtend(maybe_ones, bits); }

}  // namespace

void KnownBits::AssumeZeroExtended(ValueId value, unsigned bits) {
  Facts& facts = FactsOf(value);
  facts = {facts.maybe_ones & LowBits(bits), std::min(facts.signed_width, bits + 1)};
}

KnownBits::Facts KnownBits::Compute(ValueId value) const {
  const Type type = dag_.TypeOf(value);
  if (!type.is_integer() || type.is_vector()) return {~uint64_t{0}, type.bits()};
  Facts facts = Derive(value, type.bits());
  facts.maybe_ones &= LowBits(type.bits());
  facts.signed_width = std::min({facts.signed_width, type.bits(), Width(facts.maybe_ones) + 1});
  return facts;
}

KnownBits::Facts KnownBits::DeriveShift(ValueId value, unsigned bits) const {
  const Opcode opcode = dag_.Def(value).opcode;
  const Facts a = facts_[dag_.DataOperand(value, 0)];
  const std::optional<int64_t> constant = dag_.AsConstant(dag_.DataOperand(value, 1));
  if (!constant) {
    if (opcode == Opcode::kSrl) return {LowBits(Width(a.maybe_ones)), bits};
    return {~uint64_t{0}, opcode == Opcode::kSra ? a.signed_width : bits};
  }
  const auto amount = static_cast<unsigned>(*constant);
  if (opcode == Opcode::kShl) return {a.maybe_ones << amount, a.signed_width + amount};
  if (opcode == Opcode::kSrl) return {a.maybe_ones >> amount, bits};
  return {static_cast<uint64_t>(SignExtend(a.maybe_ones, bits) >> amount),
          a.signed_width > amount ? a.signed_width - amount : 1};
}

KnownBits::Facts KnownBits::Derive(ValueId value, unsigned bits) const {
  const Node& node = dag_.Def(value);
  const auto operand = [&](unsigned index) { return facts_[dag_.DataOperand(value, index)]; };
  const auto either = [](Facts a, Facts b) {
    return Facts{a.maybe_ones | b.maybe_ones, std::max(a.signed_width, b.signed_width)};
  };
  switch (node.opcode) {
    case Opcode::kConstant:
      return {static_cast<uint64_t>(node.imm), Width(node.imm < 0 ? ~node.imm : node.imm) + 1};
    case Opcode::kLoad:
      return {LowBits(8 * dag_.mem_operand(dag_.MemOperandOf(node)).size), bits};
    case Opcode::kExtractLane:
      return {LowBits(dag_.TypeOf(dag_.DataOperand(value, 0)).element_bits()), bits};
    case Opcode::kSignBits:
      return {LowBits(dag_.TypeOf(dag_.DataOperand(value, 0)).lanes()), bits};
    case Opcode::kSetCC:
      return {1, bits};
    case Opcode::kAnd:
      return {operand(0).maybe_ones & operand(1).maybe_ones,
              either(operand(0), operand(1)).signed_width};
    case Opcode::kOr:
    case Opcode::kXor:
      return either(operand(0), operand(1));
    case Opcode::kSelectCC:
      return either(operand(2), operand(3));
    case Opcode::kAdd: {
      const Facts both = either(operand(0), operand(1));
      return {LowBits(Width(both.maybe_ones) + 1), both.signed_width + 1};
    }
    case Opcode::kSub:
      return {~uint64_t{0}, either(operand(0), operand(1)).signed_width + 1};
    case Opcode::kMul:
      return {LowBits(Width(operand(0).maybe_ones) + Width(operand(1).maybe_ones)),
              operand(0).signed_width + operand(1).signed_width};
    case Opcode::kShl:
    case Opcode::kSrl:
    case Opcode::kSra:
      return DeriveShift(value, bits);
    case Opcode::kUDiv:
    case Opcode::kURem:
    case Opcode::kUDivRem:
      return {LowBits(Width(operand(0).maybe_ones)), bits};
    case Opcode::kPopCount:
    case Opcode::kClz:
    case Opcode::kCtz:
      return {LowBits(Width(bits)), bits};
    case Opcode::kSextInReg: {
      const auto from = static_cast<unsigned>(dag_.Def(dag_.DataOperand(value, 1)).imm);
      return {Spread(operand(0).maybe_ones, from), from};
    }
    case Opcode::kZext:
      return {operand(0).maybe_ones, bits};
    case Opcode::kSext:
      return {Spread(operand(0).maybe_ones, dag_.TypeOf(dag_.DataOperand(value, 0)).bits()),
              operand(0).signed_width};
    case Opcode::kTrunc:
      return operand(0);
    case Opcode::kPair:
      return {operand(1).maybe_ones << bits / 2 | operand(0).maybe_ones,
              operand(1).signed_width + bits / 2};
    case Opcode::kHalves:
      return {operand(0).maybe_ones >> (value == node.first_result ? 0 : bits), bits};
    case Opcode::kSplitAdd:
      return operand(2);
    default:
      return {~uint64_t{0}, bits};
  }
}

}  // namespace chaindag
