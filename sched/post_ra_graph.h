// The dependences among one block's instructions, once they have physical registers.
//
// Dependences go by register unit, and latencies by operand. An implicit operand that the
// instruction does not declare, such as the pair around the half that it really writes, keeps
// order but has no latency:
//
//     r1 = LOAD @x, implicit-def r0_r1
//     r4 = MOVE r0, implicit r0_r1        follows the load by 0 cycles
//     r5 = MOVE r1, implicit r0_r1        follows it by the load's latency
//
// Pinned nodes cut the block into regions, and nothing leaves its region. So an edge that only
// keeps order never crosses a pinned node, while one that carries a value may.

#ifndef CHAINDAG_SCHED_POST_RA_GRAPH_H_
#define CHAINDAG_SCHED_POST_RA_GRAPH_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "chaindag/alias/dependence_graph.h"
#include "chaindag/machine/function.h"
#include "chaindag/sched/post_ra_scheduler.h"

namespace chaindag::sched {

class PostRaGraph {
 public:
  // A longer run of instructions is cut, which bounds the work for each of them.
  static constexpr uint32_t kMaxRegion = 128;

  // The strongest reason comes last.
  enum class Reason : uint8_t { kAnti, kOutput, kMemory, kData };

  // There is at most one between two nodes, with the longest latency of all its reasons.
  struct Edge {
    uint32_t from;
    uint8_t latency;
    Reason reason;
  };

  // An instruction or a whole bundle. Nodes are numbered in their first order.
  struct Node {
    uint32_t first_instr = 0;
    uint32_t num_instrs = 0;
    uint32_t first_edge = 0;
    uint32_t num_edges = 0;
    uint32_t height = 0;  // Cycles from its start until all that depends on it has its results.
    bool starts_region = false;
    bool writes_memory = false;
  };

  PostRaGraph(const MachineFunction& function, const PostRaOptions& options)
      : function_(function),
        target_(function.target()),
        options_(options),
        units_(target_.num_units()) {}

  // False if nothing could move, as in most small blocks.
  bool HasChoice(absl::Span<const InstrId> instrs) const;
  void Build(absl::Span<const InstrId> instrs, AliasOracle& oracle);

  absl::Span<const Node> nodes() const { return nodes_; }
  absl::Span<const InstrId> instrs(uint32_t node) const {
    return {instrs_.data() + nodes_[node].first_instr, nodes_[node].num_instrs};
  }
  absl::Span<const Edge> edges_into(uint32_t node) const {
    return {edges_.data() + nodes_[node].first_edge, nodes_[node].num_edges};
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct RegisterUnit {
    uint32_t writer = kNone;
    uint32_t producer = kNone;  // The last writer by a declared operand.
    uint8_t latency = 0;        // The producer's.
    bool is_touched = false;
    std::vector<uint32_t> readers;
    // Later writers of flags that nothing reads. They need no order among themselves.
    std::vector<uint32_t> clobberers;
  };

  struct Written {
    UnitMask units;
    FlagsMask dead_flags;  // Those that nothing reads afterwards.
  };

  bool AlwaysStays(InstrId id) const;
  bool IsPinned(const Node& node) const;
  void FindDivisions();
  void FindWrites();
  RegisterUnit& Touch(unsigned unit);
  UnitList UnitsOf(const Operand& operand) const;
  void StartRegion(AliasOracle& oracle);
  // These add to the last node.
  void AddEdge(uint32_t from, Reason reason, int latency = 0);
  void AddReads(InstrId id);
  void Read(RegisterUnit& unit, int advance);
  void AddWrites(InstrId id, const Written& written);
  void Write(RegisterUnit& unit, bool is_dead);
  void AddAccess(const MemOperand& access);

  const MachineFunction& function_;
  const Target& target_;
  const PostRaOptions options_;

  std::vector<bool> divides_;  // By opcode.
  std::vector<InstrId> instrs_;
  std::vector<Written> written_;  // By position.
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> last_edge_from_;  // By node.
  uint32_t current_ = 0;
  uint32_t region_start_ = 0;
  std::vector<RegisterUnit> units_;
  std::vector<RegisterUnit*> touched_;
  DependenceGraph memory_;
  DependenceGraph spills_;  // No pointer reaches a spill slot.
};

}  // namespace chaindag::sched

#endif  // CHAINDAG_SCHED_POST_RA_GRAPH_H_
