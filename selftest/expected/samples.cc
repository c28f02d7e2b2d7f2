#include "expected/samples.h"

#include <algorithm>
#include <bit>

namespace chaindag::selftest {
namespace {

using llvm::APFloat;
using llvm::APInt;

enum class Style : uint8_t { kBoundary, kSmall, kShort, kAny, kCopy, kNearCopy };
constexpr Style kStyles[] = {Style::kBoundary, Style::kSmall,   Style::kSmall, Style::kShort,
                             Style::kAny,      Style::kAny,     Style::kCopy,  Style::kCopy,
                             Style::kNearCopy, Style::kNearCopy};

APInt AnyBits(unsigned width, std::mt19937_64& random) {
  llvm::SmallVector<uint64_t, 2> words((width + 63) / 64);
  for (uint64_t& word : words) word = random();
  return {width, words};
}

// 8, 16, 32 and so on, up to `width`.
unsigned AnyWidth(unsigned width, std::mt19937_64& random) {
  return std::min(width, 8U << random() % std::max<unsigned>(std::bit_width(width / 8), 1));
}

APInt IntegerBoundary(unsigned width, std::mt19937_64& random) {
  const unsigned part = random() % 2 == 0 ? width : AnyWidth(width, random);
  const APInt boundaries[] = {APInt::getZero(part), APInt(part, 1), APInt::getAllOnes(part),
                              APInt::getSignedMinValue(part), APInt::getSignedMaxValue(part)};
  const APInt& boundary = boundaries[random() % std::size(boundaries)];
  return random() % 2 == 0 ? boundary.zext(width) : boundary.sext(width);
}

APInt NearCopy(APInt value, std::mt19937_64& random) {
  const unsigned width = value.getBitWidth();
  switch (random() % 5) {
    case 0:
      return value + 1;
    case 1:
      return value - 1;
    case 2:
      return -value;
    case 3:
      return ~value;
    default:
      return value ^ AnyBits(width, random).shl(AnyWidth(std::max(width / 2, 1U), random));
  }
}

APInt DrawInteger(unsigned width, Style style, const APInt* other, std::mt19937_64& random) {
  if (style == Style::kBoundary) return IntegerBoundary(width, random);
  // These serve as the amounts of shifts.
  if (style == Style::kSmall) return {width, random() % width};
  if (style == Style::kShort) return AnyBits(width, random).ashr(random() % width);
  if (style == Style::kAny || other == nullptr) return AnyBits(width, random);
  const APInt copy = other->sextOrTrunc(width);
  return style == Style::kCopy ? copy : NearCopy(copy, random);
}

APFloat FloatBoundary(const llvm::fltSemantics& format, std::mt19937_64& random) {
  const APFloat boundaries[] = {APFloat::getZero(format),    APFloat::getOne(format),
                                APFloat::getInf(format),     APFloat::getQNaN(format),
                                APFloat::getLargest(format), APFloat::getSmallest(format)};
  return boundaries[random() % std::size(boundaries)];
}

APInt DrawFloat(unsigned width, Style style, const APInt* other, std::mt19937_64& random) {
  constexpr auto kNearest = APFloat::rmNearestTiesToEven;
  const llvm::fltSemantics& format = FloatFormat(width);
  APFloat value(format);
  if (style == Style::kBoundary) {
    value = FloatBoundary(format, random);
  } else if (style >= Style::kCopy && other != nullptr && other->getBitWidth() == width) {
    value = APFloat(format, *other);
    if (style == Style::kNearCopy) value.next(/*nextDown=*/random() % 2 == 0);
    return value.bitcastToAPInt();
  } else {
    // Small ones are quarters, on which the ways of rounding differ. The rest have every digit,
    // and lie in or near the range of the integers.
    const bool is_small = style == Style::kSmall;
    const int bits = is_small ? 6 : 128;
    value.convertFromAPInt(AnyBits(bits, random), /*IsSigned=*/false, kNearest);
    const int exponent =
        is_small ? 4 : static_cast<int>(random() % (style == Style::kShort ? 33 : 65));
    value = scalbn(value, exponent - bits, kNearest);
  }
  if (random() % 3 == 0) value.changeSign();
  return value.bitcastToAPInt();
}

}  // namespace

Lanes DrawValue(Type type, Manner manner, absl::Span<const Lanes> others, std::mt19937_64& random) {
  const auto any_style = [&] {
    if (manner == Manner::kCopy) return Style::kCopy;
    return manner == Manner::kBoundary ? Style::kBoundary : kStyles[random() % std::size(kStyles)];
  };
  const Lanes* other = others.empty() ? nullptr : &others[random() % others.size()];
  // A shift has a meaning only if the amounts in all lanes are small.
  const Style common = any_style();
  Lanes lanes;
  for (unsigned lane = 0; lane < type.lanes(); ++lane) {
    const Style style = lane == 0 || common == Style::kSmall ? common : any_style();
    const APInt* beside = other != nullptr ? &(*other)[lane % other->size()] : nullptr;
    lanes.push_back(
        (type.is_float() ? DrawFloat : DrawInteger)(type.element_bits(), style, beside, random));
  }
  return lanes;
}

}  // namespace chaindag::selftest
