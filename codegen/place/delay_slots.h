// Chooses the instructions for the delay slots of branches, calls and returns.
//
//     r1 = add r2, r3                 r4 = load r6
//     r4 = load r6           =>       beq r4, r5, .L1
//     beq r4, r5, .L1                 r1 = add r2, r3       in the slot
//
// A filler comes from earlier in the same block, so it runs on both paths as it did. It is only
// moved to just before its branch, and noted in MachineFunction::slot_fillers; the writer swaps the
// two. So the function still reads in the order in which it takes effect, and the verifier and the
// order checker need know nothing of delay slots.

#ifndef CHAINDAG_CODEGEN_PLACE_DELAY_SLOTS_H_
#define CHAINDAG_CODEGEN_PLACE_DELAY_SLOTS_H_

#include "chaindag/machine/function.h"

namespace chaindag {

void FillDelaySlots(MachineFunction& function);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PLACE_DELAY_SLOTS_H_
