#include "chaindag/testing/bits.h"

#include "chaindag/dag/type.h"
#include "lanes.h"
#include "llvm/ADT/StringExtras.h"

namespace chaindag::testing {

Bits::Bits(unsigned width, absl::Span<const uint64_t> words)
    : words_(words.begin(), words.end()), width_(width) {
  words_.resize((width + 63) / 64);
  if (width % 64 != 0) words_.back() &= LowBits(width % 64);
}

Bits Bits::Vector(unsigned lane_width, absl::Span<const Bits> lanes) {
  Lanes each;
  for (const Bits& lane : lanes) each.push_back(ToInteger(lane, lane_width));
  return ToBits(Join(each));
}

uint64_t Bits::word(size_t index) const {
  if (index < words_.size()) return words_[index];
  return is_negative_ ? ~uint64_t{0} : 0;
}

int64_t Bits::AsSigned() const { return SignExtend(word(0), width_ != 0 ? width_ : 64); }

double Bits::AsDouble() const {
  return width_ == 32 ? std::bit_cast<float>(static_cast<uint32_t>(word(0)))
                      : std::bit_cast<double>(word(0));
}

Bits Bits::Lane(unsigned lane_width, unsigned index) const {
  return ToBits(
      ToInteger(*this, lane_width * (index + 1)).extractBits(lane_width, lane_width * index));
}

bool operator==(const Bits& a, const Bits& b) {
  if (a.width_ != 0 && b.width_ != 0) return a.width_ == b.width_ && a.words_ == b.words_;
  const Bits& number = a.width_ == 0 ? a : b;
  const Bits& other = a.width_ == 0 ? b : a;
  const unsigned width = other.width_ != 0 ? other.width_ : 65;
  const llvm::APInt exact = ToInteger(number, 65);
  return (exact.isIntN(width) || exact.isSignedIntN(width)) &&
         ToInteger(number, width) == ToInteger(other, width);
}

std::ostream& operator<<(std::ostream& out, const Bits& bits) {
  if (bits.width_ == 0) return out << llvm::toString(ToInteger(bits, 65), 10, /*Signed=*/true);
  const llvm::APInt value = ToInteger(bits, bits.width_);
  return out << llvm::toString(value, 10, /*Signed=*/true) << " (0x"
             << llvm::toString(value, 16, /*Signed=*/false) << " in " << bits.width_ << " bits)";
}

llvm::APInt ToInteger(const Bits& bits, unsigned width) {
  llvm::SmallVector<uint64_t, 2> words;
  for (unsigned first = 0; first < width; first += 64) words.push_back(bits.word(first / 64));
  return {width, words};
}

Bits ToBits(const llvm::APInt& value) {
  return Bits::OfWidth(value.getBitWidth(), {value.getRawData(), value.getNumWords()});
}

}  // namespace chaindag::testing
