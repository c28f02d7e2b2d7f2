// What every convention is built from: registers and slots to hand out, and vectors' shapes.

#include <algorithm>
#include <bit>

#include "chaindag/builder/convention.h"
#include "simplify/parts.h"

namespace chaindag {

Layout CallAssignment::LayoutOf(Type type) const { return LayoutFor(target_, type); }

PhysReg CallAssignment::Take(absl::Span<const PhysReg> registers) {
  for (const PhysReg reg : registers) {
    if (!IsFree(reg)) continue;
    taken_ |= target_.units(reg);
    return reg;
  }
  return PhysReg::kNone;
}

void CallAssignment::Close(absl::Span<const PhysReg> registers) {
  for (const PhysReg reg : registers) taken_ |= target_.units(reg);
}

uint32_t CallAssignment::CountUsed(absl::Span<const PhysReg> registers) const {
  while (!registers.empty() && IsFree(registers.back())) registers.remove_suffix(1);
  return registers.size();
}

int64_t CallAssignment::TakeStack(int64_t size, int64_t align) {
  const int64_t slot = target_.convention().slot_size;
  const int64_t offset = AlignUp(stack_size_, std::max(align, slot));
  stack_align_ = std::max(stack_align_, align);
  stack_size_ = offset + AlignUp(size, slot);
  return offset;
}

void CallAssignment::AddRegisterOrStack(Type part, absl::Span<const PhysReg> registers,
                                        int64_t size, int64_t align) {
  if (const PhysReg reg = Take(registers); reg != PhysReg::kNone) return Add({part, reg});
  const int64_t slot = target_.convention().slot_size;
  const int64_t gap = target_.properties().big_endian && size < slot ? slot - size : 0;
  Add({.type = part, .offset = TakeStack(size, align) + gap});
}

// Gives the offset, which is negative if it starts in a register.
int64_t ArgumentArea::Take(int64_t size, int64_t align) {
  const int64_t slot = out_.target().convention().slot_size;
  const int64_t in_registers = static_cast<int64_t>(registers_.size()) * slot;
  const int64_t first = AlignUp(out_.CountUsed(registers_) * slot - in_registers, align);
  const int64_t end = first + size;
  // Another kind of argument may have begun the stack, so that the two are no longer adjacent.
  if (first >= 0 || (end > 0 && out_.stack_size() != 0)) {
    out_.Close(registers_);
    return out_.TakeStack(size, align);
  }
  out_.Close(registers_.first((in_registers + std::min<int64_t>(end, 0)) / slot));
  if (end > 0) out_.TakeStack(end, align);
  return first;
}

PhysReg ArgumentArea::RegisterAt(int64_t offset) const {
  const int64_t slot = out_.target().convention().slot_size;
  return offset < 0 ? registers_.end()[offset / slot] : PhysReg::kNone;
}

void ArgumentArea::Add(const ValuePiece& piece, int64_t align) {
  const int64_t slot = out_.target().convention().slot_size;
  const Layout layout =
      out_.LayoutOf(piece.by_reference ? out_.target().pointer_type() : piece.carrier);
  const int64_t first = Take(layout.count * slot, align);
  out_.Begin(piece);
  for (int64_t offset = first; offset < first + layout.count * slot; offset += slot)
    out_.Add({layout.part, RegisterAt(offset), offset});
}

void ArgumentArea::AddBytes(const Parameter& parameter, int64_t align) {
  const int64_t slot = out_.target().convention().slot_size;
  const int64_t size = AlignUp(static_cast<int64_t>(parameter.size), slot);
  const int64_t first = Take(size, align);
  out_.Begin(ValuePiece::Of(parameter.type));
  int64_t offset = first;
  for (; offset < std::min<int64_t>(first + size, 0); offset += slot)
    out_.Add({parameter.type, RegisterAt(offset), offset});
  out_.Add({.offset = offset});
}

Type InVectorRegisters(Type vector, unsigned narrowest, unsigned widest) {
  const unsigned bits = vector.element_bits();
  const unsigned lanes = vector.lanes();
  if (lanes == 1 || bits > 64) return {};
  const auto fills_register = [&](unsigned size) { return size >= narrowest && size <= widest; };
  if (bits >= 8 && std::has_single_bit(bits)) {
    // Any power of two is padded or split to fit. Another count is only rounded up to the next.
    const bool fits = std::has_single_bit(lanes) || fills_register(std::bit_ceil(lanes) * bits);
    return fits ? vector : Type();
  }
  if (!std::has_single_bit(lanes)) return {};
  for (unsigned wider = std::max(8U, std::bit_ceil(bits)); wider <= 64; wider *= 2) {
    if (fills_register(lanes * wider)) return Type::Vector(Type::Integer(wider), lanes);
  }
  return {};
}

Type PassedLane(Type type) {
  const bool grows = type.is_vector() && type.is_integer() && type.element_bits() > 64;
  return grows ? Type::Integer(std::bit_ceil(type.element_bits())) : type.element();
}

ValuePiece InVectorCarriers(const Target& target, Type vector) {
  const Type whole = target.convention().vector_carrier;
  // Half a carrier is quicker to fill as a float.
  const unsigned least_bits = target.IsLegal(f64) ? 64 : whole.bits();
  const Type padded = Type::Vector(vector.element(), std::max(std::bit_ceil(vector.lanes()),
                                                              least_bits / vector.element_bits()));
  if (IsPackedFor(target, padded)) return ValuePiece::Of(padded);
  const Type carrier = padded.bits() == 64 ? f64 : whole;
  return {padded, Type::Vector(carrier, padded.bits() / carrier.bits())};
}

}  // namespace chaindag
