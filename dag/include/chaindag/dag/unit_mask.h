// Sets of register units. A register without parts is one unit, and any other is the units of its
// parts, so two registers overlap exactly when they share a unit.
//
// A UnitMask is several words long. The paths that run for each operand avoid that cost in two
// ways: they walk a register's UnitList, and they keep flags in a FlagsMask.

#ifndef CHAINDAG_DAG_UNIT_MASK_H_
#define CHAINDAG_DAG_UNIT_MASK_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include "absl/types/span.h"

namespace chaindag {

using RegUnit = uint16_t;
inline constexpr size_t kMaxUnits = 384;

// The units of one register, lowest first.
using UnitList = absl::Span<const RegUnit>;

// A set of the units of flags registers. Those are always among the first 64.
using FlagsMask = uint64_t;

// It works like an unsigned integer under `&`, `|`, `^`, `~` and `==`, and a loop over it gives its
// units, lowest first.
class UnitMask {
 public:
  static constexpr size_t kWords = kMaxUnits / 64;
  using Words = std::array<uint64_t, kWords>;  // The lowest comes first.

  class Iterator {
   public:
    constexpr Iterator(const uint64_t* words, unsigned last_base)
        : words_(words), rest_(words[0]), last_base_(last_base) {
      SkipEmptyWords();
    }
    constexpr unsigned operator*() const { return base_ + std::countr_zero(rest_); }
    constexpr void operator++() {
      rest_ &= rest_ - 1;
      SkipEmptyWords();
    }
    constexpr bool operator==(std::default_sentinel_t /*end*/) const { return rest_ == 0; }

   private:
    constexpr void SkipEmptyWords() {
      while (rest_ == 0 && base_ != last_base_) rest_ = words_[(base_ += 64) / 64];
    }

    const uint64_t* words_;
    uint64_t rest_;      // Of the current word.
    unsigned base_ = 0;  // The unit of that word's lowest bit.
    unsigned last_base_;
  };

  constexpr UnitMask() = default;
  constexpr UnitMask(uint64_t first_word)  // NOLINT(google-explicit-constructor)
      : words_{first_word} {}
  constexpr explicit UnitMask(const Words& words) : words_(words) {}
  static constexpr UnitMask Of(size_t unit) {
    UnitMask mask;
    mask.words_[unit / 64] = uint64_t{1} << unit % 64;
    return mask;
  }

  constexpr const Words& words() const { return words_; }
  constexpr uint64_t first_word() const { return words_[0]; }
  constexpr bool Has(size_t unit) const { return (words_[unit / 64] >> unit % 64 & 1) != 0; }
  constexpr explicit operator bool() const { return *this != 0; }
  // As `%#x` prints an integer.
  std::string ToHex() const;

  constexpr Iterator begin() const {
    return {words_.data(), UnionFrom<1>() == 0 ? 0 : unsigned{kMaxUnits - 64}};
  }
  constexpr std::default_sentinel_t end() const { return {}; }

  friend constexpr UnitMask operator&(const UnitMask& a, const UnitMask& b) {
    return FromWords([&](size_t i) { return a.words_[i] & b.words_[i]; });
  }
  friend constexpr UnitMask operator|(const UnitMask& a, const UnitMask& b) {
    return FromWords([&](size_t i) { return a.words_[i] | b.words_[i]; });
  }
  friend constexpr UnitMask operator^(const UnitMask& a, const UnitMask& b) {
    return FromWords([&](size_t i) { return a.words_[i] ^ b.words_[i]; });
  }
  constexpr UnitMask operator~() const {
    return FromWords([&](size_t i) { return ~words_[i]; });
  }
  constexpr UnitMask& operator&=(const UnitMask& other) { return *this = *this & other; }
  constexpr UnitMask& operator|=(const UnitMask& other) { return *this = *this | other; }
  constexpr UnitMask& operator^=(const UnitMask& other) { return *this = *this ^ other; }
  friend constexpr bool operator==(const UnitMask& a, const UnitMask& b) {
    return (a ^ b).UnionFrom<0>() == 0;
  }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const UnitMask& mask) {
    return Hash::combine(std::move(hash), mask.words_);
  }

 private:
  // These two have no loops, so that the compiler drops the words that it knows to be zero, and
  // takes the others in pairs.
  template <typename WordAt>
  [[gnu::always_inline]] static constexpr UnitMask FromWords(WordAt word_at) {
    static_assert(kWords == 6);
    return UnitMask(Words{word_at(0), word_at(1), word_at(2), word_at(3), word_at(4), word_at(5)});
  }
  template <size_t kFirst>
  [[gnu::always_inline]] constexpr uint64_t UnionFrom() const {
    return ((kFirst == 0 ? words_[0] : 0) | words_[2] | words_[4]) |
           (words_[1] | words_[3] | words_[5]);
  }

  alignas(16) Words words_ = {};
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_UNIT_MASK_H_
