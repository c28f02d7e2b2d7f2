// Which functions the attributes ssp, sspstrong and sspreq give a canary.

#ifndef CHAINDAG_IMPORTER_FUNCTION_STACK_PROTECTION_H_
#define CHAINDAG_IMPORTER_FUNCTION_STACK_PROTECTION_H_

#include "llvm/IR/Instructions.h"

namespace chaindag::importer {

bool NeedsCanary(const llvm::Function& function);
bool HoldsArray(const llvm::AllocaInst& alloca);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_STACK_PROTECTION_H_
