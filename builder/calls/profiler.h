// The call that a function makes on entry under -pg.

#ifndef CHAINDAG_BUILDER_CALLS_PROFILER_H_
#define CHAINDAG_BUILDER_CALLS_PROFILER_H_

#include "lowering.h"

namespace chaindag {

// Calls FunctionOptions::profiler, unless the machine leaves that to the prologue.
void CallProfiler(Lowering& lowering);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_PROFILER_H_
