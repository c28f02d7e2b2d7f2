#include "place/branch_targets.h"

#include <vector>

namespace chaindag {
namespace {

// Blocks whose address is taken, and landing pads, to which the unwinder jumps.
IdVector<BlockId, uint8_t> FindIndirectTargets(const MachineFunction& function) {
  IdVector<BlockId, uint8_t> is_target(function.num_blocks());
  for (const BlockId id : function.layout) {
    const MachineBlock& block = function.block(id);
    if (block.label) is_target[id] = 1;
    if (block.invoke) is_target[block.successors[kUnwindEdge].block] = 1;
  }
  return is_target;
}

// All false for any other instruction than a call.
MemOperand EffectsOfCall(const MachineFunction& function, InstrId id) {
  for (const MemOperandId memory : function.instr(id).memory) {
    if (memory && function.mem_operands[memory].kind == MemOperand::Kind::kCall)
      return function.mem_operands[memory];
  }
  return {};
}

}  // namespace

void MarkBranchTargets(MachineFunction& function, const EmissionHooks& hooks, bool marks_entry) {
  const IdVector<BlockId, uint8_t> is_target = FindIndirectTargets(function);
  std::vector<InstrId> marked;
  const auto mark = [&] {
    marked.push_back(function.AddInstr(hooks.BranchTargetMark(), {}));
    function.instr(marked.back()).pinned = true;
  };
  for (const BlockId id : function.layout) {
    MachineBlock& block = function.block(id);
    marked.clear();
    if (id == function.layout[0] ? marks_entry : is_target[id] != 0) mark();
    for (const InstrId instr : block.instrs) {
      marked.push_back(instr);
      const MemOperand call = EffectsOfCall(function, instr);
      if (call.is_unchecked || (block.jump_table && instr == block.instrs.back()))
        function.instr(instr).opcode = hooks.UncheckedForm(function.instr(instr).opcode);
      if (call.returns_twice) mark();
    }
    block.instrs = marked;
  }
}

}  // namespace chaindag
