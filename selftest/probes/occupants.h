// Finds the registers that the allocator gave a probe's occupants, so that a failure can name one.

#ifndef CHAINDAG_SELFTEST_PROBES_OCCUPANTS_H_
#define CHAINDAG_SELFTEST_PROBES_OCCUPANTS_H_

#include "chaindag/machine/function.h"
#include "probe.h"

namespace chaindag::selftest {

// `function` is the probe just after register allocation. An occupant that the allocator moved, or
// reloaded elsewhere, gets two names: "RAX or RCX".
void NameOccupants(const MachineFunction& function, Probe& probe);

}  // namespace chaindag::selftest

#endif  // CHAINDAG_SELFTEST_PROBES_OCCUPANTS_H_
