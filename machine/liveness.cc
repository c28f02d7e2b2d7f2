#include "chaindag/machine/liveness.h"

#include <utility>

namespace chaindag {
namespace {

// What an instruction, or a block, makes of the units that are live after it.
struct Effect {
  UnitMask kept;
  UnitMask read;

  UnitMask Before(UnitMask after) const { return (after & kept) | read; }
};

Effect EffectOf(const MachineFunction& function, InstrId id) {
  const Target& target = function.target();
  // A pinned instruction may read registers that its operands do not show.
  if (function.instr(id).pinned) return {0, ~target.flags_units()};
  // A predicated instruction may not run, so the old values of its results stay live.
  const Effect effect = {~(function.instr(id).predicate ? UnitMask() : function.Writes(id)),
                         function.Reads(id)};
  if (!function.IsExit(id)) return effect;
  return {0, effect.Before(function.frame.handler != 0 ? ~target.flags_units()
                                                       : function.CalleeSaved())};
}

Effect EffectOf(const MachineFunction& function, const MachineBlock& block) {
  Effect whole = {~UnitMask(), 0};
  for (auto id = block.instrs.rbegin(); id != block.instrs.rend(); ++id) {
    const Effect own = EffectOf(function, *id);
    whole = {whole.kept & own.kept, own.Before(whole.read)};
  }
  return whole;
}

}  // namespace

void Liveness::BeginFunction(UnitMask reserved) {
  const Target& target = function_.target();
  reserved_ = reserved | target.units(target.properties().stack_pointer);
  live_in_.clear();
}

void Liveness::BeginBlock(BlockId block) {
  block_ = block;
  units_.clear();
  const std::vector<InstrId>& instrs = function_.block(block).instrs;
  const FlagsMask all_flags = function_.target().flags_mask();
  flags_.resize(instrs.size());
  FlagsMask live = 0;
  for (size_t i = instrs.size(); i-- > 0;) {
    flags_[i] = live;
    if (live != 0) live &= ~function_.FlagsWritten(instrs[i]);
    live |= function_.desc(instrs[i]).uses.first_word() & all_flags;
  }
}

UnitMask Liveness::LiveBefore(InstrId id, UnitMask after) const {
  return EffectOf(function_, id).Before(after);
}

UnitMask Liveness::LiveOut(BlockId block) const {
  UnitMask live = 0;
  for (const Successor& successor : function_.block(block).successors)
    live |= live_in_[successor.block];
  return live;
}

// A block is visited again when a successor gains a unit, which happens at most once for each unit.
void Liveness::SolveFunction() {
  live_in_.assign(function_.num_blocks(), 0);
  IdVector<BlockId, uint8_t> is_waiting(function_.num_blocks());
  // The blocks' own lists may be out of date, since passes update them only on demand.
  IdVector<BlockId, absl::InlinedVector<BlockId, 2>> predecessors(function_.num_blocks());
  IdVector<BlockId, Effect> effects(function_.num_blocks());
  std::vector<BlockId> work = function_.layout;
  for (const BlockId id : work) {
    effects[id] = EffectOf(function_, function_.block(id));
    is_waiting[id] = 1;
    for (const Successor& successor : function_.block(id).successors)
      predecessors[successor.block].push_back(id);
  }
  while (!work.empty()) {
    const BlockId id = work.back();
    work.pop_back();
    is_waiting[id] = 0;
    const UnitMask live = effects[id].Before(LiveOut(id));
    if (std::exchange(live_in_[id], live) == live) continue;
    for (const BlockId before : predecessors[id]) {
      if (std::exchange(is_waiting[before], 1) == 0) work.push_back(before);
    }
  }
}

UnitMask Liveness::units() {
  if (live_in_.empty()) SolveFunction();
  if (units_.empty()) {
    const std::vector<InstrId>& instrs = function_.block(block_).instrs;
    units_.resize(instrs.size());
    UnitMask live = LiveOut(block_);
    for (size_t i = instrs.size(); i-- > 0;) {
      units_[i] = live;
      live = LiveBefore(instrs[i], live);
    }
  }
  return (units_[index_] & ~function_.target().flags_units()) | flags() | reserved_;
}

}  // namespace chaindag
