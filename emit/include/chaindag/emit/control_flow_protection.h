// The processor's checks on indirect branches, and how an object says that it is fit for them.

#ifndef CHAINDAG_EMIT_CONTROL_FLOW_PROTECTION_H_
#define CHAINDAG_EMIT_CONTROL_FLOW_PROTECTION_H_

#include <cstdint>

namespace chaindag {

struct ControlFlowProtection {
  bool branches = false;  // An indirect jump or call may land only on a marked instruction.
  bool returns = false;   // A shadow stack checks each return address.
};

// An entry of .note.gnu.property. The linker keeps those bits that every object has.
struct GnuProperty {
  uint32_t type = 0;
  uint32_t bits = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_EMIT_CONTROL_FLOW_PROTECTION_H_
