// The stack protector. A secret word lies between the frame's arrays and its return address, and a
// function that finds it changed does not return.
//
// An overflow is out of bounds, so alias analysis takes it to miss the canary. Fences keep it
// between the canary's store and its check.

#include <algorithm>

#include "calls/calls.h"

namespace chaindag {

void PlantCanary(Lowering& lowering) {
  Builder& builder = lowering.builder;
  const uint32_t size = builder.pointer_type().bytes();
  const Builder::StackObject canary =
      builder.Alloca(size, std::min(size, lowering.target.convention().stack_align));
  lowering.dag.frame.objects[FrameId(canary.object.id)].kind = FrameObject::Kind::kCanary;
  lowering.function.canary = canary.address;
  builder.Store(lowering.hooks.LoadStackGuard(builder), canary.address);
  builder.Fence(Ordering::kSeqCst, /*same_thread=*/true);
}

void CheckCanary(Lowering& lowering) {
  Builder& builder = lowering.builder;
  const OperationScope own_accesses(lowering.function);
  builder.Fence(Ordering::kSeqCst, /*same_thread=*/true);
  const Value guard = lowering.hooks.LoadStackGuard(builder);
  const Value is_intact =
      builder.Compare(Cond::kEq, guard, builder.Load(guard.type(), lowering.function.canary));
  const BlockId intact = lowering.AddInnerBlock();
  const BlockId smashed = lowering.AddInnerBlock();
  builder.Branch(is_intact, intact, smashed, 0.9999F);
  builder.BeginBlock(smashed);
  LibraryCall(lowering, "__stack_chk_fail", Type(), {},
              {.reads = true, .writes = true, .may_trap = true, .may_not_return = true});
  builder.Unreachable();
  builder.BeginBlock(intact);
}

}  // namespace chaindag
