// Adds arithmetic, phis and blocks to a DAG that is complete.
//
// A block's nodes lie in a row, and an operand is older than its user. New nodes break both rules,
// since they go to the end of the array. Finish moves each to its place, all in one pass. That
// gives every node a new id, but values and blocks keep theirs.

#ifndef CHAINDAG_DAG_EDITOR_H_
#define CHAINDAG_DAG_EDITOR_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/dag/dag.h"

namespace chaindag {

class DagEditor {
 public:
  // In `block`, directly before a node that the DAG had at first, and after all that was put there
  // earlier. It must not part two nodes that are glued.
  struct Place {
    BlockId block;
    NodeId before;

    bool operator==(const Place&) const = default;
  };

  explicit DagEditor(Dag& dag) : dag_(dag) {}

  void BeginFunction();

  // A node with one result and no chain. It is neither simplified nor legalised.
  ValueId Add(Place place, Opcode opcode, Type type, absl::Span<const ValueId> operands);
  // The caller gives it its inputs.
  ValueId Phi(BlockId block, Type type);
  // `index` counts the chain too.
  void SetOperand(NodeId user, size_t index, ValueId value);
  // Puts a new block on an edge of a brcc, and returns the place at its end. The caller must make
  // the inputs of `to`'s phis come from it. No block can get more than one such predecessor.
  Place SplitEdge(BlockId from, BlockId to);

  // Returns each node's new id. It is empty if nothing was added.
  const IdVector<NodeId, NodeId>& Finish();

 private:
  struct Insertion {
    // At one old node, a new block comes before what is added to the old node's own block.
    enum class Rank : uint8_t { kInNewBlock, kEndsNewBlock, kInOldBlock };

    NodeId before;
    Rank rank;
    NodeId node;

    auto operator<=>(const Insertion&) const = default;
  };

  void SetPosition(PositionId position);
  void Number();
  void MoveNodes();
  void UpdateReferences();

  Dag& dag_;
  size_t num_old_nodes_ = 0;
  size_t num_old_blocks_ = 0;
  std::vector<Insertion> insertions_;
  std::vector<NodeId> phis_;
  IdVector<NodeId, NodeId> new_ids_;
  // Where a range that began at this old node begins now. It takes in what was added before it.
  IdVector<NodeId, NodeId> new_starts_;
  IdVector<NodeId, Node> nodes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_EDITOR_H_
