#include "unblocker.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"

namespace chaindag::sched {
namespace {

constexpr size_t kBlockedUnitsTried = 3;  // Of each group.
constexpr size_t kMaxBacktrackDistance = 128;
// In edges visited.
constexpr int64_t kBudgetPerBlock = 8192;
constexpr int64_t kBudgetPerUnit = 32;
// Cloning a link of a carry chain means cloning all before it. Beyond this, a copy is cheaper.
constexpr int kMaxCheapClones = 3;
// Where flags cannot be copied, this keeps the code from growing with the square of a chain.
constexpr uint32_t kMaxEvictionsInARow = 1024;

ClassId ClassAt(const InstrDesc& desc, unsigned position) {
  return std::ranges::find(desc.operands, position, &OperandDesc::position)->reg_class;
}

// Whether running it a second time, somewhere else, does nothing but write its outputs again.
bool IsRepeatable(const MachineFunction& function, InstrId id) {
  const Target& target = function.target();
  const UnitMask stack_pointer = target.units(target.properties().stack_pointer);
  return !function.instr(id).memory[0] && !function.desc(id).is_call &&
         function.instr(id).opcode != kInlineAsm &&
         ((function.Reads(id) | function.Writes(id)) & stack_pointer) == 0;
}

}  // namespace

void Unblocker::Start(MachineFunction& function) {
  function_ = &function;
  settled_ = 1;  // The terminator.
  backtrack_budget_ = kBudgetPerBlock + kBudgetPerUnit * static_cast<int64_t>(graph_.num_units());
  searches_ = 0;
  evictions_in_a_row_ = 0;
}

absl::Status Unblocker::Unblock() {
  blocked_.clear();
  for (const ReadySet::Group& group : schedule_.ready().groups()) {
    const auto front = absl::MakeConstSpan(group.heap).subspan(0, kBlockedUnitsTried);
    blocked_.insert(blocked_.end(), front.begin(), front.end());
  }
  // A blocked constant is seldom what the producer waits for, so its rank does not count here.
  std::ranges::sort(blocked_, std::greater(), [&](ReadySet::Entry entry) {
    return std::pair(!graph_.unit(entry.unit).is_constant, entry.unit);
  });
  for (const ReadySet::Entry entry : blocked_) {
    // The search for readers of live flags is bounded, and may have missed this one.
    if (schedule_.Blockers(entry.unit) == 0) {
      schedule_.Place(entry.unit);
      return absl::OkStatus();
    }
  }
  for (const ReadySet::Entry entry : blocked_) {
    if (Backtrack(entry.unit)) return absl::OkStatus();
  }

  if (schedule_.sequence().size() != settled_) evictions_in_a_row_ = 0;
  const FlagsMask blockers = schedule_.Blockers(blocked_[0].unit);
  const bool may_evict = ++evictions_in_a_row_ <= kMaxEvictionsInARow;
  // Freeing another register may let another unit go, or make way for a clone.
  for (FlagsMask rest : {blockers, schedule_.live_flags() & ~blockers}) {
    for (; rest != 0 && may_evict; rest &= rest - 1) {
      if (!Evict(rest)) continue;
      settled_ = schedule_.sequence().size();
      return absl::OkStatus();
    }
  }
  const UnitId producer = graph_.range(schedule_.LiveIn(blockers)).producer;
  return absl::FailedPreconditionError(absl::StrCat(
      "the flags of `", PrintInstr(*function_, graph_.instrs(producer).back()), "` must outlive `",
      PrintInstr(*function_, graph_.instrs(blocked_[0].unit).back()), "`, but ",
      may_evict ? "their producer cannot be repeated" : "their chain is too long to repeat",
      " and the machine cannot copy them"));
}

// ---- Backtracking ----

bool Unblocker::Backtrack(UnitId blocked) {
  const size_t size = schedule_.sequence().size();
  size_t position = size;
  for (FlagsMask rest = schedule_.Blockers(blocked); rest != 0; rest &= rest - 1) {
    position = std::min<size_t>(position, graph_.range(schedule_.LiveIn(rest)).opened_at);
  }
  // A constant can always wait until the flags are dead, and its users are placed already.
  if (graph_.unit(blocked).is_constant || position < settled_ ||
      size - position > kMaxBacktrackDistance || MayDependOn(position, blocked)) {
    return false;
  }
  const UnitId reader = schedule_.sequence()[position];
  while (schedule_.sequence().size() > position) schedule_.Retract();
  schedule_.ready().Remove(reader);
  graph_.AddEdge(reader, blocked);
  ++counters_.backtracks;
  return true;
}

// All that lies between a ready unit and a scheduled one is scheduled, so one pass up the sequence
// finds every path. It pays for the edges that retracting those units would visit, too.
bool Unblocker::MayDependOn(size_t position, UnitId blocked) {
  const absl::Span<const UnitId> above = schedule_.sequence().subspan(position);
  graph_.unit(above[0]).visited = ++searches_;
  for (const UnitId id : above) {
    const bool is_needed = graph_.unit(id).visited == searches_;
    if (--backtrack_budget_ < 0) return true;
    for (const EdgeId input : graph_.inputs(id)) {
      if (--backtrack_budget_ < 0) return true;
      const UnitId from = graph_.edge(input).from;
      if (is_needed && from) graph_.unit(from).visited = searches_;
    }
  }
  return graph_.unit(blocked).visited == searches_;
}

// ---- Choosing between a clone and a copy ----

bool Unblocker::Evict(FlagsMask flags) {
  const RangeId range = schedule_.LiveIn(flags);
  const UnitId producer = graph_.range(range).producer;
  const bool can_copy = CanCopy(range);
  if (schedule_.Blockers(producer) == 0 &&
      (can_copy ? IsCheapToClone(range) : CanClone(producer))) {
    if (const FoldDesc* fold = FoldIn(producer)) Unfold(producer, *fold);
    Clone(producer);
    DropIfUnused(producer);
    return true;
  }
  if (can_copy) Copy(range);
  return can_copy;
}

const FoldDesc* Unblocker::FoldIn(UnitId id) const {
  const Instr& first = function_->instr(graph_.instrs(id)[0]);
  if (graph_.unit(id).is_unfolded || first.memory[1]) return nullptr;
  return function_->target().UnfoldOf(first.opcode);
}

bool Unblocker::CanClone(UnitId id) const {
  const bool skips_load = graph_.unit(id).is_unfolded || FoldIn(id) != nullptr;
  return std::ranges::all_of(graph_.instrs(id).subspan(skips_load ? 1 : 0),
                             [&](InstrId instr) { return IsRepeatable(*function_, instr); });
}

bool Unblocker::IsCheapToClone(RangeId flags) const {
  for (int clones = 0; flags; ++clones) {
    const Range& range = graph_.range(flags);
    if (clones == kMaxCheapClones || range.saved || !CanClone(range.producer)) return false;
    flags = graph_.FlagsInput(range.producer, range.flags);
  }
  return true;
}

bool Unblocker::CanCopy(RangeId flags) const {
  const Target& target = function_->target();
  const Range& range = graph_.range(flags);
  const RegisterClassDesc& reg_class = target.reg_class(range.reg_class);
  return reg_class.store != kNoOpcode && reg_class.load != kNoOpcode &&
         (target.instr(reg_class.store).defs & target.flags_units()) == 0 &&
         (target.instr(reg_class.load).defs.first_word() & schedule_.live_flags() & ~range.flags) ==
             0;
}

// ---- Cloning ----

// The load stays in the unit, and so keeps its place among the order edges.
void Unblocker::Unfold(UnitId id, const FoldDesc& fold) {
  instrs_.assign(graph_.instrs(id).begin(), graph_.instrs(id).end());
  const InstrId folded = instrs_[0];
  const VReg loaded =
      function_->AddVReg(ClassAt(function_->target().instr(fold.register_form), fold.position));

  OperandList operands(function_->operands(folded).begin(), function_->operands(folded).end());
  const auto address = operands.begin() + fold.position;
  const OperandList load = {Operand::Def(loaded), address[kBase], address[kIndex],
                            address[kDisplacement]};
  *address = Operand::Use(loaded);
  operands.erase(address + 1, address + kAddressOperands);

  instrs_[0] = function_->Replace(folded, fold.register_form, operands);
  function_->instr(instrs_[0]).memory = {};
  instrs_.insert(instrs_.begin(), function_->Replace(folded, fold.load, load));
  graph_.SetInstrs(*function_, id, instrs_);
  graph_.unit(id).is_unfolded = true;
  ++counters_.unfolds;
}

InstrId Unblocker::CloneWithFreshOutputs(InstrId id) {
  const InstrId clone = function_->Clone(id);
  for (Operand& operand : function_->operands(clone)) {
    if (!operand.is_virtual()) continue;
    const VReg reg = operand.vreg();
    const auto known = std::ranges::find(renamed_, reg, &std::pair<VReg, VReg>::first);
    if (known != renamed_.end()) {
      operand.id = known->second.index();
    } else if (operand.is_def) {
      renamed_.emplace_back(reg, function_->AddVReg(function_->vreg_classes[reg]));
      operand.id = renamed_.back().second.index();
    }
  }
  return clone;
}

void Unblocker::Clone(UnitId id) {
  renamed_.clear();
  instrs_.clear();
  for (const InstrId instr : graph_.instrs(id).subspan(graph_.unit(id).is_unfolded ? 1 : 0)) {
    instrs_.push_back(CloneWithFreshOutputs(instr));
  }
  for (const RangeId output : graph_.outputs(id)) {
    const Range& range = graph_.range(output);
    if (range.flags == 0 || !range.scheduled_readers) continue;
    Redirect(output, std::ranges::find(renamed_, range.reg, &std::pair<VReg, VReg>::first)->second);
  }
  const UnitId clone = graph_.AddUnit();
  graph_.SetInstrs(*function_, clone, instrs_);
  for (const EdgeId input : graph_.value_inputs(id)) {
    const Edge edge = graph_.edge(input);
    if (edge.range) graph_.AddEdge(edge.from, clone, edge.range);
  }
  schedule_.Place(clone);
  ++counters_.clones;
}

// Other blocks may read any result but flags, so only a unit with no others is known to be dead.
void Unblocker::DropIfUnused(UnitId id) {
  for (const RangeId output : graph_.outputs(id)) {
    const Range& range = graph_.range(output);
    if (range.flags == 0 || range.readers_left != 0 || range.saved) return;
  }
  Unit& unit = graph_.unit(id);
  const bool is_ready = unit.state == Unit::State::kReady;
  if (is_ready) schedule_.ready().Remove(id);
  unit.num_instrs = unit.is_unfolded ? 1 : 0;
  unit.flags_read = 0;
  instrs_.assign(graph_.instrs(id).begin(), graph_.instrs(id).end());
  graph_.SetInstrs(*function_, id, instrs_);
  for (const EdgeId input : graph_.value_inputs(id)) {
    Edge& edge = graph_.edge(input);
    if (!edge.range || graph_.range(edge.range).flags == 0) continue;
    --graph_.range(edge.range).readers_left;
    edge.range = RangeId();
  }
  if (is_ready) schedule_.ready().Add(id);
}

// ---- Copying ----

void Unblocker::Copy(RangeId flags) {
  const Target& target = function_->target();
  Range& range = graph_.range(flags);
  const RegisterClassDesc& reg_class = target.reg_class(range.reg_class);
  if (!range.saved) {
    const ClassId saves = ClassAt(target.instr(reg_class.store), 0);
    const ClassId restores = ClassAt(target.instr(reg_class.load), 0);
    range.saved = function_->AddVReg(target.IsSubclass(saves, restores) ? saves : restores);
    instrs_.assign(graph_.instrs(range.producer).begin(), graph_.instrs(range.producer).end());
    instrs_.push_back(function_->AddInstr(
        reg_class.store, {Operand::Def(range.saved), Operand::Use(range.reg).AsImplicit()}));
    graph_.SetInstrs(*function_, range.producer, instrs_);
  }
  const VReg restored = function_->AddVReg(range.reg_class);
  const InstrId restore = function_->AddInstr(
      reg_class.load, {Operand::Use(range.saved), Operand::Def(restored).AsImplicit()});
  Redirect(flags, restored);
  const UnitId unit = graph_.AddUnit();
  graph_.SetInstrs(*function_, unit, {restore});
  schedule_.Place(unit);
  ++counters_.flag_copies;
}

void Unblocker::Redirect(RangeId flags, VReg replacement) {
  const Range& range = graph_.range(flags);
  for (EdgeId reader = range.scheduled_readers; reader;
       reader = graph_.edge(reader).next_scheduled_reader) {
    for (const InstrId instr : graph_.instrs(graph_.edge(reader).to)) {
      for (Operand& operand : function_->operands(instr)) {
        if (operand.is_virtual() && operand.vreg() == range.reg) operand.id = replacement.index();
      }
    }
  }
  schedule_.Abandon(flags);
}

}  // namespace chaindag::sched
