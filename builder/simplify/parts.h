// How a value of any type is held in values of legal types.
//
//     i8, where i32 is the narrowest legal integer    one i32, whose high bits are anything
//     i1                                              the same, but always 0 or 1
//     i80, where i64 is the widest                    two i64, low first; the top ends in anything
//     f64, where it is not legal                      as i64
//     v4i16, where v8i16 is legal                     one v8i16, whose last lanes are anything
//     v16i16, likewise                                two v8i16, unless it is legal itself
//     any other vector                                the parts of each lane in turn

#ifndef CHAINDAG_BUILDER_SIMPLIFY_PARTS_H_
#define CHAINDAG_BUILDER_SIMPLIFY_PARTS_H_

#include <vector>

#include "chaindag/builder/layout.h"
#include "chaindag/builder/value.h"
#include "chaindag/target/target.h"

namespace chaindag {

using PartList = absl::InlinedVector<ValueId, 4>;

// For all but an integer that fits one register.
Layout OtherLayout(const Target& target, Type type);

inline Layout LayoutFor(const Target& target, Type type) {
  if (type.is_integer() && !type.is_vector()) {
    for (const Type legal : target.legal_integers()) {
      if (type.bits() <= legal.bits()) return {legal, 1};
    }
  }
  return OtherLayout(target, type);
}

// Whether its parts are vectors.
inline bool IsPackedFor(const Target& target, Type type) {
  return type.lanes() > 1 && LayoutFor(target, type).part.is_vector();
}

class Parts {
 public:
  explicit Parts(const Target& target);

  // For another function, which has another stamp.
  void Clear() {
    pool_.clear();
    ++stamp_;
  }
  uint64_t stamp() const { return stamp_; }
  static uint64_t StampOf(Value value) { return value.stamp_; }
  bool Owns(Value value) const { return value.stamp_ == stamp_; }

  Layout LayoutOf(Type type) const { return LayoutFor(target_, type); }
  bool IsPacked(Type type) const { return IsPackedFor(target_, type); }

  Value Single(Type type, ValueId part) const { return {type, part.index(), stamp_}; }
  Value Join(Type type, absl::Span<const ValueId> parts);
  // The same parts, read as a type with the same layout.
  static Value Retype(Value value, Type type) { return {type, value.index_, value.stamp_}; }

  // It tells the value from all others of the function.
  static uint32_t Identity(Value value) { return value.index_; }
  static bool IsSingle(Value value) { return (value.index_ & kInPool) == 0; }
  static ValueId Only(Value value) { return ValueId(value.index_); }
  PartList Split(Value value) const;
  // As many parts as `type` has, starting at part `first`.
  Value Slice(Value value, uint32_t first, Type type) const;

 private:
  static constexpr uint32_t kInPool = 1U << 31;

  const Target& target_;
  std::vector<ValueId> pool_;
  uint64_t stamp_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_SIMPLIFY_PARTS_H_
