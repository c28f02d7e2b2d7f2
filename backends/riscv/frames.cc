// Prologues and epilogues.
//
//     arguments on the stack | variable arguments | ra, s0, other saved | objects | outgoing
//                                                 ^ s0, as the frame pointer              sp ^
//
// A frame that one addi cannot make takes two steps, so that the saved registers stay in reach.

#include <algorithm>
#include <iterator>
#include <tuple>

#include "chaindag/codegen/stack_probes.h"
#include "hooks.h"

namespace chaindag::riscv {
namespace {

// It is free in a prologue and an epilogue, except in a handler.
constexpr PhysReg kScratch = X5;

class FrameWriter {
 public:
  FrameWriter(const Processor& processor, const FrameLayout& layout)
      : processor_(processor), layout_(layout) {}

  // From the caller's stack pointer down to the frame pointer.
  int64_t Room() const { return AlignUp(layout_.argument_room, processor_.stack_align); }
  // Down to the end of the saved registers.
  int64_t SavedDepth() const {
    return ForEachSaved([](PhysReg /*reg*/, int64_t /*depth*/) {});
  }
  int64_t FirstStep() const {
    const bool is_one_step = FitsImmediate(layout_.size) && !layout_.needs_probes();
    return is_one_step ? layout_.size : AlignUp(SavedDepth(), processor_.stack_align);
  }

  // Calls `visit(register, depth)`, and gives the last depth.
  template <typename Visit>
  int64_t ForEachSaved(Visit visit) const {
    int64_t depth = Room();
    for (const PhysReg reg : layout_.saved) {
      const int64_t size = IsFloat(reg) ? processor_.float_bytes : processor_.word_bytes;
      depth = AlignUp(depth + size, size);
      visit(reg, depth);
    }
    return depth;
  }

  void MoveSaved(bool restores, InstrSink& sink) const {
    const Target& target = sink.function().target();
    const int64_t first_step = FirstStep();
    ForEachSaved([&](PhysReg reg, int64_t depth) {
      const RegisterClassDesc& desc = target.reg_class(IsFloat(reg) ? FPR : GPR);
      sink.Add(restores ? desc.load : desc.store,
               {Reg(reg), Reg(kStackPointer), Operand(), Imm(first_step - depth)});
      if (!restores && layout_.unwind_tables)
        sink.Add(CFI_SAVED, {Imm(target.reg(reg).dwarf_number), Imm(-depth)});
    });
  }

  // The caller's stack pointer is `reg` + `depth`.
  void DescribeBase(PhysReg reg, int64_t depth, InstrSink& sink) const {
    if (layout_.unwind_tables) sink.Add(CFI_BASE, {Reg(reg), Imm(depth)});
  }
  void DescribeBody(InstrSink& sink) const {
    if (layout_.has_frame_pointer) {
      DescribeBase(kFramePointer, Room(), sink);
    } else if (layout_.size != 0) {
      DescribeBase(kStackPointer, layout_.size, sink);
    }
  }

 private:
  const Processor& processor_;
  const FrameLayout& layout_;
};

void OffsetStackPointer(PhysReg to, int64_t distance, InstrSink& sink) {
  if (FitsImmediate(distance)) return sink.Add(ADDI, {Reg(to), Reg(kStackPointer), Imm(distance)});
  AddConstant(kScratch, distance, sink);
  sink.Add(ADD, {Reg(to), Reg(kStackPointer), Reg(kScratch)});
}

void MoveStackPointer(int64_t distance, InstrSink& sink) {
  if (distance != 0) OffsetStackPointer(kStackPointer, distance, sink);
}

constexpr StackProbes kProbes = {OffsetStackPointer,   PROBE, PROBE_LOOP, CFI_BASE, kScratch,
                                 /*longest_step=*/2048};

}  // namespace

void Frames::Complete(FrameLayout& layout) const {
  // More than the saved registers can ever take.
  constexpr int64_t kSavedAtMost = 1024;
  if (layout.has_frame_pointer)
    layout.saved.insert(layout.saved.end(), {kReturnAddress, kFramePointer});
  if (layout.handler != 0 &&
      (!FitsImmediate(layout.size + kSavedAtMost) || layout.probe_interval != 0))
    layout.saved.push_back(kScratch);
  // Where the ABI's floats are narrower than the registers, a callee preserves none of them whole.
  if (layout.handler != 0 && layout.has_calls &&
      processor_.float_bytes > processor_.abi_float_bytes)
    std::ranges::copy_if(Tables().convention.callee_saved, std::back_inserter(layout.saved),
                         IsFloat);
  // A handler that makes a call is told to save even the registers that this processor lacks.
  if (processor_.float_bytes == 0) std::erase_if(layout.saved, IsFloat);
  // A walk of the stack expects ra and s0 first.
  std::ranges::sort(layout.saved, {}, [](PhysReg reg) {
    return std::tuple(reg != kReturnAddress, reg != kFramePointer, reg);
  });
  layout.saved.erase(std::ranges::unique(layout.saved).begin(), layout.saved.end());
  layout.size =
      AlignUp(layout.size + FrameWriter(processor_, layout).SavedDepth(), processor_.stack_align);
  layout.depth = layout.size;
}

void Frames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  if (layout.size == 0) return;
  const FrameWriter frame(processor_, layout);
  const int64_t first_step = frame.FirstStep();
  MoveStackPointer(-first_step, sink);
  frame.DescribeBase(kStackPointer, first_step, sink);
  frame.MoveSaved(/*restores=*/false, sink);
  if (layout.has_frame_pointer)
    sink.Add(ADDI, {Reg(kFramePointer), Reg(kStackPointer), Imm(first_step - frame.Room())});
  kProbes.Lower(layout, layout.size - first_step, first_step, sink);
  if (layout.has_frame_pointer || first_step != layout.size) frame.DescribeBody(sink);
}

void Frames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  const FrameWriter frame(processor_, layout);
  const int64_t first_step = frame.FirstStep();
  if (layout.has_dynamic_allocation) {
    sink.Add(ADDI, {Reg(kStackPointer), Reg(kFramePointer), Imm(frame.Room() - first_step)});
  } else {
    MoveStackPointer(layout.size - first_step, sink);
  }
  if (layout.has_frame_pointer || first_step != layout.size)
    frame.DescribeBase(kStackPointer, first_step, sink);
  frame.MoveSaved(/*restores=*/true, sink);
  MoveStackPointer(first_step, sink);
  if (first_step != 0) frame.DescribeBase(kStackPointer, 0, sink);
  layout.handler == 0 ? sink.Add(exit) : sink.Add(layout.handler == kMachineHandler ? MRET : SRET);
}

void Frames::ResumeFrame(const FrameLayout& layout, InstrSink& sink) const {
  FrameWriter(processor_, layout).DescribeBody(sink);
}

// The offset may be too large. The peephole deals with that, knowing which registers are free.
void Frames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                 InstrSink& sink) const {
  MachineFunction& function = sink.function();
  const absl::Span<Operand> address = function.operands(id).subspan(position);
  const FrameObject& object = function.frame.objects[address[kBase].frame()];
  const bool is_callers = object.kind == FrameObject::Kind::kIncomingArgument;
  address[kBase] = Reg(layout.has_dynamic_allocation ? kFramePointer : kStackPointer);
  address[kDisplacement].imm += object.offset + (is_callers ? layout.size : 0);
  if (layout.has_dynamic_allocation)
    address[kDisplacement].imm -= layout.size - FrameWriter(processor_, layout).Room();
}

}  // namespace chaindag::riscv
