#include "probes/occupants.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace chaindag::selftest {

void NameOccupants(const MachineFunction& function, Probe& probe) {
  if (probe.occupants.empty()) return;
  std::vector<absl::string_view> pinned(function.asm_blocks.size());
  for (const BlockId block : function.layout) {
    for (const InstrId id : function.block(block).instrs) {
      if (function.instr(id).opcode != kInlineAsm) continue;
      const absl::Span<const Operand> operands = function.operands(id);
      pinned[operands[0].imm] =
          function.target().reg(function.PartOf(operands[kFirstAsmOperand])).name;
    }
  }
  const size_t count = probe.occupants.size();
  for (size_t i = 0; i < count; ++i) {
    const absl::string_view first = pinned[i];
    const absl::string_view last = pinned[pinned.size() - count + i];
    probe.occupants[i].register_name = std::string(first);
    if (last != first) absl::StrAppend(&probe.occupants[i].register_name, " or ", last);
  }
}

}  // namespace chaindag::selftest
