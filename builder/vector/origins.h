// Remembers how each packed vector of integers was computed, and what range its lanes are in.
//
// A vectoriser computes at the width of C's int. Looking back lets a later operation work on the
// narrow values instead, and leaves the wide ones dead:
//
//     trunc ((zext a + zext b + 1) >> 1)    =>    uavg a, b
//
// The DAG cannot show this, since an extension may have become several shuffles there.

#ifndef CHAINDAG_BUILDER_VECTOR_ORIGINS_H_
#define CHAINDAG_BUILDER_VECTOR_ORIGINS_H_

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/numeric/int128.h"
#include "chaindag/builder/value.h"
#include "chaindag/dag/opcode.h"

namespace chaindag {

class Lowering;

// The least and the greatest lane, read as signed.
struct LaneRange {
  static LaneRange Signed(unsigned bits) {
    return {-(absl::int128(1) << static_cast<int>(bits - 1)), LowBits(bits - 1)};
  }
  static LaneRange Unsigned(unsigned bits) { return {0, LowBits(bits)}; }
  // An extension from so many bits gives this range.
  static LaneRange Of(Opcode extension, unsigned bits) {
    return extension == Opcode::kSext ? Signed(bits) : Unsigned(bits);
  }

  bool IsWithin(const LaneRange& other) const {
    return least >= other.least && greatest <= other.greatest;
  }

  absl::int128 least;
  absl::int128 greatest;
};

class VectorOrigins {
 public:
  struct Origin {
    Opcode opcode = Opcode::kUndef;  // If nothing is known.
    Value a;
    Value b;  // A constant operand is this one.
  };

  explicit VectorOrigins(Lowering& lowering) : lowering_(lowering) {}

  void Clear() { facts_.clear(); }

  // Says how `result` was computed, and returns it. It may be none.
  Value Note(Value result, Opcode opcode, Value a, Value b = {});
  Origin Of(Value vector) const;
  LaneRange RangeOf(Value vector) const;
  // The constant that is in every lane, if there is one.
  std::optional<int64_t> ConstantIn(Value vector) const;

 private:
  struct Facts {
    Origin origin;
    LaneRange range;
  };

  const Facts* Find(Value vector) const;
  // Nothing if it may be any value. The result may have wrapped around.
  std::optional<LaneRange> Derive(const Origin& origin) const;

  Lowering& lowering_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Facts> facts_;  // By identity and type.
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_ORIGINS_H_
