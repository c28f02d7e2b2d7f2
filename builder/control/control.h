// Control flow: Builder's blocks, phis, variables, branches and switches.
//
// The front end sees only its own blocks. Lowering may continue one in inner blocks, for a loop or
// a search tree, say. Each of those remembers the front end's block as its `source`.

#ifndef CHAINDAG_BUILDER_CONTROL_CONTROL_H_
#define CHAINDAG_BUILDER_CONTROL_CONTROL_H_

#include "control/dominators.h"
#include "dag_writer.h"

namespace chaindag {

// While it lives, an expansion may add blocks and phis just as a front end does. Afterwards the
// block that it has left open continues the one that it began in:
//
//     B ──▶ loop ──▶ done ──▶ C          a phi in C takes its input "from B" on the edge from done
class ExpansionBlocks {
 public:
  explicit ExpansionBlocks(DagWriter& writer)
      : writer_(writer), outer_(writer.function.blocks[writer.dag.block_order().back()].name) {
    ++writer.function.expansion_depth;
  }
  ExpansionBlocks(const ExpansionBlocks&) = delete;
  ExpansionBlocks& operator=(const ExpansionBlocks&) = delete;
  ~ExpansionBlocks() {
    --writer_.function.expansion_depth;
    writer_.function.blocks[writer_.dag.block_order().back()].name = outer_;
  }

 private:
  DagWriter& writer_;
  const BlockId outer_;
};

// phis.cc
// The front end names a phi's inputs by its own blocks. Each may have become several, and
// simplification may have removed edges. This gives every real edge its inputs.
void ResolvePhiInputs(DagWriter& writer);

// ssa_checks.cc
// Each input that the front end gave is for an edge that it asked for, and has no rival. Those for
// one phi and one edge must lie together.
void CheckGivenInputs(DagWriter& writer);
// Each value is computed on every path to each of its uses.
void CheckDominance(DagWriter& writer, const Dominators& dominators);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONTROL_CONTROL_H_
