// Keeps late scheduling from taking a load out of its literal's reach.

#ifndef CHAINDAG_CODEGEN_PLACE_LITERAL_REACH_H_
#define CHAINDAG_CODEGEN_PLACE_LITERAL_REACH_H_

#include "chaindag/machine/function.h"

namespace chaindag {

// After placement: pins each load that might not reach its literal from the earliest place to which
// it could rise, which is the last label, call or branch before it.
void PinDistantLiteralLoads(MachineFunction& function);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PLACE_LITERAL_REACH_H_
