// Patterns that only pass control on have no result for a probe. These functions make use of them.

#ifndef CHAINDAG_SELFTEST_PROGRAM_JUMPS_H_
#define CHAINDAG_SELFTEST_PROGRAM_JUMPS_H_

#include "absl/status/statusor.h"
#include "chaindag/codegen/compiler.h"

namespace chaindag::selftest {

// A function without arguments, which returns a word of 0 if tail calls and a jump table lead where
// they should. A machine that lacks those gets calls and branches in their place.
absl::StatusOr<SymbolId> DefineJumpTest(Compiler& compiler);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROGRAM_JUMPS_H_
