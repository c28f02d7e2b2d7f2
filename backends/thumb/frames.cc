// Prologues, epilogues, and reaching frame objects.
//
//     incoming arguments | those that came in registers | lr, r7 - r4 | r11 - r8 | d15 - d8 |
//     objects | outgoing
//
// Thumb-1 has no negative offsets, so objects are always reached from the frame's bottom: from sp,
// or from r7 if sp moves. A function that asks for a frame pointer needs r7 to name the *frame
// record*, the saved r7 and lr by which a walker finds the caller's. If sp moves there, r6 is used.

#include <algorithm>
#include <bit>

#include "absl/algorithm/container.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

constexpr int64_t kWord = 4;
constexpr int64_t kDoubleword = 8;
constexpr int64_t kStackAlign = 8;
constexpr int64_t kLowList = 0xff;
constexpr int64_t kHighList = 0xf00;
constexpr int64_t kLinkList = 1 << 14;
constexpr int64_t kPcList = 1 << 15;
// Without literals and longer branches, so that with them it stays within a 16-bit jump's reach.
constexpr int64_t kSurelyShortFunction = 600;
// The most that one instruction adds to the stack pointer.
constexpr int64_t kNarrowStep = 508;
constexpr int64_t kWideStep = 4092;
// Padding may still make a frame of this size as large as that.
constexpr int64_t kSurelyOneStep = 4000;

int64_t ListOf(const FrameLayout& layout) {
  int64_t list = 0;
  for (const PhysReg reg : layout.saved) list |= IsDouble(reg) ? 0 : int64_t{1} << NumberOf(reg);
  return list;
}

// How many are pushed. One instruction takes them, so they are d8 up to the last that is written.
int64_t SavedDoubles(const FrameLayout& layout) {
  int64_t count = 0;
  for (const PhysReg reg : layout.saved) {
    if (IsDouble(reg)) count = std::max<int64_t>(count, (NumberOf(reg) - NumberOf(D8)) / 2 + 1);
  }
  return count;
}

void Save(FrameLayout& layout, PhysReg reg) {
  if (!absl::c_linear_search(layout.saved, reg)) layout.saved.push_back(reg);
}

int64_t PushedSize(const FrameLayout& layout) {
  return layout.argument_room + kWord * std::popcount<uint64_t>(ListOf(layout)) +
         kDoubleword * SavedDoubles(layout);
}

// The register that points at the frame's bottom.
PhysReg BottomOf(const FrameLayout& layout) {
  return layout.has_base_pointer ? R6 : layout.has_dynamic_allocation ? R7 : SP;
}

// Tells a debugger how far the prologue or an epilogue has come.
class FrameDescription {
 public:
  FrameDescription(const FrameLayout& layout, InstrSink& sink, int64_t depth = 0)
      : is_wanted_(layout.unwind_tables), sink_(sink), depth_(depth) {}

  void Grown(int64_t bytes) {
    depth_ += bytes;
    if (bytes != 0) BasedOn(SP);
  }
  void Pushed(int64_t list) {
    Grown(kWord * std::popcount<uint64_t>(list));
    for (int64_t offset = -depth_; is_wanted_ && list != 0; list &= list - 1, offset += kWord)
      sink_.Add(CFI_SAVED, {Imm(std::countr_zero<uint64_t>(list)), Imm(offset)});
  }
  void PushedDoubles(int64_t count) {
    Grown(kDoubleword * count);
    const int first = Tables().registers[static_cast<size_t>(D8)].dwarf_number;
    for (int64_t i = 0; is_wanted_ && i < count; ++i)
      sink_.Add(CFI_SAVED, {Imm(first + i), Imm(kDoubleword * i - depth_)});
  }
  void BasedOn(PhysReg reg) {
    if (is_wanted_) sink_.Add(CFI_BASE, {Imm(NumberOf(reg)), Imm(depth_)});
  }

 private:
  bool is_wanted_;
  InstrSink& sink_;
  int64_t depth_;
};

}  // namespace

// The prologue and epilogue use r4 for what has no instruction of its own.
bool Frames::NeedsScratch(const FrameLayout& layout) const {
  if (processor_.is_thumb2) return layout.size > kSurelyOneStep;
  return layout.size > 2 * kNarrowStep || layout.argument_room != 0 ||
         (ListOf(layout) & kHighList) != 0;
}

bool Frames::MayJumpFar(const FrameLayout& layout) const {
  return !processor_.is_thumb2 &&
         layout.code_size > kSurelyShortFunction / (processor_.is_execute_only ? 4 : 1);
}

// Thumb-1 cannot push high registers, and a frame record needs r7 and lr side by side.
int64_t Frames::SecondPush(const FrameLayout& layout) const {
  return processor_.is_thumb2 && !layout.has_frame_pointer ? 0 : ListOf(layout) & kHighList;
}

int64_t Frames::FrameSize(const FrameLayout& layout, const Target& /*target*/) const {
  return PushedSize(layout) + layout.size;
}

void Frames::Complete(FrameLayout& layout) const {
  if (layout.has_frame_pointer) Save(layout, R7);
  if (layout.has_base_pointer) Save(layout, R6);
  if (NeedsScratch(layout)) Save(layout, R4);
  const bool writes_link =
      (layout.written & Tables().registers[static_cast<size_t>(LR)].units) != 0;
  if (writes_link || MayJumpFar(layout) || ListOf(layout) != 0) Save(layout, LR);
  if (!layout.has_calls && !layout.has_dynamic_allocation && layout.align <= kWord) {
    layout.size = AlignUp(layout.size, kWord);
  } else {
    // One more register in the list is shorter than moving sp for padding alone.
    for (const PhysReg spare : {R4, R5, R6, R7}) {
      if (layout.size == 0 && PushedSize(layout) % kStackAlign != 0) Save(layout, spare);
    }
    layout.size = AlignUp(layout.size + PushedSize(layout), kStackAlign) - PushedSize(layout);
  }
  layout.depth = PushedSize(layout) + layout.size;
}

void Frames::MoveStackPointer(int64_t distance, InstrSink& sink) const {
  const int64_t step = processor_.is_thumb2 ? kWideStep : kNarrowStep;
  if (std::abs(distance) > (processor_.is_thumb2 ? step : 3 * step)) {
    sink.Add(ConstantMaker(processor_), {Reg(R4), Imm(distance)});
    sink.Add(ADDany, {Reg(SP), Reg(SP), Reg(R4)});
    return;
  }
  for (int64_t rest = std::abs(distance); rest > 0; rest -= step)
    sink.Add(distance < 0 ? SUBsp : ADDsp, {Imm(std::min(rest, step))});
}

// ARM's unwinder works only from call sites, so the entry describes the finished frame, all at
// once.
void Frames::FillUnwindEntry(const FrameLayout& layout, InstrSink& sink) const {
  const int64_t second = SecondPush(layout);
  if (layout.argument_room != 0) sink.Add(UNWIND_PAD, {Imm(layout.argument_room)});
  for (const int64_t list : {ListOf(layout) & ~second, second}) {
    if (list != 0) sink.Add(UNWIND_SAVE, {Imm(list)});
  }
  if (SavedDoubles(layout) != 0) sink.Add(UNWIND_VSAVE, {Imm(SavedDoubles(layout))});
  if (layout.size != 0) sink.Add(UNWIND_PAD, {Imm(layout.size)});
  if (BottomOf(layout) != SP) sink.Add(UNWIND_BASE, {Imm(NumberOf(BottomOf(layout)))});
}

void Frames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  if (layout.unwind_entry) FillUnwindEntry(layout, sink);
  FrameDescription description(layout, sink);
  MoveStackPointer(-layout.argument_room, sink);
  description.Grown(layout.argument_room);
  const int64_t second = SecondPush(layout);
  const int64_t first = ListOf(layout) & ~second;
  if (first != 0) sink.Add(PUSH, {Imm(first)});
  description.Pushed(first);
  if (layout.has_frame_pointer && BottomOf(layout) != R7) {
    sink.Add(ADDframe, {Reg(R7), Reg(SP), Operand(),
                        Imm(kWord * (std::popcount<uint64_t>(first & kLowList) - 1))});
  }
  if (processor_.is_thumb2 && second != 0) {
    sink.Add(PUSH, {Imm(second)});
    description.Pushed(second);
  }
  for (const PhysReg high : {R11, R10, R9, R8}) {
    if (processor_.is_thumb2 || (second >> NumberOf(high) & 1) == 0) continue;
    sink.Add(MOVr, {Reg(R4), Reg(high)});
    sink.Add(PUSH, {Imm(1 << NumberOf(R4))});
    description.Pushed(int64_t{1} << NumberOf(high));
  }
  if (const int64_t doubles = SavedDoubles(layout); doubles != 0) {
    sink.Add(VPUSH, {Imm(doubles)});
    description.PushedDoubles(doubles);
  }
  MoveStackPointer(-layout.size, sink);
  description.Grown(layout.size);
  if (layout.has_dynamic_allocation) {
    sink.Add(MOVr, {Reg(BottomOf(layout)), Reg(SP)});
    description.BasedOn(BottomOf(layout));
  }
}

void Frames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  FrameDescription description(layout, sink, PushedSize(layout) + layout.size);
  const auto pop = [&](int64_t list) {
    sink.Add(POP, {Imm(list)});
    description.Grown(-kWord * std::popcount<uint64_t>(list));
  };
  if (layout.has_dynamic_allocation) {
    sink.Add(MOVr, {Reg(SP), Reg(BottomOf(layout))});
    description.BasedOn(SP);
  }
  MoveStackPointer(layout.size, sink);
  description.Grown(-layout.size);
  if (const int64_t doubles = SavedDoubles(layout); doubles != 0) {
    sink.Add(VPOP, {Imm(doubles)});
    description.Grown(-kDoubleword * doubles);
  }
  const int64_t second = SecondPush(layout);
  const int64_t first = ListOf(layout) & ~second;
  if (processor_.is_thumb2 && second != 0) pop(second);
  for (const PhysReg high : {R8, R9, R10, R11}) {
    if (processor_.is_thumb2 || (second >> NumberOf(high) & 1) == 0) continue;
    pop(1 << NumberOf(R4));
    sink.Add(MOVr, {Reg(high), Reg(R4)});
  }
  if (first != 0 && layout.argument_room == 0 && sink.function().instr(exit).opcode == RET) {
    sink.Add(POP, {Imm((first & ~kLinkList) | kPcList)});
    ResumeFrame(layout, sink);  // The block no longer ends in an exit, so no one else will.
    sink.Add(kUnreachable);
    return;
  }
  int64_t rest = layout.argument_room;
  if (first != 0 && !processor_.is_thumb2) {
    // Thumb-1 cannot pop into lr.
    sink.Add(LDRW,
             {Reg(R4), Reg(SP), Operand(), Imm(kWord * std::popcount<uint64_t>(first & kLowList))});
    sink.Add(MOVr, {Reg(LR), Reg(R4)});
    rest += kWord;
  }
  if (first != 0) pop(processor_.is_thumb2 ? first : first & kLowList);
  MoveStackPointer(rest, sink);
  description.Grown(-rest);
  sink.Add(exit);
}

void Frames::ResumeFrame(const FrameLayout& layout, InstrSink& sink) const {
  const int64_t depth = PushedSize(layout) + layout.size;
  if (depth != 0) FrameDescription(layout, sink, depth).BasedOn(BottomOf(layout));
}

// The peephole pass, which knows the free registers, sees to an offset that is out of reach.
void Frames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                 InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const absl::Span<Operand> address = function.operands(id).subspan(position);
  const FrameObject& object = function.frame.objects[address[kBase].frame()];
  int64_t& offset = address[kDisplacement].imm;
  offset += object.offset;
  if (object.kind == FrameObject::Kind::kIncomingArgument)
    offset += PushedSize(layout) + layout.size;
  if (function.instr(id).opcode == LDRlink) {
    function.instr(id).opcode = LDRW;
    offset = layout.size + PushedSize(layout) - layout.argument_room - kWord;
  }
  address[kBase] = Reg(BottomOf(layout));
}

}  // namespace chaindag::thumb
