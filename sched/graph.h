// The scheduling graph of one block: units, the values that pass between them, and edges.
//
// A *unit* is the instructions that must stay together: those of one pattern, or of glued nodes. A
// *range* is the life of one virtual register. An edge carries a range, or only orders two units.
//
// Scheduling goes bottom-up, so a unit lists only its inputs and merely counts its successors.

#ifndef CHAINDAG_SCHED_GRAPH_H_
#define CHAINDAG_SCHED_GRAPH_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "chaindag/machine/function.h"
#include "chaindag/machine/selected.h"

namespace chaindag::sched {

using UnitId = Id<struct UnitTag>;  // In source order. Clones and restores follow.
using EdgeId = Id<struct EdgeTag>;
using RangeId = Id<struct RangeTag>;

struct Unit {
  enum class State : uint8_t { kWaiting, kReady, kScheduled };

  FlagsMask flags_written = 0;
  FlagsMask flags_read = 0;  // Those that come from other units.
  uint32_t first_instr = 0;
  uint32_t num_instrs = 0;
  uint32_t first_output = 0;
  uint32_t num_outputs = 0;
  EdgeId first_input;
  EdgeId first_value_input;   // The rest of the same list, after the edges that only order.
  uint32_t calls_before = 0;  // In source order.

  bool is_call = false;
  bool is_constant = false;  // It needs nothing that another instruction computes or orders.
  bool has_users = false;    // Another unit reads one of its results, other than flags.
  bool is_unfolded = false;  // Its first instruction is a load that was split off the second.

  State state = State::kWaiting;
  uint32_t successors_left = 0;
  uint32_t due = 0;    // The first position, from the bottom, at which no user waits for it.
  uint32_t group = 0;  // These two are its place in the ready set.
  uint32_t slot = 0;
  uint32_t visited = 0;  // By which search.
};

// The life of one virtual register in the block.
struct Range {
  VReg reg;
  UnitId producer;  // None if it comes from outside.
  UnitId last_reader;
  EdgeId last_edge;  // To that reader.
  // The unit whose result would best take over its register: by a tie, or as a loop's next value.
  UnitId overwriter;
  FlagsMask flags = 0;  // The one register unit that it occupies, if it is flags.
  ClassId reg_class = ClassId::kNone;
  uint32_t readers_left = 0;
  int32_t latency = 0;  // In cycles, once its producer has issued.

  EdgeId scheduled_readers;  // A stack. The range is open from the first until its producer.
  EdgeId ready_readers;      // Of flags. It may still list some that are no longer ready.
  uint32_t opened_at = 0;    // Since when its flags register has been live without a break.
  VReg saved;                // Where its producer leaves a copy of the flags.
};

struct Edge {
  UnitId from;  // None for a value from outside.
  UnitId to;
  RangeId range;  // None if it only orders.
  EdgeId next_input;
  EdgeId next_scheduled_reader;
  EdgeId next_ready_reader;
  bool is_listed_ready = false;
  // From the producer to the consumer, in instructions. 1 is met by any order.
  uint16_t latency = 0;
};

class Graph {
 public:
  // The edges into one unit.
  struct Inputs {
    EdgeId operator*() const { return edge; }
    void operator++() { edge = graph->edge(edge).next_input; }
    bool operator==(const Inputs&) const = default;
    Inputs begin() const { return *this; }
    Inputs end() const { return {graph, EdgeId()}; }

    const Graph* graph;
    EdgeId edge;
  };

  absl::Status Build(const MachineFunction& function, const SelectedBlock& selected);

  size_t num_units() const { return units_.size(); }
  Unit& unit(UnitId id) { return units_[id]; }
  const Unit& unit(UnitId id) const { return units_[id]; }
  Range& range(RangeId id) { return ranges_[id]; }
  const Range& range(RangeId id) const { return ranges_[id]; }
  Edge& edge(EdgeId id) { return edges_[id]; }
  const Edge& edge(EdgeId id) const { return edges_[id]; }

  Inputs inputs(UnitId id) const { return {this, units_[id].first_input}; }
  Inputs value_inputs(UnitId id) const { return {this, units_[id].first_value_input}; }
  IdRange<RangeId> outputs(UnitId id) const {
    return {units_[id].first_output, units_[id].first_output + units_[id].num_outputs};
  }
  absl::Span<const InstrId> instrs(UnitId id) const {
    return {instrs_.data() + units_[id].first_instr, units_[id].num_instrs};
  }
  // The range that the unit expects in a flags register, or none.
  RangeId FlagsInput(UnitId id, FlagsMask flags) const;

  // A unit without instructions or edges.
  UnitId AddUnit() { return units_.Add({}); }
  // `instrs` must not point into the graph.
  void SetInstrs(const MachineFunction& function, UnitId id, absl::Span<const InstrId> instrs);
  // `to` must not be scheduled, and `from` neither scheduled nor ready. A unit gets its values
  // before its order edges.
  void AddEdge(UnitId from, UnitId to, RangeId range = {});

 private:
  // None if the block has not met the register yet.
  RangeId Find(VReg reg) const;
  RangeId AddRange(const MachineFunction& function, VReg reg, UnitId producer);
  void Describe(const MachineFunction& function, UnitId id);
  // Returns an instruction that reads flags which no order could give it, or none.
  InstrId Connect(const MachineFunction& function, UnitId id);

  IdVector<UnitId, Unit> units_;
  IdVector<RangeId, Range> ranges_;
  IdVector<EdgeId, Edge> edges_;
  std::vector<InstrId> instrs_;
  // Never cleared: an entry counts only if its range names the register in turn.
  IdVector<VReg, RangeId> range_of_;
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_GRAPH_H_
