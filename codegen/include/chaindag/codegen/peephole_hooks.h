// What the peephole pass asks a back end: the forms that can only be chosen once registers and
// displacements are known.

#ifndef CHAINDAG_CODEGEN_PEEPHOLE_HOOKS_H_
#define CHAINDAG_CODEGEN_PEEPHOLE_HOOKS_H_

#include "chaindag/machine/instr_sink.h"
#include "chaindag/machine/liveness.h"

namespace chaindag {

class PeepholeHooks {
 public:
  virtual ~PeepholeHooks() = default;

  // It is called for each instruction in turn, except returns and tail calls, and adds to the sink
  // that instruction, a better form of it, or nothing. The sink holds the block so far, so it can
  // also take earlier instructions back and merge them with this one. `live` answers for the point
  // just after `id`.
  virtual void Rewrite(InstrId id, Liveness& live, InstrSink& sink) const = 0;
};

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_PEEPHOLE_HOOKS_H_
