// Selected instructions that have no order yet: what the selector hands to the scheduler.

#ifndef CHAINDAG_MACHINE_SELECTED_H_
#define CHAINDAG_MACHINE_SELECTED_H_

#include <cstdint>
#include <vector>

#include "chaindag/machine/function.h"

namespace chaindag {

// The selected DAG of one block. Its units are in source order, and the last holds the terminator.
// Data dependences show in the virtual registers; all others are listed.
struct SelectedBlock {
  // Instructions that stay together and in order: one, or a run of glued ones. A TokenFactor is a
  // unit with none.
  struct Unit {
    uint32_t first_instr = 0;
    uint32_t num_instrs = 0;
  };
  struct OrderEdge {
    uint32_t before;  // Both index the units.
    uint32_t after;
  };

  absl::Span<const InstrId> InstrsOf(const Unit& unit) const {
    return {instrs.data() + unit.first_instr, unit.num_instrs};
  }
  void Clear() {
    live_in_copies.clear();
    instrs.clear();
    units.clear();
    order.clear();
  }

  BlockId block;
  std::vector<InstrId> live_in_copies;  // They read the arguments, before anything else runs.
  std::vector<InstrId> instrs;
  std::vector<Unit> units;
  std::vector<OrderEdge> order;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_SELECTED_H_
