#include "checker.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

constexpr uint32_t kLanes = 8;  // The most units in a register.

}  // namespace

AllocationChecker::Label AllocationChecker::Fresh() { return last_label_ += kLanes; }

AllocationChecker::AllocationChecker(MachineFunction& function)
    : function_(function),
      original_blocks_(function.num_blocks()),
      num_units_(function.target().num_units()),
      labels_(function.num_vregs()),
      physical_labels_(function.target().tables().registers.size()) {
  const Target& target = function.target();
  const auto arrives = [&](PhysReg reg) {
    Label& label = physical_labels_[static_cast<size_t>(reg)];
    if (label != Label()) return;
    label = Fresh();
    for (const auto& [place, lane] : PlacesOf(Operand::Use(reg)))
      at_entry_.emplace_back(place, label + lane);
  };
  for (const PassIn& list : target.convention().arguments)
    std::ranges::for_each(list.registers, arrives);
  // A convention that preserves fewer registers may pass arguments in the others.
  if (function.frame.callee_saved)
    std::ranges::for_each(target.reg_class(target.ClassFor(target.pointer_type())).registers,
                          arrives);
  std::ranges::sort(at_entry_);
  for (Label& label : labels_) label = Fresh();
  // The layout has definitions before their uses.
  for (const BlockId id : function.layout) {
    const MachineBlock& block = function.block(id);
    LabelLiveIns(block);
    for (const InstrId instr : block.instrs) LabelInstr(instr);
    for (const PhiMove& move : block.phi_moves) {
      const BlockId next = block.successors[move.successor].block;
      // A phi with one input is a copy, which may be made again if that input is a constant.
      if (function.block(next).predecessors.size() == 1) {
        labels_[move.to] = labels_[move.from];
      } else {
        phis_[{id, next}].push_back({labels_[move.to], labels_[move.from]});
      }
    }
  }
}

void AllocationChecker::LabelLiveIns(const MachineBlock& block) {
  if (block.predecessors.size() != 1) return;
  const InstrId call = function_.InvokedCall(function_.block(block.predecessors[0]));
  if (!call) return;
  for (const Operand& operand : function_.operands(call)) {
    if (operand.is_physical() && operand.is_def) physical_labels_[operand.id] = operand.imm;
  }
}

void AllocationChecker::LabelInstr(InstrId id) {
  const absl::Span<Operand> operands = function_.operands(id);
  const auto label_of = [&](const Operand& operand) -> Label& {
    return operand.is_virtual() ? labels_[operand.vreg()] : physical_labels_[operand.id];
  };
  // Flags have the verifier, and registers in no class are never allocated.
  const auto is_tracked = [&](const Operand& operand) {
    if (operand.is_virtual()) return !function_.IsFlags(operand.vreg());
    return operand.is_physical() && function_.target().ClassFor(operand.phys()) != ClassId::kNone;
  };
  if (function_.IsFullCopy(id) && is_tracked(operands[1]) && label_of(operands[1]) != 0) {
    label_of(operands[0]) = label_of(operands[1]);
    return;
  }
  if (function_.instr(id).rematerializable) {
    std::vector<int64_t> key = {function_.instr(id).opcode};
    for (const Operand& operand : operands.subspan(1)) {
      key.insert(key.end(),
                 {static_cast<int64_t>(operand.kind), operand.detail, operand.id, operand.imm});
    }
    label_of(operands[0]) = constants_.try_emplace(key, label_of(operands[0])).first->second;
  }
  for (Operand& operand : operands) {
    if (is_tracked(operand) && !operand.is_def) operand.imm = label_of(operand);
  }
  for (Operand& operand : operands) {
    if (!is_tracked(operand) || !operand.is_def) continue;
    if (operand.is_physical()) label_of(operand) = Fresh();
    operand.imm = label_of(operand);
  }
}

AllocationChecker::Places AllocationChecker::PlacesOf(const Operand& operand) const {
  if (operand.kind == Operand::Kind::kFrame) return {{num_units_ + operand.id * kLanes, 0}};
  Places places;
  const UnitList whole = function_.target().unit_list(operand.phys());
  for (const RegUnit unit : function_.target().unit_list(function_.PartOf(operand)))
    places.emplace_back(unit, absl::c_find(whole, unit) - whole.begin());
  return places;
}

void AllocationChecker::Move(const Operand& to, const Operand& from) {
  const Places targets = PlacesOf(to);
  const Places sources = PlacesOf(from);
  const auto at = [&](const Places& places, size_t lane) {
    return places[0].first >= num_units_ ? places[0].first + lane
                                         : places[std::min(lane, places.size() - 1)].first;
  };
  absl::InlinedVector<absl::InlinedVector<Label, 2>, 2> moved;
  for (size_t lane = 0; lane < std::max(targets.size(), sources.size()); ++lane)
    moved.push_back(state_[at(sources, lane)]);
  for (size_t lane = 0; lane < moved.size(); ++lane) state_[at(targets, lane)] = moved[lane];
}

void AllocationChecker::Execute(InstrId id, InstrId& bad) {
  const absl::Span<const Operand> operands = function_.operands(id);
  const MachineOpcode opcode = function_.instr(id).opcode;
  if (opcode == kSpill) return Move(operands[1], operands[0]);
  if (opcode == kReload || (function_.IsFullCopy(id) && operands[0].imm == 0))
    return Move(operands[0], operands[1]);
  const auto is_labelled = [](const Operand& operand) {
    return (operand.is_physical() || operand.kind == Operand::Kind::kFrame) && operand.imm != 0;
  };
  UnitMask early = 0;
  for (const Operand& operand : operands)
    early |= operand.is_early_clobber && operand.is_def ? function_.UnitsOf(operand) : 0;
  for (const Operand& operand : operands) {
    if (!is_labelled(operand) || operand.is_def) continue;
    bool found =
        operand.is_tied || (function_.UnitsOf(operand) & early) == 0 || opcode == kInlineAsm;
    for (const auto& [place, lane] : PlacesOf(operand))
      found &= absl::c_linear_search(state_[place], operand.imm + lane);
    if (!found && !bad) bad = id;
  }
  for (const unsigned unit : function_.Writes(id)) state_[unit].clear();
  for (const Operand& operand : operands) {
    if (!is_labelled(operand) || !operand.is_def) continue;
    const auto constant = constant_places_.find(static_cast<Label>(operand.imm));
    for (const auto& [place, lane] : PlacesOf(operand)) {
      state_[place] = {static_cast<Label>(operand.imm)};
      if (constant != constant_places_.end()) state_[place] = state_[constant->second];
      for (Label& label : state_[place]) label += lane;
    }
    if (operand.sub_reg == 0 || operands.size() > 2) continue;
    // The rest of the register is undefined, so whatever it holds will do.
    for (const auto& [place, lane] : PlacesOf(Operand::Use(operand.phys())))
      if (!function_.UnitsOf(operand).Has(place)) state_[place].push_back(operand.imm + lane);
  }
}

AllocationChecker::Facts AllocationChecker::AfterUnwinding(Facts facts) const {
  const Target& target = function_.target();
  const auto [exception, selector] = function_.exceptions.registers;
  const UnitMask known =
      target.callee_saved_units() | target.units(exception) | target.units(selector);
  std::erase_if(
      facts, [&](const auto& fact) { return fact.first < num_units_ && !known.Has(fact.first); });
  return facts;
}

// An older run of an ordinary definition is never at hand when it runs again, as the way in from
// the entry lacks it. An older value of a phi can be, so it is dropped here.
AllocationChecker::Facts AllocationChecker::AcrossEdge(const Facts& facts, BlockId from,
                                                       BlockId to) const {
  if (from.index() >= original_blocks_) from = function_.block(from).predecessors[0];
  const auto phis = phis_.find({from, to});
  if (phis == phis_.end()) return facts;
  absl::flat_hash_set<Label> renewed;
  absl::flat_hash_map<Label, absl::InlinedVector<Label, 1>> becomes;
  for (const PhiLabels& phi : phis->second) {
    renewed.insert(phi.to);
    becomes[phi.from].push_back(phi.to);
  }
  Facts result;
  for (const auto& [place, label] : facts) {
    const uint32_t lane = label % kLanes;
    if (!renewed.contains(label - lane)) result.emplace_back(place, label);
    if (const auto found = becomes.find(label - lane); found != becomes.end()) {
      for (const Label phi : found->second) result.emplace_back(place, phi + lane);
    }
  }
  std::ranges::sort(result);
  return result;
}

void AllocationChecker::AddConstantPlaces() {
  absl::flat_hash_set<Label> inputs;
  for (const auto& [edge, phis] : phis_) {
    for (const PhiLabels& phi : phis) inputs.insert(phi.from);
  }
  for (const auto& [instr, label] : constants_) {
    if (!inputs.contains(label)) continue;
    constant_places_[label] = state_.size();
    at_entry_.emplace_back(state_.size(), label);
    state_.emplace_back();
  }
}

absl::Status AllocationChecker::Check() {
  state_.resize(num_units_ + function_.frame.objects.size() * kLanes);
  AddConstantPlaces();
  IdVector<BlockId, std::optional<Facts>> entering(function_.num_blocks());
  IdVector<BlockId, bool> is_stale(function_.num_blocks());
  entering[function_.layout[0]] = at_entry_;
  is_stale[function_.layout[0]] = true;
  // Facts only ever shrink, so a read that fails once fails in the end.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockId id : function_.layout) {
      if (!is_stale[id]) continue;
      is_stale[id] = false;
      for (const auto& [place, label] : entering[id].value_or(Facts()))
        state_[place].push_back(label);
      InstrId bad;
      for (const InstrId instr : function_.block(id).instrs) Execute(instr, bad);
      if (bad) {
        return absl::InternalError(
            absl::StrCat("bb.", id.index(),
                         ": an operand does not hold its value: ", PrintInstr(function_, bad)));
      }
      Facts leaving;
      for (Place place = 0; place < state_.size(); ++place) {
        for (const Label label : state_[place]) leaving.emplace_back(place, label);
        state_[place].clear();
      }
      const MachineBlock& block = function_.block(id);
      for (const Successor& next : block.successors) {
        const bool unwinds = block.invoke && &next == &block.successors[kUnwindEdge];
        Facts facts = unwinds ? AfterUnwinding(leaving) : AcrossEdge(leaving, id, next.block);
        std::optional<Facts>& known = entering[next.block];
        if (known) {
          Facts both;
          std::ranges::set_intersection(*known, facts, std::back_inserter(both));
          if (both.size() == known->size()) continue;
          facts = std::move(both);
        }
        known = std::move(facts);
        is_stale[next.block] = changed = true;
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace chaindag
