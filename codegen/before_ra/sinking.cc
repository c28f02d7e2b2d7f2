#include "before_ra/sinking.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace chaindag {
namespace {

// How far up a line of blocks with one predecessor each the search for a dominator goes.
constexpr int kMaxSteps = 4;
// The new block may run at most this often, for each run of the old one.
constexpr float kMaxShare = 0.9F;

bool LeadsOnlyFrom(const MachineFunction& function, BlockId block, BlockId ancestor) {
  for (int step = 0; step < kMaxSteps; ++step) {
    const auto& predecessors = function.block(block).predecessors;
    if (predecessors.size() != 1) return false;
    block = predecessors[0];
    if (block == ancestor) return true;
  }
  return false;
}

}  // namespace

// It goes backwards, and so meets every use of a value before its definition.
void Sinking::Run() {
  if (function_.layout.size() < 3 || function_.frame.has_call_that_returns_twice) return;
  needed_in_.assign(function_.num_vregs(), BlockId());
  moved_.clear();
  for (auto id = function_.layout.rbegin(); id != function_.layout.rend(); ++id) {
    MachineBlock& block = function_.block(*id);
    for (const PhiMove& move : block.phi_moves) NoteUse(move.from, *id);
    const size_t moved_before = moved_.size();
    for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
      const absl::Span<const Operand> operands = function_.operands(*instr);
      if (operands.empty()) continue;
      BlockId home =
          operands[0].is_def && operands[0].is_virtual() ? needed_in_[operands[0].vreg()] : *id;
      if (home && home != *id && IsBetter(home, block) && CanMove(*instr, *id, home)) {
        moved_.push_back({home, std::exchange(*instr, InstrId()), moved_.size()});
      } else {
        home = *id;
      }
      for (const Operand& operand : operands) {
        if (operand.is_virtual() && !operand.is_def) NoteUse(operand.vreg(), home);
      }
    }
    if (moved_.size() != moved_before) std::erase(block.instrs, InstrId());
  }
  Deliver();
}

// Where no better block is found, the entry is one that comes before all.
void Sinking::NoteUse(VReg reg, BlockId block) {
  BlockId& known = needed_in_[reg];
  const BlockId entry = function_.layout[0];
  if (known == block || known == entry) return;
  known = !known || LeadsOnlyFrom(function_, known, block) ? block : entry;
}

bool Sinking::IsBetter(BlockId to, const MachineBlock& from) const {
  const MachineBlock& block = function_.block(to);
  if (to == function_.layout[0] || block.frequency > kMaxShare * from.frequency ||
      (block.loop && block.loop != from.loop)) {
    return false;
  }
  // After an invoke, the registers that the call has left must be read first.
  return block.predecessors.size() != 1 || !function_.block(block.predecessors[0]).invoke;
}

bool Sinking::CanMove(InstrId id, BlockId from, BlockId to) const {
  const Instr& instr = function_.instr(id);
  const InstrDesc& desc = function_.desc(id);
  if (instr.opcode < kNumPseudos || instr.memory[0] || desc.is_call || desc.uses != 0 ||
      (desc.defs & ~function_.target().flags_units()) != 0) {
    return false;
  }
  int inputs = 0;
  for (const Operand& operand : function_.operands(id).subspan(1)) {
    if (!operand.is_register()) continue;
    if (operand.is_def || operand.is_physical() || function_.IsFlags(operand.vreg())) return false;
    ++inputs;
  }
  // Two inputs then take the place of one result, which is only worth it over a short way.
  return !function_.IsFlags(function_.operands(id)[0].vreg()) &&
         (inputs <= 1 || LeadsOnlyFrom(function_, to, from));
}

void Sinking::Deliver() {
  std::ranges::sort(moved_, std::greater(),
                    [](Move move) { return std::pair(move.to, move.rank); });
  for (auto first = moved_.begin(), last = first; first != moved_.end(); first = last) {
    last = std::find_if(first, moved_.end(), [&](Move move) { return move.to != first->to; });
    std::vector<InstrId>& instrs = function_.block(first->to).instrs;
    instrs.insert(instrs.begin(), last - first, InstrId());
    std::transform(first, last, instrs.begin(), [](Move move) { return move.instr; });
  }
}

}  // namespace chaindag
