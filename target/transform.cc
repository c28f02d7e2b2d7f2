#include "chaindag/target/transform.h"

#include <bit>

namespace chaindag {

int64_t TransformedConstant(const OperandTransform& transform, int64_t value, unsigned bits) {
  using enum OperandTransform::Kind;
  const uint64_t word = value & LowBits(bits);
  const auto biased = static_cast<int64_t>(static_cast<uint64_t>(value) + transform.value);
  switch (transform.kind) {
    case kNone:
    case kVariant:
      break;
    case kNegated:
      return SignExtend(-word, bits);
    case kInverted:
      return ~value;
    case kTrailingZeros:
      return std::countr_zero(word);
    case kSetBits:
      return std::popcount(word);
    case kLeadingZeros:
      return static_cast<int64_t>(bits) - static_cast<int64_t>(std::bit_width(word));
    case kBits: {
      const uint64_t field = biased >> transform.shift & LowBits(transform.width);
      return transform.is_signed ? SignExtend(field, transform.width) : static_cast<int64_t>(field);
    }
    case kOffset:
      return biased;
  }
  return value;
}

}  // namespace chaindag
