#include "function/lane_intrinsics.h"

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
      return {builder.FirstActiveLane(arguments[0], type)};
    case intrinsic::experimental_vector_extract_last_active:
      return {builder.LastActiveValue(arguments[0], arguments[1], arguments[2])};
    case intrinsic::get_active_lane_mask:
      return {builder.ActiveLaneMask(arguments[0], arguments[1], type)};
    case intrinsic::vector_partial_reduce_add:
    case intrinsic::vector_partial_reduce_fadd:
      return {builder.PartialSums(arguments[0], arguments[1])};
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
