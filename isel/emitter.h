// Writes the instructions for one matched pattern or special node, and gives values registers.
//
// Selection goes backwards, from users to definitions. So a value gets its virtual register when
// its first user is emitted, and a node whose results have none when its turn comes is dead.
//
// A value starts in the register class of its type. If an instruction wants another class, the
// register's class is narrowed to suit both. If that is impossible, or the instruction wants one
// particular register, copies go around it, and the allocator usually removes them:
//
//     q = udiv a, b          rax = COPY a
//                            rax, rdx = DIV rax, b
//                            q = COPY rax
//
// A *floating* value, such as a constant, belongs to no block. Asking for its register records a
// Demand, and the selector then emits its instruction in the block that asked.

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

  Emitter(const Dag& dag, MachineFunction& function, const Uses& uses)
      : dag_(dag), function_(function), target_(function.target()), uses_(uses) {}

  void BeginFunction();
  // Floating values that are asked for after this get new registers, and so are computed again.
  void ForgetFloatingValues();

  // The register that holds the value. Asking for it is what gets the value's node selected.
  VReg RegisterFor(ValueId value);
  // A register for a floating value that nothing else shares.
  VReg PrivateRegisterFor(ValueId value);
  const IdVector<ValueId, VReg>& registers() const { return registers_; }

  // Unless `result` is none, it replaces the register of the root's first result. The last
  // instruction gets `implicit` as further operands.
  void EmitMatch(const Match& match, Operand result, absl::Span<const Operand> implicit);
  // For a kMachine node. `addresses` has one for each address operand.
  void EmitMachineNode(const Node& node, absl::Span<const Address> addresses);
  void EmitInlineAsm(const Node& node);
  // For a copy from or to a register that ordinary moves cannot reach, such as the x87's top.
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
  // These three add to `inputs_`.
  void AddAddress(const Address& address);
  void AddMatched(const Match& match, const EmitOperand& operand);
  void AddFlagsInputs(const Match& match);

  // Adds to `operands_`.
  void AddOutput(const OperandDesc& output, const Operand& result);
  // Emits one real instruction, with `inputs_` as its inputs, and the copies that it needs.
  InstrId Emit(MachineOpcode opcode, const Results& results);
  void EmitSubRegisterPseudo(MachineOpcode opcode, absl::Span<const Operand> inputs,
                             Operand result);
  // One index for each result, as when a division gives a quotient and a remainder.
  void EmitExtraction(const Results& results);
  // Narrows the register to the class and returns it. If it cannot be, returns a copy in the class.
  Operand UseIn(Operand reg, ClassId reg_class);
  // The same for a def. The copy, if any, waits in `copies_after_`. A dead def gets a new register.
  Operand DefIn(Operand reg, ClassId reg_class);
  void EmitCopies(std::vector<Copy>& copies);
  // The class for the result of a pattern's inner step, whose inputs are in `inputs_`.
  ClassId ClassOfResult(MachineOpcode opcode) const;
  ClassId FlagsPassedOn(const EmitStep& step) const;

  const Dag& dag_;
  MachineFunction& function_;
  const Target& target_;
  const Uses& uses_;
  IdVector<ValueId, VReg> registers_;
  std::vector<ValueId> floating_values_;  // Those that have a register at present.

  // The instruction that is being emitted.
  std::vector<Operand> inputs_;  // The machine operands of the declared ones, then any implicit.
  std::vector<Operand> operands_;
  std::vector<Copy> copies_before_;
  std::vector<Copy> copies_after_;
  std::array<Operand, 16> earlier_;  // The results of its pattern's steps so far.
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_EMITTER_H_
