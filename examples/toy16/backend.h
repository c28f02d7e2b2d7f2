#ifndef TOY16_BACKEND_H_
#define TOY16_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace toy16 {

// It compiles IR for msp430, whose C types are toy16's.
chaindag::BackendEntry Entry();

}  // namespace toy16

#endif  // TOY16_BACKEND_H_
