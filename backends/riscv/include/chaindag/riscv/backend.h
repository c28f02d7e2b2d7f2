// The back end for RV32 and RV64.

#ifndef CHAINDAG_RISCV_BACKEND_H_
#define CHAINDAG_RISCV_BACKEND_H_

#include "chaindag/codegen/backend.h"

namespace chaindag::riscv {

BackendEntry Entry();

}  // namespace chaindag::riscv

#endif  // CHAINDAG_RISCV_BACKEND_H_
