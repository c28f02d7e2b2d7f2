#include "ssa_destruction.h"

#include <utility>

namespace chaindag {

void SsaDestruction::Run() {
  Survey();
  if (entry_copies_.size() < function_.num_blocks()) entry_copies_.resize(function_.num_blocks());
  layout_.clear();
  for (const BlockId id : function_.layout) {
    layout_.push_back(id);
    LowerPhis(id);
  }
  if (layout_.size() != function_.layout.size()) {
    function_.layout.swap(layout_);
    function_.UpdatePredecessors();
  }
  names_.clear();
  for (const VReg reg : info_.ids()) names_.push_back(reg);
  for (const BlockId id : function_.layout) LowerTies(id);
}

// Finds each register's definition, counts its uses, and notes which are copies of one value.
void SsaDestruction::Survey() {
  info_.assign(function_.num_vregs(), {});
  values_.clear();
  for (const VReg reg : info_.ids()) values_.push_back({reg});
  moved_.assign(function_.num_instrs(), 0);
  for (const BlockId id : function_.layout) {
    for (const InstrId instr : function_.block(id).instrs) {
      const absl::Span<const Operand> operands = function_.operands(instr);
      for (const Operand& operand : operands) {
        if (!operand.is_virtual()) continue;
        Info& info = info_[operand.vreg()];
        if (operand.is_def) {
          info.def = instr;
          info.block = id;
        } else {
          info.uses = ++info.uses_left;
        }
      }
      if (function_.IsFullCopy(instr) && operands[0].is_virtual() && operands[1].is_virtual()) {
        values_[operands[0].vreg()] = values_[operands[1].vreg()];
      }
    }
    for (const PhiMove& move : function_.block(id).phi_moves)
      info_[move.from].uses = ++info_[move.from].uses_left;
  }
}

// An edge out of a branch gets a block of its own, which layout removes if it ends up empty. A
// loop's back edge does not, since a second jump would cost more than copies on the way out.
BlockId SsaDestruction::PlaceForEdge(BlockId from, uint32_t successor) {
  const MachineBlock& source = function_.block(from);
  const Successor edge = source.successors[successor];
  const bool is_direct = function_.HasDirectBranch(from);
  if (source.successors.size() == 1 || (is_direct ? edge.block == source.loop : !source.jump_table))
    return from;

  const BlockId id = function_.AddBlock();
  MachineBlock& block = function_.block(id);
  block.successors = {{edge.block, 1}};
  block.frequency = function_.block(from).frequency * edge.probability;
  block.loop = function_.block(edge.block).loop;
  block.instrs.push_back(function_.AddInstr(function_.target().jump(), {Operand::Successor(0)}));
  function_.block(from).successors[successor].block = id;
  layout_.push_back(id);
  return id;
}

// The `t` of the picture in the header. All the edges into a phi write the same one.
VReg SsaDestruction::TemporaryFor(VReg phi, BlockId block) {
  if (!info_[phi].temporary) {
    const VReg temporary = function_.AddVReg(function_.vreg_classes[phi]);
    info_.push_back({.block = block, .uses_left = 1});
    values_.push_back({.origin = phi, .is_phi_temporary = true});
    info_[phi].temporary = temporary;
    info_[phi].block = block;
    info_[phi].comes_from_phi = true;
    entry_copies_[block].push_back(Copy(phi, temporary));
  }
  return info_[phi].temporary;
}

void SsaDestruction::LowerPhis(BlockId id) {
  moves_.clear();
  moves_.swap(function_.block(id).phi_moves);
  BlockId place;
  BlockId target;
  for (size_t i = 0; i < moves_.size(); ++i) {
    const PhiMove& move = moves_[i];
    if (i == 0 || moves_[i - 1].successor != move.successor) {
      target = function_.block(id).successors[move.successor].block;
      place = PlaceForEdge(id, move.successor);
    }
    const VReg temporary = TemporaryFor(move.to, target);
    const Info& source = info_[move.from];
    const bool is_constant = source.def && source.uses_left == 1 &&
                             (function_.instr(source.def).rematerializable ||
                              function_.instr(source.def).opcode == kImplicitDef);
    const ClassId common = function_.target().Constrain(function_.vreg_classes[temporary],
                                                        function_.vreg_classes[move.from]);
    // A constant that only this phi uses is computed on the edge, straight into the temporary.
    InstrId instr;
    if (is_constant && common != ClassId::kNone) {
      moved_[source.def] = 1;
      instr = function_.Clone(source.def);
      function_.operands(instr)[0].id = temporary.index();
      function_.vreg_classes[temporary] = common;
    } else {
      instr = Copy(temporary, move.from);
    }
    std::vector<InstrId>& instrs = function_.block(place).instrs;
    instrs.insert(instrs.end() - 1, instr);
  }
}

// The tied input is overwritten, so it needs no copy if this is its last use. If that holds of both
// inputs, the one that comes from a phi is tied, so that a loop's result stays in its register.
void SsaDestruction::CommuteIfBetter(InstrId id, BlockId block) {
  const Commutation& commutation = function_.desc(id).commutation;
  if (commutation.first == kNoIndex) return;
  const absl::Span<Operand> operands = function_.operands(id);
  Operand* tied = &operands[commutation.first];
  Operand* other = &operands[commutation.second];
  if (other->is_tied) std::swap(tied, other);
  const auto merit = [&](VReg reg) {
    const Info& info = info_[reg];
    // A value from outside the loop is needed again in the next iteration.
    const bool dies =
        info.uses_left == 0 && function_.block(info.block).loop == function_.block(block).loop;
    return dies ? 1 + static_cast<int>(info.comes_from_phi) : 0;
  };
  if (!tied->is_tied || merit(other->vreg()) <= merit(tied->vreg())) return;
  std::swap(tied->id, other->id);
  std::swap(tied->imm, other->imm);
  if (commutation.condition != kNoIndex) {
    operands[commutation.condition] =
        Operand::Condition(Inverse(operands[commutation.condition].cond()));
  }
}

bool SsaDestruction::TakeOver(VReg source, VReg result, BlockId block) {
  const Info& info = info_[source];
  if (info.uses != 1 || !info.def || info.block != block ||
      function_.vreg_classes[source] != function_.vreg_classes[result] ||
      function_.frame.has_call_that_returns_twice) {
    return false;
  }
  names_[result] = source;
  info_[source] = info_[result];
  values_[source] = values_[result];
  return true;
}

void SsaDestruction::LowerTies(BlockId id) {
  instrs_.clear();
  if (id.index() < entry_copies_.size()) {
    for (const InstrId copy : entry_copies_[id]) instrs_.push_back(copy);
    entry_copies_[id].clear();
  }
  for (const InstrId instr : function_.block(id).instrs) {
    if (instr.index() < moved_.size() && moved_[instr] != 0) continue;
    bool has_tie = false;
    for (Operand& operand : function_.operands(instr)) {
      has_tie |= operand.is_tied;
      if (!operand.is_virtual() || operand.is_def) continue;
      operand.id = names_[operand.vreg()].index();
      --info_[operand.vreg()].uses_left;
    }
    if (has_tie) CommuteIfBetter(instr, id);
    for (size_t i = 0; has_tie && i < function_.instr(instr).num_operands; ++i) {
      Operand& input = function_.operands(instr)[i];
      if (!input.is_tied) continue;
      Operand& output = function_.operands(instr)[input.tied_def()];
      const VReg result = output.vreg();
      const VReg source = input.vreg();
      info_[result].comes_from_phi = info_[source].comes_from_phi;
      if (TakeOver(source, result, id)) {
        output.id = source.index();
      } else {
        input.id = result.index();
        instrs_.push_back(Copy(result, source));
      }
    }
    instrs_.push_back(instr);
  }
  function_.block(id).instrs = instrs_;
}

}  // namespace chaindag
