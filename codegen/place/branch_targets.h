// Marks each place where an indirect branch may land, for a processor that faults on any other:
//
//     f:  endbr64                  its address may be taken
//         notrack jmp *%rax        a jump table is read-only, so its cases need no marks
//         call setjmp
//         endbr64                  longjmp comes back here by a jump
//
// It runs when no pass is left that would move or share the start of a block.

#ifndef CHAINDAG_CODEGEN_PLACE_BRANCH_TARGETS_H_
#define CHAINDAG_CODEGEN_PLACE_BRANCH_TARGETS_H_

#include "chaindag/codegen/emission_hooks.h"
#include "chaindag/machine/function.h"

namespace chaindag {

void MarkBranchTargets(MachineFunction& function, const EmissionHooks& hooks, bool marks_entry);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PLACE_BRANCH_TARGETS_H_
