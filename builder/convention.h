// Where a calling convention puts each argument and result.

#ifndef CHAINDAG_BUILDER_CONVENTION_H_
#define CHAINDAG_BUILDER_CONVENTION_H_

#include "lowering.h"

namespace chaindag {

// A register, or a place on the stack, that carries a value of a legal type.
struct Location {
  Type type;
  PhysReg reg = PhysReg::kNone;
  int64_t offset = 0;  // From the first stack argument.
};
using Locations = absl::InlinedVector<Location, 2>;

// Hands out the registers of some lists, and then the stack, in order.
class LocationAssigner {
 public:
  LocationAssigner(const Lowering& lowering, absl::Span<const PassIn> lists)
      : lowering_(lowering), lists_(lists), used_(lists.size()) {}

  // One for each of the parameter's pieces. For a copy by value, the place of the copy.
  Locations Assign(const Parameter& parameter);

  int64_t stack_size() const { return stack_size_; }
  // Where the next argument would lie. Below 0 it is in registers that precede the stack.
  int64_t NextOffset() const;
  // The register that stands for a slot below 0.
  PhysReg RegisterAt(int64_t offset) const;
  int64_t stack_align() const { return stack_align_; }
  const absl::InlinedVector<uint32_t, 2>& registers_used() const { return used_; }

 private:
  int64_t TakeStack(int64_t size, int64_t align);
  Locations AssignInOneArea(const Parameter& parameter);

  const Lowering& lowering_;
  absl::Span<const PassIn> lists_;
  absl::InlinedVector<uint32_t, 2> used_;
  int64_t stack_size_ = 0;
  int64_t stack_align_ = 1;
};

// The registers that its arguments may take.
absl::Span<const PassIn> ArgumentLists(const Lowering& lowering, const Signature& signature);
// Whether an argument by value travels as the address of a copy in the caller's frame.
bool IsPointerToCopy(const Lowering& lowering, const Parameter& parameter);

// The same for a scalar that is too wide to travel itself.
bool IsByReference(const Lowering& lowering, Type type);
// Tells the simplifier what the other side has put above an extended integer.
void AssumeExtended(Lowering& lowering, const Parameter& parameter, ValueId piece);

bool IsValid(Lowering& lowering, const Signature& signature);
// Whether the values have the parameters' types.
bool Match(absl::Span<const Parameter> parameters, absl::Span<const Value> values);

// Results that need more registers than there are go through memory, laid out as a struct.
bool ResultsFitRegisters(const Lowering& lowering, const Signature& signature);
// The offset of each, and then their size.
absl::InlinedVector<int64_t, 4> ResultOffsets(const Lowering& lowering, const Signature& signature);

// The address of part of this function's own stack arguments.
Value IncomingStackAddress(Lowering& lowering, int64_t offset, int64_t size);

// A value as the pieces that travel, in the order of their locations, and back.
Layout PieceLayout(const Lowering& lowering, Type type);
PartList ToPieces(Lowering& lowering, Value value, Parameter::Passing passing);
Value FromPieces(Lowering& lowering, Type type, PartList pieces);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONVENTION_H_
