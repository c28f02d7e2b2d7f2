// The s390x ELF convention with the vector facility, as LLVM applies it to every type of the IR.
//
// The table in systemz.td serves scalars of up to 64 bits. This file adds wider ones, and vectors.

#include "hooks.h"

namespace chaindag::systemz {
namespace {

constexpr int64_t kSlot = 8;
constexpr unsigned kVectorBits = 128;
// The list of vector registers in systemz.td.
constexpr size_t kVectorList = 2;

// The vector as vector registers hold it, or none if it travels lane by lane. Unlike other
// machines, this one puts a vector of one lane there too.
Type PassedVector(Type type) {
  const unsigned bits = type.element_bits();
  const bool is_known_lane = bits == 8 || bits == 16 || bits == 32 || bits == 64 || bits == 128;
  return type.lanes() == 1 && is_known_lane ? type
                                            : InVectorRegisters(type, kVectorBits, kVectorBits);
}

// A short vector lies at the left of its register, and takes only one slot of the stack.
void AssignVector(Type vector, absl::Span<const PhysReg> registers, CallAssignment& out) {
  const ValuePiece piece = InVectorCarriers(out.target(), vector);
  const Layout layout = out.LayoutOf(piece.carrier);
  out.Begin(piece);
  for (uint32_t part = 0; part < layout.count; ++part)
    out.AddRegisterOrStack(layout.part, registers, layout.part.bytes(), kSlot);
}

// What is wider than 64 bits travels as the address of a copy.
void AssignReference(Type copy, absl::Span<const PassIn> lists, CallAssignment& out) {
  out.Begin(ValuePiece::Reference(copy));
  out.AddRegisterOrStack(i64, lists[0].registers, kSlot, kSlot);
}

void Assign(const Parameter& parameter, absl::Span<const PassIn> lists, CallAssignment& out) {
  const Type type = parameter.type;
  if (const Type vector = type.is_vector() ? PassedVector(type) : Type(); !vector.is_none()) {
    absl::Span<const PhysReg> registers;
    if (!parameter.is_unnamed) registers = lists[kVectorList].registers;
    return AssignVector(vector, registers, out);
  }
  if (type.element_bits() <= 64) {
    // No stack alignment that the IR asks for moves a scalar.
    Parameter scalar = parameter;
    scalar.type = type.element();
    if (scalar.passing != Parameter::Passing::kByValue) scalar.align = 0;
    for (unsigned lane = 0; lane < type.lanes(); ++lane) AssignByTable(scalar, lists, out);
    return;
  }
  // In its copy, an integer is extended to fill whole vector registers.
  if (type.is_integer() && !type.is_vector())
    return AssignReference(Type::Integer(AlignUp(type.bits(), kVectorBits)), lists, out);
  AssignReference(type.WithElement(PassedLane(type)), lists, out);
}

// llc takes any argument that it has cut into several i64 for one wide integer, a vector too.
bool IsCutIntoDoublewords(Type type) {
  return type.lanes() > 1 && type.is_integer() && type.element_bits() > 32 &&
         type.element_bits() <= 64 && PassedVector(type).is_none();
}

}  // namespace

void ElfConvention::AssignArguments(absl::Span<const Parameter> arguments,
                                    CallAssignment& out) const {
  const absl::Span<const PassIn> lists = out.target().convention().arguments;
  for (const Parameter& argument : arguments) {
    if (IsCutIntoDoublewords(argument.type)) {
      AssignReference(argument.type.WithElement(i64), lists, out);
    } else {
      Assign(argument, lists, out);
    }
  }
}

void ElfConvention::AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const {
  for (const Parameter& result : results) Assign(result, out.target().convention().results, out);
}

}  // namespace chaindag::systemz
