#include "blocks/branch_folding.h"

#include <algorithm>
#include <bit>

#include "blocks/jump_threading.h"
#include "blocks/same_code.h"

namespace chaindag {
namespace {

constexpr size_t kMaxTwinSize = 8;

size_t HashOfCode(const MachineFunction& function, const MachineBlock& block) {
  uint64_t hash = block.successors[0].block.index();
  for (const InstrId id : block.instrs) hash = HashCode(function, id, hash);
  return hash >> 32;
}

}  // namespace

// What is known of an access holds only for the block that it came from, so no access is shared.
bool BranchFolding::MayShare(BlockId id) const {
  const MachineBlock& block = function_.block(id);
  const auto is_pure = [&](InstrId instr) { return !function_.instr(instr).memory[0]; };
  return !block.label && id != function_.layout[0] && EndsInJump(function_, block) &&
         block.instrs.size() > 1 && block.instrs.size() <= kMaxTwinSize &&
         std::ranges::all_of(block.instrs, is_pure);
}

bool BranchFolding::AreTwins(BlockId a, BlockId b) const {
  const auto is_same = [&](InstrId x, InstrId y) { return IsSameCode(function_, x, y); };
  return function_.block(a).successors[0].block == function_.block(b).successors[0].block &&
         std::ranges::equal(function_.block(a).instrs, function_.block(b).instrs, is_same);
}

// Going backwards also finds the blocks that become twins once their successors are merged.
void BranchFolding::Run() {
  replacement_.assign(function_.num_blocks(), BlockId());
  twins_.assign(2 * std::bit_ceil(function_.layout.size()), BlockId());
  const auto redirect = [&](MachineBlock& block) {
    for (Successor& edge : block.successors) {
      if (const BlockId twin = replacement_[edge.block]) edge.block = twin;
    }
  };
  for (auto id = function_.layout.rbegin(); id != function_.layout.rend(); ++id) {
    MachineBlock& block = function_.block(*id);
    redirect(block);
    if (!MayShare(*id)) continue;
    size_t slot = HashOfCode(function_, block) & (twins_.size() - 1);
    while (twins_[slot] && !AreTwins(twins_[slot], *id)) slot = (slot + 1) & (twins_.size() - 1);
    if (!twins_[slot]) {
      twins_[slot] = *id;
      continue;
    }
    replacement_[*id] = twins_[slot];
    function_.block(twins_[slot]).frequency += block.frequency;
    for (const InstrId kept : function_.block(twins_[slot]).instrs) function_.MarkShared(kept);
  }
  for (const BlockId id : function_.layout) redirect(function_.block(id));
}

}  // namespace chaindag
