// Tail duplication: replaces a jump to a short block with a copy of that block.
//
//     add: ...; jump next                    add: ...; goto *table[pc]
//     sub: ...; jump next            =>      sub: ...; goto *table[pc]
//     next: goto *table[pc]
//
// An interpreter's computed goto predicts far better from the end of each handler than from one
// shared place.

#ifndef CHAINDAG_CODEGEN_BLOCKS_TAIL_DUPLICATION_H_
#define CHAINDAG_CODEGEN_BLOCKS_TAIL_DUPLICATION_H_

#include "chaindag/machine/function.h"

namespace chaindag {

void DuplicateComputedGotos(MachineFunction& function);

bool CanDuplicate(const MachineFunction& function, const MachineBlock& tail, size_t max_size);
// `block` ends in a jump to `tail`.
void DuplicateTail(MachineFunction& function, MachineBlock& block, const MachineBlock& tail);

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_TAIL_DUPLICATION_H_
