// The half of the tracer that follows edges. events.cc has the half that reads instructions.

#include "tracer.h"

#include <optional>

#include "chaindag/dag/status.h"

namespace chaindag::check {

void Tracer::BeginFunction() {
  knows_branches_ = false;
  inputs_.assign(program_.dag().num_blocks(), {});
  performed_.assign(program_.size(), 0);
}

absl::Status Tracer::Check(const MachineFunction& function, bool is_placed) {
  function_ = &function;
  is_placed_ = is_placed;
  code_.assign(function.num_blocks(), {});
  for (size_t i = 0; i < function.layout.size(); ++i) {
    const BlockId id = function.layout[i];
    if (i + 1 < function.layout.size()) code_[id].next = function.layout[i + 1];
    if (!knows_branches_ && id.index() < inputs_.size())
      inputs_[id].branch = BranchOf(function, id);
  }
  if (!std::exchange(knows_branches_, true)) first_vregs_ = function.num_vregs();
  CHAINDAG_RETURN_IF_ERROR(merges_.Read(program_, function.merged_accesses));
  work_.clear();
  block_ = function.layout[0];
  CHAINDAG_RETURN_IF_ERROR(Enter(block_, program_.dag().block_order()[0]));
  while (!work_.empty()) {
    block_ = work_.back();
    work_.pop_back();
    ++stamp_;
    CHAINDAG_RETURN_IF_ERROR(Gather());
    CHAINDAG_RETURN_IF_ERROR(Trace(code_[block_].start));
    CHAINDAG_RETURN_IF_ERROR(CheckOrder());
  }
  return absl::OkStatus();
}

// An edge of the code leads to `block` where the input's leads to `input`. The edge may bypass
// blocks in which nothing has to happen, so the two need only come to the same *landing*: the first
// block in which something does.
absl::Status Tracer::Enter(BlockId block, BlockId input) {
  BlockId& start = code_[block].start;
  if (!start) {
    start = block.index() < inputs_.size() ? block : input;
    work_.push_back(block);
  }
  return program_.block(start).landing == program_.block(input).landing ? absl::OkStatus()
                                                                        : Astray(input, start);
}

// Walks the input from this block until the path accounts for all the events of the machine block,
// and ends as that does.
absl::Status Tracer::Trace(BlockId input) {
  const MachineBlock& code = function_->block(block_);
  const Branch branch = BranchOf(*function_, block_);
  if (is_placed_)
    CHAINDAG_RETURN_IF_ERROR(CheckJumps(*function_, block_, code_[block_].next, branch));
  // A branch may be fused with its compare, and split again with flags that the input never had.
  const bool names_flags = branch.flags && branch.flags.index() < first_vregs_;
  steps_ = 0;
  divisions_.clear();
  for (bool is_own = input == block_;; is_own = false) {
    if (!is_own && unplaced_ == 0 && code.successors.size() == 1)
      return Enter(code.successors[0].block, input);
    CHAINDAG_RETURN_IF_ERROR(Pass(input, {}));
    const auto& ways = program_.dag().block(input).successors;
    const VReg flags = inputs_[input].branch.flags;
    if (ways.size() == 1) {
      input = ways[0].block;
    } else if (unplaced_ == 0 && ways.size() == code.successors.size() &&
               (!flags || !names_flags || flags == branch.flags)) {
      return Leave(input, branch);
    } else {
      CHAINDAG_RETURN_IF_ERROR(PassArms(input));
    }
  }
}

// Adds one input block to the path. The machine block must perform each of its required operations,
// under exactly this guard.
absl::Status Tracer::Pass(BlockId input, Guard guard) {
  InputBlock& state = inputs_[input];
  if (std::exchange(state.passed, stamp_) == stamp_) return Lost(input);
  uint32_t required = 0;
  for (uint32_t i = state.gathered == stamp_ ? state.first_event : kEnd; i != kEnd;) {
    Event& event = events_[i];
    const bool is_required = program_[event.id].is_required;
    if (event.guard != guard && (is_required || guard.flags)) {
      return Fault(program_.Name(event.id),
                   guard.flags ? " has lost its condition in " : " has become conditional in ",
                   Quoted(event.instr));
    }
    required += is_required ? 1 : 0;
    event.step = steps_;
    --unplaced_;
    if (event.guard.flags) --unplaced_under_[{event.guard.flags, event.guard.cond}];
    i = event.next;
  }
  const ProgramBlock& block = program_.block(input);
  if (required != block.num_required) {
    const auto is_missing = [&](OperationId id) { return performed_[id] != stamp_; };
    return Fault(program_.Name(program_.FindRequired(input, is_missing)), " is missing from bb.",
                 block_.index());
  }
  for (uint32_t i = 0; i < block.num_divisions && !guard.flags; ++i)
    divisions_.emplace_back(OperationId(block.first_division + i), steps_);
  ++steps_;
  return absl::OkStatus();
}

// The branch that ends `input` is gone, so both ways from it must run under predicates, and meet.
absl::Status Tracer::PassArms(BlockId& input) {
  const Branch& branch = inputs_[input].branch;
  if (!branch.flags || !branch.cond) return Lost(input);
  BlockId ends[2];
  for (const uint32_t way : {0U, 1U}) {
    const Guard guard = {branch.flags, way == branch.taken ? *branch.cond : Inverse(*branch.cond)};
    BlockId& end = ends[way];
    end = program_.dag().block(input).successors[way].block;
    while (unplaced_under_[{guard.flags, guard.cond}] != 0) {
      const auto& ways = program_.dag().block(end).successors;
      if (ways.size() != 1) return Lost(end);
      CHAINDAG_RETURN_IF_ERROR(Pass(end, guard));
      end = ways[0].block;
    }
  }
  if (program_.block(ends[0]).landing != program_.block(ends[1]).landing) {
    if (unplaced_ != 0) return Lost(input);
    return Fault("bb.", block_.index(), " no longer chooses between ", Landmark(ends[0]), " and ",
                 Landmark(ends[1]));
  }
  input = ends[0];
  return absl::OkStatus();
}

// The machine block ends with the branch that ends `input`, though perhaps inverted.
absl::Status Tracer::Leave(BlockId input, const Branch& branch) {
  const auto& ways = program_.dag().block(input).successors;
  const auto& edges = function_->block(block_).successors;
  if (function_->block(block_).invoke != program_.dag().block(input).invoke)
    return Fault("bb.", block_.index(), " does not stop the exceptions that the input's does");
  const Branch& original = inputs_[input].branch;
  const std::optional<bool> swapped = IsSwapped(original, branch);
  if (!swapped) {
    return Fault(Quoted(branch.instr), " chooses between ", Landmark(ways[0].block), " and ",
                 Landmark(ways[1].block), " by another condition");
  }
  if (original.instr && !branch.instr && edges[0].block != edges[1].block) {
    return Fault("bb.", block_.index(), " no longer chooses between ", Landmark(ways[0].block),
                 " and ", Landmark(ways[1].block));
  }
  for (uint32_t i = 0; i < edges.size(); ++i)
    CHAINDAG_RETURN_IF_ERROR(Enter(edges[i].block, ways[i ^ (*swapped ? 1 : 0)].block));
  return absl::OkStatus();
}

absl::Status Tracer::Astray(BlockId wanted, BlockId reached) const {
  return Fault("an edge from bb.", block_.index(), " should lead to ", Landmark(wanted),
               ", but leads to ", Landmark(reached));
}

// The error for a block that no path through the input explains.
absl::Status Tracer::Lost(BlockId input) const {
  for (const Event& event : events_) {
    if (!event.id || event.step != kEnd) continue;
    return Fault(program_.Name(event.id), " has left its condition: it is in bb.", block_.index(),
                 ", as ", Quoted(event.instr));
  }
  return Fault("bb.", block_.index(), " does not end as bb.", input.index(), " does in the input");
}

// Names a block in a message by its first operation, which the reader can find in the input.
std::string Tracer::Landmark(BlockId input) const {
  const BlockId landing = program_.block(input).landing;
  const OperationId first = program_.FindRequired(landing, [](OperationId) { return true; });
  return first ? program_.Name(first) : absl::StrCat("bb.", landing.index());
}

}  // namespace chaindag::check
