#include "blocks/jump_removal.h"

#include "blocks/jump_threading.h"
#include "blocks/tail_duplication.h"

namespace chaindag {
namespace {

constexpr size_t kMaxExitTail = 2;
constexpr size_t kMaxInstrsSearched = 8;

}  // namespace

bool JumpRemoval::Overwrites(const MachineBlock& block, UnitMask units) const {
  for (const InstrId id : absl::MakeConstSpan(block.instrs).subspan(0, kMaxInstrsSearched)) {
    if ((function_.Reads(id) & units) != 0 || function_.PredicateOf(id)) return false;
    if ((function_.Writes(id) & units) == units) return true;
  }
  return false;
}

// The branch's other path then computes the constant needlessly. That costs less than the jump, so
// long as it is not the more frequent path.
bool JumpRemoval::HoistConstant(size_t position) {
  const std::vector<BlockId>& layout = function_.layout;
  const BlockId id = layout[position];
  const MachineBlock& block = function_.block(id);
  const InstrId constant = block.instrs[0];
  if (block.instrs.size() != 2 || !function_.instr(constant).rematerializable ||
      function_.instr(constant).memory[0] || block.predecessors.size() != 1 || block.label) {
    return false;
  }
  const BlockId from = block.predecessors[0];
  MachineBlock& source = function_.block(from);
  if (source.successors.size() != 2 || source.invoke || !function_.HasDirectBranch(from))
    return false;
  const size_t side = source.successors[0].block == id ? 0 : 1;
  const Successor other = source.successors[1 - side];
  const bool still_jumps = layout[position - 1] == from &&
                           (position + 1 == layout.size() || layout[position + 1] != other.block);
  const UnitMask units = function_.Writes(constant);
  const auto is_apart = [&](InstrId instr) {
    return ((function_.Reads(instr) | function_.Writes(instr)) & units) == 0 &&
           !function_.instr(instr).pinned && !function_.instr(instr).predicate;
  };
  if (still_jumps || other.block == id || other.probability > 0.5F ||
      units != function_.UnitsOf(function_.operands(constant)[0]) ||
      !is_apart(source.instrs.back()) || !Overwrites(function_.block(other.block), units)) {
    return false;
  }
  // The constant goes before the compare, which some CPUs fuse with its branch.
  auto place = source.instrs.end() - 1;
  if (place != source.instrs.begin() && is_apart(place[-1]) && !function_.PredicateOf(place[-1]))
    --place;
  source.instrs.insert(place, constant);
  source.successors[side].block = block.successors[0].block;
  return true;
}

// It goes backwards, since in a series of tests each constant is what overwrites the one before.
void JumpRemoval::Run() {
  const std::vector<BlockId>& layout = function_.layout;
  bool has_changed = false;
  for (size_t i = layout.size(); i-- > 0;) {
    MachineBlock& block = function_.block(layout[i]);
    if (!EndsInJump(function_, block)) continue;
    const BlockId target = block.successors[0].block;
    if (i + 1 < layout.size() && layout[i + 1] == target) continue;
    const MachineBlock& tail = function_.block(target);
    if (tail.successors.empty() && function_.IsExit(tail.instrs.back()) &&
        CanDuplicate(function_, tail, kMaxExitTail)) {
      DuplicateTail(function_, block, tail);
      has_changed = true;
    } else if (i != 0 && HoistConstant(i)) {
      has_changed = true;
    }
  }
  if (has_changed) unreachable_.Drop(function_);
}

}  // namespace chaindag
