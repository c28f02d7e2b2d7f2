// Stack frames. Y keeps the value that the prologue gave the stack pointer, one below the frame:
//
//     incoming arguments | return address | saved registers | Y | objects | outgoing |  <- Y, SP
//
// A function with nothing on the stack leaves Y alone. There is no chain of frames to keep.

#include <algorithm>

#include "expansion.h"

namespace chaindag::avr {
namespace {

constexpr int64_t kReturnAddressSize = 2;
// Up to this size, pushes and pops are no longer than writing the stack pointer.
constexpr int64_t kLargestPushedFrame = 6;
constexpr int64_t kFlashPagePort = 0x5b;  // RAMPZ

bool HasFrame(const FrameLayout& layout) {
  return layout.size != 0 || layout.reads_stack_arguments || layout.has_dynamic_allocation;
}

// The bytes to push.
std::vector<PhysReg> SavedBytes(const FrameLayout& layout, const Target& target) {
  UnitMask units = 0;
  for (const PhysReg reg : layout.saved) units |= target.units(reg);
  units = (units & layout.written) | (HasFrame(layout) ? target.units(W28) : UnitMask());
  std::vector<PhysReg> bytes;
  for (int number = 2; number < 32; ++number) {
    if ((units & target.units(ByteAt(number))) != 0) bytes.push_back(ByteAt(number));
  }
  return bytes;
}

// What a handler saves besides the registers that are allocated.
struct Interrupted {
  bool r0 = false;
  bool r1 = false;  // It holds part of a product while the interrupted code multiplies.
  std::vector<int64_t> ports;
};

Interrupted InterruptedState(const FrameLayout& layout, const MachineFunction& function,
                             Device device) {
  if (layout.handler == 0) return {};
  const Target& target = function.target();
  UnitMask used = HasFrame(layout) ? target.flags_units() : UnitMask();
  bool runs_other_code = layout.has_calls;
  for (const BlockId block : function.layout) {
    for (const InstrId id : function.block(block).instrs) {
      if (function.instr(id).pinned) continue;  // A part of the frame.
      used |= function.Reads(id) | function.Writes(id);
      runs_other_code |= function.instr(id).opcode == kInlineAsm;
    }
  }
  Interrupted state = {.r1 = runs_other_code || (used & target.units(R1)) != 0};
  if (state.r1 || (used & target.flags_units()) != 0) state.ports.push_back(kStatusPort);
  if (runs_other_code && device.has_far_flash) state.ports.push_back(kFlashPagePort);
  state.r0 = !state.ports.empty() || (used & target.units(R0)) != 0;
  return state;
}

}  // namespace

void Frames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  if (Lowering::AllowsInterrupts(layout.handler)) sink.Add(SEI);
  const Interrupted state = InterruptedState(layout, sink.function(), device_);
  if (state.r0) sink.Add(PUSH, {Reg(R0)});
  for (const int64_t port : state.ports) {
    sink.Add(IN, {Reg(R0), Imm(port)});
    sink.Add(PUSH, {Reg(R0)});
  }
  if (state.r1) {
    sink.Add(PUSH, {Reg(R1)});
    sink.Add(EOR, {Reg(R1), Reg(R1), Reg(R1)});
  }
  for (const PhysReg reg : SavedBytes(layout, sink.function().target())) sink.Add(PUSH, {Reg(reg)});
  if (!HasFrame(layout)) return;
  const bool is_pushed = layout.size <= kLargestPushedFrame;
  for (int64_t left = layout.size; is_pushed && left > 0; left -= 2)
    left == 1 ? sink.Add(PUSH, {Reg(R0)}) : sink.Add(PUSH2);
  sink.Add(READSP, {Reg(W28)});
  if (is_pushed) return;
  Expander(sink).AddTo(W28, Imm(-layout.size));
  sink.Add(WRITESP, {Reg(W28)});
}

void Frames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  const Interrupted state = InterruptedState(layout, sink.function(), device_);
  if (layout.size > kLargestPushedFrame || layout.has_dynamic_allocation) {
    Expander(sink).AddTo(W28, Imm(layout.size));
    sink.Add(WRITESP, {Reg(W28)});
  } else {
    for (int64_t left = layout.size; left > 0; --left) sink.Add(POP, {Reg(R0)});
  }
  const std::vector<PhysReg> saved = SavedBytes(layout, sink.function().target());
  for (auto reg = saved.rbegin(); reg != saved.rend(); ++reg) sink.Add(POP, {Reg(*reg)});
  if (state.r1) sink.Add(POP, {Reg(R1)});
  for (auto port = state.ports.rbegin(); port != state.ports.rend(); ++port) {
    sink.Add(POP, {Reg(R0)});
    sink.Add(OUT, {Reg(R0), Imm(*port)});
  }
  if (state.r0) sink.Add(POP, {Reg(R0)});
  layout.handler != 0 ? sink.Add(RETI) : sink.Add(exit);
}

// An offset that is out of reach waits for the peephole, which knows whether the flags are live.
void Frames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                 InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const absl::Span<Operand> address = function.operands(id).subspan(position);
  const FrameObject& object = function.frame.objects[address[kBase].frame()];
  address[kBase] = Reg(W28);
  address[kDisplacement].imm += 1 + object.offset;
  if (object.kind != FrameObject::Kind::kIncomingArgument) return;
  address[kDisplacement].imm +=
      layout.size + std::ssize(SavedBytes(layout, function.target())) + kReturnAddressSize;
}

}  // namespace chaindag::avr
