// Refuses what the JIT cannot load, before the linker misreads it or leaves it out in silence.

#ifndef CHAINDAG_JIT_OBJECT_CHECKS_H_
#define CHAINDAG_JIT_OBJECT_CHECKS_H_

#include "absl/status/status.h"
#include "llvm/ADT/StringRef.h"

namespace chaindag::jit {

// The bytes must be aligned to 8.
absl::Status CheckObject(llvm::StringRef object);

}  // namespace chaindag::jit

#endif  // CHAINDAG_JIT_OBJECT_CHECKS_H_
