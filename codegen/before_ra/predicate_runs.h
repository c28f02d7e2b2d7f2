// Brings instructions under one condition next to each other, so that they can share a bundle.
//
//     a = where lt: x                        t = add p, q
//     store a                      =>        a = where lt: x
//     t = add p, q                           b = where lt: t
//     b = where lt: t                        store a
//
// This runs before allocation, while only true dependences are in the way. It also copies the tied
// inputs ahead of a run, or the allocator's copies would land inside it. Those that are not needed
// merge away.

#ifndef CHAINDAG_CODEGEN_BEFORE_RA_PREDICATE_RUNS_H_
#define CHAINDAG_CODEGEN_BEFORE_RA_PREDICATE_RUNS_H_

#include "chaindag/machine/function.h"

namespace chaindag {

void GatherPredicateRuns(MachineFunction& function);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BEFORE_RA_PREDICATE_RUNS_H_
