#include "vector/masks.h"

#include <algorithm>
#include <utility>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Each use repeats the recipe, so it has to stay small.
constexpr int kMaxRecipeDepth = 5;

}  // namespace

const VectorMasks::Recipe* VectorMasks::RecipeOf(Value mask) const {
  const auto known = recipes_.find(Parts::Identity(mask));
  return known != recipes_.end() ? &known->second : nullptr;
}

bool VectorMasks::IsAll(Value mask, int64_t bit) const {
  return std::ranges::all_of(lowering_.parts.Split(mask),
                             [&](ValueId lane) { return lowering_.dag.AsConstant(lane) == bit; });
}

Value VectorMasks::NoteCompare(Value mask, Cond cond, Value a, Value b) {
  if (lowering_.parts.IsPacked(a.type()))
    recipes_[Parts::Identity(mask)] = {.cond = cond, .a = a, .b = b};
  return mask;
}

Value VectorMasks::NoteLogic(Value mask, Opcode opcode, Value a, Value b) {
  const Recipe* first = RecipeOf(a);
  const Recipe* second = RecipeOf(b);
  if ((first == nullptr && second == nullptr) || !InfoOf(opcode).has(OpcodeInfo::kLogic))
    return mask;
  if (opcode == kXor && first != nullptr && first->cond && IsAll(b, 1)) {
    return NoteCompare(mask, Inverse(*first->cond), first->a, first->b);
  }
  const int depth =
      1 + std::max(first != nullptr ? first->depth : 0, second != nullptr ? second->depth : 0);
  if (depth <= kMaxRecipeDepth)
    recipes_[Parts::Identity(mask)] = {.logic = opcode, .a = a, .b = b, .depth = depth};
  return mask;
}

std::optional<VectorMasks::Comparison> VectorMasks::Available(Opcode opcode, Type result, Cond cond,
                                                              Value a, Value b) {
  const Type part = lowering_.parts.LayoutOf(result).part;
  for (const bool inverted : {false, true}) {
    const Cond tested = inverted ? Inverse(cond) : cond;
    if (lowering_.target.HasCondition(opcode, part, tested)) return {{tested, a, b, inverted}};
    if (lowering_.target.HasCondition(opcode, part, Swapped(tested)))
      return {{Swapped(tested), b, a, inverted}};
  }
  if (!IsUnsigned(cond) || !Available(opcode, result, OtherSignedness(cond), a, b))
    return std::nullopt;
  // Flipping the sign bits turns unsigned order into signed order.
  const auto sign = static_cast<int64_t>(~LowBits(a.type().element_bits() - 1));
  a = lowering_.builder.Binary(kXor, a, sign);
  b = lowering_.builder.Binary(kXor, b, sign);
  return Available(opcode, result, OtherSignedness(cond), a, b);
}

Value VectorMasks::SelectByFlags(Cond cond, Value a, Value b, Value if_true, Value if_false) {
  const Type type = if_true.type();
  if (a.type().element_bits() != type.element_bits()) return {};
  const std::optional<Comparison> compare = Available(kSelectLanes, type, cond, a, b);
  if (!compare) return {};
  if (compare->inverted) std::swap(if_true, if_false);
  const Opcode producer = IsFloat(cond) ? kCmpF : IsSigned(compare->cond) ? kCmpS : kCmpU;
  const ValueId condition = lowering_.nodes.ConditionLeaf(compare->cond);
  Dag& dag = lowering_.dag;
  const PartList left = lowering_.parts.Split(compare->a);
  const PartList right = lowering_.parts.Split(compare->b);
  const PartList others = lowering_.parts.Split(if_false);
  PartList parts = lowering_.parts.Split(if_true);
  for (size_t i = 0; i < parts.size(); ++i) {
    const ValueId flags = dag.Add(producer, {Type::Flags()}, {left[i], right[i]});
    parts[i] =
        dag.Add(kSelectLanes, {dag.TypeOf(parts[i])}, {condition, flags, parts[i], others[i]});
  }
  return lowering_.parts.Join(type, parts);
}

Value VectorMasks::CompareLanes(Cond cond, Value a, Value b) {
  Builder& builder = lowering_.builder;
  const Type type = IntegerLike(a.type());
  if (!lowering_.parts.IsPacked(type)) return {};
  const std::optional<Comparison> compare = Available(kCompareLanes, type, cond, a, b);
  if (!compare) {
    const Value ones = builder.Constant(type, -1);
    return SelectByFlags(cond, a, b, ones, builder.Constant(type, 0));
  }
  const ValueId condition = lowering_.nodes.ConditionLeaf(compare->cond);
  const Type part = lowering_.parts.LayoutOf(type).part;
  PartList parts = lowering_.parts.Split(compare->a);
  const PartList right = lowering_.parts.Split(compare->b);
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i] = lowering_.dag.Add(kCompareLanes, {part}, {condition, parts[i], right[i]});
  const Value lanes = lowering_.parts.Join(type, parts);
  return compare->inverted ? builder.Not(lanes) : lanes;
}

// A mask whose lanes were shuffled has no recipe, but each lane still shows its compare.
Value VectorMasks::CompareAgain(Value mask) {
  const Dag& dag = lowering_.dag;
  std::optional<Cond> cond;
  Values sides[2];
  for (const ValueId lane : lowering_.parts.Split(mask)) {
    if (!dag.Is(lane, kSetCC)) return {};
    const Cond own = dag.Def(dag.DataOperand(lane, 0)).cond();
    const ValueId flags = dag.DataOperand(lane, 1);
    if (own != cond.value_or(own) || !InfoOf(dag.Def(flags).opcode).has(OpcodeInfo::kCompares))
      return {};
    cond = own;
    for (const int side : {0, 1})
      sides[side].push_back(lowering_.Wrap(dag.DataOperand(flags, side)));
    if (sides[0].back().type() != sides[0][0].type()) return {};
  }
  if (!lowering_.parts.IsPacked(mask.type().WithElement(sides[0][0].type()))) return {};
  const Value left = lowering_.builder.BuildVector(sides[0]);
  return CompareLanes(*cond, left, lowering_.builder.BuildVector(sides[1]));
}

Value VectorMasks::AllOnesWhere(Value mask, Type type) {
  Builder& builder = lowering_.builder;
  if (const Recipe* known = RecipeOf(mask)) {
    const Recipe recipe = *known;
    if (!recipe.cond) {
      const Value first = AllOnesWhere(recipe.a, type);
      return builder.Binary(recipe.logic, first, AllOnesWhere(recipe.b, type));
    }
    if (const Value lanes = CompareLanes(*recipe.cond, recipe.a, recipe.b))
      return builder.Resize(kSext, lanes, type);
  } else if (const Value lanes = CompareAgain(mask)) {
    return builder.Resize(kSext, lanes, type);
  }
  return ForEachLane(builder, type, [&](unsigned lane) {
    return builder.Resize(kSext, builder.Lane(mask, lane), type.element());
  });
}

Value VectorMasks::Blend(Value lanes, Value if_true, Value if_false) {
  Builder& builder = lowering_.builder;
  const Type integers = lanes.type();
  const Value zero = builder.Constant(integers, 0);
  if (const Value chosen = SelectByFlags(Cond::kNe, lanes, zero, if_true, if_false)) return chosen;
  const Value otherwise = builder.Convert(kBitcast, if_false, integers);
  const Value difference = builder.Xor(builder.Convert(kBitcast, if_true, integers), otherwise);
  return builder.Convert(kBitcast, builder.Xor(builder.And(difference, lanes), otherwise),
                         if_true.type());
}

Value VectorMasks::SelectByCompare(Cond cond, Value a, Value b, Value if_true, Value if_false) {
  if (const Value chosen = SelectByFlags(cond, a, b, if_true, if_false)) return chosen;
  const Type integers = IntegerLike(if_true.type());
  if (!lowering_.parts.IsPacked(IntegerLike(a.type()))) return {};
  if (const auto compare = Available(kCompareLanes, IntegerLike(a.type()), cond, a, b);
      compare && compare->inverted) {
    cond = Inverse(cond);
    std::swap(if_true, if_false);
  }
  const Value lanes = CompareLanes(cond, a, b);
  if (!lanes) return {};
  return Blend(lowering_.builder.Resize(kSext, lanes, integers), if_true, if_false);
}

Value VectorMasks::Select(Value mask, Value if_true, Value if_false) {
  const Type integers = IntegerLike(if_true.type());
  if (!lowering_.parts.IsPacked(if_true.type()) || !lowering_.parts.IsPacked(integers)) return {};
  const Recipe* recipe = RecipeOf(mask);
  if (recipe != nullptr && recipe->cond)
    return SelectByCompare(*recipe->cond, recipe->a, recipe->b, if_true, if_false);
  return Blend(AllOnesWhere(mask, integers), if_true, if_false);
}

Value VectorMasks::Extend(Opcode extension, Value mask, Type type) {
  if (RecipeOf(mask) == nullptr || !lowering_.parts.IsPacked(type)) return {};
  const Value lanes = AllOnesWhere(mask, type);
  return extension == kZext ? lowering_.builder.Binary(kAnd, lanes, 1) : lanes;
}

}  // namespace chaindag
