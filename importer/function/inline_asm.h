// Inline assembly: LLVM's constraint strings as the builder's statements.

#ifndef CHAINDAG_IMPORTER_FUNCTION_INLINE_ASM_H_
#define CHAINDAG_IMPORTER_FUNCTION_INLINE_ASM_H_

#include "function/value_map.h"

namespace chaindag::importer {

// Gives what Builder::Asm does, or nothing after an error.
Values ImportAsm(ValueMap& values, const llvm::CallBase& call);

}  // namespace chaindag::importer

#endif  // CHAINDAG_IMPORTER_FUNCTION_INLINE_ASM_H_
