// What the linker may do with a global variable.

#ifndef CHAINDAG_EMIT_LINKER_RULES_H_
#define CHAINDAG_EMIT_LINKER_RULES_H_

#include <optional>

#include "chaindag/dag/ids.h"

namespace chaindag {

struct LinkerRules {
  // It keeps the variable for just as long as it keeps that symbol, which may be none.
  std::optional<SymbolId> kept_with;
  bool is_excluded = false;  // It reads the variable's section, but leaves it out of its output.
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_LINKER_RULES_H_
