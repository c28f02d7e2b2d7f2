#include "place/literal_reach.h"

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "place/placement.h"

namespace chaindag {

void PinDistantLiteralLoads(MachineFunction& function) {
  struct Load {
    InstrId id;
    int64_t deadline;  // Its literal is within reach if the whole pool lies before this.
  };
  absl::InlinedVector<Load, 64> loads;  // Those whose pool is still to come.
  int64_t offset = 0;                   // At most.
  bool in_pool = false;
  const auto end_pool = [&] {
    for (const auto& [id, deadline] : loads) function.instr(id).pinned |= offset > deadline;
    loads.clear();
  };
  for (const BlockId block : function.layout) {
    int64_t earliest = offset;
    for (const InstrId id : function.block(block).instrs) {
      const MachineOpcode opcode = function.instr(id).opcode;
      const InstrDesc& desc = function.desc(id);
      if (in_pool && opcode != kLiteral) end_pool();
      in_pool = opcode == kLiteral;
      if (desc.literal_reach != 0) loads.push_back({id, earliest + desc.literal_reach});
      offset += in_pool ? function.target().pointer_type().bytes() + function.operands(id)[2].imm
                        : DeclaredSize(function, id);
      if (opcode == kLabel || desc.is_call || desc.is_terminator) earliest = offset;
    }
  }
  end_pool();
}

}  // namespace chaindag
