// Atomic accesses and fences: by an instruction, a compare-and-exchange loop, or a library call.

#include <bit>

#include "absl/strings/str_cat.h"
#include "calls/calls.h"
#include "control/control.h"
#include "memory/memory.h"
#include "request_scope.h"

namespace chaindag {
namespace {

using enum Opcode;

// The ways to carry out one kind of update. kUndef or null stands for a way that it lacks.
struct UpdateForms {
  Opcode arithmetic = kUndef;          // What a loop computes the new value with.
  const char* library_name = nullptr;  // Between "__atomic_" and the size.
  Opcode exchange = kUndef;            // The node that gives the old value,
  Opcode apply = kUndef;               // and the one that does not.
};

UpdateForms FormsOf(AtomicOp op) {
  switch (op) {
    case AtomicOp::kSwap:
      return {kUndef, "exchange", kAtomicSwap};
    case AtomicOp::kAdd:
      return {kAdd, "fetch_add", kAtomicAdd, kApplyAdd};
    case AtomicOp::kSub:
      return {kSub, "fetch_sub", kAtomicAdd, kApplyAdd};  // Of the negation.
    case AtomicOp::kAnd:
      return {kAnd, "fetch_and", kAtomicAnd, kApplyAnd};
    case AtomicOp::kNand:
      return {kUndef, "fetch_nand", kAtomicNand};
    case AtomicOp::kOr:
      return {kOr, "fetch_or", kAtomicOr, kApplyOr};
    case AtomicOp::kXor:
      return {kXor, "fetch_xor", kAtomicXor, kApplyXor};
    case AtomicOp::kSMin:
      return {kSMin};
    case AtomicOp::kSMax:
      return {kSMax};
    case AtomicOp::kUMin:
      return {kUMin};
    case AtomicOp::kUMax:
      return {kUMax};
    case AtomicOp::kFAdd:
      return {kFAdd};
    case AtomicOp::kFSub:
      return {kFSub};
    case AtomicOp::kFMin:
      return {kFMinNum};
    case AtomicOp::kFMax:
      return {kFMaxNum};
  }
  return {};
}

// The value of C's memory_order that the library functions take.
int OrderInC(Ordering ordering) {
  switch (ordering) {
    case Ordering::kAcquire:
      return 2;
    case Ordering::kRelease:
      return 3;
    case Ordering::kAcqRel:
      return 4;
    case Ordering::kSeqCst:
      return 5;
    default:
      return 0;
  }
}

// One atomic access to an integer.
class AtomicAccess {
 public:
  AtomicAccess(Lowering& lowering, Type type, Value address, const Access& access)
      : lowering_(lowering),
        builder_(lowering.builder),
        type_(Type::Integer(type.bits())),
        part_(lowering.parts.LayoutOf(type_).part),
        address_(address),
        access_(access) {
    if (access_.align == 0) access_.align = type.bytes();
    if (access_.ordering == Ordering::kNotAtomic) access_.ordering = Ordering::kSeqCst;
  }

  Value AsInteger(Value value) { return builder_.Convert(kBitcast, value, type_); }

  Value Load() {
    if (!IsAligned()) {
      const Value slot = Slot(builder_.Undef(type_));
      CallOnSlots("__atomic_load", {Size(), address_, slot, SeqCst()});
      return LoadSlot(slot);
    }
    if (!IsNative()) return Call("load", type_, {}, Direction::kRead);
    const Value value = LoadParts(lowering_, type_, address_, access_);
    FenceAfter(kLoad);
    return value;
  }

  void Store(Value value) {
    const bool needs_fence = access_.ordering == Ordering::kSeqCst && machine().total_store_order;
    if (!IsAligned()) {
      CallOnSlots("__atomic_store", {Size(), address_, Slot(value), SeqCst()});
    } else if (!IsNative()) {
      Call("store", Type(), {value}, Direction::kWrite);
    } else if (needs_fence && Has(kAtomicSwap)) {
      Node(kAtomicSwap, {value});
    } else {
      FenceBefore(kStore);
      StoreParts(lowering_, value, address_, access_);
      FenceAfter(kStore);
      if (needs_fence) builder_.Fence(Ordering::kSeqCst);
    }
  }

  // None where only a loop can do it.
  Value Update(AtomicOp op, Value operand) {
    const UpdateForms forms = FormsOf(op);
    if (forms.library_name == nullptr || !IsAligned()) return {};
    if (!IsNative()) return Call(forms.library_name, type_, {operand}, Direction::kBoth);
    return Has(forms.exchange) ? Node(forms.exchange, {NegatedIfSub(op, operand)}) : Value();
  }

  // False unless the machine has an instruction for it that gives no old value.
  bool Apply(AtomicOp op, Value operand) {
    const Opcode opcode = FormsOf(op).apply;
    if (opcode == kUndef || !IsNative() || !Has(opcode)) return false;
    Fenced(opcode, {}, {Parts::Only(NegatedIfSub(op, operand)), Parts::Only(address_)});
    return true;
  }

  Value CompareExchange(Value expected, Value desired) {
    if (IsNative() && Has(kCmpXchg)) return Node(kCmpXchg, {expected, desired});
    if (IsNative() && HasAtPart(kCmpXchg)) return ExchangeInWord(expected, desired);
    const Value slot = Slot(expected);
    if (IsAligned()) {
      CallOnSlots(Name("compare_exchange"), {address_, slot, desired, SeqCst(), SeqCst()});
    } else {
      CallOnSlots("__atomic_compare_exchange",
                  {Size(), address_, slot, Slot(desired), SeqCst(), SeqCst()});
    }
    return LoadSlot(slot);
  }

 private:
  const MachineProperties& machine() const { return lowering_.target.properties(); }
  // A machine that does not even align its stack has no use for alignment.
  bool IsAligned() const {
    return access_.align >= type_.bytes() || lowering_.target.convention().stack_align == 1;
  }
  bool IsNative() const {
    return IsAligned() && type_.bits() <= std::min(machine().max_atomic_bits, part_.bits()) &&
           lowering_.target.HasAccess(/*writes=*/false, type_.bytes(), 0);
  }
  bool Has(Opcode opcode) const {
    return type_.bits() >= machine().min_atomic_update_bits && HasAtPart(opcode);
  }
  // Its first operand in a register is the address, unless an address mode takes that.
  bool HasAtPart(Opcode opcode) const {
    const Target& target = lowering_.target;
    if (IsLikeStore(opcode)) return target.IsLegal(opcode, Type(), part_);
    return target.IsLegal(opcode, part_, part_) || target.IsLegal(opcode, part_, address_.type());
  }
  Value NegatedIfSub(AtomicOp op, Value operand) {
    return op == AtomicOp::kSub ? builder_.Sub(builder_.Constant(type_, 0), operand) : operand;
  }

  // Exchanges the whole word that the value lies in, and tries again only if its neighbours there
  // were not as expected.
  Value ExchangeInWord(Value expected, Value desired) {
    Builder& builder = builder_;
    const Type word = Type::Integer(machine().min_atomic_update_bits);
    const int64_t size = word.bytes();
    Value byte = builder.Binary(kAnd, builder.Resize(kAnyExt, address_, word), size - 1);
    if (machine().big_endian) byte = builder.Binary(kXor, byte, size - type_.bytes());
    const Value shift = builder.Binary(kShl, byte, 3);
    const auto placed = [&](Value value) {
      return builder.Binary(kShl, builder.Resize(kZext, value, word), shift);
    };
    const Value others = builder.Not(placed(builder.Constant(type_, -1)));
    const Value old_field = placed(expected);
    const Value new_field = placed(desired);
    const Value address = builder.Binary(kAnd, address_, -size);
    Access access = access_;
    access.align = size;
    Access first_guess = access;
    first_guess.ordering = Ordering::kMonotonic;
    const Value guess = builder.And(builder.Load(word, address, first_guess), others);

    const ExpansionBlocks blocks(lowering_);
    const BlockId loop = builder.AddBlock();
    const BlockId done = builder.AddBlock();
    const Value neighbours = builder.Phi(loop, word);
    builder.AddIncoming(neighbours, builder.current_block(), guess);
    builder.Branch(loop);
    builder.BeginBlock(loop);
    const Value before = builder.Or(neighbours, old_field);
    const Value after = builder.Or(neighbours, new_field);
    const Value found = builder.CompareExchange(address, before, after, access).first;
    const Value found_neighbours = builder.And(found, others);
    builder.AddIncoming(neighbours, loop, found_neighbours);
    builder.Branch(builder.Compare(Cond::kEq, found_neighbours, neighbours), done, loop, 0.9F);
    builder.BeginBlock(done);
    return builder.Resize(kAnyExt, builder.Binary(kSrl, found, shift), type_);
  }

  Value Size() { return builder_.Constant(builder_.pointer_type(), type_.bytes()); }
  Value SeqCst() { return builder_.Constant(lowering_.c_int(), OrderInC(Ordering::kSeqCst)); }
  Access InSlot() const {
    return {.align = std::min(type_.bytes(), lowering_.target.convention().stack_align)};
  }
  // The address of a copy of the value.
  Value Slot(Value value) {
    const OperationScope own_accesses(lowering_.function);
    const Value slot = builder_.Alloca(type_.bytes(), InSlot().align).address;
    builder_.Store(value, slot, InSlot());
    return slot;
  }
  Value LoadSlot(Value slot) {
    const OperationScope own_accesses(lowering_.function);
    return builder_.Load(type_, slot, InSlot());
  }
  // The function touches several places, so it is described as touching any.
  void CallOnSlots(absl::string_view name, absl::Span<const Value> arguments) {
    LibraryCall(lowering_, name, Type(), arguments,
                {.reads = true,
                 .writes = true,
                 .is_volatile = access_.is_volatile,
                 .may_trap = true,
                 .synchronizes = true});
  }

  bool NeedsFences(Opcode access) const {
    return !machine().total_store_order &&
           !lowering_.target.OrdersItself(access, access_.ordering, type_.bytes());
  }
  void FenceBefore(Opcode access) {
    if (access_.ordering >= Ordering::kRelease && NeedsFences(access))
      builder_.Fence(access_.ordering);
  }
  void FenceAfter(Opcode access) {
    const bool acquires = access != kStore && access_.ordering >= Ordering::kAcquire &&
                          access_.ordering != Ordering::kRelease;
    if ((acquires || access_.ordering == Ordering::kSeqCst) && NeedsFences(access))
      builder_.Fence(access_.ordering);
  }

  MemOperand Describe(Direction direction) {
    MemOperand operand = DescribeAccess(lowering_, address_, type_.bytes(), access_);
    operand.reads = direction != Direction::kWrite;
    operand.writes = direction != Direction::kRead;
    return operand;
  }

  Value Node(Opcode opcode, absl::Span<const Value> values) {
    PartList operands = {Parts::Only(address_)};
    for (const Value value : values) operands.push_back(Parts::Only(value));
    return lowering_.parts.Single(type_, Fenced(opcode, {part_}, operands));
  }

  ValueId Fenced(Opcode opcode, absl::Span<const Type> results,
                 absl::Span<const ValueId> operands) {
    FenceBefore(opcode);
    const ValueId made = lowering_.Chained(opcode, Describe(Direction::kBoth), results, operands);
    FenceAfter(opcode);
    return made;
  }

  std::string Name(absl::string_view operation) const {
    return absl::StrCat("__atomic_", operation, "_", type_.bytes());
  }

  Value Call(absl::string_view operation, Type result, absl::Span<const Value> values,
             Direction direction) {
    absl::InlinedVector<Value, 3> arguments = {address_};
    for (const Value value : values) arguments.push_back(lowering_.Filled(kZext, value));
    arguments.push_back(builder_.Constant(lowering_.c_int(), OrderInC(access_.ordering)));
    return LibraryCall(lowering_, Name(operation), result, arguments, Describe(direction));
  }

  Lowering& lowering_;
  Builder& builder_;
  const Type type_;
  const Type part_;
  const Value address_;
  Access access_;
};

Value NewValue(Builder& builder, AtomicOp op, Value old, Value operand) {
  if (op == AtomicOp::kSwap) return operand;
  if (op == AtomicOp::kNand) return builder.Not(builder.And(old, operand));
  return builder.Binary(FormsOf(op).arithmetic, old, operand);
}

Value UpdateByLoop(Lowering& lowering, AtomicOp op, Value address, Value operand,
                   const Access& access) {
  Builder& builder = lowering.builder;
  const Type integer = Type::Integer(operand.type().bits());
  Access first_guess = access;
  first_guess.ordering = Ordering::kMonotonic;
  const Value guess = builder.Load(integer, address, first_guess);
  const ExpansionBlocks blocks(lowering);
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  const Value expected = builder.Phi(loop, integer);
  builder.AddIncoming(expected, builder.current_block(), guess);
  builder.Branch(loop);

  builder.BeginBlock(loop);
  const Value old = builder.Convert(kBitcast, expected, operand.type());
  const Value desired = builder.Convert(kBitcast, NewValue(builder, op, old, operand), integer);
  const auto [found, success] = builder.CompareExchange(address, expected, desired, access);
  builder.AddIncoming(expected, builder.current_block(), found);
  builder.Branch(success, done, loop, 0.9F);
  builder.BeginBlock(done);
  return builder.Convert(kBitcast, found, operand.type());
}

// Whether an atomic access can be like this. If not, the function fails.
bool CanBeAtomic(Lowering& lowering, const char* call, Type type, const Access& access) {
  if (access.address_space != 0)
    lowering.Fail("unsupported: an atomic access outside address space 0");
  const bool has_width = type.bits() >= 8 && type.bits() <= 128 && std::has_single_bit(type.bits());
  return static_cast<bool>(
      CallCheck(lowering, call)
          .That(has_width, "an atomic access must have 1, 2, 4, 8 or 16 bytes, unlike ", type));
}

bool AcceptUpdate(Lowering& lowering, const char* call, AtomicOp op, Value address, Value operand,
                  const Access& access) {
  const Types types = op == AtomicOp::kSwap   ? Types::kAny
                      : op >= AtomicOp::kFAdd ? Types::kFloat
                                              : Types::kScalarInteger;
  return Accept(lowering, call)
             .Enumerator("op", op, AtomicOp::kFMax)
             .Address("address", address)
             .Operand("operand", operand, types)
             .ValidAccess("access", access) &&
         CanBeAtomic(lowering, call, operand.type(), access);
}

}  // namespace

Value AtomicLoad(Lowering& lowering, Type type, Value address, const Access& access) {
  if (!CanBeAtomic(lowering, "Load", type, access)) return lowering.builder.Undef(type);
  return lowering.builder.Convert(kBitcast, AtomicAccess(lowering, type, address, access).Load(),
                                  type);
}

void AtomicStore(Lowering& lowering, Value value, Value address, const Access& access) {
  if (!CanBeAtomic(lowering, "Store", value.type(), access)) return;
  AtomicAccess atomic(lowering, value.type(), address, access);
  atomic.Store(atomic.AsInteger(value));
}

Value Builder::AtomicUpdate(AtomicOp op, Value address, Value operand, const Access& access) {
  const Type type = operand.type();
  if (!AcceptUpdate(*lowering_, "AtomicUpdate", op, address, operand, access)) return Undef(type);
  const RequestScope request(*lowering_,
                             [&] { return AccessRequest(Direction::kBoth, type, access); });
  AtomicAccess atomic(*lowering_, type, address, access);
  if (const Value old = atomic.Update(op, atomic.AsInteger(operand)))
    return Convert(kBitcast, old, type);
  return UpdateByLoop(*lowering_, op, address, operand, access);
}

void Builder::AtomicApply(AtomicOp op, Value address, Value operand, const Access& access) {
  if (!AcceptUpdate(*lowering_, "AtomicApply", op, address, operand, access)) return;
  const RequestScope request(
      *lowering_, [&] { return AccessRequest(Direction::kBoth, operand.type(), access); });
  AtomicAccess atomic(*lowering_, operand.type(), address, access);
  if (!atomic.Apply(op, atomic.AsInteger(operand))) AtomicUpdate(op, address, operand, access);
}

std::pair<Value, Value> Builder::CompareExchange(Value address, Value expected, Value desired,
                                                 const Access& access) {
  const Type type = expected.type();
  if (!Accept(*lowering_, "CompareExchange")
           .Address("address", address)
           .Operand("expected", expected, Types::kScalarInteger)
           .Operand("desired", desired, type)
           .ValidAccess("access", access) ||
      !CanBeAtomic(*lowering_, "CompareExchange", type, access))
    return {Undef(type), Undef(i1)};
  const RequestScope request(*lowering_,
                             [&] { return AccessRequest(Direction::kBoth, type, access); });
  const Value old =
      AtomicAccess(*lowering_, type, address, access).CompareExchange(expected, desired);
  return {old, Compare(Cond::kEq, old, expected)};
}

void Builder::Fence(Ordering ordering, bool same_thread) {
  if (!Accept(*lowering_, "Fence")
           .That(ordering >= Ordering::kAcquire && ordering <= Ordering::kSeqCst,
                 "ordering must be kAcquire, kRelease, kAcqRel or kSeqCst"))
    return;
  const RequestScope request(*lowering_, [&] { return FenceRequest(ordering, same_thread); });
  const bool needs_instruction =
      !same_thread && (ordering == Ordering::kSeqCst || !target().properties().total_store_order);
  lowering_->Chained(needs_instruction ? kFence : Opcode::kMarker,
                     {.kind = MemOperand::Kind::kFence, .ordering = ordering}, {}, {});
}

}  // namespace chaindag
