// Calls: Builder's arguments, calls, returns and inline assembly.
//
// A convention (chaindag/builder/convention.h) cuts each value into pieces, and gives each piece
// its locations. assigned_signature.h holds that answer, pieces.h converts values to match it, and
// calls.cc and arguments.cc move the parts, on the caller's side and the callee's.

#ifndef CHAINDAG_BUILDER_CALLS_CALLS_H_
#define CHAINDAG_BUILDER_CALLS_CALLS_H_

#include "lowering.h"

namespace chaindag {

// arguments.cc
void LowerArguments(Lowering& lowering);

// calls.cc
// Calls a function of the compiler's support library or the C library. `result` may be none.
// `effects` is what the operation that it implements does.
Value LibraryCall(Lowering& lowering, absl::string_view name, Type result,
                  absl::Span<const Value> arguments, MemOperand effects = {});
// The same for one that gives a quotient and a remainder.
Values DivisionCall(Lowering& lowering, absl::string_view name, Value a, Value b);
inline constexpr unsigned kWidestLibraryInteger = 128;
// How those functions' names spell a type: "si" for i32, "df" for f64.
absl::string_view ModeName(Type type);

// canary.cc
void PlantCanary(Lowering& lowering);
// Goes on in a new block if it is intact.
void CheckCanary(Lowering& lowering);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_CALLS_H_
