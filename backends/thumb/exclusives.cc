// Keeps the compiler's own accesses from between an exclusive load and its store. Any access there
// may make the store fail, and a loop around the two would then never end.
//
//     ldrex r1, [r0]      |
//     orr   r1, r2        |  no spill, no reload and no load of a literal
//     strex r3, r1, [r0]  |
//
// Each of the two is a statement of assembly in a block of its own, so the code between them is
// whole blocks: the *window*. The allocator puts spills where they run least often, so it is told
// that the window runs far more often than anything else. The result is then checked.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "hooks.h"

namespace chaindag::thumb {
namespace {

// For size, the allocator goes by the root of a frequency.
float WindowWeight(const MachineFunction& function) {
  return function.optimize_for_size ? 0x1p48F : 0x1p24F;
}

enum class Role : uint8_t {
  kNone,
  kOpens,
  kCloses,
  kAbandons,  // It makes a call or clears the monitor, so nothing need be kept out after it.
};

// `text` is in lower case.
Role RoleOf(absl::string_view text) {
  const bool loads = absl::StrContains(text, "ldrex") || absl::StrContains(text, "ldaex");
  const bool stores = absl::StrContains(text, "strex") || absl::StrContains(text, "stlex");
  if (loads != stores) return loads ? Role::kOpens : Role::kCloses;
  return loads || absl::StrContains(text, "clrex") ? Role::kAbandons : Role::kNone;
}

Role RoleOf(const MachineFunction& function, InstrId id) {
  if (function.instr(id).opcode != kInlineAsm)
    return function.desc(id).is_call ? Role::kAbandons : Role::kNone;
  return RoleOf(absl::AsciiStrToLower(function.asm_blocks[function.operands(id)[0].imm].text));
}

class Window {
 public:
  explicit Window(MachineFunction& function) : function_(function) {
    if (HasExclusiveLoad(function)) Find();
  }

  absl::Span<const BlockId> blocks() const { return blocks_; }

  // Those of the block's instructions that follow the load, or precede the store.
  absl::Span<const InstrId> Inside(BlockId block) const {
    const absl::Span<const InstrId> all = function_.block(block).instrs;
    if (roles_[block] == Role::kNone) return all;
    const auto has_role = [&](InstrId id) { return RoleOf(function_, id) == roles_[block]; };
    const size_t index = std::ranges::find_if(all, has_role) - all.begin();
    return roles_[block] == Role::kOpens ? all.subspan(index + 1) : all.first(index);
  }

 private:
  void Find() {
    function_.UpdatePredecessors();
    roles_.assign(function_.num_blocks(), Role::kNone);
    for (const BlockId block : function_.layout) {
      for (const InstrId id : function_.block(block).instrs)
        roles_[block] = std::max(roles_[block], RoleOf(function_, id));
    }
    const IdVector<BlockId, bool> after_load = Reached(Role::kOpens);
    const IdVector<BlockId, bool> before_store = Reached(Role::kCloses);
    for (const BlockId block : function_.layout) {
      if ((after_load[block] || roles_[block] == Role::kOpens) &&
          (before_store[block] || roles_[block] == Role::kCloses) &&
          roles_[block] != Role::kAbandons)
        blocks_.push_back(block);
    }
  }

  // The blocks that follow a load, or lead to a store, by way of blocks without a role.
  IdVector<BlockId, bool> Reached(Role from) const {
    IdVector<BlockId, bool> reached(function_.num_blocks());
    std::vector<BlockId> work;
    std::ranges::copy_if(function_.layout, std::back_inserter(work),
                         [&](BlockId block) { return roles_[block] == from; });
    const auto visit = [&](BlockId block) {
      if (!reached[block] && roles_[block] == Role::kNone) work.push_back(block);
      reached[block] = true;
    };
    while (!work.empty()) {
      const MachineBlock& block = function_.block(work.back());
      work.pop_back();
      if (from == Role::kCloses) {
        std::ranges::for_each(block.predecessors, visit);
      } else {
        std::ranges::for_each(block.successors, visit, &Successor::block);
      }
    }
    return reached;
  }

  MachineFunction& function_;
  IdVector<BlockId, Role> roles_;
  std::vector<BlockId> blocks_;
};

// A float's literal has no other form without a core register, which it can only get now.
void MakeFloatsInCoreRegisters(MachineFunction& function, MachineBlock& block) {
  const std::vector<InstrId> instrs = std::exchange(block.instrs, {});
  InstrSink sink(function, block.instrs);
  for (const InstrId id : instrs) {
    if (function.instr(id).opcode != VLDRconstant) {
      sink.Add(id);
      continue;
    }
    const Operand result = function.operands(id)[0];
    const Operand bits = Operand::Use(function.AddVReg(GPR));
    sink.Add(LDRconstant, {bits, function.operands(id)[1]});
    sink.Add(VMOVSR, {result, bits});
  }
}

// The instruction that makes this constant, or none if it is no constant.
InstrId MakerOf(const MachineFunction& function, VReg reg) {
  for (const BlockId block : function.layout) {
    for (const InstrId id : function.block(block).instrs) {
      if (id && function.instr(id).rematerializable && function.operands(id)[0].is_virtual() &&
          function.operands(id)[0].vreg() == reg)
        return id;
    }
  }
  return {};
}

// A double is loaded from read-only data, and that is done at the function's start.
void LoadDoublesEarly(MachineFunction& function, MachineBlock& block) {
  std::vector<InstrId>& entry = function.block(function.layout[0]).instrs;
  for (InstrId& id : block.instrs) {
    // Only the load of a constant has no memory operand.
    if (function.instr(id).opcode != VLDRD || function.instr(id).memory[0]) continue;
    const Operand base = function.operands(id)[1];
    const InstrId address = base.is_virtual() ? MakerOf(function, base.vreg()) : InstrId();
    if (!address) continue;
    const InstrId copy = function.Clone(address);
    function.operands(copy)[0].id = function.operands(id)[1].id =
        function.AddVReg(function.vreg_classes[base.vreg()]).index();
    entry.insert(entry.end() - 1, {copy, std::exchange(id, InstrId())});
  }
  std::erase(block.instrs, InstrId());
}

absl::Status Prepare(MachineEditor& editor) {
  MachineFunction& function = editor.function();
  const Window window(function);
  for (const BlockId block : window.blocks()) {
    function.block(block).frequency *= WindowWeight(function);
    MakeFloatsInCoreRegisters(function, function.block(block));
    LoadDoublesEarly(function, function.block(block));
  }
  return absl::OkStatus();
}

absl::Status Finish(MachineEditor& editor) {
  MachineFunction& function = editor.function();
  const auto is_spill_slot = [&](const Operand& operand) {
    return operand.kind == Operand::Kind::kFrame &&
           function.frame.objects[operand.frame()].kind == FrameObject::Kind::kSpill;
  };
  const Window window(function);
  for (const BlockId block : window.blocks()) {
    function.block(block).frequency /= WindowWeight(function);
    for (const InstrId id : window.Inside(block)) {
      MachineOpcode& opcode = function.instr(id).opcode;
      if (opcode == LDRconstant) opcode = MOV32constant;
      if (opcode == LDRsymbol && function.operands(id)[1].detail == kAddress) opcode = MOV32symbol;
      if (std::ranges::any_of(function.operands(id), is_spill_slot)) {
        return absl::ResourceExhaustedError(
            "the code between an exclusive load and its store needs more registers than there are, "
            "and a spill there could make the store fail for ever");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool HasExclusiveLoad(const MachineFunction& function) {
  return std::ranges::any_of(function.asm_blocks, [](const InlineAsm& block) {
    return RoleOf(absl::AsciiStrToLower(block.text)) == Role::kOpens;
  });
}

bool IsHalfOfExclusivePair(absl::string_view text) {
  return RoleOf(text) == Role::kOpens || RoleOf(text) == Role::kCloses;
}

std::vector<MachinePass> ExclusivePasses() {
  return {{.name = "guard-exclusives", .before = "regalloc", .run = Prepare},
          {.name = "check-exclusives", .after = "regalloc", .run = Finish}};
}

}  // namespace chaindag::thumb
