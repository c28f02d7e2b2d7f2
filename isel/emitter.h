// Writes the instructions for one matched pattern or special node, and gives values registers.

#ifndef CHAINDAG_ISEL_EMITTER_H_
#define CHAINDAG_ISEL_EMITTER_H_

#include <array>
#include <vector>

#include "chaindag/machine/function.h"
#include "matcher.h"

namespace chaindag {

class Emitter {
 public:
  // A floating value that the block needs in a register, and that nothing computes yet.
  struct Demand {
    ValueId value;
    VReg reg;
  };

  Emitter(const Dag& dag, MachineFunction& function)
      : dag_(dag), function_(function), target_(function.target()) {}

  void BeginFunction();
  // Floating values asked for after this get new registers.
  void ForgetFloatingValues();

  // The register that holds the value. Asking for it is what gets the value's node selected.
  VReg RegisterFor(ValueId value);
  // A register for a floating value that nothing else shares.
  VReg PrivateRegisterFor(ValueId value);
  const IdVector<ValueId, VReg>& registers() const { return registers_; }

  // `result` replaces the register of the root's first result. `implicit` goes on the last
  // instruction.
  void EmitMatch(const Match& match, Operand result, absl::Span<const Operand> implicit);
  // For a kMachine node. `addresses` has one for each address operand.
  void EmitMachineNode(const Node& node, absl::Span<const Address> addresses);
  void EmitInlineAsm(const Node& node);
  // For a copy from or to a register that has instructions of its own for that.
  void EmitRegisterAccess(const Node& node, const RegisterAccess& access);
  void EmitPseudo(Pseudo opcode, absl::Span<const Operand> operands, MemOperandId memory = {});

  std::vector<InstrId> emitted;  // In order. The caller takes them away.
  std::vector<Demand> demands;

 private:
  // Where an instruction's outputs go. One that is absent is dead.
  struct Results {
    absl::InlinedVector<Operand, 2> values;
    VReg flags;
  };

  using Copy = std::array<Operand, 2>;  // To, from.

  Results ResultsOf(const Node& node) const;
  ValueId SkipFreeConversions(ValueId value) const;
  // These two add to `inputs_`.
  void AddAddress(const Address& address);
  void AddMatched(const Match& match, const EmitOperand& operand);

  InstrId Emit(MachineOpcode opcode, const Results& results);
  void EmitSubRegisterPseudo(MachineOpcode opcode, absl::Span<const Operand> inputs,
                             Operand result);
  // The register narrowed to the class, or else a copy of it that is.
  Operand UseIn(Operand reg, ClassId reg_class);
  // The same for a def. The copy, if any, is added to `copies_after_`.
  Operand DefIn(Operand reg, ClassId reg_class);
  void EmitCopies(std::vector<Copy>& copies);
  ClassId ClassOfResult(MachineOpcode opcode) const;

  const Dag& dag_;
  MachineFunction& function_;
  const Target& target_;
  IdVector<ValueId, VReg> registers_;
  std::vector<ValueId> floating_values_;  // Those that have a register at present.

  // The instruction in hand.
  std::vector<Operand> inputs_;  // The machine operands of the declared ones, then any implicit.
  std::vector<Operand> operands_;
  std::vector<Copy> copies_before_;
  std::vector<Copy> copies_after_;
  std::array<Operand, 16> earlier_;  // The results of its pattern's steps so far.
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_EMITTER_H_
