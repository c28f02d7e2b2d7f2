// A calling convention decides where each argument and result travels. The builder does the rest.
//
// The convention cuts each value into pieces, and gives every legal part of a piece a location.
// Here is a `<3 x i64>` whose lanes travel one by one, on a 32-bit machine with four registers:
//
//     value        <3 x i64>
//     pieces       i64        i64        i64
//     locations    r0  r1     r2  r3     stack+0  stack+4
//
// The caller and the callee work from the same assignment, so a convention is written only once.

#ifndef CHAINDAG_BUILDER_CONVENTION_H_
#define CHAINDAG_BUILDER_CONVENTION_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/builder/layout.h"
#include "chaindag/builder/value.h"
#include "chaindag/target/target.h"

namespace chaindag {

// A register, or a place on the stack, that carries a value of a legal type.
struct Location {
  Type type;
  PhysReg reg = PhysReg::kNone;
  int64_t offset = 0;  // From the first stack argument.

  bool operator==(const Location&) const = default;
};

// A scalar, or the next few lanes of a vector, and the form in which it travels.
struct ValuePiece {
  // It is first converted to this type. An integer is extended as its parameter says, a float is
  // extended, and a vector gets wider lanes or more of them. A scalar type takes one lane.
  Type widened;
  // The bits of that are then read as this type, whose legal parts travel in memory order. If this
  // is the wider of the two, they are its low bits.
  Type carrier;
  // Instead of its parts, the address of a copy travels. The copy is in the caller's frame.
  bool by_reference = false;
  uint32_t num_locations = 0;  // CallAssignment counts them.

  static ValuePiece Of(Type type) { return {type, type}; }
  static ValuePiece Reference(Type type) { return {type, type, /*by_reference=*/true}; }
  bool operator==(const ValuePiece&) const = default;
};

// The arguments, or the results, of one signature: what has been handed out, and to what.
class CallAssignment {
 public:
  CallAssignment(const Target& target, const Signature& signature)
      : target_(target), signature_(signature) {}

  const Target& target() const { return target_; }
  const Signature& signature() const { return signature_; }
  // The type and the number of the legal parts that hold a value.
  Layout LayoutOf(Type type) const;

  // ---- Handing out registers and the stack ----

  // A register is in use as soon as any that overlaps it is.
  bool IsFree(PhysReg reg) const { return (target_.units(reg) & taken_) == 0; }
  // Takes the first of them that is free, even if it lies in a gap (back-filling). None if none is.
  PhysReg Take(absl::Span<const PhysReg> registers);
  // Nothing that follows gets one of these.
  void Close(absl::Span<const PhysReg> registers);
  // How many of them there are, up to the last that is in use.
  uint32_t CountUsed(absl::Span<const PhysReg> registers) const;
  // Takes whole slots, and gives the offset of the first.
  int64_t TakeStack(int64_t size, int64_t align);

  // ---- Recording ----

  // Pieces are recorded in the order of the parameters, and of their lanes.
  void Begin(const ValuePiece& piece) { pieces_.push_back(piece); }
  // Where the next part of the current piece goes, or its address.
  //
  // A parameter that is Passing::kByValue has one piece, of the pointer's type. Unless that is by
  // reference, its locations are those of the bytes: a register for each leading word that has one,
  // and then one place on the stack for the rest. Each gives its offset, even a register: the
  // callee stores those words there, so that the copy is whole.
  void Add(const Location& location) {
    locations_.push_back(location);
    if (!pieces_.empty()) ++pieces_.back().num_locations;
  }
  // Adds the first free register, or else stack slots for `size` bytes. A big-endian machine puts
  // what is smaller than a slot at the slot's end.
  void AddRegisterOrStack(Type part, absl::Span<const PhysReg> registers, int64_t size,
                          int64_t align);
  // The signature cannot be passed. `what` completes "passing ... is not supported".
  void Refuse(std::string what) { refusal_ = std::move(what); }
  // The callee may count on this alignment, if the results go through memory.
  void AlignResultMemory(uint32_t align) { result_align_ = std::max(result_align_, align); }

  // ---- The outcome ----

  absl::Span<const ValuePiece> pieces() const { return pieces_; }
  absl::Span<const Location> locations() const { return locations_; }
  int64_t stack_size() const { return stack_size_; }
  int64_t stack_align() const { return stack_align_; }
  uint32_t result_align() const { return result_align_; }
  const std::string& refusal() const { return refusal_; }

 private:
  const Target& target_;
  const Signature& signature_;
  UnitMask taken_ = 0;
  int64_t stack_size_ = 0;
  int64_t stack_align_ = 1;
  uint32_t result_align_ = 1;
  absl::InlinedVector<ValuePiece, 8> pieces_;
  absl::InlinedVector<Location, 8> locations_;
  std::string refusal_;
};

// By default, it does what the description's CallingConv says. See LoweringHooks::ConventionFor.
class Convention {
 public:
  virtual ~Convention() = default;

  // If the results go through memory, the first of these is the hidden pointer to it.
  virtual void AssignArguments(absl::Span<const Parameter> arguments, CallAssignment& out) const;
  // If any result gets a place on the stack, or is by reference, all go through memory instead.
  virtual void AssignResults(absl::Span<const Parameter> results, CallAssignment& out) const;
  // What a callee preserves, apart from its results. Nothing for the description's CalleeSaved. A
  // convention with its own must have a name.
  virtual std::optional<UnitMask> CalleeSaved(const Target& /*target*/) const {
    return std::nullopt;
  }
  // Those of them that a caller cannot count on, since the dynamic linker may overwrite them.
  virtual UnitMask LostInLinking(const Target& /*target*/) const { return 0; }
};

// ---- Steps that several conventions share ----

// One parameter, as the description's CallingConv says, with the registers of `lists`.
void AssignByTable(const Parameter& parameter, absl::Span<const PassIn> lists, CallAssignment& out);

// For a convention whose argument registers count as the slots just below the stack arguments:
//
//     offset    -16  -12   -8   -4    0    4
//                r0   r1   r2   r3   the stack
//
// Aligning an argument may then skip a register, and an argument may lie partly in both.
class ArgumentArea {
 public:
  ArgumentArea(absl::Span<const PhysReg> registers, CallAssignment& out)
      : registers_(registers), out_(out) {}

  // Records the piece, with a slot for each of its parts.
  void Add(const ValuePiece& piece, int64_t align);
  // Records a parameter that is Passing::kByValue.
  void AddBytes(const Parameter& parameter, int64_t align);

 private:
  int64_t Take(int64_t size, int64_t align);
  PhysReg RegisterAt(int64_t offset) const;

  absl::Span<const PhysReg> registers_;
  CallAssignment& out_;
};

// The vector as it travels on a machine with vector registers of `narrowest` to `widest` bits: the
// same, or with wider lanes, where its own have no width that those registers know. None if it
// travels lane by lane. These are the rules of LLVM's type legaliser, which its back ends inherit.
Type InVectorRegisters(Type vector, unsigned narrowest, unsigned widest);

// A scalar itself, or one lane of a vector that travels lane by lane. A lane of several words is
// first widened to a power of two, as that legaliser has it.
Type PassedLane(Type type);

// A vector whose lanes have 8, 16, 32 or 64 bits, padded to fill the description's VectorCarrier or
// a legal vector type. If it fills no more than an f64, that may be its carrier.
ValuePiece InVectorCarriers(const Target& target, Type vector);

}  // namespace chaindag

#endif  // CHAINDAG_BUILDER_CONVENTION_H_
