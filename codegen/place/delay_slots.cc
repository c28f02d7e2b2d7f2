#include "place/delay_slots.h"

#include <algorithm>

namespace chaindag {
namespace {

// How many instructions before a branch are considered.
constexpr size_t kWindow = 8;

// What a filler must not disturb: the instructions that it passes, and its branch.
struct Obstacles {
  UnitMask reads = 0;
  UnitMask writes = 0;
  bool accesses_memory = false;
};

bool HasAddress(const InstrDesc& desc) {
  return std::ranges::count(desc.operands, OperandDesc::Kind::kAddress, &OperandDesc::kind) != 0;
}

// Spills have no memory operand, so any address counts.
bool AccessesMemory(const MachineFunction& function, InstrId id) {
  return function.instr(id).memory[0] || HasAddress(function.desc(id));
}

// What the branch does as it is issued. A callee reads its arguments and overwrites registers only
// after the slots, as a caller reads the results of a return.
Obstacles AtIssue(const MachineFunction& function, InstrId branch) {
  const InstrDesc& desc = function.desc(branch);
  if (!desc.is_call && !desc.is_exit)
    return {function.Reads(branch), function.Writes(branch), AccessesMemory(function, branch)};
  // It may push or pop its return address, and does not declare that.
  const Target& target = function.target();
  Obstacles obstacles = {desc.uses,
                         desc.own_defs | target.units(target.properties().stack_pointer)};
  for (const Operand& operand : function.operands(branch).first(desc.num_machine_operands))
    (operand.is_def ? obstacles.writes : obstacles.reads) |= function.UnitsOf(operand);
  obstacles.accesses_memory = HasAddress(desc);
  return obstacles;
}

// Whether nothing may move past it, and it may not move itself.
bool EndsSearch(const MachineFunction& function, InstrId id) {
  const Instr& instr = function.instr(id);
  const InstrDesc& desc = function.desc(id);
  return instr.opcode < kNumPseudos || instr.pinned || instr.predicate || instr.bundle_size != 0 ||
         desc.is_predicated || desc.is_call || desc.is_terminator || desc.delay_slots != 0 ||
         desc.max_reach != 0;
}

bool MayFill(const MachineFunction& function, InstrId id, const Obstacles& obstacles) {
  const InstrDesc& desc = function.desc(id);
  const InstrDesc& nop = function.target().instr(function.target().properties().delay_slot_nop);
  return desc.size == nop.size && !desc.assembly.empty() && desc.literal_reach == 0 &&
         (function.Writes(id) & (obstacles.reads | obstacles.writes)) == 0 &&
         (function.Reads(id) & obstacles.writes) == 0 &&
         !(obstacles.accesses_memory && AccessesMemory(function, id));
}

// The branch is the last of `instrs`. Each filler goes before those that were found earlier, which
// keeps the order among them.
void Fill(MachineFunction& function, absl::Span<InstrId> instrs) {
  Obstacles obstacles = AtIssue(function, instrs.back());
  size_t empty = function.desc(instrs.back()).delay_slots;
  auto* fillers = instrs.end() - 1;
  for (auto* next = fillers; empty != 0 && next != instrs.begin();) {
    const InstrId id = *--next;
    if (EndsSearch(function, id)) return;
    if (MayFill(function, id, obstacles)) {
      std::rotate(next, next + 1, fillers--);
      function.slot_fillers.insert(id);
      --empty;
    } else {
      obstacles.reads |= function.Reads(id);
      obstacles.writes |= function.Writes(id);
      obstacles.accesses_memory |= AccessesMemory(function, id);
    }
  }
}

}  // namespace

void FillDelaySlots(MachineFunction& function) {
  for (const BlockId block : function.layout) {
    const absl::Span<InstrId> instrs = absl::MakeSpan(function.block(block).instrs);
    size_t first_free = 0;  // The index after the latest bundle.
    for (size_t index = 0; index < instrs.size(); ++index) {
      if (const size_t size = function.instr(instrs[index]).bundle_size; size != 0)
        first_free = index + size + 1;
      if (function.desc(instrs[index]).delay_slots == 0 || index < first_free) continue;
      const size_t first = std::max(first_free, index - std::min(index, kWindow));
      Fill(function, instrs.subspan(first, index + 1 - first));
    }
  }
}

}  // namespace chaindag
