// Applies one operation to each register of a vector, and cuts and joins vectors at the borders of
// registers.
//
// A machine may have registers of two widths, and fewer operations for the wider. Those then work
// on each half. Taking a half of what was just joined costs nothing, so a run of such operations
// stays in halves:
//
//     add v8i32 a, b    =>    concat_vectors (add a.low, b.low), (add a.high, b.high)

#include <algorithm>
#include <bit>

#include "vector/vector.h"

namespace chaindag {
namespace {

using enum Opcode;

bool IsLegalInSomeWidth(const Target& target, Opcode opcode, Type result, Type operand) {
  for (; !result.is_none() && !operand.is_none();
       result = target.HalfVector(result), operand = target.HalfVector(operand)) {
    if (target.IsLegal(opcode, result, operand)) return true;
  }
  return false;
}

bool Selects(const Lowering& lowering, Opcode opcode, Type type, const PartList& inputs) {
  const Node& first = lowering.dag.Def(inputs[0]);
  if (first.opcode == kCondition) return lowering.target.HasCondition(opcode, type, first.cond());
  return lowering.target.IsLegal(opcode, type, lowering.dag.TypeOf(inputs[0]));
}

ValueId Apply(Lowering& lowering, Opcode opcode, Type type, PartList inputs) {
  Dag& dag = lowering.dag;
  const Type half = lowering.target.HalfVector(type);
  if (half.is_none() || Selects(lowering, opcode, type, inputs)) {
    // Patterns may rely on a constant being on the right.
    if (Commutes(opcode) && !dag.Def(inputs[0]).block) std::swap(inputs[0], inputs[1]);
    return dag.Add(opcode, {type}, inputs);
  }
  const auto on_half = [&](unsigned index) {
    PartList halves = inputs;
    for (ValueId& input : halves) {
      if (dag.TypeOf(input).is_vector()) input = lowering.vectors.Half(input, index);
    }
    return Apply(lowering, opcode, half, halves);
  };
  const ValueId low = on_half(0);
  return lowering.vectors.Concat(low, on_half(1));
}

// The most lanes that one instruction converts, or 0.
unsigned LanesAtOnce(const Lowering& lowering, Opcode opcode, Type from, Type to) {
  const Parts& parts = lowering.parts;
  if (!parts.IsPacked(from) || !parts.IsPacked(to)) return 0;
  const Target& target = lowering.target;
  unsigned count = std::min({parts.LayoutOf(from).part.lanes(), parts.LayoutOf(to).part.lanes(),
                             std::bit_ceil(from.lanes())});
  for (; count > 1; count /= 2) {
    if (target.IsLegal(opcode, target.VectorOf(to.element(), count),
                       target.VectorOf(from.element(), count))) {
      return count;
    }
  }
  return 0;
}

// The register of the legal type that begins with this lane, which is a multiple of its length.
ValueId RegisterAt(Lowering& lowering, const PartList& parts, unsigned lane, Type type) {
  const unsigned lanes = lowering.dag.TypeOf(parts[0]).lanes();
  ValueId part = parts[lane / lanes];
  for (unsigned half = lanes / 2; half >= type.lanes(); half /= 2)
    part = lowering.vectors.Half(part, lane / half % 2);
  return part;
}

// Whether these lanes, which are part of a register, were put there from the start of another.
bool WasPackedFromOne(Lowering& lowering, Value vector, unsigned first, unsigned count) {
  const unsigned per_part = lowering.parts.LayoutOf(vector.type()).part.lanes();
  if (count >= per_part || first % per_part + count > per_part) return false;
  const absl::Span<const ValueId> known =
      lowering.vectors.KnownLanes(lowering.parts.Split(vector)[first / per_part]);
  if (known.empty()) return false;
  const Dag& dag = lowering.dag;
  const absl::Span<const ValueId> lanes = known.subspan(first % per_part, count);
  for (unsigned i = 0; i < lanes.size(); ++i) {
    if (!lanes[i] || !dag.Is(lanes[i], kExtractLane) ||
        dag.DataOperand(lanes[i], 0) != dag.DataOperand(lanes[0], 0) ||
        dag.AsConstant(dag.DataOperand(lanes[i], 1)) != i) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool IsConstant(const Lowering& lowering, Value vector) {
  return std::ranges::all_of(lowering.parts.Split(vector),
                             [&](ValueId part) { return lowering.vectors.IsConstant(part); });
}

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

bool HasPacked(const Lowering& lowering, Opcode opcode, Type type, Type operand) {
  const Parts& parts = lowering.parts;
  if (operand.is_none()) operand = type;
  return parts.IsPacked(type) && parts.IsPacked(operand) &&
         parts.LayoutOf(type).count == parts.LayoutOf(operand).count &&
         IsLegalInSomeWidth(lowering.target, opcode, parts.LayoutOf(type).part,
                            parts.LayoutOf(operand).part);
}

Value EachRegister(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands,
                   ValueId first) {
  Parts& parts = lowering.parts;
  const Layout layout = parts.LayoutOf(type);
  PartList results;
  for (uint32_t i = 0; i < layout.count; ++i) {
    PartList inputs;
    if (first) inputs.push_back(first);
    for (const Value operand : operands)
      inputs.push_back(Parts::Only(parts.Slice(operand, i, parts.LayoutOf(operand.type()).part)));
    results.push_back(Apply(lowering, opcode, layout.part, inputs));
  }
  return parts.Join(type, results);
}

Value PackedNodes(Lowering& lowering, Opcode opcode, Type type, absl::Span<const Value> operands) {
  const Type source = operands[0].type();
  if (!HasPacked(lowering, opcode, type, source) ||
      lowering.parts.LayoutOf(source).part.lanes() != lowering.parts.LayoutOf(type).part.lanes())
    return {};
  return EachRegister(lowering, opcode, type, operands);
}

bool CanConvertRegisters(const Lowering& lowering, Opcode opcode, Type from, Type to) {
  return LanesAtOnce(lowering, opcode, from, to) != 0;
}

Value ConvertRegisters(Lowering& lowering, Opcode opcode, Value value, Type type) {
  const unsigned count = LanesAtOnce(lowering, opcode, value.type(), type);
  if (count == 0) return {};
  const Type result = lowering.target.VectorOf(type.element(), count);
  Values pieces;
  for (unsigned first = 0; first < type.lanes(); first += count) {
    const ValueId piece = Parts::Only(Subvector(lowering, value, first, count));
    pieces.push_back(lowering.parts.Single(Type::Vector(type.element(), count),
                                           lowering.dag.Add(opcode, {result}, {piece})));
  }
  return Subvector(lowering, Concatenate(lowering, pieces), 0, type.lanes());
}

// Lanes past the end are undefined.
Value Subvector(Lowering& lowering, Value vector, unsigned first, unsigned count) {
  const Type type = Type::Vector(vector.type().element(), count);
  if (type == vector.type() && first == 0) return vector;
  const Layout layout = lowering.parts.LayoutOf(type);
  const Layout whole = lowering.parts.LayoutOf(vector.type());
  const unsigned lanes = layout.part.lanes();
  const unsigned offset = first % lanes;
  if (layout.part.is_vector() && lanes <= whole.part.lanes() &&
      first - offset + layout.count * lanes <= whole.count * whole.part.lanes() &&
      (offset == 0 || offset + count <= lanes) &&
      !WasPackedFromOne(lowering, vector, first, count)) {
    const PartList all = lowering.parts.Split(vector);
    PartList parts;
    for (uint32_t i = 0; i < layout.count; ++i)
      parts.push_back(RegisterAt(lowering, all, first - offset + i * lanes, layout.part));
    if (offset != 0) {
      LaneChoice choice(lanes, -1);
      for (unsigned lane = 0; lane < count; ++lane) choice[lane] = static_cast<int>(offset + lane);
      parts[0] = lowering.vectors.Shuffle(parts[0], parts[0], choice);
    }
    if (parts[0]) return lowering.parts.Join(type, parts);
  }
  return ForEachLane(lowering.builder, type,
                     [&](unsigned lane) { return lowering.builder.Lane(vector, first + lane); });
}

Value Concatenate(Lowering& lowering, absl::Span<const Value> vectors) {
  if (vectors.size() == 1) return vectors[0];
  const Type part = lowering.parts.LayoutOf(vectors[0].type()).part;
  const auto fills_registers = [&](Value vector) {
    return lowering.parts.LayoutOf(vector.type()).part == part &&
           vector.type().lanes() % part.lanes() == 0;
  };
  if (!part.is_vector() || !std::ranges::all_of(vectors, fills_registers)) {
    Values lanes;
    for (const Value vector : vectors) {
      for (unsigned lane = 0; lane < vector.type().lanes(); ++lane)
        lanes.push_back(lowering.builder.Lane(vector, lane));
    }
    return lowering.builder.BuildVector(lanes);
  }
  PartList parts;
  for (const Value vector : vectors) {
    for (const ValueId each : lowering.parts.Split(vector)) parts.push_back(each);
  }
  const Type type = Type::Vector(part.element(), parts.size() * part.lanes());
  while (lowering.dag.TypeOf(parts[0]) != lowering.parts.LayoutOf(type).part) {
    if (parts.size() % 2 != 0)
      parts.push_back(lowering.dag.Leaf(kUndef, lowering.dag.TypeOf(parts[0])));
    for (size_t i = 0; i < parts.size() / 2; ++i)
      parts[i] = lowering.vectors.Concat(parts[2 * i], parts[2 * i + 1]);
    parts.resize(parts.size() / 2);
  }
  return lowering.parts.Join(type, parts);
}

}  // namespace chaindag
