// The System V convention, as LLVM applies it to every type of the IR.
//
// The ABI speaks only of C's types, and front ends lower those to simple ones. For the rest, what
// llc does is the rule, since our code is linked with its code.

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

constexpr int64_t kSlot = 8;
constexpr int64_t kXmmBytes = 16;
constexpr unsigned kXmmBits = 128;
constexpr unsigned kYmmBits = 256;

// The order of the lists in x86_64.td.
enum List : uint8_t { kGeneral, kXmm, kX87 };

// preserve_none passes integers in these. Those narrower than 32 bits take the usual ones.
constexpr PhysReg kPreserveNoneArguments[] = {R12, R13, R14, R15, RDI, RSI,
                                              RDX, RCX, R8,  R9,  R11, RAX};
constexpr unsigned kWidestPromoted = 16;

// The registers that each kind of value may take.
struct Registers {
  absl::Span<const PhysReg> general;
  absl::Span<const PhysReg> xmm;
  absl::Span<const PhysReg> ymm;
};

// How many registers of the list are still to be had.
size_t CountFree(absl::Span<const PhysReg> registers, const CallAssignment& out) {
  return registers.size() - out.CountUsed(registers);
}

// Half precision travels in the low bits of a single.
ValuePiece ScalarPiece(Type type) {
  return type == f16 ? ValuePiece{f16, f32} : ValuePiece::Of(type);
}

// An integer takes a register or a slot for each 64 bits, and so may lie partly in both.
void AssignInteger(Type type, absl::Span<const PhysReg> registers, CallAssignment& out) {
  const Layout layout = out.LayoutOf(type);
  out.Begin(ValuePiece::Of(type));
  for (uint32_t part = 0; part < layout.count; ++part)
    out.AddRegisterOrStack(layout.part, registers, kSlot, kSlot);
}

// The exception is __int128, which is never divided and is aligned on the stack.
void AssignInt128(absl::Span<const PhysReg> registers, CallAssignment& out) {
  if (CountFree(registers, out) < 2) registers = {};
  out.Begin(ValuePiece::Of(i128));
  out.AddRegisterOrStack(i64, registers, kSlot, 2 * kSlot);
  out.AddRegisterOrStack(i64, registers, kSlot, kSlot);
}

void AssignFloat(Type type, absl::Span<const PhysReg> registers, CallAssignment& out) {
  const ValuePiece piece = ScalarPiece(type);
  const int64_t size = type.bits() > 64 ? kXmmBytes : kSlot;
  out.Begin(piece);
  out.AddRegisterOrStack(piece.carrier, registers, size, size);
}

// The ymm registers that extend those of a list. Each counts as used with its lower half.
absl::Span<const PhysReg> Extending(absl::Span<const PhysReg> xmm, const Target& target) {
  return target.reg_class(VR256).registers.first(xmm.size());
}

// Returns false for an argument that preserve_none passes as C does. Even an aggregate by value
// takes a register, for its address.
bool AssignUnderPreserveNone(const Parameter& argument, CallAssignment& out) {
  const Type lane = PassedLane(argument.type);
  const auto num_free =
      std::ranges::count_if(kPreserveNoneArguments, [&](PhysReg reg) { return out.IsFree(reg); });
  if (!lane.is_integer() || lane.bits() <= kWidestPromoted || num_free == 0) return false;
  if (argument.passing == Parameter::Passing::kByValue) {
    out.Begin(ValuePiece::Reference(argument.type));
    out.AddRegisterOrStack(argument.type, kPreserveNoneArguments, kSlot, kSlot);
    return true;
  }
  if (argument.type == i128 && num_free == 1)
    out.Refuse("an i128 in the last register of preserve_nonecc");
  for (unsigned i = 0; i < argument.type.lanes(); ++i)
    AssignInteger(lane, kPreserveNoneArguments, out);
  return true;
}

// `vector` is what Platform::PassedVector gave.
void AssignVector(Type vector, const Platform& platform, const Registers& registers,
                  CallAssignment& out) {
  ValuePiece piece = InVectorCarriers(out.target(), vector);
  const unsigned register_bits = std::min(piece.widened.bits(), platform.vector_bits);
  // Half precision has no legal vector of its own.
  if (register_bits == kYmmBits && piece.carrier.element() == f128)
    piece.carrier = Type::Vector(i16, piece.widened.lanes());
  const Layout layout = out.LayoutOf(piece.carrier);
  if (register_bits > kYmmBits) return out.Refuse(absl::StrCat(vector.name(), " with AVX-512"));
  out.Begin(piece);
  const int64_t size = layout.part.bits() > kXmmBits ? 2 * kXmmBytes : kXmmBytes;
  for (uint32_t part = 0; part < layout.count; ++part)
    out.AddRegisterOrStack(layout.part, size > kXmmBytes ? registers.ymm : registers.xmm, size,
                           size);
}

}  // namespace

Type Platform::PassedVector(Type type) const {
  // However few they are, halves are padded to one register.
  if (type.element() == f16 && type.bits() < kXmmBits) return type;
  return InVectorRegisters(type, kXmmBits, vector_bits);
}

void SystemV::AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const {
  const absl::Span<const PassIn> lists = out.target().convention().arguments;
  Registers registers = {lists[kGeneral].registers, lists[kXmm].registers};
  // A function with variable arguments saves only xmm registers. Even its named ones avoid ymm.
  if (!out.signature().is_vararg) registers.ymm = Extending(registers.xmm, out.target());
  // LLVM's own callers and callees disagree on where those are.
  if (preserves_ == Preserves::kNone && out.signature().is_vararg)
    return out.Refuse("variable arguments under preserve_nonecc");

  for (const Parameter& argument : arguments) {
    const Type type = argument.type;
    const Type vector = type.is_vector() ? platform_.PassedVector(type) : Type();
    if (preserves_ == Preserves::kNone && vector.is_none() &&
        AssignUnderPreserveNone(argument, out))
      continue;
    if (argument.passing == Parameter::Passing::kByValue) {
      AssignByTable(argument, lists, out);
    } else if (!vector.is_none()) {
      AssignVector(vector, platform_, registers, out);
    } else if (type == i128 && argument.member.count == 0) {
      AssignInt128(registers.general, out);
    } else {
      const Type scalar = type.element();
      for (unsigned lane = 0; lane < type.lanes(); ++lane) {
        if (scalar.is_integer()) {
          AssignInteger(PassedLane(type), registers.general, out);
        } else {
          AssignFloat(scalar, scalar == f80 ? absl::Span<const PhysReg>() : registers.xmm, out);
        }
      }
    }
  }
}

void SystemV::AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const {
  const absl::Span<const PassIn> lists = out.target().convention().results;
  const Registers registers = {lists[kGeneral].registers, lists[kXmm].registers,
                               Extending(lists[kXmm].registers, out.target())};
  for (const Parameter& result : results) {
    const Type type = result.type;
    const Type vector = type.is_vector() ? platform_.PassedVector(type) : Type();
    // Where the results go through memory, llc stores vectors with aligned instructions.
    if (type.is_vector())
      out.AlignResultMemory(std::min(std::bit_ceil(type.bytes()), platform_.vector_bits / 8));
    if (!vector.is_none()) {
      AssignVector(vector, platform_, registers, out);
      continue;
    }
    for (unsigned lane = 0; lane < type.lanes(); ++lane) {
      if (type.is_integer()) {
        AssignInteger(PassedLane(type), registers.general, out);
      } else {
        AssignFloatResult(type.element(), out);
      }
    }
  }
}

std::optional<UnitMask> SystemV::CalleeSaved(const Target& target) const {
  if (preserves_ == Preserves::kUsual) return std::nullopt;
  if (preserves_ == Preserves::kNone) return target.units(RBP);
  UnitMask general = 0;
  for (const PhysReg reg : target.reg_class(GR64).registers) general |= target.units(reg);
  return general & ~target.units(R11);
}

// The ABI has xmm0 and xmm1 for floats. When those are taken, llc goes on with its rules for 32-bit
// x86, which offer xmm2 to some and the x87's stack to others:
//
//     {double, double, double}    xmm0, xmm1, st0
void SystemV::AssignFloatResult(Type type, CallAssignment& out) const {
  const absl::Span<const PassIn> lists = out.target().convention().results;
  if (type == f80) return AssignFloat(type, lists[kX87].registers, out);
  const bool is_single_or_double = type == f32 || type == f64;
  const bool may_take_third =
      type == f16 || (is_single_or_double && out.signature().convention == "fastcc");
  const absl::Span<const PhysReg> xmm = lists[kXmm].registers.first(may_take_third ? 3 : 2);
  if (!is_single_or_double || CountFree(xmm, out) != 0) return AssignFloat(type, xmm, out);
  if (platform_.has_x87) return AssignFloat(f80, lists[kX87].registers, out);
  // Without an x87, a single goes on to the general registers, and a double to memory.
  if (type == f64) return AssignFloat(type, {}, out);
  out.Begin({f32, i32});
  out.AddRegisterOrStack(i32, lists[kGeneral].registers, kSlot, kSlot);
}

}  // namespace chaindag::x86_64
