#include "convention.h"

#include <algorithm>
#include <bit>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

using enum Opcode;

// A vector that travels in carriers is first padded to this type, whose lanes fill them. The lanes
// of a mask grow to fill one. None if the vector travels as its scalars.
Type PaddedVector(const Lowering& lowering, Type type) {
  const unsigned carrier_bits = lowering.target.convention().vector_carrier.bits();
  if (carrier_bits == 0 || type.lanes() < 2) return {};
  const unsigned lanes = std::bit_ceil(type.lanes());
  Type element = type.element();
  if (element == i1) element = Type::Integer(std::max(8U, carrier_bits / lanes));
  if (element.bits() < 8 || element.bits() > 64 || !std::has_single_bit(element.bits())) return {};
  // Half a carrier is quicker to fill as a float.
  const unsigned least_bits = lowering.IsLegal(f64) ? 64 : carrier_bits;
  return Type::Vector(element, std::max(lanes, least_bits / element.bits()));
}

Type Carriers(const Lowering& lowering, Type padded) {
  if (lowering.parts.IsPacked(padded)) return padded;
  const Type carrier = padded.bits() == 64 ? f64 : lowering.target.convention().vector_carrier;
  return Type::Vector(carrier, padded.bits() / carrier.bits());
}

// The type that an integer is extended to before it is cut into pieces.
Type ExtendedType(const Lowering& lowering, Type type, Parameter::Passing passing) {
  const CallingConv& convention = lowering.target.convention();
  const bool grows = convention.extends_to_slot && passing != Parameter::Passing::kDirect &&
                     IsScalarInteger(type) && type.bits() < 8 * convention.slot_size;
  return grows ? Type::Integer(8 * convention.slot_size) : type;
}

// Half precision travels in the low bits of a single.
bool TravelsAsSingle(const Lowering& lowering, Type type) {
  return type == f16 && lowering.IsLegal(f32);
}

// How many carriers make one of the ABI's vector registers.
unsigned CarriersPerRegister(const Lowering& lowering) {
  const unsigned bits = lowering.hooks.VectorRegisterBits(lowering.options.features);
  return bits == 0 ? 1 : bits / lowering.target.convention().vector_carrier.bits();
}

// The parts of each scalar travel in memory order.
void ReverseIfBigEndian(const Lowering& lowering, Type type, PartList& parts) {
  if (!lowering.target.properties().big_endian || lowering.parts.IsPacked(type)) return;
  const size_t count = parts.size() / type.lanes();
  for (size_t first = 0; first < parts.size(); first += count) {
    std::reverse(parts.begin() + first, parts.begin() + first + count);
  }
}

}  // namespace

Layout PieceLayout(const Lowering& lowering, Type type) {
  if (TravelsAsSingle(lowering, type)) return {f32, 1};
  const Type padded = PaddedVector(lowering, type);
  return lowering.parts.LayoutOf(padded.is_none() ? type : Carriers(lowering, padded));
}

PartList ToPieces(Lowering& lowering, Value value, Parameter::Passing passing) {
  Builder& builder = lowering.builder;
  const Type type = value.type();
  if (TravelsAsSingle(lowering, type)) {
    const Value bits = builder.Resize(kAnyExt, builder.Convert(kBitcast, value, i16), i32);
    return lowering.parts.Split(builder.Convert(kBitcast, bits, f32));
  }
  if (const Type padded = PaddedVector(lowering, type); !padded.is_none()) {
    const Value whole = ForEachLane(builder, padded, [&](unsigned lane) {
      if (lane >= type.lanes()) {
        return lowering.parts.IsPacked(padded) ? builder.Undef(padded.element())
                                               : builder.ConstantBits(padded.element(), {0});
      }
      return builder.Convert(kSext, builder.Lane(value, lane), padded.element());
    });
    return lowering.parts.Split(builder.Convert(kBitcast, whole, Carriers(lowering, padded)));
  }
  const bool extends = IsScalarInteger(type) && passing != Parameter::Passing::kDirect;
  const Opcode extension = passing == Parameter::Passing::kSignExtended ? kSext : kZext;
  if (extends) value = builder.Resize(extension, value, ExtendedType(lowering, type, passing));
  PartList parts = extends ? lowering.ExtendedParts(extension, value) : lowering.parts.Split(value);
  ReverseIfBigEndian(lowering, type, parts);
  return parts;
}

Value FromPieces(Lowering& lowering, Type type, PartList pieces) {
  Builder& builder = lowering.builder;
  if (TravelsAsSingle(lowering, type)) {
    const Value bits = builder.Convert(kBitcast, lowering.Wrap(pieces[0]), i32);
    return builder.Convert(kBitcast, builder.Resize(kAnyExt, bits, i16), type);
  }
  if (const Type padded = PaddedVector(lowering, type); !padded.is_none()) {
    const Value whole =
        builder.Convert(kBitcast, lowering.parts.Join(Carriers(lowering, padded), pieces), padded);
    return ForEachLane(builder, type, [&](unsigned lane) {
      return builder.Convert(kTrunc, builder.Lane(whole, lane), type.element());
    });
  }
  ReverseIfBigEndian(lowering, type, pieces);
  if (IsScalarInteger(type))
    pieces[0] = lowering.nodes.Resize(kAnyExt, pieces[0], lowering.parts.LayoutOf(type).part);
  if (type.element() == i1) {
    for (ValueId& piece : pieces) piece = lowering.nodes.Binary(kAnd, piece, 1);
  }
  return lowering.parts.Join(type, pieces);
}

int64_t LocationAssigner::TakeStack(int64_t size, int64_t align) {
  const int64_t slot = lowering_.target.convention().slot_size;
  const int64_t offset = AlignUp(stack_size_, std::max(align, slot));
  stack_align_ = std::max(stack_align_, align);
  stack_size_ = offset + AlignUp(size, slot);
  return lowering_.target.properties().big_endian && size < slot ? offset + slot - size : offset;
}

int64_t LocationAssigner::NextOffset() const {
  const CallingConv& convention = lowering_.target.convention();
  if (!convention.registers_precede_stack) return stack_size_;
  return stack_size_ -
         static_cast<int64_t>((lists_[0].registers.size() - used_[0]) * convention.slot_size);
}

PhysReg LocationAssigner::RegisterAt(int64_t offset) const {
  const int64_t slot = lowering_.target.convention().slot_size;
  return offset < 0 ? lists_[0].registers.end()[offset / slot] : PhysReg::kNone;
}

Locations LocationAssigner::AssignInOneArea(const Parameter& parameter) {
  const CallingConv& convention = lowering_.target.convention();
  const int64_t slot = convention.slot_size;
  const bool by_value = parameter.passing == Parameter::Passing::kByValue;
  const Layout layout = PieceLayout(lowering_, parameter.type);
  const uint32_t wanted =
      parameter.align != 0 ? parameter.align : std::bit_floor(layout.count) * convention.slot_size;
  const int64_t first =
      AlignUp(NextOffset(), std::clamp(wanted, convention.slot_size, convention.stack_align));
  const int64_t end = first + (by_value ? AlignUp(static_cast<int64_t>(parameter.size), slot)
                                        : layout.count * slot);
  stack_size_ = std::max<int64_t>(end, 0);
  used_[0] = lists_[0].registers.size() + std::min<int64_t>(end, 0) / slot;
  if (by_value) return {{.offset = first}};
  Locations locations;
  for (int64_t offset = first; offset < end; offset += slot)
    locations.push_back({layout.part, RegisterAt(offset), offset});
  return locations;
}

Locations LocationAssigner::Assign(const Parameter& parameter) {
  if (IsPointerToCopy(lowering_, parameter) || IsByReference(lowering_, parameter.type))
    return Assign({lowering_.target.pointer_type()});
  if (const Type extended = ExtendedType(lowering_, parameter.type, parameter.passing);
      extended != parameter.type)
    return Assign({extended});
  if (lowering_.target.convention().registers_precede_stack) return AssignInOneArea(parameter);
  if (parameter.passing == Parameter::Passing::kByValue) {
    return {{.offset = TakeStack(static_cast<int64_t>(std::max<uint64_t>(parameter.size, 1)),
                                 parameter.align)}};
  }
  const CallingConv& convention = lowering_.target.convention();
  const Layout layout = PieceLayout(lowering_, parameter.type);
  const bool in_carriers = !PaddedVector(lowering_, parameter.type).is_none();
  // Half a carrier goes where a whole one would.
  const Type listed = in_carriers && layout.part == f64 ? convention.vector_carrier : layout.part;
  const auto* list = absl::c_find_if(lists_, [&](const PassIn& each) {
    return absl::c_linear_search(each.types, listed) && !(each.only_named && parameter.is_unnamed);
  });
  // A scalar that fills two registers is never divided between them and the stack.
  const bool is_pair =
      !parameter.type.is_vector() && parameter.type.bits() == 2 * layout.part.bits();
  const int64_t size = std::max(std::bit_ceil(layout.part.bytes()),
                                std::min(listed.bytes(), convention.stack_align));
  const bool in_halves = in_carriers && layout.count > 1 && CarriersPerRegister(lowering_) > 1;

  Locations locations;
  for (uint32_t piece = 0; piece < layout.count; ++piece) {
    if (in_halves && piece % 2 == 1 && locations.back().reg != PhysReg::kNone) {
      locations.push_back({layout.part, lowering_.hooks.UpperHalf(locations.back().reg)});
      continue;
    }
    const bool opens_pair = is_pair && piece == 0;
    const bool follows_to_stack = is_pair && piece == 1 && locations[0].reg == PhysReg::kNone;
    uint32_t* used = list != lists_.end() ? &used_[list - lists_.begin()] : nullptr;
    if (used != nullptr && !follows_to_stack &&
        *used + (opens_pair ? 2 : 1) <= list->registers.size()) {
      locations.push_back({layout.part, list->registers[(*used)++]});
      continue;
    }
    int64_t align = std::min<int64_t>(opens_pair ? 2 * size : size, convention.stack_align);
    if (in_halves && piece % 2 == 0) align = 2 * size;
    if (piece == 0 && parameter.align != 0) align = parameter.align;
    locations.push_back({.type = layout.part, .offset = TakeStack(size, align)});
  }
  return locations;
}

bool IsPointerToCopy(const Lowering& lowering, const Parameter& parameter) {
  return parameter.passing == Parameter::Passing::kByValue &&
         lowering.target.convention().caller_copies_aggregates;
}

bool IsByReference(const Lowering& lowering, Type type) {
  const CallingConv& convention = lowering.target.convention();
  return convention.wide_scalars_by_reference && !type.is_vector() &&
         type.bytes() > convention.slot_size;
}

void AssumeExtended(Lowering& lowering, const Parameter& parameter, ValueId piece) {
  if (!IsScalarInteger(parameter.type)) return;
  KnownBits& known = lowering.nodes.known();
  if (parameter.passing == Parameter::Passing::kZeroExtended)
    known.AssumeZeroExtended(piece, parameter.type.bits());
  if (parameter.passing == Parameter::Passing::kSignExtended)
    known.AssumeSignExtended(piece, parameter.type.bits());
}

absl::Span<const PassIn> ArgumentLists(const Lowering& lowering, const Signature& signature) {
  const CallingConv& convention = lowering.target.convention();
  return signature.is_vararg && convention.varargs_on_stack ? absl::Span<const PassIn>()
                                                            : convention.arguments;
}

bool IsValid(Lowering& lowering, const Signature& signature) {
  const auto valid = [&](const Parameter& parameter) {
    if (parameter.type.is_vector() && (!lowering.hooks.CanPassVector(parameter.type) ||
                                       std::min(CarriersPerRegister(lowering),
                                                PieceLayout(lowering, parameter.type).count) > 2)) {
      lowering.builder.Fail(
          absl::StrCat("passing ", parameter.type.name(), " is not supported on this CPU"));
    }
    return IsValueType(parameter.type) && (parameter.align & (parameter.align - 1)) == 0 &&
           (parameter.passing < Parameter::Passing::kByValue ||
            parameter.type == lowering.target.pointer_type());
  };
  return absl::c_all_of(signature.parameters, valid) && absl::c_all_of(signature.results, valid);
}

bool Match(absl::Span<const Parameter> parameters, absl::Span<const Value> values) {
  return std::ranges::equal(parameters, values, {}, &Parameter::type,
                            [](Value value) { return value.type(); });
}

bool ResultsFitRegisters(const Lowering& lowering, const Signature& signature) {
  LocationAssigner assigner(lowering, lowering.target.convention().results);
  for (const Parameter& result : signature.results) {
    if (IsByReference(lowering, result.type)) return false;
    assigner.Assign(result);
  }
  return assigner.stack_size() == 0;
}

absl::InlinedVector<int64_t, 4> ResultOffsets(const Lowering& lowering,
                                              const Signature& signature) {
  absl::InlinedVector<int64_t, 4> offsets;
  int64_t end = 0;
  for (const Parameter& result : signature.results) {
    const int64_t align =
        std::min(std::bit_ceil(result.type.bytes()), lowering.target.convention().stack_align);
    offsets.push_back(AlignUp(end, align));
    end = offsets.back() + AlignUp(result.type.bytes(), align);
  }
  offsets.push_back(end);
  return offsets;
}

Value IncomingStackAddress(Lowering& lowering, int64_t offset, int64_t size) {
  const FrameId object = lowering.dag.frame.objects.Add(
      {.kind = FrameObject::Kind::kIncomingArgument, .size = size, .offset = offset});
  return lowering.Wrap(
      lowering.dag.Leaf(kFrameIndex, lowering.target.pointer_type(), {.ref = object.index()}));
}

}  // namespace chaindag
