// For peepholes: writes the instructions that take the place of one, once registers are allocated.

#ifndef CHAINDAG_MACHINE_REPLACEMENT_H_
#define CHAINDAG_MACHINE_REPLACEMENT_H_

#include "absl/functional/function_ref.h"
#include "chaindag/machine/instr_sink.h"
#include "chaindag/machine/liveness.h"

namespace chaindag {

// Flags keep their virtual registers after allocation. This hands them on: the first new reader
// takes the flags that the old instruction took, and the last writer gives those that it gave.
class Replacement {
 public:
  // For new instructions that replace none.
  explicit Replacement(InstrSink& sink) : sink_(sink) {}
  Replacement(InstrSink& sink, InstrId replaced);

  MachineFunction& function() const { return sink_.function(); }
  // Outputs that are tied to the first inputs may be left out of `operands`.
  void Add(MachineOpcode opcode, absl::Span<const Operand> operands);
  // The first register of the class that the old instruction does not touch, and that has none of
  // the `taken` units. None if there is no such register.
  PhysReg Spare(ClassId reg_class, UnitMask taken) const;

 private:
  InstrSink& sink_;
  InstrId replaced_;
  VReg flags_;   // What a reader names.
  VReg result_;  // What a writer names.
};

// For instructions that save the flags, overwrite them and put them back, such as `push af` up to
// `pop af`. `add` adds them to the sink, and they are then pinned: nothing comes between them, and
// the verifier takes the flags to be as before.
void AddKeepingFlags(InstrSink& sink, absl::FunctionRef<void()> add);

// Makes `id` read the source of a recent `copy` in place of its result, and takes that copy out of
// the sink, where nothing else needs it. On a machine with pairs, most copies that allocation
// leaves take one half out of a pair.
//
//     mov r18, r25;  cpi r18, 5       =>       cpi r25, 5
void ReadThroughCopies(InstrId id, MachineOpcode copy, Liveness& live, InstrSink& sink);

// If `id` and the last instruction in the sink copy the two halves of a pair, puts one `pair_copy`
// in the place of that instruction. `id` is then needless.
//
//     mov r24, r18;  mov r25, r19       =>       movw r24, r18
bool MergeCopies(InstrId id, MachineOpcode pair_copy, InstrSink& sink);

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_REPLACEMENT_H_
