// Where a debugger finds a function's variables, at each of its final instructions.

#ifndef CHAINDAG_EMIT_VARIABLE_LOCATIONS_H_
#define CHAINDAG_EMIT_VARIABLE_LOCATIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "chaindag/dag/debug_info.h"

namespace chaindag {

struct VariableLocations {
  // The function's instructions are counted in the order of the layout. Instruction n is about to
  // run at moment 2n. If it is a call, it is under way at moment 2n + 1, which is what a debugger
  // asks about when it shows a caller's frame.
  using Moment = uint32_t;

  // A DWARF expression, in `bytes`. An empty one means that the variable is optimised out.
  struct Expression {
    uint32_t first = 0;
    uint32_t size = 0;
  };
  struct Change {
    Moment moment = 0;
    LocalId local;
    Expression location;
  };
  // What a call passes in a register, from which a debugger recovers its callee's parameters.
  struct Argument {
    Moment moment = 0;
    uint32_t reg = 0;  // Its number in DWARF.
    Expression value;
  };

  absl::string_view BytesOf(Expression expression) const {
    return {bytes.data() + expression.first, expression.size};
  }
  Expression Keep(absl::string_view expression) {
    bytes.append(expression.data(), expression.size());
    const auto size = static_cast<uint32_t>(expression.size());
    return {static_cast<uint32_t>(bytes.size()) - size, size};
  }

  // Both are in the order of their moments.
  std::vector<Change> changes;
  std::vector<Argument> arguments;
  std::string bytes;
  bool has_frame_base = false;  // The expressions may count from the canonical frame address.
  bool lists_all_calls = true;  // Otherwise only tail calls and those with `arguments` matter.
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_VARIABLE_LOCATIONS_H_
