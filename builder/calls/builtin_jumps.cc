#include "chaindag/builder/builtin_jumps.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace chaindag {

std::optional<Values> BuiltinJumps::Lower(Builder& builder, absl::string_view name,
                                          absl::Span<const Value> arguments) const {
  const bool sets = name == "eh.sjlj.setjmp";
  if (!sets && name != "eh.sjlj.longjmp") return std::nullopt;
  if (arguments.size() != 1) {
    builder.Fail(absl::StrCat(name, " takes one address"));
    return sets ? Values{builder.Undef(i32)} : Values();
  }
  AsmStatement statement = AsmStatement::Barrier(sets ? set_jump : long_jump);
  const std::string constraint(reg);
  if (sets) {
    builder.FrameAddress();  // It keeps the frame pointer from being allocated.
    statement.operands.push_back({.constraints = {constraint}, .is_output = true, .type = i32});
    statement.returns_twice = true;
    statement.survivor = frame_pointer;
  }
  statement.operands.push_back(
      {.constraints = {constraint}, .type = builder.pointer_type(), .value = arguments[0]});
  Values results = builder.Asm(statement);
  results.resize(sets ? 1 : 0);
  return results;
}

}  // namespace chaindag
