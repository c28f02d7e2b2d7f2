#include "frame/frame_lowering.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "frame/shrink_wrapping.h"
#include "place/placement.h"

namespace chaindag {
namespace {

// What an address may add to a frame object must still fit a signed 32-bit displacement.
constexpr int64_t kMaxFrameSize = (int64_t{3} << 29) - (1 << 16);

void Pin(MachineFunction& function, absl::Span<const InstrId> instrs) {
  for (const InstrId id : instrs) function.instr(id).pinned = true;
}

}  // namespace

FrameLowering::FrameLowering(MachineFunction& function, const FrameHooks& hooks)
    : function_(function), hooks_(hooks) {
  const Target& target = function.target();
  for (const Pattern* call : target.PatternsFor(Opcode::kCall, Type()))
    clobbered_by_calls_ |= target.instr(call->emit.back().opcode).defs;
}

bool FrameLowering::NeedsFramePointer() const {
  const Frame& frame = function_.frame;
  return frame.needs_frame_pointer || frame.has_dynamic_allocation ||
         frame.outgoing_align > function_.target().convention().stack_align;
}

bool FrameLowering::NeedsBasePointer() const {
  return function_.frame.needs_frame_pointer && function_.frame.has_dynamic_allocation &&
         hooks_.BasePointer() != PhysReg::kNone;
}

UnitMask FrameLowering::ReservedUnits() const {
  const Target& target = function_.target();
  return (NeedsFramePointer() ? target.units(hooks_.FramePointer()) : 0) |
         (NeedsBasePointer() ? target.units(hooks_.BasePointer()) : 0);
}

int64_t FrameLowering::frame_size() const { return hooks_.FrameSize(layout_, function_.target()); }

void FrameLowering::Survey() {
  objects_.clear();
  users_.clear();
  UnitMask written = 0;
  for (const BlockId block : function_.layout) {
    const size_t known = objects_.size();
    for (const InstrId id : function_.block(block).instrs) {
      written |= function_.Writes(id);
      layout_.code_size += DeclaredSize(function_, id);
      layout_.has_calls |= function_.desc(id).is_call;
      for (const Operand& operand : function_.operands(id)) {
        if (operand.kind == Operand::Kind::kFrame) objects_.push_back(operand.frame());
      }
    }
    if (objects_.size() != known) users_.push_back(block);
  }
  // Assembly that clobbers the stack pointer may push and call. It puts the pointer back.
  const UnitMask stack = function_.target().units(function_.target().properties().stack_pointer);
  for (const InlineAsm& block : function_.asm_blocks)
    layout_.has_calls |= (block.clobbers & stack) != 0;
  layout_.written = written;
  written &= ~ReservedUnits();
  if (function_.frame.callee_saved) written &= *function_.frame.callee_saved;
  for (const PhysReg reg : function_.target().convention().callee_saved) {
    if ((written & function_.target().units(reg)) != 0) layout_.saved.push_back(reg);
  }
  if (layout_.handler != 0 || function_.frame.callee_saved)
    SaveOthers(written & ~function_.target().callee_saved_units());
}

// Where registers overlap, the widest is saved.
void FrameLowering::SaveOthers(UnitMask unsaved) {
  const Target& target = function_.target();
  std::vector<const RegisterClassDesc*> classes;
  for (const RegisterClassDesc& desc : target.tables().classes) classes.push_back(&desc);
  std::ranges::sort(classes, {}, [](const RegisterClassDesc* desc) {
    return std::pair(-int64_t{desc->spill_size}, desc);
  });
  for (const RegisterClassDesc* desc : classes) {
    for (const PhysReg reg : desc->registers) {
      if ((unsaved & target.units(reg)) == 0) continue;
      layout_.saved.push_back(reg);
      unsaved &= ~target.units(reg);
    }
  }
}

// A debugger may set a local that no instruction refers to.
void FrameLowering::AddAllLocals() {
  for (const FrameId id : function_.frame.objects.ids()) {
    const FrameObject::Kind kind = function_.frame.objects[id].kind;
    if (kind == FrameObject::Kind::kLocal || kind == FrameObject::Kind::kArray)
      objects_.push_back(id);
  }
}

// The objects with the most accesses for their size go nearest the stack pointer, where offsets are
// short. Under a stack protector arrays come next and the canary last, so that an overflow meets
// nothing else.
void FrameLowering::PlaceObjects() {
  Frame& frame = function_.frame;
  accesses_.assign(frame.objects.size(), 0);
  std::erase_if(objects_, [&](FrameId id) { return accesses_[id]++ != 0; });
  std::ranges::sort(objects_, {}, [&](FrameId id) {
    const FrameObject& object = frame.objects[id];
    // Rounding keeps objects of one alignment together, and so the padding small.
    const int rarity =
        std::bit_width(static_cast<uint64_t>(object.size)) - std::bit_width(accesses_[id]);
    return std::tuple(std::max(object.kind, FrameObject::Kind::kSpill), rarity, object.size, id);
  });
  layout_.size = frame.outgoing_size;
  layout_.align = frame.outgoing_align;
  for (const FrameId id : objects_) {
    FrameObject& object = frame.objects[id];
    if (object.kind == FrameObject::Kind::kIncomingArgument) {
      layout_.reads_stack_arguments = true;
      layout_.argument_room = std::max(layout_.argument_room, -object.offset);
      continue;
    }
    object.offset = AlignUp(layout_.size, object.align);
    layout_.size = object.offset + object.size;
    layout_.align = std::max(layout_.align, object.align);
  }
}

void FrameLowering::ResolveAddresses(MachineBlock& block) {
  rewritten_.clear();
  InstrSink sink(function_, rewritten_);
  for (const InstrId id : block.instrs) {
    for (unsigned position = 0; position < function_.instr(id).num_operands; ++position) {
      if (function_.operands(id)[position].kind != Operand::Kind::kFrame) continue;
      const size_t first_new = function_.num_instrs();
      hooks_.ResolveFrameAddress(layout_, id, position, sink);
      function_.InheritOrigin(first_new, id);
    }
    sink.Add(id);
  }
  block.instrs = rewritten_;
}

absl::Status FrameLowering::LayOut(const FrameTables& tables, const FunctionOptions& options) {
  const bool naked = options.naked;
  const uint32_t probe_interval = options.probe_interval;
  prologue_block_ = function_.layout[0];
  if (probe_interval != 0 && !hooks_.ProbesStack())
    return absl::UnimplementedError("unsupported: stack probes (probe-stack) on this machine");
  layout_.saved.clear();
  layout_ = {.saved = std::move(layout_.saved),
             .has_frame_pointer = NeedsFramePointer(),
             .has_dynamic_allocation = function_.frame.has_dynamic_allocation,
             .has_base_pointer = NeedsBasePointer(),
             .unwind_tables = tables.call_frame_information,
             .unwind_entry = tables.entry == FrameTables::Entry::kUnwinds,
             .handler = function_.frame.handler,
             .probe_interval = probe_interval};
  Survey();
  layout_.may_use_red_zone = !options.no_red_zone && !layout_.has_calls && layout_.handler == 0 &&
                             !layout_.has_dynamic_allocation && function_.asm_blocks.empty();
  const bool realigns =
      function_.frame.outgoing_align > function_.target().convention().stack_align;
  if ((layout_.has_dynamic_allocation || realigns) && (layout_.written & ReservedUnits()) != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        function_.asm_blocks.empty() ? "a call, or an instruction's Defs," : "inline assembly",
        " overwrites the ", layout_.has_base_pointer ? "frame or base" : "frame",
        " pointer, which ", realigns ? "an over-aligned argument" : "a dynamic allocation",
        " needs"));
  }
  if (!function_.is_optimized && !naked) AddAllLocals();
  PlaceObjects();
  if (naked) {
    if (layout_.size != 0 || layout_.argument_room != 0)
      return absl::InvalidArgumentError("a naked function has no frame, but this one needs one");
    layout_ = {};
  } else {
    hooks_.Complete(layout_);
  }
  const int64_t limit =
      std::min<uint64_t>(kMaxFrameSize, LowBits(function_.target().pointer_type().bits() - 1));
  if (layout_.size > limit) {
    return absl::InvalidArgumentError(
        absl::StrCat("the stack frame has ", layout_.size, " bytes, and the limit is ", limit));
  }

  const size_t first = function_.num_instrs();
  for (const BlockId id : users_) ResolveAddresses(function_.block(id));
  added_ = {InstrId(first), InstrId(function_.num_instrs())};
  return absl::OkStatus();
}

UnitMask FrameLowering::SavedUnits() const {
  UnitMask units = 0;
  for (const PhysReg reg : layout_.saved) units |= function_.target().units(reg);
  return units;
}

void FrameLowering::ShrinkWrap() {
  const Frame& frame = function_.frame;
  if (function_.layout.size() == 1 || (layout_.saved.empty() && layout_.size == 0) ||
      layout_.handler != 0 || layout_.argument_room != 0 || layout_.has_dynamic_allocation ||
      frame.callee_saved || frame.has_call_that_returns_twice || !hooks_.CanShrinkWrap(layout_)) {
    return;
  }
  const Target& target = function_.target();
  const UnitMask fixed = target.units(target.properties().stack_pointer) | ReservedUnits() |
                         (SavedUnits() & (clobbered_by_calls_ | ~target.callee_saved_units()));
  absl::InlinedVector<PhysReg, 16> movable;
  for (const PhysReg reg : layout_.saved) {
    if ((target.units(reg) & fixed) == 0) movable.push_back(reg);
  }
  const auto scratch = [&] {
    rewritten_.clear();
    InstrSink sink(function_, rewritten_);
    hooks_.EmitPrologue(layout_, sink);
    UnitMask written = 0;
    for (const InstrId id : rewritten_) written |= function_.Writes(id);
    return written & ~fixed & ~SavedUnits();
  };
  if (const BlockId block = chaindag::ShrinkWrap(function_, {movable, fixed, scratch}))
    prologue_block_ = block;
}

// A peephole may have taken a saved register for its own use.
bool FrameLowering::StaysShrinkWrapped() const {
  const UnitMask saved = SavedUnits();
  for (auto block = function_.layout.begin(); *block != prologue_block_; ++block) {
    for (const InstrId id : function_.block(*block).instrs) {
      if (!function_.IsExit(id) && (function_.Writes(id) & saved) != 0) return false;
    }
  }
  return true;
}

void FrameLowering::AddPrologueAndEpilogues() {
  if (prologue_block_ != function_.layout[0] && !StaysShrinkWrapped()) {
    prologue_block_ = function_.layout[0];
    for (const BlockId id : function_.layout) function_.block(id).starts_without_frame = false;
  }
  rewritten_.clear();
  InstrSink sink(function_, rewritten_);
  hooks_.EmitPrologue(layout_, sink);
  Pin(function_, rewritten_);
  std::vector<InstrId>& entry = function_.block(prologue_block_).instrs;
  entry.insert(entry.begin(), rewritten_.begin(), rewritten_.end());

  for (const BlockId id : function_.layout) {
    std::vector<InstrId>& instrs = function_.block(id).instrs;
    const InstrId exit = instrs.back();
    if (!function_.IsExit(exit) || function_.block(id).starts_without_frame) continue;
    instrs.pop_back();
    const size_t body_size = instrs.size();
    const size_t first_new = function_.num_instrs();
    InstrSink tail(function_, instrs);
    hooks_.EmitEpilogue(layout_, exit, tail);
    function_.InheritOrigin(first_new, exit);
    Pin(function_, absl::MakeConstSpan(instrs).subspan(body_size));
  }
}

void FrameLowering::AddEntryCall(MachineOpcode call, SymbolId profiler) {
  const InstrId id = function_.AddInstr(call, {Operand::Symbol(profiler)});
  Pin(function_, {id});
  std::vector<InstrId>& entry = function_.block(function_.layout[0]).instrs;
  entry.insert(entry.begin(), id);
}

void FrameLowering::ResumeAfterEpilogues() {
  bool follows_epilogue = false;
  for (const BlockId id : function_.layout) {
    std::vector<InstrId>& instrs = function_.block(id).instrs;
    if (std::exchange(follows_epilogue, function_.IsExit(instrs.back())) &&
        !function_.block(id).starts_without_frame) {
      rewritten_.clear();
      InstrSink sink(function_, rewritten_);
      hooks_.ResumeFrame(layout_, sink);
      Pin(function_, rewritten_);
      instrs.insert(instrs.begin(), rewritten_.begin(), rewritten_.end());
    }
  }
}

}  // namespace chaindag
