// Shows the back end each instruction, with the registers that are live after it, so that it can
// choose a better form.
//
//     r1 = and r1, r2;  cmp r1, 0;  branch if equal          r1 = and r1, r2;  branch if equal
//
// It runs once frame objects have addresses, so displacements are known. The prologue and the
// epilogues are added afterwards, because their operands do not show all the registers they use.

#ifndef CHAINDAG_CODEGEN_AFTER_RA_PEEPHOLES_H_
#define CHAINDAG_CODEGEN_AFTER_RA_PEEPHOLES_H_

#include <utility>
#include <vector>

#include "chaindag/codegen/backend.h"

namespace chaindag {

class Peepholes {
 public:
  Peepholes(MachineFunction& function, const Backend& backend)
      : function_(function),
        hooks_(backend.peepholes()),
        frames_(backend.frames()),
        live_(function) {}

  // The instructions in the range `final_instrs` are those that the back end added to reach frame
  // objects. It chose their forms then, so it is not asked again. Nor is it asked about an exit,
  // which FrameHooks::EmitEpilogue gets.
  void Run(UnitMask reserved, std::pair<InstrId, InstrId> final_instrs);

 private:
  MachineFunction& function_;
  const PeepholeHooks* hooks_;
  const FrameHooks& frames_;
  Liveness live_;
  std::vector<InstrId> rewritten_;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_AFTER_RA_PEEPHOLES_H_
