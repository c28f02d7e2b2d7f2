#include "function/vector_intrinsics.h"

namespace chaindag::importer {
namespace {

namespace intrinsic = llvm::Intrinsic;

// The vector whose lane `i` is `lane(i)`.
template <typename Lane>
Value Tabulate(Builder& builder, unsigned count, Lane lane) {
  Lanes lanes;
  for (unsigned i = 0; i < count; ++i) lanes.push_back(lane(i));
  return builder.BuildVector(lanes);
}

// The index of the first lane that is not zero, or the number of lanes.
Value FirstActiveLane(Builder& builder, Value vector, Type result) {
  const unsigned count = vector.type().lanes();
  const Value active = builder.Compare(Cond::kNe, vector, builder.Constant(vector.type(), 0));
  Value index = builder.Constant(result, count);
  for (unsigned i = count; i-- > 0;) {
    index = builder.Select(builder.Lane(active, i), builder.Constant(result, i), index);
  }
  return index;
}

Value LastActiveValue(Builder& builder, Value vector, Value mask, Value otherwise) {
  for (unsigned i = 0; i < vector.type().lanes(); ++i) {
    const Value active = builder.Lane(mask, i);
    otherwise = builder.Select(active, builder.Lane(vector, i), otherwise);
  }
  return otherwise;
}

// Whether base + i < limit for each lane, where the sum does not wrap.
Value ActiveLaneMask(Builder& builder, Value base, Value limit, unsigned count) {
  const Value remaining = builder.Binary(Opcode::kUSubSat, limit, base);
  return Tabulate(builder, count, [&](unsigned i) {
    if (i > LowBits(base.type().bits())) return builder.Constant(i1, 0);
    return builder.Compare(Cond::kUgt, remaining, builder.Constant(base.type(), i));
  });
}

// Any lane may go to any sum. Like LLVM, this deals them out in turn.
Value PartialSums(Builder& builder, Value sums, Value terms) {
  const Opcode add = sums.type().is_float() ? Opcode::kFAdd : Opcode::kAdd;
  const unsigned count = sums.type().lanes();
  return Tabulate(builder, count, [&](unsigned first) {
    Value sum = builder.Lane(sums, first);
    for (unsigned i = first; i < terms.type().lanes(); i += count) {
      sum = builder.Binary(add, sum, builder.Lane(terms, i));
    }
    return sum;
  });
}

unsigned Immediate(const llvm::CallInst& call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

}  // namespace

Values ImportLaneIntrinsic(ValueMap& values, const llvm::CallInst& call, intrinsic::ID id,
                           absl::Span<const Value> arguments) {
  Builder& builder = values.builder();
  const absl::Span<const TypeMap::Leaf> results = values.LeavesOf(call.getType());
  if (results.empty()) return {};
  const Type type = results.front().type;
  const unsigned count = type.lanes();
  const auto lane = [&](unsigned argument, unsigned i) {
    return builder.Lane(arguments[argument], i);
  };
  const auto tabulate = [&](auto each) { return Tabulate(builder, count, each); };

  switch (id) {
    case intrinsic::experimental_cttz_elts:
      return {FirstActiveLane(builder, arguments[0], type)};
    case intrinsic::experimental_vector_extract_last_active:
      return {LastActiveValue(builder, arguments[0], arguments[1], arguments[2])};
    case intrinsic::get_active_lane_mask:
      return {ActiveLaneMask(builder, arguments[0], arguments[1], count)};
    case intrinsic::vector_partial_reduce_add:
    case intrinsic::vector_partial_reduce_fadd:
      return {PartialSums(builder, arguments[0], arguments[1])};
    case intrinsic::stepvector:
      return {tabulate([&](unsigned i) { return builder.Constant(type.element(), i); })};
    case intrinsic::vector_reverse:
      return {tabulate([&](unsigned i) { return lane(0, count - 1 - i); })};
    case intrinsic::vector_extract:
      return {tabulate([&](unsigned i) { return lane(0, Immediate(call, 1) + i); })};
    case intrinsic::vector_insert:
      return {tabulate([&](unsigned i) {
        const unsigned inner = i - Immediate(call, 2);
        return inner < arguments[1].type().lanes() ? lane(1, inner) : lane(0, i);
      })};
    case intrinsic::vector_splice_left:
    case intrinsic::vector_splice_right: {
      const unsigned offset = Immediate(call, 2);
      const unsigned first = id == intrinsic::vector_splice_left ? offset : count - offset;
      return {tabulate([&](unsigned i) {
        return first + i < count ? lane(0, first + i) : lane(1, first + i - count);
      })};
    }
    case intrinsic::vector_interleave2:
    case intrinsic::vector_interleave3:
    case intrinsic::vector_interleave4:
    case intrinsic::vector_interleave5:
    case intrinsic::vector_interleave6:
    case intrinsic::vector_interleave7:
    case intrinsic::vector_interleave8:
      return {
          tabulate([&](unsigned i) { return lane(i % arguments.size(), i / arguments.size()); })};
    case intrinsic::vector_deinterleave2:
    case intrinsic::vector_deinterleave3:
    case intrinsic::vector_deinterleave4:
    case intrinsic::vector_deinterleave5:
    case intrinsic::vector_deinterleave6:
    case intrinsic::vector_deinterleave7:
    case intrinsic::vector_deinterleave8: {
      Values vectors;
      for (unsigned first = 0; first < results.size(); ++first) {
        vectors.push_back(
            tabulate([&](unsigned i) { return lane(0, first + i * results.size()); }));
      }
      return vectors;
    }
    default:
      return {};
  }
}

}  // namespace chaindag::importer
