#include "graph.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "chaindag/machine/print.h"

namespace chaindag::sched {
namespace {

// How many instructions after its producer a user should come. Whatever goes between them holds
// registers meanwhile, and to fill all of a wide core's slots costs more in spills than it saves.
uint16_t DistanceFor(int cycles, const MachineModel& model) {
  if (cycles <= 1) return 1;
  return static_cast<uint16_t>(model.issue_width > 1 ? cycles + 1 : cycles);
}

}  // namespace

absl::Status Graph::Build(const MachineFunction& function, const SelectedBlock& selected) {
  units_.clear();
  ranges_.clear();
  edges_.clear();
  instrs_ = selected.instrs;
  if (range_of_.size() < function.num_vregs()) range_of_.resize(function.num_vregs());

  // Outputs come first, because a constant may be listed after its users.
  uint32_t calls = 0;
  for (const SelectedBlock::Unit& source : selected.units) {
    Unit& added = units_.emplace_back();
    added.first_instr = source.first_instr;
    added.num_instrs = source.num_instrs;
    added.calls_before = calls;
    Describe(function, UnitId(units_.size() - 1));
    calls += added.is_call ? 1 : 0;
  }
  for (const UnitId id : units_.ids()) {
    if (const InstrId reader = Connect(function, id)) {
      return absl::InternalError(absl::StrCat(
          "bb.", selected.block.index(),
          ": no order brings these flags to their reader: ", PrintInstr(function, reader)));
    }
  }
  for (const SelectedBlock::OrderEdge& order : selected.order) {
    AddEdge(UnitId(order.before), UnitId(order.after));
    units_[UnitId(order.after)].is_constant = false;
  }
  // In a loop of one block, a phi's next value should take over the register of its current one.
  // Naming its producer as the overwriter makes that come after the other readers, and saves a
  // copy.
  for (const PhiMove& move : function.block(selected.block).phi_moves) {
    const RangeId old_value = Find(move.to);
    const RangeId new_value = old_value ? Find(move.from) : RangeId();
    if (new_value && !ranges_[old_value].overwriter) {
      ranges_[old_value].overwriter = ranges_[new_value].producer;
    }
  }
  return absl::OkStatus();
}

RangeId Graph::Find(VReg reg) const {
  const RangeId id = range_of_[reg];
  return id.index() < ranges_.size() && ranges_[id].reg == reg ? id : RangeId();
}

RangeId Graph::AddRange(const MachineFunction& function, VReg reg, UnitId producer) {
  range_of_[reg] = RangeId(ranges_.size());
  Range& added = ranges_.emplace_back();
  added.reg = reg;
  added.producer = producer;
  added.flags = function.FlagsOf(reg);
  added.reg_class = function.vreg_classes[reg];
  return range_of_[reg];
}

// Gives the unit a range for each value that it defines, and notes what flags it writes.
void Graph::Describe(const MachineFunction& function, UnitId id) {
  Unit& unit = units_[id];
  unit.first_output = ranges_.size();
  const Target& target = function.target();
  bool is_ordered = false;
  for (const InstrId instr : instrs(id)) {
    const InstrDesc& desc = function.desc(instr);
    unit.flags_written |= function.FlagsWritten(instr);
    unit.is_call |= desc.is_call;
    if (const MemOperandId memory = function.instr(instr).memory[0]) {
      is_ordered |= !function.mem_operands[memory].invariant;
    }
    const TimingDesc& timing = target.timing(function.instr(instr).opcode);
    const absl::Span<const Operand> operands = function.operands(instr);
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!operands[i].is_virtual() || !operands[i].is_def || Find(operands[i].vreg())) continue;
      const int cycles =
          i < timing.operand_cycles.size() ? timing.operand_cycles[i] : timing.defs_latency;
      ranges_[AddRange(function, operands[i].vreg(), id)].latency =
          cycles - std::max(timing.slots - 1, 0) / target.model().issue_width;
    }
  }
  unit.num_outputs = ranges_.size() - unit.first_output;
  unit.is_constant = unit.num_outputs != 0 && !is_ordered && !unit.is_call;
}

// Adds one edge for each value that the unit reads from another, with the distance that hides the
// producer's latency.
InstrId Graph::Connect(const MachineFunction& function, UnitId id) {
  const Target& target = function.target();
  Unit& unit = units_[id];
  for (const InstrId instr : instrs(id)) {
    const absl::Span<const uint8_t> advances =
        target.timing(function.instr(instr).opcode).operand_cycles;
    const absl::Span<const Operand> operands = function.operands(instr);
    for (size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      if (!operand.is_virtual() || operand.is_def) continue;
      RangeId input = Find(operand.vreg());
      if (!input) input = AddRange(function, operand.vreg(), UnitId());
      Range& range = ranges_[input];
      if (range.producer == id) continue;
      if (range.last_reader != id) {
        // Flags cannot come from another block, and one register cannot hold two values at once.
        if (range.flags != 0 && (!range.producer || (unit.flags_read & range.flags) != 0)) {
          return instr;
        }
        range.last_reader = id;
        range.overwriter = UnitId();
        unit.is_constant = false;
        range.last_edge = EdgeId(edges_.size());
        AddEdge(range.producer, id, input);
      }
      const int cycles = range.latency - (i < advances.size() ? advances[i] : 0);
      uint16_t& latency = edges_[range.last_edge].latency;
      latency = std::max(latency, DistanceFor(cycles, target.model()));
      if (operand.is_tied) range.overwriter = id;
    }
  }
  return {};
}

RangeId Graph::FlagsInput(UnitId id, FlagsMask flags) const {
  if ((units_[id].flags_read & flags) == 0) return {};
  for (const EdgeId input : value_inputs(id)) {
    const RangeId range = edges_[input].range;
    if (range && ranges_[range].flags == flags) return range;
  }
  return {};
}

void Graph::SetInstrs(const MachineFunction& function, UnitId id,
                      absl::Span<const InstrId> instrs) {
  Unit& unit = units_[id];
  unit.first_instr = instrs_.size();
  unit.num_instrs = instrs.size();
  unit.flags_written = 0;
  for (const InstrId instr : instrs) {
    instrs_.push_back(instr);
    unit.flags_written |= function.FlagsWritten(instr);
  }
}

void Graph::AddEdge(UnitId from, UnitId to, RangeId range) {
  Edge& added = edges_.emplace_back();
  added.from = from;
  added.to = to;
  added.range = range;
  added.next_input = std::exchange(units_[to].first_input, EdgeId(edges_.size() - 1));
  if (from) ++units_[from].successors_left;
  if (!range) return;
  units_[to].first_value_input = units_[to].first_input;
  ++ranges_[range].readers_left;
  units_[to].flags_read |= ranges_[range].flags;
  if (from && ranges_[range].flags == 0) units_[from].has_users = true;
}

}  // namespace chaindag::sched
