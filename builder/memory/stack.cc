// Stack memory, and the registers that point at it.

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/algorithm/container.h"
#include "control/control.h"
#include "memory/memory.h"

namespace chaindag {
namespace {

using enum Opcode;

void MarkLifetime(Lowering& lowering, MemObject object, bool ends) {
  const auto& objects = lowering.dag.frame.objects;
  const bool is_alloca = object.kind == MemObject::Kind::kFrame && object.id < objects.size() &&
                         (objects[FrameId(object.id)].kind == FrameObject::Kind::kLocal ||
                          objects[FrameId(object.id)].kind == FrameObject::Kind::kArray);
  if (!Accept(lowering, ends ? "LifetimeEnd" : "LifetimeStart")
           .That(is_alloca, "object is not from Alloca in this function")) {
    return;
  }
  lowering.Chained(kMarker,
                   {.kind = MemOperand::Kind::kLifetime,
                    .writes = true,
                    .ends_lifetime = ends,
                    .object = object},
                   {}, {});
}

bool HoldsPointers(const Target& target, PhysReg reg) {
  return reg == target.properties().stack_pointer ||
         absl::c_any_of(target.tables().classes, [&](const RegisterClassDesc& desc) {
           return absl::c_linear_search(desc.types, target.pointer_type()) &&
                  absl::c_linear_search(desc.registers, reg);
         });
}

// A register that is in no class has no stated width, but a part of a pointer is too narrow.
bool ReadsAsPointer(const Target& target, PhysReg reg) {
  if (HoldsPointers(target, reg)) return true;
  if (target.ClassFor(reg) != ClassId::kNone || (target.units(reg) & target.flags_units()) != 0)
    return false;
  for (size_t number = 0; number < target.tables().registers.size(); ++number) {
    const auto whole = static_cast<PhysReg>(number);
    if (absl::c_linear_search(target.reg(whole).sub_registers, reg) && HoldsPointers(target, whole))
      return false;
  }
  return true;
}

// Moves the stack pointer from `top` down to `bottom` in steps, and reads the stack after each. It
// counts what is left, so that a size which wraps around the address space meets the guard too.
void LowerWithProbes(Lowering& lowering, Value top, Value bottom) {
  Builder& builder = lowering.builder;
  const ExpansionBlocks expansion(lowering);
  const OperationScope own_accesses(lowering.function);
  const uint32_t interval = std::max(std::bit_floor(lowering.function.options.probe_interval),
                                     lowering.target.convention().stack_align);
  // The order checker is not to take the probes for the program's own accesses.
  const bool records = std::exchange(lowering.function.options.record_requests, false);
  const auto probe = [&](Value address) { builder.Pin(builder.Load(i8, address)); };
  // The frame may end with some bytes that nothing has touched.
  probe(top);
  const BlockId loop = builder.AddBlock();
  const BlockId done = builder.AddBlock();
  const Value left = builder.Phi(loop, top.type());
  builder.AddIncoming(left, builder.current_block(), builder.Sub(top, bottom));
  builder.Branch(loop);

  builder.BeginBlock(loop);
  const Value rest = builder.Binary(kUSubSat, left, interval);
  const Value reached = builder.Add(bottom, rest);
  builder.StackRestore(reached);
  probe(reached);
  builder.AddIncoming(left, loop, rest);
  builder.Branch(builder.Compare(Cond::kNe, rest, builder.Constant(rest.type(), 0)), loop, done);
  builder.BeginBlock(done);
  lowering.function.options.record_requests = records;
}

}  // namespace

// The stack pointer itself is never realigned. An object that wants more than the stack offers gets
// spare room, and its address is rounded up within that.
Builder::StackObject Builder::Alloca(uint64_t size, uint64_t align, bool holds_array) {
  const uint32_t stack_align = target().convention().stack_align;
  const CallCheck check(*lowering_, "Alloca");
  check.InFunction()
      .Alignment("align", align)
      .That(align <= kMaxObjectSize && size <= kMaxObjectSize - align,
            "a stack object must be smaller than 1.5 GiB");
  if (align > stack_align) check.InBlock();
  if (!check) return {Undef(pointer_type()), {}};
  const auto spare = static_cast<int64_t>(align > stack_align ? align - stack_align : 0);
  const FrameId object = lowering_->dag.frame.objects.Add(
      {.kind = holds_array && lowering_->function.canary ? FrameObject::Kind::kArray
                                                         : FrameObject::Kind::kLocal,
       .align = static_cast<uint32_t>(std::min<uint64_t>(align, stack_align)),
       .size = std::max<int64_t>(static_cast<int64_t>(size), 1) + spare});
  Value address =
      lowering_->Wrap(lowering_->dag.Leaf(kFrameIndex, pointer_type(), {.ref = object.index()}));
  if (spare != 0)
    address = Binary(kAnd, Binary(kAdd, address, spare), -static_cast<int64_t>(align));
  return {address, {MemObject::Kind::kFrame, object.index()}};
}

void Builder::LifetimeStart(MemObject object) { MarkLifetime(*lowering_, object, false); }

void Builder::LifetimeEnd(MemObject object) { MarkLifetime(*lowering_, object, true); }

// The room for outgoing arguments stays at the stack pointer, so the new memory lies above it.
Value Builder::DynamicAlloca(Value size, uint64_t align) {
  Lowering& lowering = *lowering_;
  if (!Accept(lowering, "DynamicAlloca")
           .Operand("size", size, Types::kScalarInteger)
           .Alignment("align", align)) {
    return Undef(pointer_type());
  }
  if (!lowering.function.outgoing_size) {
    lowering.function.outgoing_size = lowering.dag.Placeholder(pointer_type());
    lowering.function.stack_mask = lowering.dag.Placeholder(pointer_type());
  }
  const Value outgoing = lowering.Wrap(lowering.function.outgoing_size);
  const Value stack_pointer = StackSave();
  const Value top = Add(stack_pointer, outgoing);
  Value address = And(Sub(top, Resize(kZext, size, pointer_type())),
                      lowering.Wrap(lowering.function.stack_mask));
  if (align > target().convention().stack_align)
    address = Binary(kAnd, address, -static_cast<int64_t>(align));
  const Value bottom = Sub(address, outgoing);
  if (options().probe_interval != 0) {
    LowerWithProbes(lowering, stack_pointer, bottom);
  } else {
    StackRestore(bottom);
  }
  return address;
}

void FinishOutgoingArea(DagWriter& writer) {
  const CallingConv& convention = writer.target.convention();
  auto& frame = writer.dag.frame;
  const int64_t align = std::max<int64_t>(frame.outgoing_align, convention.stack_align);
  frame.outgoing_size = AlignUp(frame.outgoing_size, align);
  if (!writer.function.outgoing_size) return;
  writer.dag.ResolvePlaceholder(writer.function.outgoing_size,
                                convention.callee_area + frame.outgoing_size);
  writer.dag.ResolvePlaceholder(writer.function.stack_mask, -align);
}

Value Builder::StackSave() {
  if (!Accept(*lowering_, "StackSave")) return Undef(pointer_type());
  return ReadRegister(target().properties().stack_pointer);
}

void Builder::StackRestore(Value saved) {
  if (!Accept(*lowering_, "StackRestore").Address("saved", saved)) return;
  lowering_->dag.frame.has_dynamic_allocation = true;
  lowering_->Chained(kCopyToReg, {.kind = MemOperand::Kind::kStack}, {}, {Parts::Only(saved)},
                     static_cast<int64_t>(target().properties().stack_pointer));
}

Value Builder::ReadRegister(PhysReg reg) {
  const CallCheck check = Accept(*lowering_, "ReadRegister");
  if (!check.That(
          reg != PhysReg::kNone && static_cast<size_t>(reg) < target().tables().registers.size(),
          "reg is no register of this machine") ||
      !check.That(ReadsAsPointer(target(), reg), target().reg(reg).name, " does not hold a whole ",
                  pointer_type()))
    return Undef(pointer_type());
  return lowering_->Wrap(lowering_->Chained(kCopyFromReg, {.kind = MemOperand::Kind::kStack},
                                            {pointer_type()}, {}, static_cast<int64_t>(reg)));
}

Value Builder::FrameAddress() {
  if (!Accept(*lowering_, "FrameAddress")) return Undef(pointer_type());
  lowering_->dag.frame.needs_frame_pointer = true;
  return lowering_->hooks.FrameAddress(*this);
}

Value Builder::ReturnAddress() {
  if (!Accept(*lowering_, "ReturnAddress")) return Undef(pointer_type());
  lowering_->dag.frame.needs_frame_pointer = true;
  return lowering_->hooks.ReturnAddress(*this);
}

}  // namespace chaindag
