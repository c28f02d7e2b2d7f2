// Operands of inline assembly that take several registers. Each further register becomes an operand
// of its own, after the others, and the back end says which one a modifier means:
//
//     "lpm ${0:A}, Z+; ... lpm ${0:D}, Z"  with an i32     =>     "... lpm ${2:B}, Z"  with two i16

#ifndef CHAINDAG_BUILDER_CALLS_WIDE_ASM_OPERANDS_H_
#define CHAINDAG_BUILDER_CALLS_WIDE_ASM_OPERANDS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "lowering.h"

namespace chaindag {

inline constexpr size_t kMaxAsmOperands = 60;

// Calls `replace` for each reference to an operand in the text. An empty answer keeps that one.
std::string ReplaceAsmOperands(
    absl::string_view text,
    absl::FunctionRef<std::string(size_t index, absl::string_view modifier)> replace);

// Has `lower` build the statement with such operands split, and joins their results again.
Values WithWideOperandsSplit(Lowering& lowering, const AsmStatement& statement,
                             absl::FunctionRef<Values(const AsmStatement&)> lower);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_WIDE_ASM_OPERANDS_H_
