// The values that go into the interpreter and come out of it.

#ifndef CHAINDAG_TESTING_BITS_H_
#define CHAINDAG_TESTING_BITS_H_

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"

namespace chaindag::testing {

// The bits of an integer, a float or a vector, whose first lane is the least significant.
// One made of a C++ integer has no width of its own: -1 and 0xffff both equal an i16 of all ones.
class Bits {
 public:
  Bits() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::integral Integer>
  Bits(Integer value)
      : words_{static_cast<uint64_t>(value)},
        is_negative_(value < Integer{1} && value != Integer{0}) {}
  Bits(float value) : Bits(32, {std::bit_cast<uint32_t>(value)}) {}
  Bits(double value) : Bits(64, {std::bit_cast<uint64_t>(value)}) {}
  // NOLINTEND(google-explicit-constructor)
  // The least significant word is first.
  static Bits OfWidth(unsigned width, absl::Span<const uint64_t> words) { return {width, words}; }
  static Bits Vector(unsigned lane_width, absl::Span<const Bits> lanes);

  // 0 if it has none.
  unsigned width() const { return width_; }
  // Past the end, the words of a negative C++ integer are all ones, and all others are zero.
  uint64_t word(size_t index) const;
  uint64_t AsUnsigned() const { return word(0); }
  int64_t AsSigned() const;
  // Of an f32 or an f64.
  double AsDouble() const;
  Bits Lane(unsigned lane_width, unsigned index) const;

  friend bool operator==(const Bits& a, const Bits& b);
  friend std::ostream& operator<<(std::ostream& out, const Bits& bits);

 private:
  Bits(unsigned width, absl::Span<const uint64_t> words);

  absl::InlinedVector<uint64_t, 2> words_;
  unsigned width_ = 0;
  bool is_negative_ = false;
};

using BitsList = std::vector<Bits>;

}  // namespace chaindag::testing

#endif  // CHAINDAG_TESTING_BITS_H_
