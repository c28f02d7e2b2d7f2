#ifndef CHAINDAG_BACKENDS_X86_64_SSE_INTRINSICS_H_
#define CHAINDAG_BACKENDS_X86_64_SSE_INTRINSICS_H_

#include "chaindag/builder/builder.h"
#include "tables.h"

namespace chaindag::x86_64 {

// The result of an SSE or SSE2 intrinsic that only computes. None for any other name.
// The arguments have the types that LLVM declares for it.
Value ExpandSseIntrinsic(Builder& builder, const ProcessorTables& tables, absl::string_view name,
                         absl::Span<const Value> arguments);

}  // namespace chaindag::x86_64

#endif  // CHAINDAG_BACKENDS_X86_64_SSE_INTRINSICS_H_
