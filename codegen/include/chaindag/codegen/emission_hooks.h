// How a back end's instructions are written, and how many bytes each then takes.

#ifndef CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
#define CHAINDAG_CODEGEN_EMISSION_HOOKS_H_

#include "chaindag/emit/asm_syntax.h"

namespace chaindag {

// AsmSyntax has all the hooks but those that passes ask.
class EmissionHooks : public AsmSyntax {
 public:
  // At most, in bytes, where its registers make that less than the Size that it declares.
  virtual uint32_t SizeOf(const MachineFunction& function, InstrId id) const {
    return function.desc(id).size;
  }

  // These two are for a machine whose PropertyFor offers the protection of branches. The first is
  // the instruction on which an indirect branch may land, which has no operands.
  virtual MachineOpcode BranchTargetMark() const { return kNoOpcode; }
  // The form of an indirect jump or call that may land anywhere. It has the same operands.
  virtual MachineOpcode UncheckedForm(MachineOpcode branch) const { return branch; }
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
