// Converts between half and single precision with F16C, eight lanes at a time.

#include <algorithm>

#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

constexpr unsigned kMostLanes = 8;

// `lanes` go into a register of `from`, and as many come out of the node's result.
void Convert(Builder& builder, TargetNodeId node, Type from, Values lanes, Values& out) {
  const size_t count = lanes.size();
  lanes.resize(from.lanes(), builder.ConstantBits(from.element(), {0}));
  const Value converted = builder.TargetNode(node, {builder.BuildVector(lanes)})[0];
  for (unsigned lane = 0; lane < count; ++lane) out.push_back(builder.Lane(converted, lane));
}

}  // namespace

std::vector<Opcode> Lowering::LoweredOpcodes() const {
  if (!platform_.has_f16c) return {};
  return {Opcode::kFpExtend, Opcode::kFpRound};
}

std::optional<Value> Lowering::Lower(Builder& builder, const DagOperation& operation) const {
  Value source = operation.operands[0];
  const bool extends = source.type().element() == f16 && operation.type.element() == f32;
  if (!extends && (source.type().element() != f32 || operation.type.element() != f16))
    return std::nullopt;
  if (extends) source = builder.Convert(Opcode::kBitcast, source, source.type().WithElement(i16));
  const bool is_vector = source.type().is_vector();
  const unsigned total = is_vector ? source.type().lanes() : 1;
  Values results;
  for (unsigned first = 0; first < total; first += kMostLanes) {
    Values lanes;
    for (unsigned lane = first; lane < std::min(total, first + kMostLanes); ++lane)
      lanes.push_back(is_vector ? builder.Lane(source, lane) : source);
    const bool is_wide = lanes.size() > kMostLanes / 2;
    if (extends) {
      Convert(builder, is_wide ? from_halves_256 : from_halves_128, Type::Vector(i16, 8), lanes,
              results);
    } else {
      Convert(builder, is_wide ? to_halves_256 : to_halves_128, Type::Vector(f32, is_wide ? 8 : 4),
              lanes, results);
    }
  }
  return builder.Convert(Opcode::kBitcast, is_vector ? builder.BuildVector(results) : results[0],
                         operation.type);
}

}  // namespace chaindag::x86_64
