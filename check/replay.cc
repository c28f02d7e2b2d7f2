#include "replay.h"

#include <algorithm>
#include <string>

#include "chaindag/dag/status.h"
#include "chaindag/machine/print.h"
#include "program.h"

namespace chaindag::check {

bool Replay::IsOperation(InstrId id) const {
  const Instr& instr = function_->instr(id);
  // Placement rewrites the loads of literals, which never change.
  return (instr.memory[0] || declared_[instr.opcode].divides) && instr.opcode != kMarker &&
         function_->desc(id).literal_reach == 0;
}

bool Replay::AreAlike(InstrId a, InstrId b) const {
  const auto content = [](const Operand& operand) {
    return std::tuple(operand.kind, operand.detail, operand.is_virtual() ? 0 : operand.id,
                      operand.is_register() ? 0 : operand.imm);
  };
  const Instr& first = function_->instr(a);
  const Instr& second = function_->instr(b);
  return first.opcode == second.opcode && first.predicate == second.predicate &&
         std::ranges::equal(function_->operands(a), function_->operands(b), {}, content, content);
}

void Replay::Record(const MachineFunction& function) {
  function_ = &function;
  entry_ = function.layout[0];
  blocks_.assign(function.num_blocks(), {});
  operations_.clear();
  successors_.clear();
  for (const BlockId id : function.layout) {
    Recorded& block = blocks_[id];
    block.branch = BranchOf(function, id);
    block.operations.begin = operations_.size();
    block.successors.begin = successors_.size();
    for (const InstrId instr : function.block(id).instrs) {
      if (IsOperation(instr)) operations_.push_back(instr);
    }
    for (const Successor& edge : function.block(id).successors) successors_.push_back(edge.block);
    block.operations.end = operations_.size();
    block.successors.end = successors_.size();
  }
}

absl::Status Replay::Check(const MachineFunction& function, bool is_placed) {
  function_ = &function;
  for (size_t i = 0; is_placed && i < function.layout.size(); ++i) {
    const BlockId id = function.layout[i];
    const BlockId next = i + 1 < function.layout.size() ? function.layout[i + 1] : BlockId();
    CHAINDAG_RETURN_IF_ERROR(CheckJumps(function, id, next, BranchOf(function, id)));
  }
  seen_.clear();
  work_.clear();
  Enter(entry_, {function.layout[0]});
  while (!work_.empty()) {
    const auto [recorded, place] = work_.back();
    work_.pop_back();
    CHAINDAG_RETURN_IF_ERROR(Follow(recorded, place));
  }
  return absl::OkStatus();
}

void Replay::Enter(BlockId recorded, Place place) {
  if (seen_.emplace(recorded, place.block, place.index).second) work_.emplace_back(recorded, place);
}

InstrId Replay::Advance(Place& place) const {
  // The limit is for a loop in which nothing happens.
  for (size_t jumps = 0; jumps < function_->num_blocks(); ++jumps) {
    const MachineBlock& block = function_->block(place.block);
    while (place.index < block.instrs.size()) {
      if (const InstrId id = block.instrs[place.index++]; IsOperation(id)) return id;
    }
    if (block.successors.size() != 1) break;
    place = {block.successors[0].block};
  }
  return {};
}

// Matches one recorded block with the code from `place` on, and queues its successors.
absl::Status Replay::Follow(BlockId recorded, Place place) {
  const Recorded& block = blocks_[recorded];
  const auto quoted = [&](InstrId id) {
    return id ? absl::StrCat("`", PrintInstr(*function_, id), "`") : std::string("its end");
  };
  const auto strays = [&](InstrId wanted, InstrId reached) {
    return Fault("the path of bb.", recorded.index(), " should come to ", quoted(wanted),
                 ", but in bb.", place.block.index(), " comes to ", quoted(reached));
  };
  for (uint32_t i = block.operations.begin; i < block.operations.end; ++i) {
    const InstrId reached = Advance(place);
    if (!reached || !AreAlike(operations_[i], reached)) return strays(operations_[i], reached);
  }
  const BlockId* ways = successors_.data() + block.successors.begin;
  const size_t num_ways = block.successors.end - block.successors.begin;
  if (num_ways == 1) {
    // If this block has no operation left, go on from the top of the next. Paths that join there
    // are then followed only once, which keeps the work linear.
    const MachineBlock& code = function_->block(place.block);
    if (code.successors.size() == 1 &&
        std::none_of(code.instrs.begin() + place.index, code.instrs.end(),
                     [&](InstrId id) { return IsOperation(id); })) {
      place = {code.successors[0].block};
    }
    Enter(ways[0], place);
    return absl::OkStatus();
  }
  if (const InstrId reached = Advance(place)) return strays({}, reached);
  const auto& edges = function_->block(place.block).successors;
  const Branch branch = BranchOf(*function_, place.block);
  const bool still_chooses = branch.instr || !block.branch.instr ||
                             (edges.size() == 2 && edges[0].block == edges[1].block);
  const std::optional<bool> swapped = IsSwapped(block.branch, branch);
  if (edges.size() != num_ways || !still_chooses || !swapped)
    return Fault("bb.", place.block.index(), " does not end as bb.", recorded.index(), " did");
  for (size_t i = 0; i < num_ways; ++i) Enter(ways[i ^ (*swapped ? 1 : 0)], {edges[i].block});
  return absl::OkStatus();
}

}  // namespace chaindag::check
