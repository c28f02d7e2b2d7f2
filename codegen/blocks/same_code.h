// Compares instructions once their registers are allocated. Flags are the only virtual registers
// left, and which of those an instruction names does not matter.

#ifndef CHAINDAG_CODEGEN_BLOCKS_SAME_CODE_H_
#define CHAINDAG_CODEGEN_BLOCKS_SAME_CODE_H_

#include <algorithm>
#include <cstdint>

#include "chaindag/machine/function.h"

namespace chaindag {

inline bool IsSameCode(const MachineFunction& function, InstrId a, InstrId b) {
  const auto is_same = [](const Operand& x, const Operand& y) {
    return x.kind == y.kind && x.is_def == y.is_def && x.detail == y.detail &&
           (x.imm == y.imm || x.is_register()) && (x.id == y.id || x.is_virtual());
  };
  return function.instr(a).opcode == function.instr(b).opcode &&
         function.instr(a).predicate == function.instr(b).predicate &&
         std::ranges::equal(function.operands(a), function.operands(b), is_same);
}

// Adds the instruction to a hash, whose upper half is the better.
inline uint64_t HashCode(const MachineFunction& function, InstrId id, uint64_t hash) {
  const auto mix = [&](uint64_t word) { hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15; };
  mix(function.instr(id).opcode);
  for (const Operand& operand : function.operands(id)) {
    if (!operand.is_virtual())
      mix(uint64_t{operand.id} << 32 ^ (operand.is_physical() ? 0 : operand.imm));
  }
  return hash;
}

}  // namespace chaindag

#endif  // CHAINDAG_CODEGEN_BLOCKS_SAME_CODE_H_
