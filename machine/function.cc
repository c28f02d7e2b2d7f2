#include "chaindag/machine/function.h"

#include <algorithm>

namespace chaindag {

void MachineFunction::Reset(SymbolId symbol) {
  slot_fillers.clear();
  symbol_ = symbol;
  has_plain_writes_ = target_.num_units() <= 64;
  num_blocks_ = 0;
  instrs_.clear();
  operands_.clear();
  origins_.clear();
  layout.clear();
  vreg_classes.clear();
  frame.objects.clear();
  frame = Frame{.objects = std::move(frame.objects)};
  mem_operands.clear();
  jump_tables.clear();
  asm_blocks.clear();
  exceptions.Clear();
  merged_accesses.clear();
}

void MachineFunction::Reset(const Dag& dag) {
  Reset(dag.function());
  frame = dag.frame;
  has_plain_writes_ &= frame.call_clobbers.empty();
  mem_operands = dag.mem_operands();
  jump_tables = dag.jump_tables;
  asm_blocks = dag.asm_blocks;
  if (dag.exceptions.personality) exceptions = dag.exceptions;
  merged_accesses = dag.merged_accesses;
  for (const BlockId id : IdRange<BlockId>(0, dag.num_blocks())) {
    MachineBlock& copy = block(AddBlock());
    copy.successors = dag.block(id).successors;
    copy.label = dag.block(id).label;
    copy.jump_table = dag.block(id).jump_table;
    copy.invoke = dag.block(id).invoke;
  }
  layout.assign(dag.block_order().begin(), dag.block_order().end());
  UpdatePredecessors();
}

BlockId MachineFunction::AddBlock() {
  const BlockId id(num_blocks_++);
  if (num_blocks_ > blocks_.size()) blocks_.emplace_back();
  MachineBlock& fresh = blocks_[id];
  fresh.instrs.clear();
  fresh.phi_moves.clear();
  fresh.successors.clear();
  fresh.predecessors.clear();
  fresh.label = SymbolId();
  fresh.jump_table.reset();
  fresh.invoke = ClausesId();
  fresh.starts_without_frame = false;
  fresh.frequency = 1;
  fresh.loop = BlockId();
  return id;
}

bool MachineFunction::HasDirectBranch(BlockId id) const {
  return std::ranges::any_of(operands(blocks_[id].instrs.back()), [](const Operand& operand) {
    return operand.kind == Operand::Kind::kSuccessor;
  });
}

InstrId MachineFunction::InvokedCall(const MachineBlock& block) const {
  for (auto id = block.instrs.rbegin(); block.invoke && id != block.instrs.rend(); ++id) {
    if (desc(*id).is_call) return *id;
  }
  return {};
}

void MachineFunction::UpdatePredecessors() {
  for (const BlockId id : IdRange<BlockId>(0, num_blocks_)) blocks_[id].predecessors.resize(0);
  for (const BlockId id : layout) {
    for (const Successor& next : blocks_[id].successors)
      blocks_[next.block].predecessors.push_back(id);
  }
}

InstrId MachineFunction::AddInstr(MachineOpcode opcode, absl::Span<const Operand> operands) {
  Instr& added = instrs_.emplace_back();
  added.opcode = opcode;
  added.num_operands = static_cast<uint8_t>(operands.size());
  added.first_operand = static_cast<uint32_t>(operands_.size());
  for (const Operand& operand : operands) operands_.push_back(operand);
  return InstrId(instrs_.size() - 1);
}

void MachineFunction::SetOrigins(size_t first, const Origin& origin) {
  origins_.resize(instrs_.size());
  for (const InstrId id : IdRange<InstrId>(first, instrs_.size())) {
    if (origins_[id] == Origin()) origins_[id] = origin;
  }
}

InstrId MachineFunction::Replace(InstrId old, MachineOpcode opcode,
                                 absl::Span<const Operand> operands) {
  const InstrId id = AddInstr(opcode, operands);
  instrs_[id].memory = instrs_[old].memory;
  InheritOrigin(id.index(), old);
  if (replacements != nullptr) replacements->emplace_back(old, id);
  instrs_[id].pinned = instrs_[old].pinned;
  return id;
}

InstrId MachineFunction::Clone(InstrId id) {
  const OperandList copied(operands(id).begin(), operands(id).end());
  const InstrId clone = Replace(id, instrs_[id].opcode, copied);
  instrs_[clone].rematerializable = instrs_[id].rematerializable;
  return clone;
}

std::optional<Cond> MachineFunction::PredicateOf(InstrId id) const {
  if (!desc(id).is_predicated) return instrs_[id].predicate;
  const absl::Span<const Operand> all = operands(id);
  return std::ranges::find(all, Operand::Kind::kCondition, &Operand::kind)->cond();
}

namespace {

// Once these are inlined, the compiler drops the words of the mask that a caller does not use.
[[gnu::always_inline]] inline UnitMask UnitsWritten(const MachineFunction& function, InstrId id,
                                                    UnitMask units) {
  const absl::Span<const Operand> operands = function.operands(id);
  if (function.instr(id).opcode == kInlineAsm) [[unlikely]]
    units |= function.asm_blocks[operands[0].imm].clobbers;
  for (const Operand& operand : operands) {
    if (operand.is_def) units |= function.UnitsOf(operand);
  }
  return units;
}

// It stays apart, so that a machine with few registers does not save the ones that this needs.
[[gnu::noinline]] UnitMask AllUnitsWritten(const MachineFunction& function, InstrId id) {
  const InstrDesc& desc = function.desc(id);
  if (desc.is_call) {
    for (const MemOperandId memory : function.instr(id).memory) {
      if (const unsigned number = memory ? function.mem_operands[memory].clobbers : 0)
        return UnitsWritten(function, id, desc.own_defs | function.frame.call_clobbers[number - 1]);
    }
  }
  return UnitsWritten(function, id, desc.defs);
}

[[gnu::always_inline]] inline UnitMask UnitsRead(const MachineFunction& function, InstrId id) {
  UnitMask units = function.desc(id).uses;
  for (const Operand& operand : function.operands(id)) {
    if (!operand.is_def) units |= function.UnitsOf(operand);
  }
  return units;
}

}  // namespace

UnitMask MachineFunction::Writes(InstrId id) const {
  if (has_plain_writes_) [[likely]]
    return UnitsWritten(*this, id, desc(id).defs).first_word();
  return AllUnitsWritten(*this, id);
}

UnitMask MachineFunction::Reads(InstrId id) const { return UnitsRead(*this, id); }

FlagsMask MachineFunction::FlagsWritten(InstrId id) const {
  return UnitsWritten(*this, id, desc(id).defs).first_word() & target_.flags_mask();
}

FlagsMask MachineFunction::FlagsRead(InstrId id) const {
  return UnitsRead(*this, id).first_word() & target_.flags_mask();
}

}  // namespace chaindag
