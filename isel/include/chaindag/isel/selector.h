// Instruction selection: covers each block's DAG with the target's patterns, in one backward walk.

#ifndef CHAINDAG_ISEL_SELECTOR_H_
#define CHAINDAG_ISEL_SELECTOR_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "chaindag/dag/dag.h"
#include "chaindag/dag/source_map.h"
#include "chaindag/isel/address.h"
#include "chaindag/machine/selected.h"

namespace chaindag {

// What was decided for one function, and why.
struct SelectionReport {
  struct Fold {
    NodeId root;
    std::vector<NodeId> nodes;  // Those that join the root in its instruction, or would have.
    std::string what;           // The nodes and the pattern, in words.
    std::string refusal;        // The reason, on one line or two. Empty if the fold was made.
  };

  NodeId unselected;  // The node that no pattern fits, if selection failed.

  std::vector<Fold> folds;  // As they were decided, which is from the function's end.
  // The nodes that each instruction stands for, the root first.
  IdVector<InstrId, std::vector<NodeId>> covers;
  std::vector<std::pair<NodeId, const Pattern*>> patterns;  // Each that was taken, with its root.
  IdVector<VReg, NodeId> phis;                              // For the register of each phi.
};

class Selector {
 public:
  struct Counters {
    uint64_t folded_loads = 0;  // Into arithmetic, a compare or a branch.
    uint64_t fused_stores = 0;  // A load, an operation and a store became one instruction.
    uint64_t refused_cycles = 0;
    uint64_t patterns_tried = 0;  // Those that matched, and those that came before them.
  };

  // Code for each function that `dag` holds in turn goes to `function`.
  Selector(const Dag& dag, MachineFunction& function, const SelectionHooks& hooks,
           bool fold_loads = true);
  ~Selector();

  // Resets the machine function. Then select each block, in the reverse of Dag::block_order:
  // a node is only selected if something selected earlier asked for it.
  void BeginFunction();
  // The same, and fills the report as blocks are selected. Both must last until the last one is.
  void BeginFunction(const SourceMap& source, SelectionReport& report);
  // If no pattern fits a node, the error lists the nearest ones and the check that each failed.
  absl::Status Select(BlockId block, SelectedBlock& selected);

  // By ValueId, once all blocks are selected: the register of each value that was given one.
  absl::Span<const VReg> registers() const;
  const Counters& counters() const;

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_SELECTOR_H_
