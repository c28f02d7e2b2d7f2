// Prologues and epilogues.
//
//     incoming arguments | return address | [%rbp] | saved registers | objects | outgoing  <- %rsp
//
// A function that calls nothing leaves %rsp above its objects, if they fit in the 128 bytes that
// the ABI keeps free below it (the red zone), and no instruction has its own use for those.

#include <optional>

#include "chaindag/codegen/stack_probes.h"
#include "hooks.h"

namespace chaindag::x86_64 {
namespace {

constexpr int64_t kWord = 8;
constexpr int64_t kStackAlign = 16;
constexpr int64_t kRedZone = 128;

// What lies between the incoming arguments and the objects.
int64_t PushedSize(const FrameLayout& layout) {
  return kWord *
         (1 + (layout.has_frame_pointer ? 1 : 0) + static_cast<int64_t>(layout.saved.size()));
}

// How far the prologue lowers the stack pointer, after its pushes.
int64_t Lowered(const FrameLayout& layout) {
  const bool is_in_red_zone =
      layout.may_use_red_zone && layout.size <= kRedZone && layout.align <= kStackAlign &&
      (layout.written & Tables().registers[static_cast<size_t>(RED_ZONE)].units) == 0;
  return is_in_red_zone ? 0 : layout.size;
}

// The caller's stack pointer is `reg` + `offset`.
void DescribeBase(const FrameLayout& layout, PhysReg reg, int64_t offset, InstrSink& sink) {
  if (layout.unwind_tables) sink.Add(CFI_BASE, {Reg(reg), Imm(offset)});
}

void OffsetStackPointer(PhysReg to, int64_t distance, InstrSink& sink) {
  if (to == RSP) return sink.Add(SUB64ri, {Reg(RSP), Reg(RSP), Imm(-distance)});
  sink.Add(LEA64, {Reg(to), Reg(RSP), Operand(), Imm(distance)});
}

void LowerWithProbes(FrameLayout layout, InstrSink& sink) {
  // Realigning lowers the stack pointer further, so the probes go that far first.
  const int64_t spare = layout.align > kStackAlign ? layout.align : 0;
  layout.size += spare;
  // preserve_most saves %r10, and preserve_none passes an argument in %r11.
  const MachineFunction& function = sink.function();
  const bool keeps_r10 = (function.CalleeSaved() & function.target().units(R10)) != 0;
  const StackProbes probes = {OffsetStackPointer,      PROBE, PROBE_LOOP, CFI_BASE,
                              keeps_r10 ? R11 : R10,
                              /*longest_step=*/1 << 30};
  probes.Lower(layout, layout.size,
               layout.has_frame_pointer ? std::nullopt : std::optional(PushedSize(layout)), sink);
  if (spare != 0) sink.Add(ADD64ri, {Reg(RSP), Reg(RSP), Imm(spare)});
}

}  // namespace

// As LLVM counts it, the return address is the caller's.
int64_t Frames::FrameSize(const FrameLayout& layout, const Target& /*target*/) const {
  return PushedSize(layout) - kWord + layout.size;
}

void Frames::Complete(FrameLayout& layout) const {
  const bool aligns = layout.has_calls || layout.has_dynamic_allocation || layout.align > kWord;
  layout.size =
      AlignUp(layout.size + PushedSize(layout), aligns ? kStackAlign : kWord) - PushedSize(layout);
  layout.depth = PushedSize(layout) + layout.size;
}

void Frames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  int64_t pushed = kWord;
  const auto push = [&](PhysReg reg, bool moves_base) {
    sink.Add(PUSH, {Reg(reg)});
    pushed += kWord;
    if (moves_base) DescribeBase(layout, RSP, pushed, sink);
    if (layout.unwind_tables) sink.Add(CFI_SAVED, {Reg(reg), Imm(-pushed)});
  };
  if (layout.has_frame_pointer) {
    push(RBP, true);
    sink.Add(MOV64rr, {Reg(RBP), Reg(RSP)});
    DescribeBase(layout, RBP, pushed, sink);
  }
  for (const PhysReg reg : layout.saved) push(reg, !layout.has_frame_pointer);
  if (Lowered(layout) == 0) return;
  // A push makes one word of room in one byte.
  if (layout.size == kWord) {
    sink.Add(PUSH, {Reg(RAX)});
  } else if (layout.probe_interval == 0) {
    OffsetStackPointer(RSP, -layout.size, sink);
  } else {
    LowerWithProbes(layout, sink);
  }
  if (layout.align > kStackAlign)
    sink.Add(AND64ri, {Reg(RSP), Reg(RSP), Imm(-int64_t{layout.align})});
  if (!layout.has_frame_pointer) DescribeBase(layout, RSP, pushed + layout.size, sink);
}

void Frames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  int64_t pushed = PushedSize(layout);
  if (layout.has_dynamic_allocation || layout.align > kStackAlign) {
    sink.Add(LEA64, {Reg(RSP), Reg(RBP), Operand(), Imm(2 * kWord - pushed)});
  } else if (Lowered(layout) != 0) {
    sink.Add(ADD64ri, {Reg(RSP), Reg(RSP), Imm(layout.size)});
    if (!layout.has_frame_pointer) DescribeBase(layout, RSP, pushed, sink);
  }
  for (auto reg = layout.saved.rbegin(); reg != layout.saved.rend(); ++reg) {
    sink.Add(POP, {Reg(*reg)});
    pushed -= kWord;
    if (!layout.has_frame_pointer) DescribeBase(layout, RSP, pushed, sink);
  }
  if (layout.has_frame_pointer) {
    sink.Add(POP, {Reg(RBP)});
    DescribeBase(layout, RSP, kWord, sink);
  }
  sink.Add(exit);
}

void Frames::ResumeFrame(const FrameLayout& layout, InstrSink& sink) const {
  const int64_t depth = PushedSize(layout) + Lowered(layout);
  if (depth == kWord) return;
  DescribeBase(layout, layout.has_frame_pointer ? RBP : RSP,
               layout.has_frame_pointer ? 2 * kWord : depth, sink);
}

void Frames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                 InstrSink& sink) const {
  const absl::Span<Operand> address = sink.function().operands(id).subspan(position);
  const FrameObject& object = sink.function().frame.objects[address[kBase].frame()];
  const int64_t depth = PushedSize(layout) + layout.size;
  const int64_t from_bottom =
      object.offset + (object.kind == FrameObject::Kind::kIncomingArgument ? depth : 0);
  // Inline assembly may overwrite a frame pointer that the function can do without.
  const bool is_overwritten = (layout.written & sink.function().target().units(RBP)) != 0;
  const bool from_rbp = layout.has_frame_pointer && !is_overwritten;
  address[kBase] = Reg(from_rbp ? RBP : RSP);
  address[kDisplacement].imm +=
      from_rbp ? from_bottom - depth + 2 * kWord : from_bottom - layout.size + Lowered(layout);
}

}  // namespace chaindag::x86_64
