// Machine code as text, for dumps and messages.

#ifndef CHAINDAG_MACHINE_PRINT_H_
#define CHAINDAG_MACHINE_PRINT_H_

#include <string>

#include "chaindag/machine/function.h"
#include "chaindag/machine/selected.h"

namespace chaindag {

// Such as "%2:GR = ADDrm %1(tied), %0, noreg, 4 :: (load 2, align 2)".
std::string PrintInstr(const MachineFunction& function, InstrId id);
std::string PrintFunction(const MachineFunction& function);
std::string PrintSelected(const MachineFunction& function, const SelectedBlock& selected);

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_PRINT_H_
