// Gives each branch of a recording the shortest of its forms that reaches (branch relaxation).
//
// Distances are known only within a *stretch*: a part of one section that no text interrupts. There
// every branch starts short, and in each round all that do not reach take their next form. LLVM's
// assembler does the same, so the object has the bytes that the text would give.

#ifndef CHAINDAG_OBJECT_RELAXATION_H_
#define CHAINDAG_OBJECT_RELAXATION_H_

#include "absl/status/status.h"
#include "recording.h"

namespace chaindag::object {

// It also fills in each distance that the linker cannot change.
absl::Status Relax(Recording& recording, const Target& target, const Module& module);

}  // namespace chaindag::object

#endif  // CHAINDAG_OBJECT_RELAXATION_H_
