#include "chaindag/machine/verify.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "chaindag/machine/print.h"

namespace chaindag {
namespace {

using Kind = Operand::Kind;

class Verifier {
 public:
  Verifier(const MachineFunction& function, MachineForm form)
      : function_(function), target_(function.target()), form_(form) {}

  absl::Status Run() {
    const std::vector<BlockId>& layout = function_.layout;
    for (size_t i = 0; i < layout.size(); ++i) {
      block_ = layout[i];
      const MachineBlock& block = function_.block(block_);
      CHAINDAG_RETURN_IF_ERROR(VerifyBundles(block.instrs));
      CHAINDAG_RETURN_IF_ERROR(VerifyInstrs(block));
      if (block.invoke) CHAINDAG_RETURN_IF_ERROR(VerifyInvoke(block));
      CHAINDAG_RETURN_IF_ERROR(
          form_ == MachineForm::kPlaced
              ? VerifyPlacedFlow(block, i + 1 < layout.size() ? layout[i + 1] : BlockId())
              : VerifyTerminator(block));
    }
    return form_ == MachineForm::kSsa ? VerifySsa() : absl::OkStatus();
  }

  absl::Status Run(const SelectedBlock& selected) {
    block_ = selected.block;
    for (const InstrId id : selected.instrs) CHAINDAG_RETURN_IF_ERROR(VerifyOperands(id));
    return absl::OkStatus();
  }

 private:
  absl::Status Bad(InstrId id, absl::string_view cause) const {
    return absl::InternalError(absl::StrCat("bb.", block_.index(), ": ", cause,
                                            id ? ": " + PrintInstr(function_, id) : ""));
  }

  // From the frames on, a back end may use registers that are never allocated, such as a link
  // register.
  bool IsBackEndsOwn(PhysReg reg) const {
    return form_ >= MachineForm::kFinal && target_.ClassFor(reg) == ClassId::kNone;
  }

  bool IsIn(const Operand& operand, ClassId reg_class) const {
    if (operand.is_physical()) {
      return target_.Contains(reg_class, target_.SubRegister(operand.phys(), operand.sub_reg)) ||
             operand.phys() == target_.properties().stack_pointer || IsBackEndsOwn(operand.phys());
    }
    return operand.is_virtual() &&
           (operand.sub_reg != 0 ||
            target_.IsSubclass(function_.vreg_classes[operand.vreg()], reg_class));
  }

  bool Fits(absl::Span<const Operand> operands, const OperandDesc& desc) const {
    const Operand& operand = operands[desc.position];
    switch (desc.kind) {
      case OperandDesc::Kind::kRegister:
        return IsIn(operand, desc.reg_class) && operand.is_tied == (desc.tied_to != kNoIndex);
      case OperandDesc::Kind::kFixedRegister:
        return operand.is_physical() && operand.phys() == desc.reg;
      case OperandDesc::Kind::kOptionalDef:
        return operand.is_none() || IsIn(operand, desc.reg_class);
      case OperandDesc::Kind::kImmediate:
        return operand.kind == Kind::kImmediate;
      case OperandDesc::Kind::kSymbol:
        return operand.kind == Kind::kSymbol;
      case OperandDesc::Kind::kCondition:
        return operand.kind == Kind::kCondition && target_.Has(operand.cond());
      case OperandDesc::Kind::kBlock:
        return operand.kind == Kind::kSuccessor &&
               operand.id < function_.block(block_).successors.size();
      case OperandDesc::Kind::kAddress:
        break;
    }
    const Operand& index = operands[desc.position + kIndex];
    const Kind displacement = operands[desc.position + kDisplacement].kind;
    // From the frames on, an address may use a register that the back end has chosen itself.
    const auto is_in = [&](const Operand& part, ClassId reg_class) {
      return part.is_register() &&
             (reg_class == ClassId::kNone || form_ >= MachineForm::kFinal || IsIn(part, reg_class));
    };
    return (operand.is_none() || is_in(operand, desc.reg_class) || operand.kind == Kind::kFrame) &&
           (index.is_none() || is_in(index, desc.index_class)) &&
           (displacement == Kind::kImmediate || displacement == Kind::kSymbol);
  }

  absl::Status VerifyOperands(InstrId id) const {
    const InstrDesc& desc = function_.desc(id);
    const absl::Span<const Operand> operands = function_.operands(id);
    if (operands.size() < desc.num_machine_operands) return Bad(id, "too few operands");
    for (size_t i = 0; i < desc.operands.size(); ++i) {
      const Operand& operand = operands[desc.operands[i].position];
      // A load from a literal pool, and a jump over one, name a label instead.
      const bool names_label = (desc.literal_reach != 0 && i + 1 == desc.operands.size()) ||
                               function_.instr(id).opcode == target_.jump();
      if (form_ == MachineForm::kPlaced && names_label && operand.kind == Kind::kSymbol) continue;
      if (!Fits(operands, desc.operands[i]) ||
          (operand.is_register() && operand.is_def != (i < desc.num_outputs))) {
        return Bad(id, absl::StrCat("operand ", i, " is not as declared"));
      }
    }
    if (form_ == MachineForm::kSsa) return absl::OkStatus();
    for (const Operand& operand : operands) {
      if (operand.is_virtual() && !function_.IsFlags(operand.vreg())) {
        return Bad(id, "a register is still virtual");
      }
      if (operand.is_tied && operand.id != operands[operand.tied_def()].id) {
        return Bad(id, "tied operands are in different registers");
      }
      if (form_ >= MachineForm::kFinal && operand.kind == Kind::kFrame) {
        return Bad(id, "a frame object has no address");
      }
    }
    return absl::OkStatus();
  }

  absl::Status VerifyBundles(absl::Span<const InstrId> instrs) const {
    for (size_t i = 0; i < instrs.size(); ++i) {
      const size_t size = function_.instr(instrs[i]).bundle_size;
      if (i + size >= instrs.size()) return Bad(instrs[i], "the bundle runs past its block");
      for (const InstrId member : instrs.subspan(i + 1, size)) {
        const bool closes = member == instrs[i + size] && function_.operands(member).empty();
        if (!function_.PredicateOf(member) && !closes)
          return Bad(member, "it is in a bundle, but has no predicate");
        if ((function_.Writes(member) & ~function_.Writes(instrs[i])) != 0 ||
            (function_.Reads(member) & ~function_.Reads(instrs[i])) != 0) {
          return Bad(member, "its bundle does not show all its registers");
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status VerifyTerminator(const MachineBlock& block) const {
    if (block.instrs.empty()) return Bad({}, "the block is empty");
    for (const InstrId id : block.instrs) {
      if (function_.desc(id).is_terminator != (id == block.instrs.back()))
        return Bad(id, "a block has one terminator, at its end");
    }
    return absl::OkStatus();
  }

  // What follows the call does not run if that throws, and the allocator does not see it.
  absl::Status VerifyInvoke(const MachineBlock& block) const {
    const InstrId call = function_.InvokedCall(block);
    if (!call || block.successors.size() != 2 || !block.phi_moves.empty())
      return Bad({}, "an invoke has a call, two successors and no phis");
    for (auto id = block.instrs.rbegin(); *id != call; ++id) {
      if (function_.Writes(*id) != 0 || function_.instr(*id).memory[0] ||
          std::ranges::any_of(function_.operands(*id), &Operand::is_register)) {
        return Bad(*id, "it follows an invoke's call, and so does not run if that throws");
      }
    }
    const auto is_shared = [&](const Successor& edge) {
      return function_.block(edge.block).predecessors.size() != 1;
    };
    if (form_ == MachineForm::kSsa && std::ranges::any_of(block.successors, is_shared))
      return Bad({}, "another edge leads to a successor of its invoke");
    return absl::OkStatus();
  }

  // Control must reach each successor and nothing else, and must never run into a literal.
  absl::Status VerifyPlacedFlow(const MachineBlock& block, BlockId next) const {
    absl::InlinedVector<BlockId, 3> reached;
    bool runs_on = true;
    bool is_indirect = false;
    for (const InstrId id : block.instrs) {
      const MachineOpcode opcode = function_.instr(id).opcode;
      runs_on |= opcode == kLabel;
      if (runs_on == (opcode == kLiteral))
        return Bad(id, runs_on ? "control runs into a literal" : "control never reaches it");
      const absl::Span<const Operand> operands = function_.operands(id);
      const auto* edge = std::ranges::find(operands, Kind::kSuccessor, &Operand::kind);
      // The far forms of branches have no patterns, and so need not be marked as terminators.
      if (edge == operands.end() && !function_.desc(id).is_terminator) continue;
      if (edge != operands.end()) reached.push_back(block.successors[edge->id].block);
      is_indirect |= edge == operands.end() && opcode != target_.jump();
      runs_on = edge != operands.end() && operands.size() > 1;  // A jump has no other operand.
    }
    if (runs_on) {
      if (std::ranges::count(block.successors, next, &Successor::block) == 0)
        return Bad({}, "control falls into a block that is no successor");
      reached.push_back(next);
    }
    if (block.invoke) reached.push_back(block.successors[kUnwindEdge].block);
    for (const Successor& successor : block.successors) {
      if (!is_indirect && std::ranges::count(reached, successor.block) == 0)
        return Bad({}, absl::StrCat("nothing leads to its successor bb.", successor.block.index()));
    }
    return absl::OkStatus();
  }

  absl::Status VerifyInstrs(const MachineBlock& block) const {
    std::array<VReg, 64> flags_in;  // By register unit.
    // A run of pinned instructions may save flags, whoever wrote them, and then puts them back.
    FlagsMask saved = 0;
    for (const InstrId id : block.instrs) {
      CHAINDAG_RETURN_IF_ERROR(VerifyOperands(id));
      FlagsMask unnamed = function_.desc(id).uses.first_word() & target_.flags_mask();
      for (const Operand& operand : function_.operands(id)) {
        const FlagsMask units = operand.is_virtual() ? function_.FlagsOf(operand.vreg()) : 0;
        if (units == 0 || operand.is_def) continue;
        unnamed &= ~units;
        if (flags_in[std::countr_zero(units)] != operand.vreg()) {
          return Bad(id, "the flags that it reads were overwritten");
        }
      }
      saved = function_.instr(id).pinned ? saved | unnamed : 0;
      if ((unnamed & ~saved) != 0) return Bad(id, "it reads flags and does not name their writer");
      for (FlagsMask units = function_.FlagsWritten(id) & ~saved; units != 0; units &= units - 1) {
        flags_in[std::countr_zero(units)] = VReg();
      }
      for (const Operand& operand : function_.operands(id)) {
        const FlagsMask units = operand.is_virtual() ? function_.FlagsOf(operand.vreg()) : 0;
        if (units != 0 && operand.is_def) flags_in[std::countr_zero(units)] = operand.vreg();
      }
    }
    return absl::OkStatus();
  }

  // A definition dominates a use when no path leads from the entry to the use without it.
  absl::Status VerifySsa() {
    IdVector<VReg, BlockId> home(function_.num_vregs());
    for (const BlockId id : function_.layout) {
      for (const PhiMove& move : function_.block(id).phi_moves) {
        home[move.to] = function_.block(id).successors[move.successor].block;
      }
    }
    IdVector<VReg, std::vector<BlockId>> used_in(function_.num_vregs());
    for (const BlockId id : function_.layout) {
      block_ = id;
      const auto use = [&](VReg reg) {
        if (home[reg] != id) used_in[reg].push_back(id);
      };
      for (const InstrId instr : function_.block(id).instrs) {
        for (const Operand& operand : function_.operands(instr)) {
          if (operand.is_virtual() && operand.reads()) use(operand.vreg());
        }
        for (const Operand& operand : function_.operands(instr)) {
          if (!operand.is_virtual() || operand.reads()) continue;
          // A parallel copy may define both parts of one register.
          if (operand.sub_reg != 0 && &operand != function_.operands(instr).data()) continue;
          if (home[operand.vreg()]) return Bad(instr, "a register is defined twice");
          home[operand.vreg()] = id;
        }
      }
      for (const PhiMove& move : function_.block(id).phi_moves) use(move.from);
    }
    IdVector<BlockId, VReg> visited_for(function_.num_blocks());
    for (const VReg reg : used_in.ids()) {
      for (std::vector<BlockId>& work = used_in[reg]; !work.empty();) {
        block_ = work.back();
        work.pop_back();
        if (block_ == function_.layout[0]) {
          return Bad({}, absl::StrCat("%", reg.index(), " may be read before it is defined"));
        }
        for (const BlockId before : function_.block(block_).predecessors) {
          if (before != home[reg] && std::exchange(visited_for[before], reg) != reg) {
            work.push_back(before);
          }
        }
      }
    }
    return absl::OkStatus();
  }

  const MachineFunction& function_;
  const Target& target_;
  MachineForm form_;
  BlockId block_;
};

}  // namespace

absl::Status VerifyMachineFunction(const MachineFunction& function, MachineForm form) {
  return Verifier(function, form).Run();
}

absl::Status VerifySelected(const MachineFunction& function,
                            absl::Span<const SelectedBlock> blocks) {
  Verifier verifier(function, MachineForm::kSsa);
  for (const SelectedBlock& block : blocks) CHAINDAG_RETURN_IF_ERROR(verifier.Run(block));
  return absl::OkStatus();
}

}  // namespace chaindag
