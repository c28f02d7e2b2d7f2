// Vectors of i1, on a machine with vector registers.
//
// Such a vector has no one good form: it is wanted at the width of whatever it selects, or as
// flags. So it is held as scalars, which are dead in the end, and remembers how it was computed.
// Each use computes it again in the form that it needs:
//
//     select(a < b, x, y)   =>   select_lanes slt, (scmp a, b), x, y        with lane flags
//                           =>   blend_lanes (compare_lanes slt, a, b), x, y    without

#ifndef CHAINDAG_BUILDER_VECTOR_MASKS_H_
#define CHAINDAG_BUILDER_VECTOR_MASKS_H_

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "chaindag/builder/value.h"
#include "chaindag/dag/opcode.h"

namespace chaindag {

class Lowering;

class VectorMasks {
 public:
  explicit VectorMasks(Lowering& lowering) : lowering_(lowering) {}

  void Clear() { recipes_.clear(); }

  // Whether each lane is this constant.
  bool IsAll(Value mask, int64_t bit) const;

  bool HasRecipe(Value mask) const { return RecipeOf(mask) != nullptr; }

  // These three say how `mask` was computed, and return it.
  Value NoteCompare(Value mask, Cond cond, Value a, Value b);
  Value NoteLogic(Value mask, Opcode opcode, Value a, Value b);
  Value NoteCopy(Value mask, Value original);

  // The rest give none where the work has to be done lane by lane.
  Value Select(Value mask, Value if_true, Value if_false);
  Value SelectByCompare(Cond cond, Value a, Value b, Value if_true, Value if_false);
  Value Extend(Opcode extension, Value mask, Type type);
  // A truncation to i1, and the bitcasts to and from a mask.
  Value FromLowBits(Value vector);
  Value ToBits(Value mask, Type type);
  Value FromBits(Value bits, Type type);
  // Integers as wide as the operands' elements: all ones where the condition holds, else zero.
  Value CompareLanes(Cond cond, Value a, Value b);

 private:
  struct Recipe {
    std::optional<Cond> cond;  // Of a compare.
    Opcode logic = Opcode::kAnd;
    Value a;
    Value b;
    int depth = 0;
  };
  // A compare that the machine has. Where `inverted`, it gives the opposite answer.
  struct Comparison {
    Cond cond;
    Value a;
    Value b;
    bool inverted;
  };

  const Recipe* RecipeOf(Value mask) const;
  std::optional<Comparison> Available(Opcode opcode, Type result, Cond cond, Value a, Value b);
  Value SelectByFlags(Cond cond, Value a, Value b, Value if_true, Value if_false);
  Value CompareByInstruction(Cond cond, Value a, Value b);
  Value Blend(Value lanes, Value if_true, Value if_false);
  // The integers that its recipe gives without a change of width.
  Type NaturalType(const Recipe& recipe) const;
  Value AllOnesWhere(Value mask, Type type);
  Value SignBits(Value vector, Type type);
  Value CompareAgain(Value mask);

  Lowering& lowering_;
  absl::flat_hash_map<uint32_t, Recipe> recipes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_VECTOR_MASKS_H_
