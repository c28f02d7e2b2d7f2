// How a back end's instructions are written, and how many bytes each then takes.

#ifndef CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
#define CHAINDAG_CODEGEN_EMISSION_HOOKS_H_

#include "chaindag/emit/asm_syntax.h"

namespace chaindag {

// AsmSyntax has all the hooks but the one that placement asks.
class EmissionHooks : public AsmSyntax {
 public:
  // At most, in bytes, where its registers make that less than the Size that it declares.
  virtual uint32_t SizeOf(const MachineFunction& function, InstrId id) const {
    return function.desc(id).size;
  }
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_EMISSION_HOOKS_H_
