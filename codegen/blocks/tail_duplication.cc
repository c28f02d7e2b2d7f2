#include "blocks/tail_duplication.h"

#include <algorithm>

#include "blocks/jump_threading.h"

namespace chaindag {
namespace {

constexpr size_t kMaxIndirectTail = 12;
// Each copy has all the edges, so their number grows as its square.
constexpr size_t kMaxIndirectTargets = 512;

}  // namespace

// Inline assembly may define a label, which must not be repeated.
bool CanDuplicate(const MachineFunction& function, const MachineBlock& tail, size_t max_size) {
  const auto is_asm = [&](InstrId id) { return function.instr(id).opcode == kInlineAsm; };
  return tail.instrs.size() <= max_size && std::ranges::none_of(tail.instrs, is_asm);
}

void DuplicateTail(MachineFunction& function, MachineBlock& block, const MachineBlock& tail) {
  block.instrs.pop_back();
  for (const InstrId instr : tail.instrs) block.instrs.push_back(function.Clone(instr));
  block.successors = tail.successors;
}

void DuplicateComputedGotos(MachineFunction& function) {
  for (const BlockId id : function.layout) {
    if (!EndsInJump(function, function.block(id))) continue;
    const BlockId tail_id = function.block(id).successors[0].block;
    const MachineBlock& tail = function.block(tail_id);
    if (!tail.jump_table && tail.successors.size() > 2 &&
        tail.successors.size() <= kMaxIndirectTargets &&
        CanDuplicate(function, tail, kMaxIndirectTail)) {
      DuplicateTail(function, function.block(id), tail);
    }
  }
}

}  // namespace chaindag
