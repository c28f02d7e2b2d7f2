// The half of the tracer that reads one block's instructions.

#include <algorithm>

#include "chaindag/dag/status.h"
#include "chaindag/machine/print.h"
#include "tracer.h"

namespace chaindag::check {

std::string Tracer::Quoted(InstrId instr) const {
  return absl::StrCat("`", PrintInstr(*function_, instr), "`");
}

absl::Status Tracer::Gather() {
  events_.clear();
  unplaced_ = 0;
  if (!unplaced_under_.empty()) unplaced_under_.clear();
  size_t bundled = 0;
  bool has_branched = false;
  for (const InstrId id : function_->block(block_).instrs) {
    const Instr& instr = function_->instr(id);
    if (instr.bundle_size != 0) {
      bundled = instr.bundle_size;
      continue;
    }
    if (instr.memory[0]) {
      CHAINDAG_RETURN_IF_ERROR(Gather(id, bundled != 0, has_branched));
    }
    if (declared_[instr.opcode].divides && !instr.predicate) events_.push_back({.instr = id});
    bundled -= bundled != 0 ? 1 : 0;
    // A jump to a label only leaps over a literal pool.
    has_branched = instr.opcode != kLabel && (has_branched || function_->desc(id).is_terminator);
  }
  return absl::OkStatus();
}

absl::Status Tracer::Gather(InstrId instr, bool is_bundled, bool is_late) {
  const std::optional<Cond> predicate = function_->PredicateOf(instr);
  Guard guard;
  for (const Operand& operand : function_->operands(instr)) {
    if (predicate && operand.is_virtual() && !operand.is_def && function_->IsFlags(operand.vreg()))
      guard = {operand.vreg(), *predicate};
  }
  const auto add = [&](MemOperandId id) {
    if (!program_.Knows(id)) return absl::OkStatus();
    if (is_late) return Fault(program_.Name(id), " comes after the branch that ends its block");
    if (program_[id].is_required && (predicate || is_bundled) && !guard.flags)
      return Fault(program_.Name(id), " has become conditional in ", Quoted(instr));
    return AddEvent(id, instr, guard);
  };
  for (const MemOperandId id : function_->instr(instr).memory) {
    if (!id) continue;
    if (program_.Knows(id)) CHAINDAG_RETURN_IF_ERROR(CheckInstr(id, instr));
    for (const MergedAccess& merge : merges_.PartsOf(id)) CHAINDAG_RETURN_IF_ERROR(add(merge.part));
    CHAINDAG_RETURN_IF_ERROR(add(id));
  }
  return absl::OkStatus();
}

absl::Status Tracer::AddEvent(OperationId id, InstrId instr, Guard guard) {
  const Operation& operation = program_[id];
  if (std::exchange(performed_[id], stamp_) == stamp_ && operation.is_required) {
    const auto first = std::ranges::find(events_, id, &Event::id);
    return Fault(program_.Name(id), " happens twice: in ", Quoted(first->instr), " and in ",
                 Quoted(instr));
  }
  InputBlock& home = inputs_[operation.block];
  if (std::exchange(home.gathered, stamp_) != stamp_) home.first_event = kEnd;
  events_.push_back({id, instr, guard, std::exchange(home.first_event, events_.size())});
  ++unplaced_;
  if (guard.flags) ++unplaced_under_[{guard.flags, guard.cond}];
  return absl::OkStatus();
}

// Whether the instruction is one that can perform the operation.
absl::Status Tracer::CheckInstr(OperationId id, InstrId instr) const {
  const Operation& operation = program_[id];
  if (!operation.is_required) return absl::OkStatus();
  const MachineOpcode opcode = function_->instr(instr).opcode;
  const InstrDesc& desc = function_->desc(instr);
  const DeclaredAccess& declared = declared_[opcode];
  const auto bad = [&](const auto&... parts) {
    return Fault(program_.Name(id), " has become ", Quoted(instr), ", which ", parts...);
  };
  const bool is_access = operation.effects.kind == MemOperand::Kind::kAccess;
  // A back end's own expansion, such as that of a far store, may take its address in any form.
  const bool may_access = declared.is_known() || declared.has_address ||
                          (opcode >= kNumPseudos && !declared.is_selected);
  const bool fits = operation.opcode == Opcode::kInlineAsm ? opcode == kInlineAsm
                    : operation.opcode == Opcode::kCall    ? desc.is_call
                    : operation.opcode == Opcode::kMarker  ? true
                    : operation.is_guarded()               ? may_access
                                                           : opcode >= kNumPseudos;
  if (!fits) return bad(is_access ? "makes no access" : "cannot perform it");
  if (!operation.is_guarded()) return absl::OkStatus();

  if (desc.repeats_access) return bad("makes its access twice");
  const MemOperand& wanted = operation.effects;
  const MemOperand& shown = function_->mem_operands[id];
  if (shown.size != wanted.size) return bad("is ", shown.size, " bytes wide");
  if (shown.is_volatile != wanted.is_volatile || shown.ordering != wanted.ordering)
    return bad("has another ordering");
  // An instruction that no pattern selects declares nothing.
  if (!declared.is_known()) return absl::OkStatus();
  for (const bool writes : {false, true}) {
    const uint32_t width = writes ? declared.written : declared.read;
    const auto does = [&](MemOperandId other) {
      if (!other) return false;
      return writes ? function_->mem_operands[other].writes : function_->mem_operands[other].reads;
    };
    const absl::string_view verb = writes ? "writes" : "reads";
    if (!does(id)) {
      if (width != 0 && std::ranges::none_of(function_->instr(instr).memory, does))
        return bad("also ", verb);
    } else if (width == DeclaredAccess::kAmbiguous) {
      return bad(verb, " a different width in each of its patterns");
    } else if (width != wanted.size) {
      return bad(verb, " ", width, width == 1 ? " byte" : " bytes");
    }
  }
  return absl::OkStatus();
}

// A division only ever has to follow other operations. So if any way of naming the divisions is
// legal, it is legal to take them as the earliest of the input's, in order.
absl::Status Tracer::CheckOrder() {
  if (events_.size() < 2) return absl::OkStatus();
  sequence_.BeginBlock(function_);
  auto division = divisions_.begin();
  for (const Event& event : events_) {
    if (event.id) {
      CHAINDAG_RETURN_IF_ERROR(sequence_.Add(event.id, event.step, event.guard));
    } else if (division != divisions_.end()) {
      CHAINDAG_RETURN_IF_ERROR(sequence_.Add(division->first, division->second));
      ++division;
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag::check
