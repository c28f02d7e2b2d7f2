// Checks an allocation by running it symbolically: which values does each register and slot hold?
//
// Before allocation every register operand is labelled with the SSA value that it names. Afterwards
// copies, spills and reloads move sets of values about, a write replaces a set, an edge adds the
// phis' names, and a join keeps what all its edges agree on. Every read must find its label.
//
// A phi that is always one constant may be made again like that constant. So a constant that feeds
// a phi has a place of its own, which is never written and gathers the names that it goes by.

#ifndef CHAINDAG_REGALLOC_CHECKER_H_
#define CHAINDAG_REGALLOC_CHECKER_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "chaindag/machine/function.h"

namespace chaindag {

class AllocationChecker {
 public:
  // Labels the operands of a function in SSA form.
  explicit AllocationChecker(MachineFunction& function);

  absl::Status Check();

 private:
  // A value, or for a register of several units one lane of it. 0 is no label.
  using Label = uint32_t;
  // A register unit, one lane of a stack slot, or a constant.
  using Place = uint32_t;
  using Places = absl::InlinedVector<std::pair<Place, uint32_t>, 2>;  // Each with its lane.
  using Facts = std::vector<std::pair<Place, Label>>;                 // In order.

  struct PhiLabels {
    Label to;
    Label from;
  };

  Label Fresh();
  void LabelInstr(InstrId id);
  // The block finds the registers as the call of an invoke before it has left them.
  void LabelLiveIns(const MachineBlock& block);
  void AddConstantPlaces();
  Places PlacesOf(const Operand& operand) const;
  // Sets `bad` to the first instruction with a read that does not find its label.
  void Execute(InstrId id, InstrId& bad);
  void Move(const Operand& to, const Operand& from);
  // The unwinder keeps the stack and the callee-saved registers, and sets two others.
  Facts AfterUnwinding(Facts facts) const;
  Facts AcrossEdge(const Facts& facts, BlockId from, BlockId to) const;

  MachineFunction& function_;
  const size_t original_blocks_;
  const Place num_units_;
  Label last_label_ = 0;
  IdVector<VReg, Label> labels_;
  std::vector<Label> physical_labels_;
  absl::flat_hash_map<std::vector<int64_t>, Label> constants_;
  absl::flat_hash_map<std::pair<BlockId, BlockId>, std::vector<PhiLabels>> phis_;
  absl::flat_hash_map<Label, Place> constant_places_;
  Facts at_entry_;
  std::vector<absl::InlinedVector<Label, 2>> state_;  // By place.
};

}  // namespace chaindag

#endif  // CHAINDAG_REGALLOC_CHECKER_H_
