// Writes the DWARF expression by which a debugger finds a value at the instruction in hand.
//
// A value that is in no register or slot may still be had. An argument is what its register held
// when the function was entered, and simple arithmetic is done again by the debugger:
//
//     p + 8, which was folded into an address      =>      breg3 0, lit8, plus, stack_value

#ifndef CHAINDAG_CODEGEN_DEBUG_LOCATOR_H_
#define CHAINDAG_CODEGEN_DEBUG_LOCATOR_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "chaindag/emit/dwarf_expression.h"
#include "debug/definitions.h"
#include "debug/value_places.h"

namespace chaindag::debug {

// Of each object from the canonical frame address, if it has a place in the frame.
using FrameOffsets = IdVector<FrameId, std::optional<int64_t>>;

// An address that is a constant distance from a stack object.
struct ObjectAddress {
  FrameId object;
  int64_t offset = 0;
};
ObjectAddress AsObjectAddress(const Dag& dag, ValueId value);

class Locator {
 public:
  // Without `places`, it knows only constants, arguments and addresses in the frame.
  Locator(const Dag& dag, const MachineFunction& function, const FrameOffsets& offsets,
          const Definitions& definitions, const ValuePlaces* places);

  // These two append to `expression`. If they return false, they have appended nothing.
  // This one pushes a number, whose bits beyond the value's are anything.
  bool Push(ValueId value);
  // This says where `bytes` bytes of the note's local are, from `first` on. 0 is any number.
  // If `is_piece`, they are not all that the local has, and it ends them with a piece.
  bool Locate(const DebugNote& note, uint32_t first, uint32_t bytes, bool is_piece);

  // Set while it describes inlined code. There gdb 13 looks for an argument's value in the wrong
  // frame, so none is left to the caller.
  bool is_inlined = false;
  std::string expression;
  std::vector<NameId> consulted;  // The expression holds until one of these moves.

 private:
  bool Undo(size_t size);
  ValueId SkipFreeConversions(ValueId value) const;
  bool IsFixed(ValueId value, int depth) const;
  Place PlaceOf(ValueId value);
  // Of the lowest so many bytes of what the slot holds.
  int64_t OffsetIn(FrameId slot, uint32_t bytes) const;

  bool Push(ValueId value, int depth);
  bool PushFrom(Place place, uint32_t bytes);
  bool PushArgument(const Node& node);
  bool PushAgain(ValueId value, int depth);
  bool PushOperands(const DebugNote& note);
  bool LocateValue(const DebugNote::Operand& operand, uint32_t bytes, bool is_piece);
  bool LocateParts(const DebugNote& note, uint32_t bytes);

  const Dag& dag_;
  const MachineFunction& function_;
  const Target& target_;
  const FrameOffsets& offsets_;
  const Definitions& definitions_;
  const ValuePlaces* places_;
  const uint32_t word_bits_;
  DwarfExpression out_{expression};
};

}  // namespace chaindag::debug

#endif  // CHAINDAG_CODEGEN_DEBUG_LOCATOR_H_
