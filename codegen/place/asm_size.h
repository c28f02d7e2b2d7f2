// Estimates how many bytes inline assembly takes, erring on the large side.

#ifndef CHAINDAG_CODEGEN_PLACE_ASM_SIZE_H_
#define CHAINDAG_CODEGEN_PLACE_ASM_SIZE_H_

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "chaindag/machine/operand.h"

namespace chaindag {

uint32_t AsmSize(absl::string_view text, absl::Span<const Operand> operands,
                 uint64_t longest_instruction);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PLACE_ASM_SIZE_H_
