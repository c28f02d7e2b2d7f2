#include "post_ra_graph.h"

#include <algorithm>
#include <utility>

namespace chaindag::sched {
namespace {

// As a ReadAdvance, it cancels any latency.
constexpr int kOrderOnly = UINT8_MAX;
// Each dead write of the flags follows every reader before it. After more readers than this, one
// such write stands for them.
constexpr size_t kMaxReadersToFollow = 4;

}  // namespace

[[gnu::always_inline]] inline bool PostRaGraph::AlwaysStays(InstrId id) const {
  const Instr& instr = function_.instr(id);
  const InstrDesc& desc = target_.instr(instr.opcode);
  return instr.pinned || desc.is_call || desc.is_terminator || desc.max_reach != 0 ||
         instr.opcode == kInlineAsm;
}

bool PostRaGraph::HasChoice(absl::Span<const InstrId> instrs) const {
  bool last_stays = true;
  for (const InstrId id : instrs) {
    const bool stays = AlwaysStays(id);
    if (!std::exchange(last_stays, stays) && !stays) return true;
  }
  return false;
}

void PostRaGraph::Build(absl::Span<const InstrId> instrs, AliasOracle& oracle) {
  instrs_.assign(instrs.begin(), instrs.end());
  nodes_.clear();
  edges_.clear();
  last_edge_from_.assign(instrs.size(), kNone);
  for (RegisterUnit* unit : touched_) {
    unit->writer = unit->producer = kNone;
    unit->is_touched = false;
    unit->readers.clear();
    unit->clobberers.clear();
  }
  touched_.clear();
  if (divides_.empty()) FindDivisions();
  FindWrites();

  bool follows_pinned = true;
  for (uint32_t position = 0; position < instrs.size();) {
    const absl::Span<const InstrId> bundle =
        instrs.subspan(position, function_.instr(instrs[position]).bundle_size + 1);
    current_ = nodes_.size();
    Node& node = nodes_.emplace_back();
    node.first_instr = position;
    node.num_instrs = bundle.size();
    node.first_edge = edges_.size();
    const bool is_pinned = IsPinned(node);
    if (is_pinned || follows_pinned || current_ - region_start_ == kMaxRegion) StartRegion(oracle);
    follows_pinned = is_pinned;
    for (const InstrId id : bundle) {
      AddReads(id);
      AddWrites(id, written_[position++]);
      const Instr& instr = function_.instr(id);
      if (is_pinned) continue;
      node.height = std::max<uint32_t>(node.height, target_.timing(instr.opcode).latency);
      if (instr.bundle_size != 0) continue;  // A head only repeats its members' accesses.
      for (const MemOperandId access : instr.memory) {
        if (access) AddAccess(function_.mem_operands[access]);
      }
      if (divides_[instr.opcode])
        AddAccess({.kind = MemOperand::Kind::kDivision, .may_trap = true});
    }
    node.num_edges = edges_.size() - node.first_edge;
  }

  for (uint32_t node = nodes_.size(); node-- > 0;) {
    for (const Edge& edge : edges_into(node)) {
      Node& from = nodes_[edge.from];
      from.height = std::max(from.height, nodes_[node].height + edge.latency);
    }
  }
}

// Whether it has an effect that its operands do not show, or one that depends on where it lies.
// One with no effect to be seen, such as a label or a directive, must have a hidden one.
bool PostRaGraph::IsPinned(const Node& node) const {
  UnitMask written = 0;
  bool has_access = false;
  for (uint32_t position = node.first_instr; position < node.first_instr + node.num_instrs;
       ++position) {
    if (AlwaysStays(instrs_[position])) return true;
    written |= written_[position].units;
    has_access |= static_cast<bool>(function_.instr(instrs_[position]).memory[0]);
  }
  return (written == 0 && !has_access) ||
         (written & target_.units(target_.properties().stack_pointer)) != 0;
}

// A division may trap, but has no memory operand to say so. Any instruction that one is selected
// into may be the one that traps.
void PostRaGraph::FindDivisions() {
  divides_.resize(target_.tables().instructions.size());
  for (const Pattern& pattern : target_.tables().patterns) {
    if (!IsDivision(pattern.root)) continue;
    for (const EmitStep& step : pattern.emit) {
      if (step.opcode >= kNumPseudos) divides_[step.opcode] = true;
    }
  }
}

// Flags never live from one block into the next.
void PostRaGraph::FindWrites() {
  written_.resize(instrs_.size());
  FlagsMask live = 0;
  for (size_t position = instrs_.size(); position-- > 0;) {
    const InstrId id = instrs_[position];
    written_[position] = {function_.Writes(id), target_.flags_mask() & ~live};
    if (live != 0 && !function_.PredicateOf(id)) live &= ~written_[position].units.first_word();
    live |= function_.FlagsRead(id);
  }
}

[[gnu::always_inline]] inline PostRaGraph::RegisterUnit& PostRaGraph::Touch(unsigned unit) {
  RegisterUnit& touched = units_[unit];
  if (!std::exchange(touched.is_touched, true)) touched_.push_back(&touched);
  return touched;
}

[[gnu::always_inline]] inline UnitList PostRaGraph::UnitsOf(const Operand& operand) const {
  if (operand.is_physical()) return target_.unit_list(function_.PartOf(operand));
  if (!operand.is_virtual() || !function_.IsFlags(operand.vreg())) return {};
  return target_.unit_list(target_.reg_class(function_.vreg_classes[operand.vreg()]).registers[0]);
}

void PostRaGraph::StartRegion(AliasOracle& oracle) {
  region_start_ = current_;
  nodes_.back().starts_region = true;
  memory_.Reset(oracle);
  spills_.Reset(oracle);
}

[[gnu::always_inline]] inline void PostRaGraph::AddEdge(uint32_t from, Reason reason, int latency) {
  if (from == kNone || from == current_ || (from < region_start_ && reason != Reason::kData)) {
    return;
  }
  uint32_t& index = last_edge_from_[from];
  if (index == kNone || index < nodes_.back().first_edge) {
    index = edges_.size();
    edges_.push_back({from, 0, reason});
  }
  Edge& edge = edges_[index];
  edge.latency = static_cast<uint8_t>(std::max<int>(edge.latency, latency));
  edge.reason = std::max(edge.reason, reason);
}

void PostRaGraph::AddReads(InstrId id) {
  const absl::Span<const uint8_t> advances =
      target_.timing(function_.instr(id).opcode).operand_cycles;
  const absl::Span<const Operand> operands = function_.operands(id);
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    if (!operand.is_register() || operand.is_def) continue;
    // Flags that it names are flags that it waits for: those of its predicate, for one.
    const bool only_orders = operand.is_implicit && operand.is_physical();
    const int advance = i < advances.size() ? advances[i] : (only_orders ? kOrderOnly : 0);
    for (const RegUnit unit : UnitsOf(operand)) Read(Touch(unit), advance);
  }
  for (const unsigned unit : function_.desc(id).uses) Read(Touch(unit), 0);
}

void PostRaGraph::Read(RegisterUnit& unit, int advance) {
  AddEdge(unit.producer, Reason::kData, unit.latency - advance);
  if (unit.writer != unit.producer) AddEdge(unit.writer, Reason::kData);
  if (unit.readers.empty() || unit.readers.back() != current_) unit.readers.push_back(current_);
}

void PostRaGraph::AddWrites(InstrId id, const Written& written) {
  for (const unsigned unit : written.units)
    Write(Touch(unit), unit < 64 && (written.dead_flags >> unit & 1) != 0);
  const auto produce = [&](const auto& units, uint8_t latency) {
    for (const unsigned unit : units) {
      units_[unit].producer = current_;
      units_[unit].latency = latency;
    }
  };
  const TimingDesc& timing = target_.timing(function_.instr(id).opcode);
  produce(function_.desc(id).defs, timing.defs_latency);
  const absl::Span<const Operand> operands = function_.operands(id);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_def || operands[i].is_implicit) continue;
    produce(UnitsOf(operands[i]),
            i < timing.operand_cycles.size() ? timing.operand_cycles[i] : timing.latency);
  }
}

void PostRaGraph::Write(RegisterUnit& unit, bool is_dead) {
  for (const uint32_t reader : unit.readers) AddEdge(reader, Reason::kAnti);
  AddEdge(unit.writer, Reason::kOutput);
  if (is_dead && unit.readers.size() <= kMaxReadersToFollow) {
    unit.clobberers.push_back(current_);
    return;
  }
  for (const uint32_t clobberer : unit.clobberers) AddEdge(clobberer, Reason::kOutput);
  unit.writer = current_;
  unit.readers.clear();
  unit.clobberers.clear();
}

void PostRaGraph::AddAccess(const MemOperand& access) {
  const bool is_spill =
      access.object.kind == MemObject::Kind::kFrame &&
      function_.frame.objects[FrameId(access.object.id)].kind == FrameObject::Kind::kSpill;
  MemOperand operation = access;
  operation.synchronizes |=
      (options_.orders_all && !is_spill) || (options_.orders_volatile && access.is_volatile);
  DependenceGraph& graph = is_spill ? spills_ : memory_;
  for (const uint32_t earlier : graph.Predecessors(operation)) {
    AddEdge(earlier, Reason::kMemory, nodes_[earlier].writes_memory && access.reads ? 1 : 0);
  }
  graph.Append(operation, current_);
  nodes_.back().writes_memory |= access.writes;
}

}  // namespace chaindag::sched
