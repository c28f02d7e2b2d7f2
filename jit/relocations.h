// What the JIT must know of x86-64's relocations, which JITLink calls edges.

#ifndef CHAINDAG_JIT_RELOCATIONS_H_
#define CHAINDAG_JIT_RELOCATIONS_H_

#include "absl/status/status.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"

namespace chaindag::jit {

// Whether it holds an address of its own in 32 bits, as code that is not position-independent may.
bool NeedsLowAddresses(llvm::jitlink::LinkGraph& graph);

// JITLink turns `call *f@GOTPCREL(%rip)` into a direct call if f lies in the lowest 4 GB, and gives
// that call f's address where it needs the distance. This leaves it no use of the GOT to rewrite.
void KeepGotAccesses(llvm::jitlink::LinkGraph& graph);

// Once all addresses are known: fails if a 32-bit field cannot reach a symbol outside the module.
absl::Status CheckReach(llvm::jitlink::LinkGraph& graph);

}  // namespace chaindag::jit

#endif  // CHAINDAG_JIT_RELOCATIONS_H_
