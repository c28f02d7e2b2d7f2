// The types of values.

#ifndef CHAINDAG_DAG_TYPE_H_
#define CHAINDAG_DAG_TYPE_H_

#include <cstdint>
#include <string>

namespace chaindag {

// An integer, a float, a vector of either, or one of the three kinds of edge that carry no data.
// A pointer is an integer of the target's pointer width.
class Type {
 public:
  enum class Kind : uint8_t { kNone, kInteger, kFloat, kChain, kGlue, kFlags };

  static constexpr unsigned kMaxBits = 4096;
  static constexpr unsigned kMaxLanes = 1024;

  constexpr Type() = default;
  constexpr Type(Kind kind, unsigned bits, unsigned lanes)
      : raw_(static_cast<uint32_t>(kind) << 28 | lanes << 16 | bits) {}

  static constexpr Type Integer(unsigned bits) { return {Kind::kInteger, bits, 0}; }
  // IEEE 754 binary16, 32, 64 or 128, or the 80-bit extended format with its explicit leading bit.
  static constexpr Type Float(unsigned bits) { return {Kind::kFloat, bits, 0}; }
  static constexpr Type Vector(Type element, unsigned lanes) {
    return {element.kind(), element.element_bits(), lanes};
  }
  static constexpr Type Chain() { return {Kind::kChain, 0, 0}; }
  static constexpr Type Glue() { return {Kind::kGlue, 0, 0}; }
  static constexpr Type Flags() { return {Kind::kFlags, 0, 0}; }

  constexpr Kind kind() const { return static_cast<Kind>(raw_ >> 28); }
  constexpr bool is_none() const { return raw_ == 0; }
  constexpr bool is_vector() const { return (raw_ >> 16 & 0xfff) != 0; }
  // These two hold for vectors of such elements as well.
  constexpr bool is_integer() const { return kind() == Kind::kInteger; }
  constexpr bool is_float() const { return kind() == Kind::kFloat; }
  constexpr bool is_chain() const { return kind() == Kind::kChain; }
  constexpr bool is_glue() const { return kind() == Kind::kGlue; }
  constexpr bool is_flags() const { return kind() == Kind::kFlags; }
  // Whether a register carries it.
  constexpr bool is_data() const { return is_integer() || is_float() || is_flags(); }

  constexpr unsigned lanes() const { return is_vector() ? raw_ >> 16 & 0xfff : 1; }
  constexpr unsigned element_bits() const { return raw_ & 0xffff; }
  constexpr unsigned bits() const { return element_bits() * lanes(); }
  constexpr unsigned bytes() const { return (bits() + 7) / 8; }
  constexpr Type element() const { return {kind(), element_bits(), 0}; }
  // A type of the same shape with other elements.
  constexpr Type WithElement(Type other) const {
    return is_vector() ? Vector(other, lanes()) : other;
  }

  constexpr uint32_t raw() const { return raw_; }
  constexpr bool operator==(const Type&) const = default;

  // "i32", "v4f32", "ch", "glue" or "flags".
  std::string name() const;

 private:
  uint32_t raw_ = 0;
};

inline constexpr Type i1 = Type::Integer(1);
inline constexpr Type i8 = Type::Integer(8);
inline constexpr Type i16 = Type::Integer(16);
inline constexpr Type i32 = Type::Integer(32);
inline constexpr Type i64 = Type::Integer(64);
inline constexpr Type i128 = Type::Integer(128);
inline constexpr Type f16 = Type::Float(16);
inline constexpr Type f32 = Type::Float(32);
inline constexpr Type f64 = Type::Float(64);
inline constexpr Type f80 = Type::Float(80);
inline constexpr Type f128 = Type::Float(128);

constexpr bool IsFloatWidth(uint64_t bits) {
  return bits == 16 || bits == 32 || bits == 64 || bits == 80 || bits == 128;
}

// A word whose lowest `bits` bits are set.
constexpr uint64_t LowBits(unsigned bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

// The lowest `bits` bits of `value`, read as a signed number.
constexpr int64_t SignExtend(uint64_t value, unsigned bits) {
  const unsigned unused = bits >= 64 ? 0 : 64 - bits;
  return static_cast<int64_t>(value << unused) >> unused;
}

// Rounds up to a multiple of `alignment`, a power of two.
constexpr int64_t AlignUp(int64_t value, int64_t alignment) {
  return (value + alignment - 1) & -alignment;
}

}  // namespace chaindag

#endif  // CHAINDAG_DAG_TYPE_H_
