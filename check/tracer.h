// Follows machine code along its edges, and the input's blocks beside it.
//
// A machine block stands for a path through the input. That is usually the block of the same number
// alone. A block on a split edge stands for nothing, a copied tail makes the path longer, and
// if-conversion makes it fork and meet again:
//
//     input:  bb.1 ──eq──▶ bb.2 ──▶ bb.3          code:  bb.1:  what bb.1 does
//               └───────ne───────────▲                          if eq: what bb.2 does
//                                                               jump bb.3
//
// The block must perform just the operations on that path, each under the conditions that lead to
// it, and each of its edges must lead where the path does.

#ifndef CHAINDAG_CHECK_TRACER_H_
#define CHAINDAG_CHECK_TRACER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "branches.h"
#include "chaindag/machine/function.h"
#include "declared_accesses.h"
#include "merges.h"
#include "program.h"
#include "sequence.h"

namespace chaindag::check {

class Tracer {
 public:
  Tracer(const Target& target, const Program& program, Sequence& sequence)
      : program_(program), sequence_(sequence), declared_(FindDeclaredAccesses(target)) {}

  void BeginFunction();
  absl::Status Check(const MachineFunction& function, bool is_placed);

 private:
  static constexpr uint32_t kEnd = UINT32_MAX;

  // An operation, as an instruction of the current block performs it.
  struct Event {
    OperationId id;  // None for a division, which does not say which one it is.
    InstrId instr;
    Guard guard;
    uint32_t next = kEnd;  // Of the same input block.
    uint32_t step = kEnd;  // Where on the path it was found.
  };

  // Stamps say for which machine block the other fields hold.
  struct InputBlock {
    Branch branch;  // As it was first seen.
    uint64_t gathered = 0;
    uint64_t passed = 0;
    uint32_t first_event = kEnd;
  };
  struct CodeBlock {
    BlockId start;  // In the input. None until an edge reaches it.
    BlockId next;   // In the layout.
  };

  // tracer.cc
  absl::Status Trace(BlockId block);
  absl::Status Pass(BlockId input, Guard guard);
  absl::Status PassArms(BlockId& input);
  absl::Status Leave(BlockId input, const Branch& branch);
  absl::Status Enter(BlockId block, BlockId input);
  absl::Status Astray(BlockId wanted, BlockId reached) const;
  absl::Status Lost(BlockId input) const;
  std::string Landmark(BlockId input) const;

  // events.cc

  absl::Status Gather();
  absl::Status Gather(InstrId instr, bool is_bundled, bool is_late);
  absl::Status AddEvent(OperationId id, InstrId instr, Guard guard);
  absl::Status CheckInstr(OperationId id, InstrId instr) const;
  absl::Status CheckOrder();
  std::string Quoted(InstrId instr) const;

  const Program& program_;
  Sequence& sequence_;
  const std::vector<DeclaredAccess> declared_;

  const MachineFunction* function_ = nullptr;
  bool is_placed_ = false;
  bool knows_branches_ = false;
  size_t first_vregs_ = 0;  // How many there were when the branches were first seen.
  IdVector<BlockId, InputBlock> inputs_;
  IdVector<BlockId, CodeBlock> code_;
  IdVector<OperationId, uint64_t> performed_;  // Stamps.
  Merges merges_;
  std::vector<BlockId> work_;

  // The rest belongs to the machine block being traced.
  BlockId block_;
  uint64_t stamp_ = 0;
  std::vector<Event> events_;
  uint32_t unplaced_ = 0;  // Events that the path has yet to explain.
  absl::flat_hash_map<std::pair<VReg, Cond>, uint32_t> unplaced_under_;
  uint32_t steps_ = 0;
  std::vector<std::pair<OperationId, uint32_t>> divisions_;  // On the path, with their steps.
};

}  // namespace chaindag::check

#endif  // CHAINDAG_CHECK_TRACER_H_
