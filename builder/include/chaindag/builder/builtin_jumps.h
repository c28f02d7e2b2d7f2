// __builtin_setjmp and __builtin_longjmp, for a back end's Intrinsic hook. The machine supplies
// only the assembly that fills the buffer of five words, and the assembly that jumps back by it.

#ifndef CHAINDAG_BUILDER_BUILTIN_JUMPS_H_
#define CHAINDAG_BUILDER_BUILTIN_JUMPS_H_

#include <optional>

#include "chaindag/builder/builder.h"

namespace chaindag {

struct BuiltinJumps {
  // Both are as AsmStatement::text, and may overwrite any register. The first leaves 0 in `reg`, or
  // 1 when the second comes back into it with the stack pointer and the frame pointer restored.
  absl::string_view set_jump;
  absl::string_view long_jump;
  absl::string_view reg;  // A constraint such as "{r2}": where both find the buffer's address.
  PhysReg frame_pointer = PhysReg::kNone;

  // Nothing unless the name is "eh.sjlj.setjmp" or "eh.sjlj.longjmp".
  std::optional<Values> Lower(Builder& builder, absl::string_view name,
                              absl::Span<const Value> arguments) const;
};

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_BUILTIN_JUMPS_H_
