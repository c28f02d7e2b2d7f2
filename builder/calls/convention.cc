// The default convention, which reads the description's CallingConv.
//
// Each legal part of a value takes the next register of the first list that names its type, and
// then the next place on the stack. The description's other fields each make one exception.

#include "chaindag/builder/convention.h"

#include <algorithm>
#include <bit>

#include "absl/algorithm/container.h"
#include "calls/pieces.h"

namespace chaindag {
namespace {

using Passing = Parameter::Passing;

// Whether the description's VectorCarrier takes it. The lanes of a mask first grow to fill one.
Type CarriedVector(const Target& target, Type type) {
  const unsigned carrier_bits = target.convention().vector_carrier.bits();
  if (carrier_bits == 0 || type.lanes() < 2) return {};
  const unsigned bits = type.element() == i1
                            ? std::max(8U, carrier_bits / std::bit_ceil(type.lanes()))
                            : type.element_bits();
  if (bits < 8 || bits > 64 || !std::has_single_bit(bits)) return {};
  return type.element() == i1 ? type.WithElement(Type::Integer(bits)) : type;
}

ValuePiece PieceFor(const Target& target, const Parameter& parameter) {
  const CallingConv& table = target.convention();
  const Type type = parameter.type;
  if (parameter.passing == Passing::kByValue) return {type, type, table.caller_copies_aggregates};
  if (type.is_vector()) return RegisterPiece(target, type);
  if (table.wide_scalars_by_reference && type.bytes() > table.slot_size)
    return ValuePiece::Reference(type);
  const bool fills_slot = table.extends_to_slot && parameter.passing != Passing::kDirect &&
                          type.is_integer() && type.bits() < 8 * table.slot_size;
  const Type extended = fills_slot ? Type::Integer(8 * table.slot_size) : type;
  if (type.is_integer() && extended.bits() < table.promote_to.bits())
    return ValuePiece::Of(table.promote_to);
  return RegisterPiece(target, extended);
}

void AssignInOneArea(const Parameter& parameter, const ValuePiece& piece,
                     absl::Span<const PhysReg> registers, CallAssignment& out) {
  const CallingConv& table = out.target().convention();
  ArgumentArea area(registers, out);
  if (piece.by_reference) return area.Add(piece, table.slot_size);
  const uint32_t natural = std::bit_floor(out.LayoutOf(piece.carrier).count) * table.slot_size;
  const uint32_t align = std::clamp(parameter.align != 0 ? parameter.align : natural,
                                    table.slot_size, table.stack_align);
  if (parameter.passing == Passing::kByValue) return area.AddBytes(parameter, align);
  area.Add(piece, align);
}

// Gives the current piece its locations. `parameter` is what travels, and `carrier` its form.
void AssignParts(const Parameter& parameter, Type carrier, absl::Span<const PassIn> lists,
                 CallAssignment& out) {
  const CallingConv& table = out.target().convention();
  const Layout layout = out.LayoutOf(carrier);
  // Half a carrier goes where a whole one would.
  const bool is_half = layout.part == f64 && !CarriedVector(out.target(), parameter.type).is_none();
  const Type listed = is_half ? table.vector_carrier : layout.part;
  const auto* list = absl::c_find_if(lists, [&](const PassIn& each) {
    return absl::c_linear_search(each.types, listed) && !(each.only_named && parameter.is_unnamed);
  });
  absl::Span<const PhysReg> registers;
  if (list != lists.end()) registers = list->registers;

  if (table.aligns_pairs && layout.count > 1 && !parameter.type.is_vector())
    out.Close(registers.subspan(0, AlignUp(out.CountUsed(registers), 2)));
  // A scalar that fills two registers is never divided between them and the stack.
  const unsigned bits = carrier == table.promote_to ? carrier.bits() : parameter.type.bits();
  const bool is_pair = !parameter.type.is_vector() && bits == 2 * layout.part.bits();
  if (is_pair && out.CountUsed(registers) + 2 > registers.size()) registers = {};

  const uint32_t size =
      std::max(std::bit_ceil(layout.part.bytes()), std::min(listed.bytes(), table.stack_align));
  const uint32_t first_align = parameter.align != 0
                                   ? parameter.align
                                   : std::min(is_pair ? 2 * size : size, table.stack_align);
  for (uint32_t part = 0; part < layout.count; ++part) {
    out.AddRegisterOrStack(layout.part, registers, size,
                           part == 0 ? first_align : std::min(size, table.stack_align));
  }
}

}  // namespace

ValuePiece RegisterPiece(const Target& target, Type type) {
  // Half precision travels in the low bits of a single.
  if (type == f16 && target.IsLegal(f32)) return {f16, f32};
  const Type carried = CarriedVector(target, type);
  return carried.is_none() ? ValuePiece::Of(type) : InVectorCarriers(target, carried);
}

void AssignByTable(const Parameter& parameter, absl::Span<const PassIn> lists,
                   CallAssignment& out) {
  const Target& target = out.target();
  const ValuePiece piece = PieceFor(target, parameter);
  if (target.convention().registers_precede_stack) {
    return AssignInOneArea(parameter, piece,
                           lists.empty() ? absl::Span<const PhysReg>() : lists[0].registers, out);
  }
  out.Begin(piece);
  if (piece.by_reference) {
    AssignParts({target.pointer_type()}, target.pointer_type(), lists, out);
  } else if (parameter.passing == Passing::kByValue) {
    const auto size = static_cast<int64_t>(std::max<uint64_t>(parameter.size, 1));
    out.AddRegisterOrStack(Type(), {}, size, parameter.align);
  } else {
    AssignParts(parameter, piece.carrier, lists, out);
  }
}

absl::Span<const PassIn> ArgumentLists(const Target& target, const Signature& signature) {
  const CallingConv& table = target.convention();
  return signature.is_vararg && table.varargs_on_stack ? absl::Span<const PassIn>()
                                                       : table.arguments;
}

void Convention::AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const {
  const absl::Span<const PassIn> lists = ArgumentLists(out.target(), out.signature());
  for (const Parameter& argument : arguments) AssignByTable(argument, lists, out);
}

void Convention::AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const {
  for (const Parameter& result : results)
    AssignByTable(result, out.target().convention().results, out);
}

}  // namespace chaindag
