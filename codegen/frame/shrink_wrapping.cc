#include "frame/shrink_wrapping.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "blocks/unreachable_blocks.h"
#include "chaindag/machine/liveness.h"

namespace chaindag {
namespace {

constexpr size_t kMaxSpine = 4;
constexpr size_t kMaxBlocks = 12;
constexpr size_t kMaxInstrsCopied = 12;
// Of the function's runs. A rarer early return does not pay for the branch that the others take.
constexpr float kLeastShare = 0.05F;

class Wrapper {
 public:
  Wrapper(MachineFunction& function, const FrameRegisters& registers)
      : function_(function), target_(function.target()), registers_(registers), live_(function) {
    for (const PhysReg reg : registers.movable) movable_ |= target_.units(reg);
  }

  BlockId Run() {
    if (!NeedsNoFrame(function_.layout[0])) return {};
    FollowSpine();
    if (cuts_.empty()) return {};
    scratch_ = registers_.scratch();
    live_.BeginFunction();
    for (; !cuts_.empty(); cuts_.pop_back()) {
      region_.resize(cuts_.back().region_size);
      if (ChooseRegisters()) return Apply();
    }
    return {};
  }

 private:
  // The blocks that run without a frame form a tree. Parents come first.
  struct Member {
    BlockId block;
    size_t parent = 0;
    size_t edge = 0;  // Among the parent's successors.
    bool is_copied = false;
    bool is_in_spine = false;
  };
  // An edge off the end of the spine, where the prologue might go.
  struct Cut {
    size_t member;
    size_t edge;
    size_t region_size;
  };
  struct Renaming {
    PhysReg saved;
    PhysReg replacement;
    bool is_passed_on;  // The rest of the function needs its value.
  };

  UnitMask Touches(InstrId id) const {
    return function_.Reads(id) | (function_.IsExit(id) ? UnitMask() : function_.Writes(id));
  }
  bool Names(const Operand& operand, PhysReg reg) const {
    return operand.is_physical() && operand.phys() == reg;
  }
  bool IsCopy(InstrId id, PhysReg of_class) const {
    return function_.instr(id).opcode == target_.reg_class(target_.ClassFor(of_class)).copy &&
           function_.operands(id).size() == 2 && function_.operands(id)[1].is_physical();
  }
  BlockId Body() const {
    return function_.block(region_[cuts_.back().member].block).successors[cuts_.back().edge].block;
  }

  // ---- The region ----

  bool RunsWithoutFrame(InstrId id) const {
    const InstrDesc& desc = function_.desc(id);
    if (!desc.is_exit &&
        (desc.is_call || function_.instr(id).opcode == kInlineAsm || function_.instr(id).pinned ||
         (Touches(id) & registers_.fixed) != 0 || ((desc.uses | desc.defs) & movable_) != 0)) {
      return false;
    }
    return absl::c_all_of(function_.operands(id), [&](const Operand& operand) {
      return (function_.UnitsOf(operand) & movable_) == 0 ||
             (!operand.is_implicit && absl::c_linear_search(registers_.movable, operand.phys()));
    });
  }

  bool NeedsNoFrame(BlockId id) const {
    const MachineBlock& block = function_.block(id);
    return !block.label && (block.successors.empty() || function_.HasDirectBranch(id)) &&
           absl::c_all_of(block.instrs, [&](InstrId instr) { return RunsWithoutFrame(instr); });
  }

  // Adds all that follows the edge, if that soon returns and needs no frame.
  bool AddEarlyReturn(size_t parent, size_t edge) {
    const size_t first = region_.size();
    size_t copied = 0;
    const auto add = [&](size_t from, size_t index) {
      const BlockId id = function_.block(region_[from].block).successors[index].block;
      const bool is_copied = region_[from].is_copied || function_.block(id).predecessors.size() > 1;
      copied += is_copied ? function_.block(id).instrs.size() : 0;
      region_.push_back({id, from, index, is_copied});
    };
    add(parent, edge);
    for (size_t next = first; next < region_.size(); ++next) {
      if (region_.size() > kMaxBlocks || copied > kMaxInstrsCopied ||
          !NeedsNoFrame(region_[next].block)) {
        region_.resize(first);
        return false;
      }
      for (size_t i = 0; i < function_.block(region_[next].block).successors.size(); ++i)
        add(next, i);
    }
    return true;
  }

  void FollowSpine() {
    region_ = {{.block = function_.layout[0], .is_in_spine = true}};
    float share = 0;
    for (size_t length = 0; length < kMaxSpine; ++length) {
      const size_t last = region_.size() - 1;
      const MachineBlock& block = function_.block(region_[last].block);
      size_t onward = 0;
      if (block.successors.size() == 2) {
        const bool first_returns = AddEarlyReturn(last, 0);
        if (!first_returns && !AddEarlyReturn(last, 1)) return;
        onward = first_returns ? 1 : 0;
        share += block.frequency * block.successors[1 - onward].probability;
        if (share >= kLeastShare) cuts_.push_back({last, onward, region_.size()});
      } else if (block.successors.size() != 1) {
        return;
      }
      const BlockId next = block.successors[onward].block;
      if (function_.block(next).predecessors.size() != 1 || !NeedsNoFrame(next)) return;
      region_.push_back({.block = next, .parent = last, .edge = onward, .is_in_spine = true});
    }
  }

  // ---- Other registers for the saved ones ----

  template <typename Visit>
  void ForEachInstr(Visit visit) const {
    for (const Member& member : region_) {
      for (const InstrId id : function_.block(member.block).instrs) visit(member, id);
    }
  }

  // Whether each instruction that names `saved` could take `other` there.
  bool Suits(PhysReg saved, PhysReg other) const {
    bool suits = true;
    ForEachInstr([&](const Member& /*member*/, InstrId id) {
      const absl::Span<const Operand> operands = function_.operands(id);
      const auto check = [&](size_t position, ClassId wanted) {
        if (wanted == ClassId::kNone) wanted = target_.ClassFor(saved);
        suits &= !Names(operands[position], saved) || target_.Contains(wanted, other);
      };
      for (const OperandDesc& desc : function_.desc(id).operands) {
        check(desc.position, desc.reg_class);
        if (desc.kind == OperandDesc::Kind::kAddress)
          check(desc.position + kIndex, desc.index_class);
        if (desc.kind == OperandDesc::Kind::kFixedRegister || desc.early_clobber)
          suits &=
              absl::c_none_of(operands, [&](const Operand& each) { return Names(each, saved); });
      }
    });
    return suits;
  }

  // The register that it is only ever a copy of, if that keeps its value for as long as the copy is
  // needed. Otherwise none.
  PhysReg SourceOf(PhysReg saved, bool is_passed_on) const {
    const UnitMask units = target_.units(saved);
    PhysReg source = PhysReg::kNone;
    std::vector<uint8_t> is_stale(region_.size());
    for (size_t index = 0; index < region_.size(); ++index) {
      is_stale[index] = is_stale[region_[index].parent];
      for (const InstrId id : function_.block(region_[index].block).instrs) {
        if (is_stale[index] != 0 && (function_.Reads(id) & units) != 0) return PhysReg::kNone;
        if (function_.IsExit(id)) continue;
        const bool is_copy = IsCopy(id, saved);
        if ((function_.Writes(id) & units) != 0) {
          if (source != PhysReg::kNone || !is_copy || !region_[index].is_in_spine)
            return PhysReg::kNone;
          source = function_.operands(id)[1].phys();
        } else if (!is_copy || !Names(function_.operands(id)[1], saved)) {
          is_stale[index] |= (function_.Writes(id) & target_.units(source)) != 0 ? 1 : 0;
        }
      }
    }
    const bool is_lost = is_passed_on && is_stale[cuts_.back().member] != 0;
    return is_lost || (target_.units(source) & movable_) != 0 ? PhysReg::kNone : source;
  }

  // Whether the region reads what the caller left in it, as where it also passes an argument.
  bool ReadsOnEntry(PhysReg saved) const {
    const UnitMask units = target_.units(saved);
    std::vector<uint8_t> is_written(region_.size());
    for (size_t index = 0; index < region_.size(); ++index) {
      is_written[index] = is_written[region_[index].parent];
      for (const InstrId id : function_.block(region_[index].block).instrs) {
        if (is_written[index] == 0 && (function_.Reads(id) & units) != 0) return true;
        is_written[index] |= (function_.Writes(id) & units) != 0 ? 1 : 0;
      }
    }
    return false;
  }

  bool ChooseRegisters() {
    const InstrId first = function_.block(Body()).instrs[0];
    live_.BeginBlock(Body());
    live_.MoveTo(0);
    const UnitMask live = (live_.units() & ~function_.Writes(first)) | function_.Reads(first);
    if ((live & scratch_) != 0) return false;
    UnitMask touched = 0;
    UnitMask written_in_spine = 0;
    ForEachInstr([&](const Member& member, InstrId id) {
      touched |= Touches(id);
      if (member.is_in_spine) written_in_spine |= function_.Writes(id);
    });
    UnitMask taken = touched | live | scratch_ | registers_.fixed | function_.CalleeSaved();
    renamings_.clear();
    for (const PhysReg saved : registers_.movable) {
      if ((touched & target_.units(saved)) == 0) continue;
      if (ReadsOnEntry(saved)) return false;
      const bool is_passed_on = (live & written_in_spine & target_.units(saved)) != 0;
      PhysReg other = SourceOf(saved, is_passed_on);
      if (other == PhysReg::kNone || (target_.units(other) & scratch_) != 0 ||
          !Suits(saved, other)) {
        const absl::Span<const PhysReg> all = target_.reg_class(target_.ClassFor(saved)).registers;
        const auto* const free = absl::c_find_if(all, [&](PhysReg reg) {
          return (target_.units(reg) & taken) == 0 && Suits(saved, reg);
        });
        if (free == all.end()) return false;
        other = *free;
        taken |= target_.units(other);
      }
      renamings_.push_back({saved, other, is_passed_on});
    }
    return true;
  }

  // ---- The change ----

  void Copy(Member& member) {
    const BlockId id = function_.AddBlock();
    MachineBlock& copy = function_.block(id);
    const MachineBlock& original = function_.block(std::exchange(member.block, id));
    for (const InstrId instr : original.instrs) copy.instrs.push_back(function_.Clone(instr));
    copy.successors = original.successors;
    MachineBlock& parent = function_.block(region_[member.parent].block);
    copy.frequency = parent.frequency * parent.successors[member.edge].probability;
    parent.successors[member.edge].block = id;
  }

  void Rename(MachineBlock& block, const Renaming& renaming) {
    std::erase_if(block.instrs, [&](InstrId id) {
      const absl::Span<Operand> operands = function_.operands(id);
      for (Operand& operand : operands) {
        if (Names(operand, renaming.saved))
          operand.id = static_cast<uint32_t>(renaming.replacement);
      }
      return IsCopy(id, renaming.saved) && Names(operands[0], operands[1].phys());
    });
  }

  BlockId AddPrologueBlock() {
    const BlockId id = function_.AddBlock();
    MachineBlock& block = function_.block(id);
    for (const auto& [saved, replacement, is_passed_on] : renamings_) {
      if (!is_passed_on) continue;
      block.instrs.push_back(function_.AddInstr(target_.reg_class(target_.ClassFor(saved)).copy,
                                                {Operand::Def(saved), Operand::Use(replacement)}));
    }
    block.instrs.push_back(function_.AddInstr(target_.jump(), {Operand::Successor(0)}));
    MachineBlock& last = function_.block(region_[cuts_.back().member].block);
    Successor& edge = last.successors[cuts_.back().edge];
    block.frequency = last.frequency * edge.probability;
    block.successors = {{std::exchange(edge.block, id), 1}};
    return id;
  }

  BlockId Apply() {
    for (Member& member : region_) {
      if (member.is_copied) Copy(member);
    }
    const BlockId prologue = AddPrologueBlock();
    // Each block falls through into its last child, so the spine stays in one piece.
    std::vector<BlockId> layout;
    std::vector<size_t> pending = {0};
    while (!pending.empty()) {
      const size_t index = pending.back();
      pending.pop_back();
      layout.push_back(region_[index].block);
      for (const Renaming& renaming : renamings_) Rename(function_.block(layout.back()), renaming);
      for (size_t child = index + 1; child < region_.size(); ++child) {
        if (region_[child].parent == index) pending.push_back(child);
      }
    }
    layout.push_back(prologue);
    for (const BlockId id : layout) function_.block(id).starts_without_frame = true;
    for (const BlockId id : function_.layout) {
      if (!function_.block(id).starts_without_frame) layout.push_back(id);
    }
    function_.layout = layout;
    UnreachableBlocks().Drop(function_);
    return prologue;
  }

  MachineFunction& function_;
  const Target& target_;
  const FrameRegisters& registers_;
  Liveness live_;
  UnitMask movable_ = 0;
  UnitMask scratch_ = 0;
  std::vector<Member> region_;
  std::vector<Cut> cuts_;  // The best comes last.
  std::vector<Renaming> renamings_;
};

}  // namespace

BlockId ShrinkWrap(MachineFunction& function, const FrameRegisters& registers) {
  return Wrapper(function, registers).Run();
}

}  // namespace chaindag
