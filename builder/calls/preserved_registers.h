// Conventions that preserve other registers than the description's, such as preserve_most.

#ifndef CHAINDAG_BUILDER_CALLS_PRESERVED_REGISTERS_H_
#define CHAINDAG_BUILDER_CALLS_PRESERVED_REGISTERS_H_

#include <cstdint>
#include <optional>

#include "calls/assigned_signature.h"

namespace chaindag {

// Those of every register class, flags included.
UnitMask AllocatableUnits(const Target& target);

// What a function with this signature preserves. Nothing if that is as the description says.
std::optional<UnitMask> OwnCalleeSaved(const Lowering& lowering, const AssignedSignature& assigned);

// MemOperand::clobbers for a call with this signature.
uint8_t NumberClobbers(Lowering& lowering, const AssignedSignature& callee, bool is_invoke);

// Whether this function keeps its own promise if it jumps to the callee.
bool PreservesEnoughForTailCall(const Lowering& lowering, const AssignedSignature& callee);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CALLS_PRESERVED_REGISTERS_H_
