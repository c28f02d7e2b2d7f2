// Addresses, as the selector takes them apart and a back end judges them.

#ifndef CHAINDAG_ISEL_ADDRESS_H_
#define CHAINDAG_ISEL_ADDRESS_H_

#include <cstdint>
#include <optional>

#include "chaindag/dag/dag.h"
#include "chaindag/target/tables.h"

namespace chaindag {

// (base, frame or stack pointer) + (index << shift) + symbol + offset. Any part may be absent.
struct Address {
  enum Part : unsigned { kSymbol = 1, kScale = 2, kIndex = 4, kOffset = 8, kFrame = 16, kAll = 31 };

  ValueId base;
  FrameId frame;
  bool stack_pointer = false;
  ValueId index;
  uint8_t shift = 0;
  SymbolId symbol;
  uint8_t variant = 0;
  uint32_t symbol_align = 1;
  int64_t offset = 0;
  // How many nodes of arithmetic it replaces.
  uint8_t operations = 0;

  bool has_base() const { return base || frame || stack_pointer; }
};

// The instructions that copy from and to a register that ordinary moves cannot reach, such as the
// top of a register stack. One has a single output, and the other a single input.
struct RegisterAccess {
  MachineOpcode read;
  MachineOpcode write;
  bool read_pops = false;  // So a call's result is read even if nothing uses it.
};

class SelectionHooks {
 public:
  virtual ~SelectionHooks() = default;

  // The parts besides a base register that are worth offering for this AddressMode.
  virtual unsigned AddressParts(uint8_t /*mode*/) const { return Address::kAll; }
  // Whether an operand of this AddressMode can hold the address. The selector offers the largest
  // forms first, and ends with the whole value as a base. A frame object's own offset is not
  // known yet, so the frame hooks must reach any.
  virtual bool IsLegalAddress(uint8_t mode, const Address& address) const = 0;
  // For an Immediate with a Shape: such as "a byte, rotated".
  virtual bool HasShape(uint8_t /*shape*/, int64_t /*value*/) const { return false; }
  // For a register of the calling convention. Nothing if it is an ordinary one.
  virtual std::optional<RegisterAccess> AccessTo(PhysReg /*reg*/) const { return std::nullopt; }
};

}  // namespace chaindag

#endif  // CHAINDAG_ISEL_ADDRESS_H_
