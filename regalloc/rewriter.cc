#include "rewriter.h"

#include <algorithm>
#include <bit>
#include <queue>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

void MakePhysical(Operand& operand, PhysReg reg) {
  operand.kind = Operand::Kind::kPhysical;
  operand.id = static_cast<uint32_t>(reg);
}

}  // namespace

void Rewriter::Rewrite(const Assigner& assigner) {
  const Assignment& assignment = *(assignment_ = &assigner.assignment());
  spares_.clear();
  SetRegisters();
  transfers_.clear();
  is_dirty_.assign(assignment.pieces.size(), false);
  std::ranges::sort(stays_, {},
                    [](const Stay& stay) { return std::pair(stay.vreg, stay.segment.start); });
  for (size_t first = 0, last = 0; first < stays_.size(); first = last) {
    while (last < stays_.size() && stays_[last].vreg == stays_[first].vreg) ++last;
    PlanTransfers({&stays_[first], last - first});
  }
  std::ranges::sort(transfers_, {}, [](const Transfer& each) {
    return std::tuple(each.position, each.phase, each.vreg);
  });
  folded_ = assignment.folded_uses;
  std::ranges::sort(folded_, {},
                    [](const Assignment::FoldedUse& each) { return each.use.position; });
  AssignSlots();

  // Writes each block again, merging in the transfers and the folded uses by position.
  absl::Span<Transfer> transfers = absl::MakeSpan(transfers_);
  auto folded = folded_.begin();
  for (uint32_t position = 0; position < ranges_.num_positions(); ++position) {
    const InstrId id = ranges_.instr(position);
    if (!id) {
      out_ = &function_.block(function_.layout[ranges_.BlockAt(position)]).instrs;
      out_->clear();
      continue;
    }
    size_t count = 0;
    while (count < transfers.size() && transfers[count].position == position) ++count;
    if (count != 0) EmitTransfers(transfers.first(count));
    transfers.remove_prefix(count);
    if (folded != folded_.end() && folded->use.position == position) {
      EmitFolded(id, *folded++);
    } else if (!ranges_.IsCopyToItself(id) || function_.operands(id)[0].imm != 0) {
      // A copy to itself is kept only if the checker has left a note on it.
      out_->push_back(id);
    }
    if (function_.instr(id).opcode == kCopy && function_.instr(id).num_operands > 2) {
      const PhysReg part = function_.PartOf(function_.operands(id)[3]);
      spares_[id] = assigner.FreeAt(target_.ClassFor(part), position);
    }
  }
}

// Also lists the stays, for those values that were split. The others never change place.
void Rewriter::SetRegisters() {
  stays_.clear();
  only_registers_.assign(function_.num_vregs(), PhysReg::kNone);
  for (const PieceId id : assignment_->pieces.ids()) {
    const Piece& piece = assignment_->pieces[id];
    if (piece.reg == PhysReg::kNone) continue;
    if (!assignment_->is_split[piece.vreg]) {
      only_registers_[piece.vreg] = piece.reg;
      continue;
    }
    for (const RegisterUse& use : assignment_->UsesOf(piece)) {
      for (Operand& operand : function_.operands(ranges_.instr(use.position))) {
        if (operand.is_virtual() && operand.vreg() == piece.vreg) MakePhysical(operand, piece.reg);
      }
    }
    for (const Segment& segment : assignment_->SegmentsOf(piece))
      stays_.push_back({piece.vreg, segment, id});
  }
  for (const LiveRanges::Mention& mention : ranges_.mentions()) {
    const PhysReg reg = only_registers_[mention.reg];
    if (reg != PhysReg::kNone) MakePhysical(*mention.operand, reg);
  }
}

// The stays are those of one value, in order. Where one starts while the value is already live, the
// value comes from the stay before if the two touch, and otherwise from the slot.
void Rewriter::PlanTransfers(absl::Span<const Stay> stays) {
  const VReg vreg = stays[0].vreg;
  const absl::Span<const Segment> live = ranges_.segments(vreg);
  const auto reg_of = [&](const Stay& stay) { return assignment_->pieces[stay.piece].reg; };
  // Whether the value goes on from the slot before into this one, within a block.
  const auto flows_into = [&](Slot slot) {
    return Covers(live, slot) && ranges_.instr(PositionOf(slot)) && Covers(live, slot - 1);
  };
  moves_.clear();
  exits_.clear();
  for (size_t i = 0; i < stays.size(); ++i) {
    const auto [start, end, value] = stays[i].segment;
    if (start == ReadSlot(PositionOf(start)) && flows_into(start)) {
      if (i == 0 || stays[i - 1].segment.end != start) {
        transfers_.push_back(
            {PositionOf(start), Transfer::Phase::kReload, vreg, PhysReg::kNone, reg_of(stays[i])});
      } else {
        moves_.emplace_back(stays[i - 1].piece, stays[i].piece);
        transfers_.push_back({PositionOf(start), Transfer::Phase::kMove, vreg, reg_of(stays[i - 1]),
                              reg_of(stays[i])});
      }
    }
    if ((i + 1 == stays.size() || stays[i + 1].segment.start != end) && flows_into(end))
      exits_.push_back(&stays[i]);
  }
  // A constant is computed again instead of being reloaded, so it is never stored.
  if (!assignment_->constants[vreg]) PlanSpills(stays);
}

// The slot must be up to date whenever the value is in no register. There are two ways to see to
// that: store after every write, or store at the end of each stay whose register is newer than the
// slot. This takes whichever runs less often.
void Rewriter::PlanSpills(absl::Span<const Stay> stays) {
  const VReg vreg = stays[0].vreg;
  const auto for_each_write = [&](auto visit) {
    for (const Stay& stay : stays) {
      const Piece& piece = assignment_->pieces[stay.piece];
      // A piece has a stay for each segment. Only the first lists its uses.
      if (stay.segment.start != assignment_->SegmentsOf(piece)[0].start) continue;
      const absl::Span<const RegisterUse> uses = assignment_->UsesOf(piece);
      for (size_t i = 0; i < uses.size(); ++i) {
        // The next instruction may change the value at once, as after the copy for a tied input.
        const bool is_passing = i + 1 < uses.size() && uses[i + 1].writes && uses[i + 1].reads &&
                                uses[i + 1].position == uses[i].position + 1;
        if (uses[i].writes && !is_passing) visit(stay.piece, uses[i].position);
      }
    }
  };
  float at_writes = 0;
  for_each_write([&](PieceId piece, uint32_t position) {
    is_dirty_[piece] = true;
    at_writes += ranges_.FrequencyAt(position);
  });
  // A move passes a value that has not been stored on to the next piece.
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [from, to] : moves_) {
      if (is_dirty_[from] && !is_dirty_[to]) is_dirty_[to] = changed = true;
    }
  }
  std::erase_if(exits_, [&](const Stay* stay) { return !is_dirty_[stay->piece]; });
  float at_exits = 0;
  for (const Stay* stay : exits_) at_exits += ranges_.FrequencyAt(PositionOf(stay->segment.end));

  if (at_writes <= at_exits) {
    for_each_write([&](PieceId piece, uint32_t position) {
      transfers_.push_back({position + 1, Transfer::Phase::kSpill, vreg,
                            assignment_->pieces[piece].reg, PhysReg::kNone});
    });
    return;
  }
  for (const Stay* stay : exits_) {
    const Slot end = stay->segment.end;
    const bool after_read = end == WriteSlot(PositionOf(end));
    transfers_.push_back({PositionOf(end),
                          after_read ? Transfer::Phase::kLateSpill : Transfer::Phase::kSpill, vreg,
                          assignment_->pieces[stay->piece].reg, PhysReg::kNone});
  }
}

// Values of one size share a slot where one's whole range ends before the other's begins.
void Rewriter::AssignSlots() {
  slots_.assign(function_.num_vregs(), FrameId());
  // After longjmp, a value is read again though its range seems to have ended.
  if (function_.frame.has_call_that_returns_twice) return;
  on_stack_.clear();
  for (const Transfer& transfer : transfers_) {
    if (transfer.phase != Transfer::Phase::kMove) on_stack_.push_back(transfer.vreg);
  }
  for (const Assignment::FoldedUse& folded : folded_) on_stack_.push_back(folded.vreg);
  const auto size_of = [&](VReg vreg) {
    return target_.reg_class(function_.vreg_classes[vreg]).spill_size;
  };
  std::ranges::sort(on_stack_, {}, [&](VReg vreg) {
    return std::tuple(size_of(vreg), ranges_.segments(vreg)[0].start, vreg);
  });
  // The slots of the current size, with the one that becomes free first on top.
  using InUse = std::pair<Slot, FrameId>;
  std::priority_queue<InUse, std::vector<InUse>, std::greater<>> in_use;
  for (const VReg vreg : on_stack_) {
    if (slots_[vreg] || assignment_->constants[vreg] || ranges_.IsParked(vreg)) continue;
    if (!in_use.empty() && function_.frame.objects[in_use.top().second].size != size_of(vreg))
      in_use = {};
    if (!in_use.empty() && in_use.top().first < ranges_.segments(vreg)[0].start) {
      slots_[vreg] = in_use.top().second;
      in_use.pop();
    }
    in_use.emplace(ranges_.segments(vreg).back().end, SlotOf(vreg));
  }
}

FrameId Rewriter::AddSlot(ClassId reg_class) {
  const uint32_t size = target_.reg_class(reg_class).spill_size;
  return function_.frame.objects.Add({.kind = FrameObject::Kind::kSpill,
                                      .align = std::min(size, target_.convention().stack_align),
                                      .size = size});
}

FrameId Rewriter::SlotOf(VReg vreg) {
  if (!slots_[vreg]) slots_[vreg] = AddSlot(function_.vreg_classes[vreg]);
  return slots_[vreg];
}

void Rewriter::EmitSpill(VReg vreg, PhysReg from) {
  if (assignment_->constants[vreg]) return;
  ++counters_.spills;
  const Operand reg_class = Operand::Immediate(static_cast<int64_t>(function_.vreg_classes[vreg]));
  out_->push_back(
      function_.AddInstr(kSpill, {Operand::Use(from), Operand::Frame(SlotOf(vreg)), reg_class}));
}

void Rewriter::EmitReload(VReg vreg, PhysReg to) {
  if (const InstrId constant = assignment_->constants[vreg]) {
    ++counters_.rematerialized;
    out_->push_back(function_.Clone(constant));
    MakePhysical(function_.operands(out_->back())[0], to);
    return;
  }
  ++counters_.reloads;
  const Operand reg_class = Operand::Immediate(static_cast<int64_t>(function_.vreg_classes[vreg]));
  out_->push_back(
      function_.AddInstr(kReload, {Operand::Def(to), Operand::Frame(SlotOf(vreg)), reg_class}));
}

// A move waits while another still reads its destination. A cycle is broken through the stack, so
// no spare register is ever needed.
void Rewriter::EmitTransfers(absl::Span<Transfer> transfers) {
  using Phase = Transfer::Phase;
  absl::InlinedVector<Transfer*, 8> moves;
  for (Transfer& transfer : transfers) {
    if (transfer.phase == Phase::kSpill) EmitSpill(transfer.vreg, transfer.from);
    if (transfer.phase == Phase::kMove && transfer.from != transfer.to) moves.push_back(&transfer);
  }
  while (!moves.empty()) {
    auto* next = absl::c_find_if(moves, [&](const Transfer* move) {
      return absl::c_none_of(moves, [&](const Transfer* other) {
        return other != move && (target_.units(other->from) & target_.units(move->to)) != 0;
      });
    });
    if (next != moves.end()) {
      out_->push_back(
          function_.AddInstr(kCopy, {Operand::Def((*next)->to), Operand::Use((*next)->from)}));
    } else {
      next = moves.begin();
      EmitSpill((*next)->vreg, (*next)->from);
      (*next)->phase = Phase::kReload;
    }
    moves.erase(next);
  }
  for (const Transfer& transfer : transfers) {
    if (transfer.phase == Phase::kReload) EmitReload(transfer.vreg, transfer.to);
    if (transfer.phase == Phase::kLateSpill) EmitSpill(transfer.vreg, transfer.from);
  }
}

// For an instruction that works on a value while that is in no register:
//
//     r1 = COPY v           r1 = RELOAD slot
//     r1 = ADD r1, v        r1 = ADD r1, [slot]
void Rewriter::EmitFolded(InstrId id, const Assignment::FoldedUse& folded) {
  const VReg vreg = folded.vreg;
  OperandList operands(function_.operands(id).begin(), function_.operands(id).end());
  if (function_.instr(id).opcode == kCopy) {
    return folded.use.writes ? EmitSpill(vreg, operands[1].phys())
                             : EmitReload(vreg, operands[0].phys());
  }
  // It defines a constant that is computed again at each use, so it is dropped.
  if (folded.use.writes) return;
  ++counters_.folded_reloads;
  auto* operand = absl::c_find_if(
      operands, [&](const Operand& each) { return each.is_virtual() && each.vreg() == vreg; });
  const FoldDesc& fold = *target_.FoldOf(function_.instr(id).opcode, operand - operands.begin());
  const FrameId slot = SlotOf(vreg);
  // An instruction that reads less than the slot holds wants the low bytes.
  const int64_t offset =
      target_.properties().big_endian ? function_.frame.objects[slot].size - fold.bytes : 0;
  operand->kind = Operand::Kind::kFrame;
  operand->id = slot.index();
  operands.insert(operand + 1, {Operand(), Operand::Immediate(offset)});
  out_->push_back(AddSlotAccess(function_.Replace(id, fold.memory_form, operands), slot, false));
}

InstrId Rewriter::AddSlotAccess(InstrId id, FrameId slot, bool writes) {
  const FrameObject& object = function_.frame.objects[slot];
  Instr& instr = function_.instr(id);
  auto* const unused = std::ranges::find(instr.memory, MemOperandId());
  // With no room to describe the access, the instruction must stay where it is.
  if (unused == instr.memory.end()) {
    instr.pinned = true;
    return id;
  }
  *unused = function_.mem_operands.Add(
      {.reads = !writes,
       .writes = writes,
       .log2_align = static_cast<uint8_t>(std::countr_zero(object.align)),
       .size = static_cast<uint32_t>(object.size),
       .base = MemOperand::kObjectStart,
       .object = {MemObject::Kind::kFrame, slot.index()}});
  return id;
}

// Adds the real instructions for `id`, if it does anything.
void Rewriter::Expand(InstrId id) {
  const absl::Span<Operand> operands = function_.operands(id);
  for (Operand& operand : operands) {
    // Clears the notes of the allocator's checker, and names sub-registers directly.
    if (operand.is_register() || operand.kind == Operand::Kind::kFrame) operand.imm = 0;
    if (!operand.is_physical() || operand.sub_reg == 0) continue;
    operand.id = static_cast<uint32_t>(
        target_.SubRegister(operand.phys(), std::exchange(operand.sub_reg, 0)));
  }
  Instr& instr = function_.instr(id);
  if (instr.opcode >= kNumPseudos) return out_->push_back(id);
  if (instr.opcode == kCopy && operands.size() > 2) return ExpandParallelCopy(id);
  if (instr.opcode == kImplicitDef || ranges_.IsCopyToItself(id)) return;
  if (instr.opcode == kCopy) {
    ++counters_.copies;
    // One side may be the stack pointer, which is in no class.
    const ClassId reg_class =
        std::min(target_.ClassFor(operands[0].phys()), target_.ClassFor(operands[1].phys()));
    instr.opcode = target_.reg_class(reg_class).copy;
  } else if (instr.opcode == kSpill || instr.opcode == kReload) {
    const RegisterClassDesc& desc = target_.reg_class(static_cast<ClassId>(operands[2].imm));
    const bool writes = instr.opcode == kSpill;
    const FrameId slot = operands[1].frame();
    const InstrId access =
        function_.AddInstr(writes ? desc.store : desc.load,
                           {operands[0], operands[1], Operand(), Operand::Immediate(0)});
    id = AddSlotAccess(access, slot, writes);
  }
  out_->push_back(id);
}

// Two registers that change places go through a spare one, or else through the stack.
void Rewriter::ExpandParallelCopy(InstrId id) {
  const absl::Span<const Operand> operands = function_.operands(id);
  std::array<Operand, 2> first = {operands[0], operands[1]};
  std::array<Operand, 2> second = {operands[2], operands[3]};
  const auto add = [&](MachineOpcode opcode, absl::Span<const Operand> own) {
    Expand(function_.Replace(id, opcode, own));
  };
  if (first[0].phys() == second[1].phys()) std::swap(first, second);
  if (first[0].phys() != second[1].phys() || first[0].phys() == first[1].phys()) {
    add(kCopy, first);
    return add(kCopy, second);
  }
  if (const PhysReg spare = spares_[id]; spare != PhysReg::kNone) {
    add(kCopy, {Operand::Def(spare), second[1]});
    add(kCopy, first);
    return add(kCopy, {second[0], Operand::Use(spare)});
  }
  const ClassId reg_class = target_.ClassFor(second[1].phys());
  const Operand slot = Operand::Frame(AddSlot(reg_class));
  add(kSpill, {second[1], slot, Operand::Immediate(static_cast<int64_t>(reg_class))});
  add(kCopy, first);
  add(kReload, {second[0], slot, Operand::Immediate(static_cast<int64_t>(reg_class))});
}

void Rewriter::ExpandPseudos(bool has_notes) {
  const bool operands_are_final = !has_notes && !ranges_.names_parts();
  for (const BlockId block : function_.layout) {
    out_ = &function_.block(block).instrs;
    unexpanded_.assign(out_->begin(), out_->end());
    out_->clear();
    for (const InstrId id : unexpanded_) {
      const bool is_final = operands_are_final && function_.instr(id).opcode >= kNumPseudos;
      is_final ? out_->push_back(id) : Expand(id);
    }
  }
}

}  // namespace chaindag
