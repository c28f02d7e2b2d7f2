// The back end for x86-64 under the System V ABI, with ELF objects.

#ifndef CHAINDAG_X86_64_BACKEND_H_
#define CHAINDAG_X86_64_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace chaindag::x86_64 {

BackendEntry Entry();

}  // namespace chaindag::x86_64

#endif  // CHAINDAG_X86_64_BACKEND_H_
