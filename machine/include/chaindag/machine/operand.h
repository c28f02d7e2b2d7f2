// Registers, and the operands of machine instructions.

#ifndef CHAINDAG_MACHINE_OPERAND_H_
#define CHAINDAG_MACHINE_OPERAND_H_

#include <cstdint>

#include "chaindag/target/tables.h"

namespace chaindag {

using VReg = Id<struct VRegTag>;

struct Operand {
  enum class Kind : uint8_t {
    kNone,  // An absent base, index or optional def.
    kVirtual,
    kPhysical,
    kImmediate,
    kSymbol,  // With `imm` as its offset and `detail` as its variant.
    kFrame,   // The base of an address.
    kCondition,
    kSuccessor,  // An index into the block's successors, so that edges can be redirected.
  };

  static Operand Use(VReg reg) { return {.kind = Kind::kVirtual, .id = reg.index()}; }
  static Operand Use(PhysReg reg) {
    if (reg == PhysReg::kNone) return {};
    return {.kind = Kind::kPhysical, .id = static_cast<uint32_t>(reg)};
  }
  template <typename Register>
  static Operand Def(Register reg) {
    return Use(reg).AsDef();
  }
  static Operand Immediate(int64_t value) { return {.kind = Kind::kImmediate, .imm = value}; }
  static Operand Symbol(SymbolId symbol, int64_t offset = 0, uint8_t variant = 0) {
    return {.kind = Kind::kSymbol, .detail = variant, .id = symbol.index(), .imm = offset};
  }
  static Operand Frame(FrameId object) { return {.kind = Kind::kFrame, .id = object.index()}; }
  static Operand Condition(Cond cond) {
    return {.kind = Kind::kCondition, .id = static_cast<uint32_t>(cond)};
  }
  static Operand Successor(uint32_t index) { return {.kind = Kind::kSuccessor, .id = index}; }

  Operand AsDef() const {
    Operand def = *this;
    def.is_def = true;
    return def;
  }
  Operand AsImplicit() const {
    Operand implicit = *this;
    implicit.is_implicit = true;
    return implicit;
  }

  bool is_none() const { return kind == Kind::kNone; }
  bool is_virtual() const { return kind == Kind::kVirtual; }
  bool is_physical() const { return kind == Kind::kPhysical; }
  bool is_register() const { return is_virtual() || is_physical(); }
  // Writing a part of a virtual register leaves the rest undefined.
  bool reads() const { return !is_def; }

  VReg vreg() const { return VReg(id); }
  PhysReg phys() const { return static_cast<PhysReg>(id); }
  SymbolId symbol() const { return SymbolId(id); }
  FrameId frame() const { return FrameId(id); }
  Cond cond() const { return static_cast<Cond>(id); }
  // On the index of an address.
  unsigned scale() const { return 1U << detail; }
  // On a tied use: the position of the def whose register it shares.
  unsigned tied_def() const { return detail; }
  // On an implicit use by a call or a return: the size of the value in it, or 0 if that is unknown.
  unsigned passed_bytes() const { return is_tied ? 0 : detail; }

  Kind kind = Kind::kNone;
  bool is_def : 1 = false;
  bool is_implicit : 1 = false;       // It follows the declared operands, and is not printed.
  bool is_early_clobber : 1 = false;  // Written before the inputs are read.
  bool is_tied : 1 = false;
  SubRegIndex sub_reg = 0;
  uint8_t detail = 0;
  uint32_t id = 0;
  int64_t imm = 0;  // On a register, the allocator's checker keeps its notes here.
};
static_assert(sizeof(Operand) == 16);

// An address is three operands in a row.
enum AddressPart : uint8_t {
  kBase,          // A register, a frame object, or none.
  kIndex,         // A register with a scale, or none.
  kDisplacement,  // An immediate, or a symbol with an offset.
  kAddressOperands,
};

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_OPERAND_H_
