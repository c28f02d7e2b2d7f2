#include "debug/value_places.h"

#include <algorithm>

namespace chaindag::debug {
namespace {

FrameId SpillSlotOf(const MachineFunction& function, const MemOperand& access) {
  const FrameId object(access.object.id);
  const bool is_spill = access.object.kind == MemObject::Kind::kFrame &&
                        function.frame.objects[object].kind == FrameObject::Kind::kSpill;
  return is_spill ? object : FrameId();
}

}  // namespace

ValuePlaces::ValuePlaces(const MachineFunction& function, const Definitions& definitions)
    : function_(function),
      target_(function.target()),
      definitions_(definitions),
      moves_(target_.tables().instructions.size(), Move::kNone) {
  const auto note = [&](MachineOpcode opcode, Move move) {
    for (; opcode != kNoOpcode; opcode = target_.instr(opcode).far_form) moves_[opcode] = move;
  };
  for (const RegisterClassDesc& desc : target_.tables().classes) {
    if (desc.is_flags) continue;
    note(desc.copy, Move::kCopy);
    note(desc.store, Move::kSpill);
    note(desc.load, Move::kReload);
  }
  for (const Pattern* pattern : target_.PatternsFor(Opcode::kZext, target_.pointer_type())) {
    if (pattern->match.size() == 2 && pattern->emit.size() == 1 &&
        pattern->emit[0].opcode >= kNumPseudos && target_.legal_integers().size() == 2 &&
        target_.instr(pattern->emit[0].opcode).operands.size() == 2) {
      note(pattern->emit[0].opcode, Move::kCopyLow);
    }
  }
}

void ValuePlaces::Solve() {
  contents_.assign(kMaxPhysRegs + function_.frame.objects.size(), {});
  owners_.assign(target_.num_units(), Place());
  occupied_.clear();
  places_.assign(definitions_.num_names(), {});
  may_be_cut_ = 0;
  for (const BlockId block : function_.layout) {
    for (const InstrId id : function_.block(block).instrs) {
      if (MayCut(id)) may_be_cut_ |= function_.Writes(id);
    }
  }
  at_start_ = SolveForward(function_, function_.layout, [&](BlockId block, const Facts& facts) {
    Load(block, facts);
    for (const InstrId id : function_.block(block).instrs) {
      Begin(id);
      End(id);
    }
    moved.clear();
    return Snapshot();
  });
}

// For size, a zero extension may stand for a copy whose upper half the code does not need.
bool ValuePlaces::MayCut(InstrId id) const {
  return function_.optimize_for_size && moves_[function_.instr(id).opcode] == Move::kCopyLow;
}

bool ValuePlaces::IsWide(NameId name) const {
  return definitions_.BytesOf(name) > target_.legal_integers()[0].bytes();
}

// ---- The state ----

void ValuePlaces::Clear(Place place) {
  Content& content = contents_[place.index()];
  if (!content.name) return;
  auto& places = places_[content.name];
  places.erase(std::ranges::find(places, place));
  contents_[occupied_.back().index()].rank = content.rank;
  occupied_[content.rank] = occupied_.back();
  occupied_.pop_back();
  moved.push_back(std::exchange(content.name, NameId()));
  if (!place.is_register()) return;
  for (const RegUnit unit : target_.unit_list(place.reg())) owners_[unit] = Place();
}

void ValuePlaces::Clear(const UnitMask& units) {
  for (const unsigned unit : units) Clear(owners_[unit]);
}

void ValuePlaces::Put(NameId name, Place place) {
  if (contents_[place.index()].name == name) return;
  Clear(place);
  if (place.is_register()) {
    for (const RegUnit unit : target_.unit_list(place.reg())) {
      Clear(owners_[unit]);
      owners_[unit] = place;
    }
  }
  contents_[place.index()] = {name, static_cast<uint32_t>(occupied_.size())};
  occupied_.push_back(place);
  places_[name].push_back(place);
  moved.push_back(name);
}

Facts ValuePlaces::Snapshot() const {
  Facts facts;
  facts.reserve(occupied_.size());
  for (const Place place : occupied_)
    facts.emplace_back(place.index(), contents_[place.index()].name.index());
  std::ranges::sort(facts);
  return facts;
}

// What stays is left alone, so that no variable moves needlessly.
void ValuePlaces::Load(BlockId block, const Facts& facts) {
  for (size_t rank = occupied_.size(); rank-- > 0;) {
    const Place place = occupied_[rank];
    const Fact fact(place.index(), contents_[place.index()].name.index());
    if (!std::ranges::binary_search(facts, fact)) Clear(place);
  }
  for (const auto& [place, name] : facts) Put(NameId(name), Place(place));
  for (const auto& [name, reg, slot] : definitions_.ArrivalsAt(block)) {
    if (slot || !IsWide(name) || (target_.units(reg) & may_be_cut_) == 0)
      Put(name, slot ? Place(slot) : Place(reg));
  }
}

void ValuePlaces::EnterBlock(BlockId block) { Load(block, at_start_[block]); }

// ---- Instructions ----

Place ValuePlaces::SlotOf(InstrId id) const {
  const MemOperandId memory = function_.instr(id).memory[0];
  const FrameId slot = memory ? SpillSlotOf(function_, function_.mem_operands[memory]) : FrameId();
  if (!slot) return {};
  // A pair of registers may take two instructions.
  const MachineOpcode opcode = function_.instr(id).opcode;
  const auto is_form_of = [&](MachineOpcode move) {
    return move != kNoOpcode && (move == opcode || target_.instr(move).far_form == opcode);
  };
  const auto moves_all = [&](const RegisterClassDesc& desc) {
    return desc.spill_size == function_.frame.objects[slot].size &&
           (is_form_of(desc.load) || is_form_of(desc.store));
  };
  return std::ranges::any_of(target_.tables().classes, moves_all) ? Place(slot) : Place();
}

void ValuePlaces::Begin(InstrId id) {
  const Instr& instr = function_.instr(id);
  carried_ = NameId();
  if (instr.bundle_size != 0) return;  // It only repeats what its members do.

  const absl::Span<const Operand> operands = function_.operands(id);
  const Move move = moves_[instr.opcode];
  if (move != Move::kNone && !instr.predicate && operands[0].is_physical()) {
    Place from = move >= Move::kSpill        ? SlotOf(id)
                 : operands[1].is_physical() ? Place(operands[1].phys())
                                             : Place();
    destination_ = Place(operands[0].phys());
    if (move == Move::kSpill) std::swap(from, destination_);
    if (destination_) carried_ = contents_[from.index()].name;
    if (carried_ && move == Move::kCopyLow && IsWide(carried_)) carried_ = NameId();
    // Only the low lane of a vector may be wanted, and so stored.
    if (carried_ && move == Move::kSpill &&
        definitions_.BytesOf(carried_) > function_.frame.objects[destination_.slot()].size)
      carried_ = NameId();
  }

  Clear(function_.Writes(id));
  for (const MemOperandId memory : instr.memory) {
    if (!memory || !function_.mem_operands[memory].writes) continue;
    if (const FrameId slot = SpillSlotOf(function_, function_.mem_operands[memory]))
      Clear(Place(slot));
  }
  // An epilogue need not declare the registers that it restores. It has the origin of its exit.
  const Origin origin = function_.OriginOf(id);
  if (instr.pinned && (origin.node || origin.is_shared)) Clear(function_.CalleeSaved());
  if (function_.IsExit(id)) {
    while (!occupied_.empty()) Clear(occupied_.back());
  }
}

void ValuePlaces::End(InstrId id) {
  if (carried_) Put(carried_, destination_);
  for (const Definitions::Result& result : definitions_.ResultsOf(id)) {
    // Where code was duplicated, the result of an earlier run may still lie about.
    while (!places_[result.name].empty()) Clear(places_[result.name].back());
    if (!MayCut(id) || !IsWide(result.name)) Put(result.name, Place(result.reg));
  }
}

}  // namespace chaindag::debug
