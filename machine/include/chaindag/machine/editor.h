// Lets a pass change a function's instructions, one at a time:
//
//     editor.ForEachInstr([&] {
//       if (editor.opcode() == DIV) editor.InsertAfter(NOP);
//     });
//
// The changes to a block take effect when the walk leaves it, so what a pass adds is not shown to
// it, and the answers about liveness are those for the block as it was.

#ifndef CHAINDAG_MACHINE_EDITOR_H_
#define CHAINDAG_MACHINE_EDITOR_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "chaindag/machine/function.h"
#include "chaindag/machine/liveness.h"

namespace chaindag {

class MachineEditor {
 public:
  // `reserved` units count as live everywhere.
  explicit MachineEditor(MachineFunction& function, UnitMask reserved = 0)
      : function_(function), reserved_(reserved), live_(function) {}

  // For all that this class does not offer, such as adding blocks.
  MachineFunction& function() const { return function_; }
  // The first edit that could not be made.
  const absl::Status& status() const { return status_; }

  // Stops at each instruction, in the order of the layout. The calls below are about that one.
  void ForEachInstr(absl::FunctionRef<void()> visit);

  BlockId block() const { return block_; }
  InstrId id() const { return id_; }
  MachineOpcode opcode() const { return id_ ? function_.instr(id_).opcode : kNoOpcode; }
  // Whether it is part of a bundle, such as an IT block. That cannot be edited.
  bool is_bundled() const { return is_bundled_; }
  // The outputs and then the inputs, as the description lists them. An address is three.
  OperandList operands() const;
  // The instruction that now comes before it in its block, or none.
  InstrId previous() const { return edited_.empty() ? InstrId() : edited_.back(); }

  // Whether something may read the register after this instruction. It is exact for flags, and
  // for other physical registers once they are allocated.
  bool IsLiveAfter(PhysReg reg) { return !id_ || live_.IsLive(reg); }
  // Before allocation: how often the function read the register when the walk began.
  uint32_t CountUses(VReg reg) const { return reg.index() < uses_.size() ? uses_[reg] : 0; }

  // These mark defs and ties as the new instruction declares them. Implicit operands may follow the
  // declared ones: a reader of flags names their virtual register so, as its writer does.
  void InsertBefore(MachineOpcode opcode, absl::Span<const Operand> operands = {});
  void InsertAfter(MachineOpcode opcode, absl::Span<const Operand> operands = {});
  // The new one makes the old one's accesses, and keeps its flags and other implicit operands.
  void Replace(MachineOpcode opcode, absl::Span<const Operand> operands = {});
  void Erase();

 private:
  void CountAllUses();
  // Whether the walk is at an instruction that may be edited. If not, it says why in `status_`.
  bool CanEdit(absl::string_view edit);
  bool Fits(MachineOpcode opcode, absl::Span<const Operand> operands);
  void Fail(absl::string_view cause);

  MachineFunction& function_;
  const UnitMask reserved_;
  Liveness live_;
  absl::Status status_;
  IdVector<VReg, uint32_t> uses_;

  BlockId block_;
  InstrId id_;
  InstrId kept_;  // What takes its place: itself, another or none.
  bool is_bundled_ = false;
  std::vector<InstrId> edited_;  // The block so far.
  std::vector<InstrId> after_;
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_EDITOR_H_
