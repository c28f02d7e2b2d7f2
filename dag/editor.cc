#include "chaindag/dag/editor.h"

#include <algorithm>

namespace chaindag {

void DagEditor::BeginFunction() {
  num_old_nodes_ = dag_.num_nodes();
  num_old_blocks_ = dag_.num_blocks();
  insertions_.clear();
  phis_.clear();
  new_ids_.clear();
}

// A function without positions keeps no table of them.
void DagEditor::SetPosition(PositionId position) {
  if (position != dag_.position_) dag_.SetPosition(position);
}

ValueId DagEditor::Add(Place place, Opcode opcode, Type type, absl::Span<const ValueId> operands) {
  using enum Insertion::Rank;
  SetPosition(dag_.PositionOf(place.before));
  const ValueId value = dag_.AddVerbatim(opcode, {type}, operands);
  SetPosition({});
  const NodeId id = dag_.NodeOf(value);
  dag_.nodes_[id].block = place.block;
  const bool is_new = place.block.index() >= num_old_blocks_;
  insertions_.push_back({place.before, is_new ? kInNewBlock : kInOldBlock, id});
  return value;
}

ValueId DagEditor::Phi(BlockId block, Type type) {
  const ValueId phi = dag_.Phi(block, type);
  phis_.push_back(dag_.NodeOf(phi));
  return phi;
}

void DagEditor::SetOperand(NodeId user, size_t index, ValueId value) {
  dag_.operands_[dag_.node(user).first_operand + index] = value;
}

DagEditor::Place DagEditor::SplitEdge(BlockId from, BlockId to) {
  const auto name = [&](BlockId block) {
    return dag_.Leaf(Opcode::kBlock, Type(), {.ref = block.index()});
  };
  const BlockId between = dag_.AddBlock();
  dag_.block(between).successors = {{to, 1}};
  dag_.current_ = between;
  SetPosition({});
  dag_.Add(Opcode::kBr, {Type::Chain()}, {Dag::EntryToken(), name(to)});
  const Place place = {between, dag_.block(to).first};
  insertions_.push_back(
      {place.before, Insertion::Rank::kEndsNewBlock, dag_.block(between).terminator});

  Block& source = dag_.block(from);
  const bool is_taken = source.successors[0].block == to;
  source.successors[is_taken ? 0 : 1].block = between;
  if (is_taken)
    SetOperand(source.terminator, dag_.node(source.terminator).num_operands - 1, name(between));
  return place;
}

const IdVector<NodeId, NodeId>& DagEditor::Finish() {
  if (insertions_.empty() && phis_.empty()) return new_ids_;
  std::ranges::sort(insertions_);
  Number();
  MoveNodes();
  UpdateReferences();
  return new_ids_;
}

// All that floats comes first, and then the new phis, so that any node may use them.
void DagEditor::Number() {
  new_ids_.resize(dag_.num_nodes());
  new_starts_.resize(num_old_nodes_ + 1);
  size_t next = 0;
  for (const NodeId id : new_ids_.ids()) {
    if (!dag_.node(id).block) new_ids_[id] = NodeId(next++);
  }
  for (const NodeId phi : phis_) new_ids_[phi] = NodeId(next++);
  uint32_t old = 0;
  const auto pass_old_nodes = [&](size_t end) {
    for (; old < end; ++old) {
      if (dag_.node(NodeId(old)).block) new_ids_[NodeId(old)] = NodeId(next++);
      new_starts_[NodeId(old + 1)] = NodeId(next);
    }
  };
  new_starts_.front() = NodeId(next);
  for (const auto& [before, rank, node] : insertions_) {
    pass_old_nodes(before.index());
    new_ids_[node] = NodeId(next++);
    if (rank == Insertion::Rank::kEndsNewBlock)
      dag_.block(dag_.node(node).block).first = std::exchange(new_starts_[before], NodeId(next));
  }
  pass_old_nodes(num_old_nodes_);
}

void DagEditor::MoveNodes() {
  nodes_.resize(dag_.num_nodes());
  for (const NodeId id : new_ids_.ids()) nodes_[new_ids_[id]] = dag_.node(id);
  dag_.nodes_.swap(nodes_);
  for (Dag::ValueInfo& value : dag_.values_) value.node = new_ids_[value.node];
  dag_.floating_nodes_.Reset();

  if (dag_.positions_.empty()) return;
  IdVector<NodeId, PositionId> positions(dag_.num_nodes());
  for (const NodeId id : new_ids_.ids()) positions[new_ids_[id]] = dag_.PositionOf(id);
  dag_.positions_ = std::move(positions);
}

void DagEditor::UpdateReferences() {
  for (const BlockId id : dag_.block_order_)
    dag_.block(id).first = new_starts_[dag_.block(id).first];
  for (const BlockId id : IdRange<BlockId>(num_old_blocks_, dag_.num_blocks()))
    dag_.block_order_.push_back(id);
  for (const BlockId id : dag_.block_order_)
    dag_.block(id).terminator = new_ids_[dag_.block(id).terminator];
  std::ranges::sort(dag_.block_order_, {}, [&](BlockId id) { return dag_.block(id).first; });

  for (Request& request : dag_.requests) {
    request.first = new_starts_[request.first];
    request.end = new_starts_[request.end];
  }
  for (MergedAccess& merge : dag_.merged_accesses) {
    if (merge.place) merge.place = new_ids_[merge.place];
  }
  for (DebugNote& note : dag_.debug_notes) note.before = new_starts_[note.before];
}

}  // namespace chaindag
