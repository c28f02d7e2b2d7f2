// Every back end that the project has.

#ifndef CHAINDAG_TOOLS_BACKENDS_H_
#define CHAINDAG_TOOLS_BACKENDS_H_

#include <vector>

#include "chaindag/avr/backend.h"
#include "chaindag/codegen/backend.h"
#include "chaindag/riscv/backend.h"
#include "chaindag/systemz/backend.h"
#include "chaindag/thumb/backend.h"
#include "chaindag/x86_64/backend.h"

namespace chaindag {

inline std::vector<BackendEntry> BuiltInBackends() {
  return {x86_64::Entry(), thumb::Entry(), systemz::Entry(), avr::Entry(), riscv::Entry()};
}

}  // namespace chaindag

#endif  // CHAINDAG_TOOLS_BACKENDS_H_
