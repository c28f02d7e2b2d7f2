// After Complete, `size` covers the saved registers too, which lie at its top. The frame pointer
// keeps the value that the prologue gave the stack pointer, so offsets are the same from either.

#include "chaindag/codegen/standard_frames.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

bool TakesAnAddress(const InstrDesc& desc) {
  return desc.num_outputs == 1 && desc.operands.size() == 2 &&
         desc.operands[0].kind == OperandDesc::Kind::kRegister &&
         desc.operands[1].kind == OperandDesc::Kind::kAddress;
}

// With no register to spare, the machine must keep return addresses in a stack of their own.
bool MayHaveLinkRegister(const Target& target) {
  UnitMask spare = 0;
  for (const RegisterDesc& reg : target.tables().registers) spare |= reg.units;
  for (const RegisterClassDesc& desc : target.tables().classes) {
    for (const PhysReg member : desc.registers) spare &= ~target.units(member);
  }
  return (spare & ~target.units(target.properties().stack_pointer)) != 0;
}

}  // namespace

absl::Status StandardFrames::Check() const {
  const auto bad = [](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat("StandardFrames: ", words...));
  };
  const absl::Span<const InstrDesc> instructions = target_.tables().instructions;
  if (options_.load_address >= instructions.size() ||
      !TakesAnAddress(instructions[options_.load_address])) {
    return bad(
        "load_address must be an instruction whose operands are a register output and an "
        "AddressMode");
  }
  if (std::ranges::count(target_.convention().callee_saved, options_.frame_pointer) == 0) {
    return bad("frame_pointer must be one of the convention's CalleeSaved registers");
  }
  if (options_.handler_return != kNoOpcode &&
      (options_.handler_return >= instructions.size() ||
       !instructions[options_.handler_return].operands.empty() ||
       !instructions[options_.handler_return].is_terminator)) {
    return bad("handler_return must be an instruction with IsTerminator and no operands");
  }
  if (options_.return_address_size != 0 || options_.has_return_stack ||
      !MayHaveLinkRegister(target_))
    return absl::OkStatus();
  for (const InstrDesc& desc : instructions) {
    if (desc.is_call && !desc.is_exit && (desc.defs & target_.callee_saved_units()) == 0) {
      return bad("the return address of ", desc.name,
                 " would be lost; list the link register in its Defs and in CalleeSaved, or give "
                 "return_address_size or has_return_stack");
    }
  }
  return absl::OkStatus();
}

PhysReg StandardFrames::CarrierOf(PhysReg saved) const {
  if ((target_.units(saved) & target_.flags_units()) == 0) return PhysReg::kNone;
  const MachineOpcode save = target_.reg_class(target_.ClassFor(saved)).store;
  if (save == kNoOpcode) return PhysReg::kNone;
  return target_.reg_class(target_.instr(save).operands[0].reg_class).registers[0];
}

// A link register is in no class, and moves as a pointer does.
const RegisterClassDesc& StandardFrames::ClassOf(PhysReg saved) const {
  const PhysReg carrier = CarrierOf(saved);
  const ClassId own = target_.ClassFor(carrier != PhysReg::kNone ? carrier : saved);
  return target_.reg_class(own != ClassId::kNone ? own : target_.ClassFor(target_.pointer_type()));
}

void StandardFrames::Complete(FrameLayout& layout) const {
  if (layout.has_frame_pointer) layout.saved.push_back(options_.frame_pointer);
  for (const PhysReg reg : std::vector(layout.saved)) {
    if ((target_.units(reg) & target_.flags_units()) == 0) continue;
    const PhysReg carrier = CarrierOf(reg);
    if (carrier == PhysReg::kNone) {
      std::erase(layout.saved, reg);
    } else if (std::ranges::count(layout.saved, carrier) == 0) {
      layout.saved.push_back(carrier);
    }
  }
  // The largest come first and so lie highest, which leaves each of them aligned.
  std::ranges::sort(layout.saved, {},
                    [&](PhysReg reg) { return std::pair(-int64_t{ClassOf(reg).spill_size}, reg); });
  if (layout.size == 0 && layout.saved.empty() && !layout.has_calls) return;
  const int64_t align = target_.convention().stack_align;
  int64_t above = AlignUp(options_.return_address_size, align);
  for (const PhysReg reg : layout.saved) above += ClassOf(reg).spill_size;
  layout.size =
      AlignUp(layout.size + above, align) + layout.argument_room - options_.return_address_size;
}

void StandardFrames::SetRegister(PhysReg to, PhysReg from, int64_t offset, InstrSink& sink) const {
  if (to == from && offset == 0) return;
  sink.Add(options_.load_address,
           {Operand::Use(to), Operand::Use(from), Operand(), Operand::Immediate(offset)});
}

void StandardFrames::MoveSavedRegister(PhysReg reg, int64_t offset, bool restores,
                                       InstrSink& sink) const {
  const PhysReg carrier = CarrierOf(reg);
  if (carrier == PhysReg::kNone) {
    return sink.Add(restores ? ClassOf(reg).load : ClassOf(reg).store,
                    {Operand::Use(reg), Operand::Use(target_.properties().stack_pointer), Operand(),
                     Operand::Immediate(offset)});
  }
  const ClassId flags = target_.ClassFor(reg);
  if (!restores) {
    // A reader of flags names their writer, which here is the code that was interrupted.
    const VReg interrupted = sink.function().AddVReg(flags);
    sink.Add(sink.function().AddInstr(kImplicitDef, {Operand::Def(interrupted)}));
    sink.Add(target_.reg_class(flags).store,
             {Operand::Use(carrier), Operand::Use(interrupted).AsImplicit()});
  }
  MoveSavedRegister(carrier, offset, restores, sink);
  if (restores) sink.Add(target_.reg_class(flags).load, {Operand::Use(carrier)});
}

// Flags go through a register, so they are saved after the rest and restored before.
void StandardFrames::MoveSavedRegisters(const FrameLayout& layout, bool restores,
                                        InstrSink& sink) const {
  for (const bool moves_flags : {restores, !restores}) {
    int64_t offset = layout.size + options_.return_address_size - layout.argument_room -
                     AlignUp(options_.return_address_size, target_.convention().stack_align);
    for (const PhysReg reg : layout.saved) {
      offset -= ClassOf(reg).spill_size;
      if ((CarrierOf(reg) != PhysReg::kNone) == moves_flags)
        MoveSavedRegister(reg, offset, restores, sink);
    }
  }
}

void StandardFrames::EmitPrologue(const FrameLayout& layout, InstrSink& sink) const {
  const PhysReg stack_pointer = target_.properties().stack_pointer;
  SetRegister(stack_pointer, stack_pointer, -layout.size, sink);
  MoveSavedRegisters(layout, /*restores=*/false, sink);
  if (layout.has_frame_pointer) SetRegister(options_.frame_pointer, stack_pointer, 0, sink);
}

void StandardFrames::EmitEpilogue(const FrameLayout& layout, InstrId exit, InstrSink& sink) const {
  const PhysReg stack_pointer = target_.properties().stack_pointer;
  if (layout.has_dynamic_allocation) SetRegister(stack_pointer, options_.frame_pointer, 0, sink);
  MoveSavedRegisters(layout, /*restores=*/true, sink);
  SetRegister(stack_pointer, stack_pointer, layout.size, sink);
  if (layout.handler == 0 || options_.handler_return == kNoOpcode) return sink.Add(exit);
  sink.Add(options_.handler_return);
}

void StandardFrames::ResolveFrameAddress(const FrameLayout& layout, InstrId id, unsigned position,
                                         InstrSink& sink) const {
  const absl::Span<Operand> address = sink.function().operands(id).subspan(position);
  const FrameObject& object = sink.function().frame.objects[address[kBase].frame()];
  address[kBase] = Operand::Use(layout.has_frame_pointer ? options_.frame_pointer
                                                         : target_.properties().stack_pointer);
  address[kDisplacement].imm += object.offset;
  if (object.kind == FrameObject::Kind::kIncomingArgument)
    address[kDisplacement].imm += layout.size + options_.return_address_size;
}

}  // namespace chaindag
