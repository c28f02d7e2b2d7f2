// Turns short branches into predicated instructions, and gathers those into bundles.
//
//         branch ne, else                   BUNDLE eq, ne
//         r0 = load [r1]         =>           r0 = load [r1]   if eq
//         jump join                           r0 = 7           if ne
//     else: r0 = 7
//
// Only what was conditional becomes predicated, under the same condition, so a volatile access
// runs exactly when it did before.

#ifndef CHAINDAG_CODEGEN_AFTER_RA_PREDICATION_H_
#define CHAINDAG_CODEGEN_AFTER_RA_PREDICATION_H_

#include "chaindag/codegen/predication_hooks.h"

namespace chaindag {

// Registers are allocated and the frame is laid out, so nothing is left to insert into a bundle.
void Predicate(MachineFunction& function, const PredicationHooks& hooks);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_AFTER_RA_PREDICATION_H_
