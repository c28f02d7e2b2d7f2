// Arithmetic on whole vector registers.

#include <algorithm>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

bool IsConstant(Lowering& lowering, Value vector) {
  return std::ranges::all_of(lowering.parts.Split(vector),
                             [&](ValueId part) { return lowering.vectors.IsConstant(part); });
}

// The scalar that is known to be in every lane, or none.
Value Uniform(Lowering& lowering, Value vector) {
  for (const ValueId part : lowering.parts.Split(vector)) {
    if (lowering.vectors.KnownLanes(part).empty()) return {};
  }
  const Value first = lowering.builder.Lane(vector, 0);
  for (unsigned lane = 1; lane < vector.type().lanes(); ++lane) {
    if (lowering.builder.Lane(vector, lane) != first) return {};
  }
  return first;
}

Opcode ForAllLanes(Opcode shift) {
  return shift == kShl ? kShlAll : shift == kSrl ? kSrlAll : kSraAll;
}

Value ShiftAll(Lowering& lowering, Opcode shift, Value a, Value amounts) {
  const Opcode opcode = ForAllLanes(shift);
  const Type part = lowering.parts.LayoutOf(a.type()).part;
  const Value uniform =
      lowering.target.IsLegal(opcode, part) ? Uniform(lowering, amounts) : Value();
  if (!uniform) return {};
  const ValueId amount =
      Parts::Only(lowering.builder.Resize(kZext, uniform, lowering.target.legal_integers()[0]));
  if (lowering.dag.AsConstant(amount) == 0) return a;
  PartList parts = lowering.parts.Split(a);
  for (ValueId& each : parts) each = lowering.dag.Add(opcode, {part}, {each, amount});
  return lowering.parts.Join(a.type(), parts);
}

ValueId BinaryNode(Lowering& lowering, Opcode opcode, ValueId a, ValueId b) {
  Dag& dag = lowering.dag;
  if (Commutes(opcode) && !dag.Def(a).block) std::swap(a, b);
  if (dag.Is(b, kVectorZero)) {
    if (opcode == kAnd || opcode == kMul) return b;
    if (opcode == kAdd || opcode == kSub || opcode == kOr || opcode == kXor) return a;
  }
  return dag.Add(opcode, {dag.TypeOf(a)}, {a, b});
}

// The lanes' low halves, in a vector whose high halves may be anything. None unless those are zero.
ValueId LowHalves(Lowering& lowering, ValueId vector) {
  const Dag& dag = lowering.dag;
  const unsigned half = dag.TypeOf(vector).element_bits() / 2;
  const auto is_below = [&](ValueId constant, uint64_t least) {
    return lowering.vectors.IsConstant(constant) &&
           std::ranges::all_of(lowering.vectors.KnownLanes(constant), [&](ValueId lane) {
             const auto bits = static_cast<uint64_t>(dag.Def(lane).imm);
             return least <= bits && bits <= LowBits(half);
           });
  };
  if (dag.Is(vector, kAnd)) {
    const ValueId mask = dag.DataOperand(vector, 1);
    if (is_below(mask, LowBits(half))) return dag.DataOperand(vector, 0);
    return is_below(mask, 0) ? vector : ValueId();
  }
  if (dag.Is(vector, kSrlAll))
    return dag.AsConstant(dag.DataOperand(vector, 1)).value_or(0) >= half ? vector : ValueId();
  return is_below(vector, 0) ? vector : lowering.vectors.LowHalves(vector);
}

bool HasOnlyHighHalves(Lowering& lowering, ValueId vector) {
  const uint64_t low = LowBits(lowering.dag.TypeOf(vector).element_bits() / 2);
  return lowering.vectors.IsConstant(vector) &&
         std::ranges::all_of(lowering.vectors.KnownLanes(vector), [&](ValueId lane) {
           return (static_cast<uint64_t>(lowering.dag.Def(lane).imm) & low) == 0;
         });
}

// From products of half lanes, as on paper, without those that are zero.
Value MultiplyByHalves(Lowering& lowering, Value a, Value b) {
  Builder& builder = lowering.builder;
  const Type part = lowering.parts.LayoutOf(a.type()).part;
  const unsigned half = part.element_bits() / 2;
  const auto product = [&](ValueId x, ValueId y) {
    return lowering.Wrap(BinaryNode(lowering, kMulHalves, x, y));
  };
  PartList parts = lowering.parts.Split(a);
  const PartList others = lowering.parts.Split(b);
  for (size_t i = 0; i < parts.size(); ++i) {
    const ValueId whole[] = {parts[i], others[i]};
    if (HasOnlyHighHalves(lowering, whole[1])) {
      const ValueId left = LowHalves(lowering, whole[0]);
      const Value high = builder.Binary(kSrl, lowering.Wrap(whole[1]), half);
      parts[i] = Parts::Only(
          builder.Binary(kShl, product(left ? left : whole[0], Parts::Only(high)), half));
      continue;
    }
    ValueId low[] = {LowHalves(lowering, whole[0]), LowHalves(lowering, whole[1])};
    const auto low_of = [&](int side) { return low[side] ? low[side] : whole[side]; };
    Value cross;
    for (const int side : {0, 1}) {
      if (low[side]) continue;
      const Value high = builder.Binary(kSrl, lowering.Wrap(whole[side]), half);
      const Value term = product(Parts::Only(high), low_of(1 - side));
      cross = cross ? builder.Add(cross, term) : term;
    }
    const Value lows = product(low_of(0), low_of(1));
    parts[i] = Parts::Only(cross ? builder.Add(lows, builder.Binary(kShl, cross, half)) : lows);
  }
  return lowering.parts.Join(a.type(), parts);
}

// Machines often lack multiplies and shifts for their narrowest lanes.
Value AtTwiceTheWidth(Lowering& lowering, Opcode opcode, Value a, Value b) {
  const Type wide = a.type().WithElement(Type::Integer(2 * a.type().element_bits()));
  if (!lowering.parts.IsPacked(wide)) return {};
  const Type part = lowering.parts.LayoutOf(wide).part;
  if (!lowering.target.IsLegal(opcode, part) &&
      (opcode == kMul || !Uniform(lowering, b) ||
       !lowering.target.IsLegal(ForAllLanes(opcode), part))) {
    return {};
  }
  Builder& builder = lowering.builder;
  const Value left = builder.Resize(opcode == kSra ? kSext : kZext, a, wide);
  return builder.Resize(kTrunc, builder.Binary(opcode, left, builder.Resize(kZext, b, wide)),
                        a.type());
}

// Applies a bit operation to the lanes of a float vector, with the sign bit or all the others.
Value WithSignBit(Lowering& lowering, Opcode opcode, Value a) {
  Builder& builder = lowering.builder;
  const Type integers = IntegerLike(a.type());
  if (!lowering.target.IsLegal(opcode, lowering.parts.LayoutOf(integers).part)) return {};
  const auto rest = static_cast<int64_t>(LowBits(integers.element_bits() - 1));
  const Value bits = builder.Convert(kBitcast, a, integers);
  return builder.Convert(kBitcast, builder.Binary(opcode, bits, opcode == kAnd ? rest : ~rest),
                         a.type());
}

}  // namespace

Value PackedNodes(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands) {
  Parts& parts = lowering.parts;
  if (!parts.IsPacked(type)) return {};
  const Layout layout = parts.LayoutOf(type);
  const Type source = parts.LayoutOf(operands[0].type()).part;
  if (source.lanes() != layout.part.lanes() ||
      !lowering.target.IsLegal(opcode, layout.part, source))
    return {};
  PartList results;
  for (uint32_t i = 0; i < layout.count; ++i) {
    PartList inputs;
    for (const Value operand : operands)
      inputs.push_back(Parts::Only(parts.Slice(operand, i, source)));
    results.push_back(lowering.dag.Add(opcode, {layout.part}, inputs));
  }
  return parts.Join(type, results);
}

Value PackedBinary(Lowering& lowering, Opcode opcode, Value a, Value b) {
  const Type type = a.type();
  // A division takes a chain, and must not see the spare lanes.
  if (!lowering.parts.IsPacked(type) || IsDivision(opcode) ||
      (IsConstant(lowering, a) && IsConstant(lowering, b))) {
    return {};
  }
  if (IsShift(opcode)) {
    if (const Value shifted = ShiftAll(lowering, opcode, a, b)) return shifted;
  }
  if (lowering.target.IsLegal(opcode, lowering.parts.LayoutOf(type).part)) {
    PartList parts = lowering.parts.Split(a);
    const PartList others = lowering.parts.Split(b);
    for (size_t i = 0; i < parts.size(); ++i)
      parts[i] = BinaryNode(lowering, opcode, parts[i], others[i]);
    return lowering.parts.Join(type, parts);
  }
  if (opcode == kMul && lowering.target.IsLegal(kMulHalves, lowering.parts.LayoutOf(type).part))
    return MultiplyByHalves(lowering, a, b);
  if (opcode == kMul || IsShift(opcode)) return AtTwiceTheWidth(lowering, opcode, a, b);
  if (!InfoOf(opcode).has(OpcodeInfo::kMinOrMax)) return {};
  const Cond less = opcode == kSMin || opcode == kSMax ? Cond::kSlt : Cond::kUlt;
  const bool wants_less = opcode == kSMin || opcode == kUMin;
  return lowering.masks.SelectByCompare(less, a, b, wants_less ? a : b, wants_less ? b : a);
}

Value PackedUnary(Lowering& lowering, Opcode opcode, Value a) {
  const Type type = a.type();
  if (!lowering.parts.IsPacked(type) || IsConstant(lowering, a)) return {};
  const Type part = lowering.parts.LayoutOf(type).part;
  if (lowering.target.IsLegal(opcode, part)) {
    PartList parts = lowering.parts.Split(a);
    for (ValueId& each : parts) each = lowering.dag.Add(opcode, {part}, {each});
    return lowering.parts.Join(type, parts);
  }
  if (opcode == kFNeg || opcode == kFAbs)
    return WithSignBit(lowering, opcode == kFNeg ? kXor : kAnd, a);
  if (opcode != kAbs || !lowering.target.IsLegal(kSub, part)) return {};
  Builder& builder = lowering.builder;
  return PackedBinary(lowering, kSMax, a, builder.Sub(builder.Constant(type, 0), a));
}

Value PackedFunnelShift(Lowering& lowering, Opcode direction, Value high, Value low, Value amount) {
  if (!lowering.parts.IsPacked(high.type())) return {};
  const Type part = lowering.parts.LayoutOf(high.type()).part;
  const Value uniform = Uniform(lowering, amount);
  const std::optional<int64_t> constant = uniform ? lowering.AsConstant(uniform) : std::nullopt;
  if (!constant || !lowering.target.IsLegal(kShlAll, part) ||
      !lowering.target.IsLegal(kSrlAll, part))
    return {};
  const int64_t bits = part.element_bits();
  const int64_t distance = *constant & (bits - 1);
  if (distance == 0) return direction == kShl ? high : low;
  const int64_t left = direction == kShl ? distance : bits - distance;
  const Value upper = lowering.builder.Binary(kShl, high, left);
  return lowering.builder.Or(upper, lowering.builder.Binary(kSrl, low, bits - left));
}

}  // namespace chaindag
