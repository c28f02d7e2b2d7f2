// Prologues and epilogues.
//
//     the caller's frame:  arguments on the stack | 160 bytes, where rN is saved at 8 * N
//     this one:            saved f8 to f15 | objects | outgoing | 160 bytes for callees  <- %r15

#include <algorithm>

#include "chaindag/codegen/stack_probes.h"
#include "hooks.h"

namespace chaindag::systemz {
namespace {

constexpr int64_t kWord = 8;

int64_t CalleeArea() { return Tables().convention.callee_area; }
int DwarfNumber(PhysReg reg) { return Tables().registers[static_cast<size_t>(reg)].dwarf_number; }
bool IsFloat(PhysReg reg) { return reg >= F0; }
// Unless r15 moves, nothing depends on the frame pointer, so inline assembly may overwrite it.
PhysReg Base(const FrameLayout& layout) { return layout.has_dynamic_allocation ? R11 : R15; }

// All from this one to r15 are saved. None if no general register is.
PhysReg LowestSaved(const FrameLayout& layout) {
  const PhysReg first = layout.saved.empty() || IsFloat(layout.saved[0]) ? R15 : layout.saved[0];
  if (layout.has_frame_pointer) return std::min(first, R11);
  return first != R15 ? first : PhysReg::kNone;
}

void AddConstant(PhysReg reg, int64_t value, InstrSink& sink) {
  sink.Add(value == SignExtend(value, 16) ? AGHI : AGFI, {Reg(reg), Reg(reg), Imm(value)});
}

void OffsetStackPointer(PhysReg to, int64_t distance, InstrSink& sink) {
  if (to != R15) sink.Add(LGR, {Reg(to), Reg(R15)});
  AddConstant(to, distance, sink);
}

constexpr StackProbes kProbes = {OffsetStackPointer,      MVI_probe, PROBE_LOOP, CFI_BASE, R1,
                                 /*longest_step=*/1 << 15};

// The caller's stack pointer is `reg` + `depth`.
void DescribeBase(const FrameLayout& layout, PhysReg reg, int64_t depth, InstrSink& sink) {
  if (layout.unwind_tables) sink.Add(CFI_BASE, {Reg(reg), Imm(depth + CalleeArea())});
}

// `offset` counts from the caller's stack pointer.
void DescribeSaved(const FrameLayout& layout, int dwarf_number, int64_t offset, InstrSink& sink) {
  if (layout.unwind_tables) sink.Add(CFI_SAVED, {Imm(dwarf_number), Imm(offset - CalleeArea())});
}

// `opcode` is STD or LD.
void MoveFloats(const FrameLayout& layout, MachineOpcode opcode, InstrSink& sink) {
  int64_t offset = 0;
  for (const PhysReg reg : layout.saved) {
    if (!IsFloat(reg)) continue;
    offset -= kWord;
    const Operand value = opcode == LD ? Operand::Def(reg) : Reg(reg);
    AddReaching(sink.function().AddInstr(
                    opcode, {value, Reg(Base(layout)), Operand(), Imm(layout.size + offset)}),
                sink);
    if (opcode == STD) DescribeSaved(layout, DwarfNumber(reg), offset, sink);
  }
}

}  // namespace

// A function that allocates dynamically has saved the caller's r15, which is the link.
absl::Status RelinkFrames(MachineEditor& editor) {
  MachineFunction& function = editor.function();
  if (!function.frame.has_dynamic_allocation) return absl::OkStatus();
  const FrameId link =
      function.frame.objects.Add({.kind = FrameObject::Kind::kIncomingArgument,
                                  .size = kWord,
                                  .offset = kWord * DwarfNumber(R15) - CalleeArea()});
  editor.ForEachInstr([&] {
    if ((function.Writes(editor.id()) & function.target().units(R15)) == 0) return;
    editor.InsertAfter(
        MVC, {Reg(R15), Operand(), Imm(0), Operand::Frame(link), Operand(), Imm(0), Imm(kWord)});
  });
  return absl::OkStatus();
}

void Frames::Complete(FrameLayout& layout) const {
  layout.size = AlignUp(layout.size, kWord) + kWord * std::ranges::count_if(layout.saved, IsFloat);
  if (layout.size != 0 || layout.has_calls || layout.has_dynamic_allocation)
    layout.size += CalleeArea();
  layout.depth = layout.size;
}

void Frames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  if (const PhysReg lowest = LowestSaved(layout); lowest != PhysReg::kNone) {
    sink.Add(STMG, {Reg(lowest), Reg(R15), Reg(R15), Operand(), Imm(kWord * DwarfNumber(lowest))});
    for (int number = DwarfNumber(lowest); number <= DwarfNumber(R15); ++number)
      DescribeSaved(layout, number, kWord * number, sink);
  }
  const bool links = has_back_chain_ && layout.size != 0;
  if (links) sink.Add(LGR, {Reg(R0), Reg(R15)});
  kProbes.Lower(layout, layout.size, CalleeArea(), sink);
  if (layout.size != 0) DescribeBase(layout, R15, layout.size, sink);
  if (links) sink.Add(STG, {Reg(R0), Reg(R15), Operand(), Imm(0)});
  if (layout.has_frame_pointer) sink.Add(LGR, {Reg(R11), Reg(R15)});
  if (Base(layout) == R11) DescribeBase(layout, R11, layout.size, sink);
  MoveFloats(layout, STD, sink);
}

void Frames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  MoveFloats(layout, LD, sink);
  if (const PhysReg lowest = LowestSaved(layout); lowest != PhysReg::kNone) {
    int64_t offset = layout.size + kWord * DwarfNumber(lowest);
    if (!FitsLongDisplacement(offset)) {
      AddConstant(Base(layout), layout.size, sink);
      DescribeBase(layout, Base(layout), 0, sink);
      offset -= layout.size;
    }
    sink.Add(LMG, {Reg(lowest), Reg(R15), Reg(Base(layout)), Operand(), Imm(offset)});
  } else if (layout.size != 0) {
    AddConstant(R15, layout.size, sink);
  }
  if (layout.size != 0 || layout.has_frame_pointer) DescribeBase(layout, R15, 0, sink);
  sink.Add(exit);
}

void Frames::ResumeFrame(const FrameLayout& layout, InstrSink& sink) const {
  if (layout.size != 0 || layout.has_frame_pointer)
    DescribeBase(layout, Base(layout), layout.size, sink);
}

// The displacement may be too large. AddReaching deals with that, in the peephole pass.
void Frames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                 InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const absl::Span<Operand> address = function.operands(id).subspan(position);
  const FrameObject& object = function.frame.objects[address[kBase].frame()];
  address[kBase] = Reg(Base(layout));
  if (function.instr(id).opcode == CALLER_FRAME) {
    function.instr(id).opcode = LA;
    address[kDisplacement].imm = layout.size;
    return;
  }
  const bool is_callers = object.kind == FrameObject::Kind::kIncomingArgument;
  address[kDisplacement].imm += CalleeArea() + object.offset + (is_callers ? layout.size : 0);
}

}  // namespace chaindag::systemz
