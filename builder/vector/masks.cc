#include "vector/masks.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

// Each use repeats the recipe, so it has to stay small.
constexpr int kMaxRecipeDepth = 5;

// As its second operand.
bool IgnoresZero(Opcode opcode) {
  return opcode == kAdd || opcode == kSub || opcode == kOr || opcode == kXor;
}

// The form that suits any two vectors. Patterns for a minimum or maximum look for it.
Value FullBlend(Lowering& lowering, Value lanes, Value if_true, Value if_false) {
  Builder& builder = lowering.builder;
  const Type type = if_true.type();
  if (HasPacked(lowering, kBlend, type, lanes.type()))
    return EachRegister(lowering, kBlend, type, {lanes, if_true, if_false});
  const Value yes = builder.Convert(kBitcast, if_true, lanes.type());
  const Value no = builder.Convert(kBitcast, if_false, lanes.type());
  return builder.Convert(kBitcast, builder.Xor(builder.And(builder.Xor(yes, no), lanes), no), type);
}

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
  if (lowering_.parts.IsPacked(a.type()) && !(IsConstant(lowering_, a) && IsConstant(lowering_, b)))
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
  const Recipe recipe = {.logic = opcode, .a = a, .b = b, .depth = depth};
  recipes_[Parts::Identity(mask)] = recipe;
  if (depth <= kMaxRecipeDepth) return mask;
  const Value lanes = AllOnesWhere(mask, NaturalType(recipe));
  recipes_.erase(Parts::Identity(mask));
  return NoteCompare(mask, Cond::kSlt, lanes, lowering_.builder.Constant(lanes.type(), 0));
}

Value VectorMasks::NoteCopy(Value mask, Value original) {
  if (const Recipe* recipe = RecipeOf(original)) recipes_[Parts::Identity(mask)] = Recipe(*recipe);
  return mask;
}

std::optional<VectorMasks::Comparison> VectorMasks::Available(Opcode opcode, Type result, Cond cond,
                                                              Value a, Value b) {
  // What a wide register lacks, its halves can do.
  const Type part = lowering_.target.VectorOf(result.element());
  for (const bool inverted : {false, true}) {
    const Cond tested = inverted ? Inverse(cond) : cond;
    if (lowering_.target.HasCondition(opcode, part, tested)) return {{tested, a, b, inverted}};
    if (lowering_.target.HasCondition(opcode, part, Swapped(tested)))
      return {{Swapped(tested), b, a, inverted}};
  }
  if (!IsUnsigned(cond) || !Available(opcode, result, OtherSignedness(cond), a, b))
    return std::nullopt;
  if (lowering_.origins.RangeOf(a).least >= 0 && lowering_.origins.RangeOf(b).least >= 0)
    return Available(opcode, result, OtherSignedness(cond), a, b);
  if (HasPacked(lowering_, kUMin, a.type()) &&
      lowering_.target.HasCondition(opcode, part, Cond::kEq)) {
    const Value lesser = IsOneOf(cond, Cond::kUle, Cond::kUgt) ? a : b;
    return {{Cond::kEq, lowering_.builder.Binary(kUMin, a, b), lesser,
             IsOneOf(cond, Cond::kUgt, Cond::kUlt)}};
  }
  // Flipping the sign bits turns unsigned order into signed order.
  const auto sign = static_cast<int64_t>(~LowBits(a.type().element_bits() - 1));
  a = lowering_.builder.Binary(kXor, a, sign);
  b = lowering_.builder.Binary(kXor, b, sign);
  return Available(opcode, result, OtherSignedness(cond), a, b);
}

Value VectorMasks::SelectByFlags(Cond cond, Value a, Value b, Value if_true, Value if_false) {
  const Type type = if_true.type();
  if (a.type().element_bits() != type.element_bits() ||
      !lowering_.target.HalfVector(lowering_.parts.LayoutOf(type).part).is_none())
    return {};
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

Value VectorMasks::CompareByInstruction(Cond cond, Value a, Value b) {
  const Type type = IntegerLike(a.type());
  const std::optional<Comparison> compare = Available(kCompareLanes, type, cond, a, b);
  if (!compare) return {};
  const Value lanes =
      lowering_.origins.Note(EachRegister(lowering_, kCompareLanes, type, {compare->a, compare->b},
                                          lowering_.nodes.ConditionLeaf(compare->cond)),
                             kCompareLanes, compare->a, compare->b);
  return compare->inverted ? lowering_.builder.Not(lanes) : lanes;
}

Value VectorMasks::CompareLanes(Cond cond, Value a, Value b) {
  Builder& builder = lowering_.builder;
  const Type type = IntegerLike(a.type());
  if (!lowering_.parts.IsPacked(type)) return {};
  if (IsOneOf(cond, Cond::kSlt, Cond::kNe) && lowering_.origins.ConstantIn(b) == 0 &&
      lowering_.origins.RangeOf(a).IsWithin(LaneRange::Signed(1))) {
    return a;
  }
  if (const Value lanes = CompareByInstruction(cond, a, b)) return lanes;
  if (const Value less = IsOneOf(cond, Cond::kFOne, Cond::kFUeq)
                             ? CompareByInstruction(Cond::kFOlt, a, b)
                             : Value()) {
    const Value differs = builder.Or(less, CompareByInstruction(Cond::kFOgt, a, b));
    return cond == Cond::kFOne ? differs : builder.Not(differs);
  }
  const Value ones = builder.Constant(type, -1);
  return SelectByFlags(cond, a, b, ones, builder.Constant(type, 0));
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

Type VectorMasks::NaturalType(const Recipe& recipe) const {
  if (recipe.cond) return IntegerLike(recipe.a.type());
  const Recipe* first = RecipeOf(recipe.a);
  return NaturalType(first != nullptr ? *first : *RecipeOf(recipe.b));
}

Value VectorMasks::AllOnesWhere(Value mask, Type type) {
  Builder& builder = lowering_.builder;
  if (const Recipe* known = RecipeOf(mask)) {
    const Recipe recipe = *known;
    if (!recipe.cond) {
      const Type natural = NaturalType(recipe);
      const Value first = AllOnesWhere(recipe.a, natural);
      return builder.Resize(
          kSext, builder.Binary(recipe.logic, first, AllOnesWhere(recipe.b, natural)), type);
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
  const Type type = if_true.type();
  const Value yes = builder.Convert(kBitcast, if_true, integers);
  const Value no = builder.Convert(kBitcast, if_false, integers);
  const VectorOrigins& origins = lowering_.origins;
  Value bits;
  if (origins.ConstantIn(no) == 0) {
    bits = builder.And(lanes, yes);
  } else if (origins.ConstantIn(yes) == 0) {
    bits = builder.And(no, builder.Not(lanes));
  } else if (origins.ConstantIn(yes) == -1) {
    bits = builder.Or(lanes, no);
  } else if (const VectorOrigins::Origin change = origins.Of(yes);
             change.a == no && IgnoresZero(change.opcode)) {
    bits = builder.Binary(change.opcode, no, builder.And(lanes, change.b));
  } else if (const VectorOrigins::Origin other = origins.Of(no);
             other.a == yes && IgnoresZero(other.opcode)) {
    bits = builder.Binary(other.opcode, yes, builder.And(other.b, builder.Not(lanes)));
  } else {
    return FullBlend(lowering_, lanes, if_true, if_false);
  }
  return builder.Convert(kBitcast, bits, type);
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
  if (IsFloat(cond) && ((a == if_true && b == if_false) || (a == if_false && b == if_true)))
    return FullBlend(lowering_, lanes, if_true, if_false);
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

Value VectorMasks::FromLowBits(Value vector) {
  Builder& builder = lowering_.builder;
  const Type type = vector.type();
  const Value mask = ForEachLane(builder, type, [&](unsigned lane) {
    return builder.Resize(kTrunc, builder.Lane(vector, lane), i1);
  });
  if (!HasPacked(lowering_, kAnd, type)) return mask;
  const Value one = builder.Constant(type, 1);
  return NoteCompare(mask, Cond::kEq, builder.And(vector, one), one);
}

// The bits above the vector's own lanes may be anything.
Value VectorMasks::SignBits(Value vector, Type type) {
  Builder& builder = lowering_.builder;
  const Target& target = lowering_.target;
  const Type word = target.legal_integers()[0];
  Type part = lowering_.parts.LayoutOf(vector.type()).part;
  while (part.is_vector() && !target.IsLegal(kSignBits, word, part)) part = target.HalfVector(part);
  if (!part.is_vector()) return {};
  Value bits = builder.Constant(type, 0);
  for (unsigned first = 0; first < vector.type().lanes(); first += part.lanes()) {
    const ValueId piece = Parts::Only(Subvector(lowering_, vector, first, part.lanes()));
    const Value own = lowering_.Wrap(lowering_.dag.Add(kSignBits, {word}, {piece}));
    bits = builder.Or(bits, builder.Binary(kShl, builder.Resize(kZext, own, type), first));
  }
  return bits;
}

Value VectorMasks::ToBits(Value mask, Type type) {
  Builder& builder = lowering_.builder;
  if (!HasRecipe(mask) || lowering_.target.properties().big_endian) return {};
  const Recipe recipe = *RecipeOf(mask);
  const Type integer = Type::Integer(type.bits());
  const bool tests_sign = recipe.cond == Cond::kSlt && lowering_.origins.ConstantIn(recipe.b) == 0;
  Value bits = tests_sign && Parts::IsSingle(recipe.a) ? SignBits(recipe.a, integer) : Value();
  // Narrower lanes need fewer registers, and some widths have no instruction.
  for (Type lanes = NaturalType(recipe); !bits && lowering_.parts.IsPacked(lanes);
       lanes = WithBits(lanes, lanes.element_bits() / 2)) {
    if (lowering_.parts.LayoutOf(lanes).count == 1 || lanes.element() == i8)
      bits = SignBits(AllOnesWhere(mask, lanes), integer);
  }
  return bits ? builder.Convert(kBitcast, bits, type) : Value();
}

// Each lane gets a copy of all the bits, and tests its own.
Value VectorMasks::FromBits(Value bits, Type type) {
  Builder& builder = lowering_.builder;
  const Type lanes = WithBits(type, std::max(8U, std::bit_ceil(type.lanes())));
  if (!IsScalarInteger(bits.type()) || lowering_.AsConstant(bits) ||
      lowering_.target.properties().big_endian || !HasPacked(lowering_, kAnd, lanes)) {
    return {};
  }
  const Value mask = ForEachLane(builder, type, [&](unsigned lane) {
    return builder.Resize(kTrunc, builder.Binary(kSrl, bits, lane), i1);
  });
  const Value own = ForEachLane(builder, lanes, [&](unsigned lane) {
    return builder.ConstantBits(lanes.element(), {uint64_t{1} << lane});
  });
  const Value all = builder.Splat(lanes, builder.Resize(kZext, bits, lanes.element()));
  return NoteCompare(mask, Cond::kEq, builder.And(all, own), own);
}

}  // namespace chaindag
