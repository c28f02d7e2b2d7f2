#include "chaindag/machine/transform.h"

#include <bit>

namespace chaindag {

Operand Transformed(const OperandTransform& transform, Operand operand, unsigned bits) {
  using enum OperandTransform::Kind;
  const uint64_t word = operand.imm & LowBits(bits);
  const auto biased = static_cast<int64_t>(static_cast<uint64_t>(operand.imm) + transform.value);
  switch (transform.kind) {
    case kNone:
      break;
    case kNegated:
      return Operand::Immediate(SignExtend(-word, bits));
    case kInverted:
      return Operand::Immediate(~operand.imm);
    case kTrailingZeros:
      return Operand::Immediate(std::countr_zero(word));
    case kSetBits:
      return Operand::Immediate(std::popcount(word));
    case kLeadingZeros:
      return Operand::Immediate(bits - std::bit_width(word));
    case kBits: {
      const uint64_t field = biased >> transform.shift & LowBits(transform.width);
      return Operand::Immediate(transform.is_signed ? SignExtend(field, transform.width)
                                                    : static_cast<int64_t>(field));
    }
    case kOffset:
      operand.imm = biased;
      break;
    case kVariant:
      operand.detail = static_cast<uint8_t>(transform.value);
      break;
  }
  return operand;
}

}  // namespace chaindag
