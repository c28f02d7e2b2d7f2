#include "debug/definitions.h"

#include <algorithm>
#include <utility>

#include "chaindag/machine/window.h"

namespace chaindag::debug {
namespace {

// How far before a copy from a physical register its writer may stand.
constexpr size_t kMaxDistanceToWriter = 16;

void Mark(MachineFunction& function, InstrId id) {
  Origin origin = function.OriginOf(id);
  origin.instr = id;
  function.SetOrigin(id, origin);
}

}  // namespace

// ---- In SSA form ----

void Definitions::BeforeAllocation(absl::Span<const VReg> registers) {
  roots_.clear();
  for (const VReg reg : function_.vreg_classes.ids()) roots_.push_back(NameId(reg.index()));
  for (const BlockId block : function_.layout) {
    for (const InstrId id : function_.block(block).instrs) {
      const absl::Span<const Operand> operands = function_.operands(id);
      if (function_.IsFullCopy(id) && operands[0].is_virtual() && operands[1].is_virtual())
        roots_[operands[0].vreg()] = roots_[operands[1].vreg()];
    }
  }
  NameValues(registers);
  results_.assign(function_.num_instrs(), {});
  for (const BlockId block : function_.layout) {
    const absl::Span<const InstrId> instrs = function_.block(block).instrs;
    for (size_t count = 1; count <= instrs.size(); ++count) NoteResults(instrs.first(count));
  }
}

// An argument that is never used has no virtual register, but arrives all the same.
void Definitions::NameValues(absl::Span<const VReg> registers) {
  names_.assign(dag_.num_values(), NameId());
  values_.assign(roots_.size(), {});
  arrivals_.assign(function_.num_blocks(), {});
  for (const ValueId value : names_.ids()) {
    const Node& node = dag_.Def(value);
    if (!node.block || dag_.TypeOf(value).is_flags()) continue;
    const bool arrives = node.opcode == Opcode::kCopyFromReg && node.num_operands == 0;
    if (const VReg reg = registers[value.index()]) {
      names_[value] = roots_[reg];
    } else if (arrives && node.block == BlockId(0)) {
      names_[value] = values_.Add({});
    } else {
      continue;
    }
    Named& named = values_[names_[value]];
    named.bytes = std::max(named.bytes, dag_.TypeOf(value).bytes());
    if (node.opcode == Opcode::kPhi) named.phi_block = node.block;
    if (arrives) arrivals_[node.block].push_back({names_[value], node.reg()});
  }
}

void Definitions::AddResult(InstrId id, const Result& result) {
  results_[id].push_back(result);
  Mark(function_, id);
}

// The allocator drops most copies from a physical register, so their result is taken as that of
// the instruction which wrote the register.
void Definitions::NoteResults(absl::Span<const InstrId> instrs) {
  const InstrId id = instrs.back();
  const absl::Span<const Operand> operands = function_.operands(id);
  const bool is_copy = function_.instr(id).opcode == kCopy;
  if (is_copy && (operands.size() != 2 || (function_.IsFullCopy(id) && operands[1].is_virtual())))
    return;
  for (size_t position = 0; position < operands.size(); ++position) {
    const Operand& operand = operands[position];
    if (!operand.is_def || !operand.is_virtual() || operand.sub_reg != 0) continue;
    const NameId name = roots_[operand.vreg()];
    if (BytesOf(name) == 0) continue;
    if (!is_copy || !operands[1].is_physical() ||
        operands[1].phys() == function_.target().properties().stack_pointer) {
      AddResult(id, {.name = name, .position = static_cast<uint8_t>(position)});
      continue;
    }
    const Window before(function_, instrs.last(std::min(instrs.size(), kMaxDistanceToWriter)));
    if (const InstrId writer = before.LastWriter(function_.UnitsOf(operands[1])))
      AddResult(writer, {name, function_.PartOf(operands[1])});
  }
}

// ---- Once registers are allocated ----

void Definitions::AfterAllocation(absl::Span<const LiveIn> live_ins) {
  arrivals_.resize(function_.num_blocks());
  for (const LiveIn& live_in : live_ins) {
    const NameId name(live_in.value.index());
    if (BytesOf(name) != 0 && (live_in.reg != PhysReg::kNone || live_in.slot) &&
        (!live_in.is_phi_input || values_[name].phi_block == live_in.block))
      arrivals_[live_in.block].push_back({name, live_in.reg, live_in.slot});
  }
  sources_.assign(function_.num_blocks(), BlockId());
  IdVector<InstrId, Results> allocated(function_.num_instrs());
  for (const BlockId block : function_.layout) {
    const auto& predecessors = function_.block(block).predecessors;
    if (block.index() < dag_.num_blocks()) {
      sources_[block] = block;
    } else if (predecessors.size() == 1) {
      sources_[block] = sources_[predecessors[0]];
    }
    NoteRegisters(block, allocated);
  }
  results_ = std::move(allocated);
}

void Definitions::NoteRegisters(BlockId block, IdVector<InstrId, Results>& allocated) {
  const Target& target = function_.target();
  absl::InlinedVector<Result*, 32> intact;
  for (const InstrId id : function_.block(block).instrs) {
    const UnitMask written = function_.Writes(id);
    const auto is_overwritten = [&](Result* result) {
      if ((target.units(result->reg) & written) == 0) return false;
      if ((target.units(result->reg) & function_.Reads(id)) != 0) result->updater = id;
      return true;
    };
    intact.erase(std::remove_if(intact.begin(), intact.end(), is_overwritten), intact.end());

    const InstrId selected = function_.OriginOf(id).instr;
    Mark(function_, id);
    if (!selected) continue;
    allocated[id] = results_[selected];
    for (Result& result : allocated[id]) {
      if (result.reg == PhysReg::kNone && function_.operands(id)[result.position].is_physical())
        result.reg = function_.operands(id)[result.position].phys();
      if (result.reg != PhysReg::kNone) intact.push_back(&result);
    }
  }
}

// ---- In the final code ----

// If the instruction that updated a result is gone, the one before may have taken over its work.
void Definitions::FindResults() {
  IdVector<InstrId, bool> survives(function_.num_instrs(), false);
  for (const BlockId block : function_.layout) {
    for (const InstrId id : function_.block(block).instrs) {
      if (const InstrId allocated = function_.OriginOf(id).instr) survives[allocated] = true;
    }
  }
  IdVector<InstrId, Results> found(function_.num_instrs());
  // Of what each allocated instruction became in this block, the units that later ones write.
  IdVector<InstrId, std::pair<BlockId, UnitMask>> later(results_.size());
  for (const BlockId block : function_.layout) {
    const std::vector<InstrId>& instrs = function_.block(block).instrs;
    for (auto id = instrs.rbegin(); id != instrs.rend(); ++id) {
      const Origin origin = function_.OriginOf(*id);
      if (origin.instr.index() >= results_.size() || results_[origin.instr].empty()) continue;
      auto& [seen_in, written_later] = later[origin.instr];
      if (std::exchange(seen_in, block) != block) written_later = 0;
      const UnitMask written = function_.Writes(*id);
      for (const Result& result : results_[origin.instr]) {
        const UnitMask& units = function_.target().units(result.reg);
        if (units != 0 && (units & written & ~written_later) == units && !origin.is_shared &&
            !function_.instr(*id).predicate && (!result.updater || survives[result.updater]))
          found[*id].push_back(result);
      }
      written_later |= written;
    }
  }
  results_ = std::move(found);
}

// A block that stands for several has different values on different paths. One before the prologue
// has them in other registers than the allocator chose.
absl::Span<const Definitions::Arrival> Definitions::ArrivalsAt(BlockId block) const {
  if (block.index() >= arrivals_.size() ||
      (function_.block(block).starts_without_frame && block != function_.layout[0]))
    return {};
  for (const InstrId id : function_.block(block).instrs) {
    const Origin origin = function_.OriginOf(id);
    if (origin.is_shared) return {};
    if (origin.instr) break;
  }
  return arrivals_[block];
}

}  // namespace chaindag::debug
