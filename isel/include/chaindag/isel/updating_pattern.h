// Finds the pattern for a load or a store that also moves its pointer.

#ifndef CHAINDAG_ISEL_UPDATING_PATTERN_H_
#define CHAINDAG_ISEL_UPDATING_PATTERN_H_

#include <cstdint>

#include "chaindag/dag/dag.h"
#include "chaindag/target/target.h"

namespace chaindag {

struct PointerStep {
  int64_t bytes = 0;
  bool comes_first = false;  // The access is at the new address, and not at the old.
};

// Null if the machine has none. With `extends`, it also sign-extends what it loads.
const Pattern* UpdatingPattern(const Dag& dag, const Target& target, const Node& access,
                               PointerStep step, bool extends = false);

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_UPDATING_PATTERN_H_
