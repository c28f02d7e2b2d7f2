// Writes real instructions for an operation whose best form depends on its registers.
//
// Only r16 to r31 take constants. Confining values to those would spill most that live across a
// call, so any register is allocated, and a lower one borrows an upper one here:
//
//     subi r24, 5              ldi r25, 5              mov r0, r31;  ldi r31, 5
//                              sub r10, r25            sub r10, r31;  mov r31, r0
//     an upper register        one is free             none is

#ifndef CHAINDAG_BACKENDS_AVR_EXPANSION_H_
#define CHAINDAG_BACKENDS_AVR_EXPANSION_H_

#include "chaindag/machine/replacement.h"
#include "hooks.h"

namespace chaindag::avr {

class Expander : private Replacement {
 public:
  // For upper registers only.
  explicit Expander(InstrSink& sink) : Replacement(sink) {}
  Expander(InstrSink& sink, InstrId id, Liveness& live) : Replacement(sink, id), live_(&live) {}
  Expander(const Expander&) = delete;
  Expander& operator=(const Expander&) = delete;
  ~Expander();

  // Each takes a byte or a pair, and a constant or a symbol.
  void Set(PhysReg reg, Operand value);
  void AddTo(PhysReg reg, Operand value);
  void Subtract(PhysReg reg, Operand value, bool with_carry);
  void Compare(PhysReg reg, int64_t value, bool with_carry);
  void Logic(Opcode opcode, PhysReg reg, int64_t value);
  void SetIf(Cond cond, PhysReg reg, int64_t value);
  // `parts` are a byte, a pair or two pairs. `loop` shifts them by a register.
  void Shift(Opcode opcode, absl::Span<const PhysReg> parts, int64_t amount, MachineOpcode loop);

 private:
  using Bytes = absl::InlinedVector<PhysReg, 4>;

  // A register that holds the byte.
  PhysReg Holding(Operand byte);
  // Shifts `bytes` by one bit, from the first to the last.
  void Step(Opcode opcode, absl::Span<const PhysReg> bytes);
  void MoveBytesOn(absl::Span<const PhysReg> bytes);

  Liveness* live_ = nullptr;
  PhysReg scratch_ = PhysReg::kNone;
  bool is_borrowed_ = false;
  std::optional<int64_t> held_;  // By the scratch register.
};

}  // namespace chaindag::avr

#endif  // CHAINDAG_BACKENDS_AVR_EXPANSION_H_
