// A function as machine instructions.
//
// Until emission each block ends in exactly one terminator. A conditional branch names the first
// successor and otherwise goes to the second; the jump for that is added only if layout needs it.
// An invoke is a call and then a jump to the first successor. If the call throws, control comes to
// the second.
//
// Flags travel in virtual registers of a flags class. Those are never allocated, and always mean
// their class's one register. They exist so that each reader names the writer that it expects.

#ifndef CHAINDAG_MACHINE_FUNCTION_H_
#define CHAINDAG_MACHINE_FUNCTION_H_

#include <array>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "chaindag/dag/dag.h"
#include "chaindag/machine/operand.h"
#include "chaindag/target/target.h"

namespace chaindag {

using InstrId = Id<struct InstrTag>;

struct Instr {
  MachineOpcode opcode = kNoOpcode;
  uint8_t num_operands = 0;
  // Its first operand is a constant that it can compute anywhere: it reads no register and
  // writes no other.
  bool rematerializable = false;
  uint32_t first_operand = 0;
  // Given after allocation. It then reads the flags and each register that it writes.
  std::optional<Cond> predicate;
  // It heads a bundle of so many more instructions, and shows all that they read, write and
  // access as its own. Nothing may come between them.
  uint8_t bundle_size = 0;
  // Scheduling after allocation neither moves it nor lets anything pass it. So it may have effects
  // that its operands do not show, as a prologue's instructions do.
  bool pinned = false;
  std::array<MemOperandId, 3> memory;  // Of the operations that it performs, in their order.
};
static_assert(sizeof(Instr) == 24);

// What an instruction stands for, as far as a debugger cares.
struct Origin {
  PositionId position;
  NodeId node;             // The one that it was selected for.
  InstrId instr;           // A mark that passes to whatever replaces or copies the instruction.
  bool is_shared = false;  // It does the work of other instructions too, on other paths.

  bool operator==(const Origin&) const = default;
};

// On the way to a successor, its phi `to` takes the value of `from`.
struct PhiMove {
  uint32_t successor;
  VReg to;
  VReg from;
};

struct MachineBlock {
  std::vector<InstrId> instrs;
  std::vector<PhiMove> phi_moves;  // Grouped by successor. Allocation turns them into copies.
  absl::InlinedVector<Successor, 2> successors;
  absl::InlinedVector<BlockId, 2> predecessors;
  SymbolId label;
  std::optional<uint32_t> jump_table;
  ClausesId invoke;                   // As in Block.
  bool starts_without_frame = false;  // Shrink-wrapping has put the prologue in it, or after it.

  // What FlowEstimator finds.
  float frequency = 1;  // Runs for each run of the function.
  BlockId loop;         // The header of the innermost loop around it, or none.
};

class MachineFunction {
 public:
  MachineFunction(const Target& target, Module& module) : target_(target), module_(module) {}

  // Starts over with empty copies of the DAG's blocks, and with its frame and side tables.
  void Reset(const Dag& dag);
  // Starts over with nothing.
  void Reset(SymbolId symbol);

  const Target& target() const { return target_; }
  Module& module() const { return module_; }
  SymbolId symbol() const { return symbol_; }

  // ---- Blocks. References to them last until the next is added. ----

  BlockId AddBlock();
  size_t num_blocks() const { return num_blocks_; }
  MachineBlock& block(BlockId id) { return blocks_[id]; }
  const MachineBlock& block(BlockId id) const { return blocks_[id]; }
  // Whether its terminator names its successors, as an indirect branch does not.
  bool HasDirectBranch(BlockId id) const;
  // The call of the invoke that ends the block, or none.
  InstrId InvokedCall(const MachineBlock& block) const;
  // Rebuilds the predecessors from the successors of the blocks in the layout.
  void UpdatePredecessors();

  // ---- Instructions. References to them and their operands last until the next is added. ----

  // The new instruction is in no block. `operands` must not point into this function.
  InstrId AddInstr(MachineOpcode opcode, absl::Span<const Operand> operands);
  // A copy with another opcode and other operands, which performs the same memory operations.
  InstrId Replace(InstrId old, MachineOpcode opcode, absl::Span<const Operand> operands);
  InstrId Clone(InstrId id);
  Origin OriginOf(InstrId id) const {
    return id.index() < origins_.size() ? origins_[id] : Origin();
  }
  void SetOrigin(InstrId id, const Origin& origin) {
    if (origins_.size() <= id.index()) origins_.resize(id.index() + 1);
    origins_[id] = origin;
  }
  // These two are for the instructions from the `first` that was added onwards, if they have none.
  void SetOrigins(size_t first, const Origin& origin);
  void InheritOrigin(size_t first, InstrId from) {
    if (from.index() < origins_.size()) SetOrigins(first, Origin(origins_[from]));
  }
  // Where in the source it comes from, or none.
  PositionId PositionOf(InstrId id) const { return OriginOf(id).position; }
  void MarkShared(InstrId id) {
    if (is_described) SetOrigin(id, {PositionOf(id), NodeId(), OriginOf(id).instr, true});
  }
  size_t num_instrs() const { return instrs_.size(); }
  Instr& instr(InstrId id) { return instrs_[id]; }
  const Instr& instr(InstrId id) const { return instrs_[id]; }
  const InstrDesc& desc(InstrId id) const { return target_.instr(instrs_[id].opcode); }
  absl::Span<Operand> operands(InstrId id) {
    return {operands_.data() + instrs_[id].first_operand, instrs_[id].num_operands};
  }
  absl::Span<const Operand> operands(InstrId id) const {
    return {operands_.data() + instrs_[id].first_operand, instrs_[id].num_operands};
  }
  // Whether it leaves the function: a return or a tail call.
  bool IsExit(InstrId id) const { return desc(id).is_exit; }
  // The condition under which it runs, from selection or from if-conversion.
  std::optional<Cond> PredicateOf(InstrId id) const;
  // Whether it copies one whole register to another.
  bool IsFullCopy(InstrId id) const {
    return instrs_[id].opcode == kCopy && operands(id)[0].sub_reg == 0 &&
           operands(id)[1].sub_reg == 0;
  }

  // Every physical register unit that the instruction writes: explicit and implicit operands, what
  // it declares, a call's or an asm's clobbers, and an optional def exactly when it names a
  // register. The schedulers, the allocator and the verifier all ask here.
  UnitMask Writes(InstrId id) const;
  UnitMask Reads(InstrId id) const;
  // The flags among them, for less.
  FlagsMask FlagsWritten(InstrId id) const;
  FlagsMask FlagsRead(InstrId id) const;
  // What this function must preserve, by its own convention.
  UnitMask CalleeSaved() const { return frame.callee_saved.value_or(target_.callee_saved_units()); }

  // ---- Virtual registers ----

  VReg AddVReg(ClassId reg_class) { return vreg_classes.Add(reg_class); }
  size_t num_vregs() const { return vreg_classes.size(); }
  bool IsFlags(VReg reg) const { return FlagsOf(reg) != 0; }
  FlagsMask FlagsOf(VReg reg) const { return target_.flags_mask(vreg_classes[reg]); }
  // The units of a physical or flags register. Other operands have none.
  UnitMask UnitsOf(const Operand& operand) const {
    if (operand.is_physical()) return target_.units(PartOf(operand));
    return operand.is_virtual() ? FlagsOf(operand.vreg()) : 0;
  }
  // The register that a physical operand names, or the part of it.
  PhysReg PartOf(const Operand& operand) const {
    return operand.sub_reg == 0 ? operand.phys()
                                : target_.SubRegister(operand.phys(), operand.sub_reg);
  }

  std::vector<BlockId> layout;  // The blocks that can run, entry first.
  IdVector<VReg, ClassId> vreg_classes;
  Frame frame;
  bool is_optimized = true;  // If not, each line of the source keeps its own instructions.
  bool optimize_for_size = false;
  bool is_described = false;  // To a debugger.
  IdVector<MemOperandId, MemOperand> mem_operands;
  std::vector<JumpTable> jump_tables;
  std::vector<InlineAsm> asm_blocks;
  ExceptionInfo exceptions;
  std::vector<MergedAccess> merged_accesses;
  // Instructions that stand just before a branch, and that are written into its delay slots.
  absl::flat_hash_set<InstrId> slot_fillers;
  // If set, Replace and Clone add the old instruction and the new one.
  std::vector<std::pair<InstrId, InstrId>>* replacements = nullptr;

 private:
  const Target& target_;
  Module& module_;
  SymbolId symbol_;
  // Writes may take its short way: units fit one word, and each call clobbers what it declares.
  bool has_plain_writes_ = false;
  IdVector<BlockId, MachineBlock> blocks_;  // Spare ones follow, to keep their storage.
  size_t num_blocks_ = 0;
  IdVector<InstrId, Instr> instrs_;
  std::vector<Operand> operands_;
  IdVector<InstrId, Origin> origins_;  // It ends with the last that has one.
};

// Room for the operands of most instructions.
using OperandList = absl::InlinedVector<Operand, 12>;

}  // namespace chaindag

#endif  // CHAINDAG_MACHINE_FUNCTION_H_
