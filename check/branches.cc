#include "branches.h"

#include <algorithm>

#include "program.h"

namespace chaindag::check {
namespace {

// The far form of a branch has no pattern, and so does not know that it is a terminator.
bool IsBranch(const MachineFunction& function, InstrId id) {
  return function.desc(id).is_terminator ||
         std::ranges::count(function.operands(id), Operand::Kind::kSuccessor, &Operand::kind) != 0;
}

}  // namespace

Branch BranchOf(const MachineFunction& function, BlockId block) {
  const MachineBlock& code = function.block(block);
  if (code.successors.size() != 2) return {};
  // Once placed, a jump and a literal pool may follow it.
  for (auto id = code.instrs.rbegin(); id != code.instrs.rend(); ++id) {
    if (!IsBranch(function, *id)) continue;
    Branch branch;
    bool chooses = false;
    for (const Operand& operand : function.operands(*id)) {
      if (operand.kind == Operand::Kind::kSuccessor) {
        branch.instr = *id;
        branch.taken = operand.id;
        continue;
      }
      chooses = true;
      if (operand.kind == Operand::Kind::kCondition) branch.cond = operand.cond();
      if (operand.is_virtual() && !operand.is_def && function.IsFlags(operand.vreg()))
        branch.flags = operand.vreg();
    }
    if (chooses && branch.instr) return branch;
  }
  return {};
}

std::optional<bool> IsSwapped(const Branch& original, const Branch& now) {
  if (!original.instr || !now.instr) return false;
  const bool is_inverse = original.cond && now.cond == Inverse(*original.cond);
  if (now.cond != original.cond && !is_inverse) return std::nullopt;
  return (now.taken != original.taken) != is_inverse;
}

absl::Status CheckJumps(const MachineFunction& function, BlockId block, BlockId next,
                        const Branch& branch) {
  const MachineBlock& code = function.block(block);
  if (code.successors.empty()) return absl::OkStatus();
  BlockId reached = next;
  for (auto id = code.instrs.rbegin(); id != code.instrs.rend() && *id != branch.instr; ++id) {
    if (!IsBranch(function, *id)) continue;
    const absl::Span<const Operand> operands = function.operands(*id);
    if (!operands.empty() && operands[0].kind == Operand::Kind::kSuccessor) {
      reached = code.successors[operands[0].id].block;
    } else if (operands.empty() || operands[0].kind != Operand::Kind::kSymbol) {
      return absl::OkStatus();  // An indirect branch. A jump to a symbol leaps over a pool.
    }
  }
  const BlockId wanted = code.successors[branch.instr ? 1 - branch.taken : 0].block;
  if (reached == wanted) return absl::OkStatus();
  return Fault("bb.", block.index(), " does not go on to bb.", wanted.index());
}

}  // namespace chaindag::check
