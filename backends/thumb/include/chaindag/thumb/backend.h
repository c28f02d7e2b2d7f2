// The back end for Cortex-M: ARMv6-M, ARMv7-M and ARMv8-M, with or without a floating-point unit.

#ifndef CHAINDAG_THUMB_BACKEND_H_
#define CHAINDAG_THUMB_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace chaindag::thumb {

BackendEntry Entry();

}  // namespace chaindag::thumb

#endif  // CHAINDAG_THUMB_BACKEND_H_
