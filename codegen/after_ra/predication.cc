#include "after_ra/predication.h"

#include <algorithm>

#include "absl/algorithm/container.h"

namespace chaindag {
namespace {

class IfConverter {
 public:
  IfConverter(MachineFunction& function, size_t limit) : function_(function), limit_(limit) {}

  void Run() {
    for (const BlockId id : function_.layout) Convert(id);
    std::erase_if(function_.layout, [&](BlockId id) { return function_.block(id).instrs.empty(); });
    function_.UpdatePredecessors();
  }

 private:
  absl::Span<const InstrId> Body(BlockId id) const {
    const std::vector<InstrId>& instrs = function_.block(id).instrs;
    return {instrs.data(), instrs.size() - 1};
  }

  bool CanPredicate(InstrId id) const {
    const InstrDesc& desc = function_.desc(id);
    const auto is_flags = [](const Operand& operand) { return operand.is_virtual(); };
    return desc.is_predicable && !function_.PredicateOf(id) && desc.defs == 0 &&
           absl::c_none_of(function_.operands(id), is_flags);
  }

  // Where the block leads, if it is an arm that can be predicated. None otherwise.
  BlockId JoinOf(BlockId id) const {
    const MachineBlock& arm = function_.block(id);
    const bool fits = arm.predecessors.size() == 1 && !arm.label && Body(id).size() <= limit_ &&
                      function_.instr(arm.instrs.back()).opcode == function_.target().jump() &&
                      absl::c_all_of(Body(id), [&](InstrId instr) { return CanPredicate(instr); });
    return fits ? arm.successors[0].block : BlockId();
  }

  InstrId Predicated(InstrId id, Cond cond, const Operand& flags) {
    const InstrDesc& desc = function_.desc(id);
    OperandList operands(function_.operands(id).begin(), function_.operands(id).end());
    for (const OperandDesc& output : desc.operands.first(desc.num_outputs)) {
      // Nothing reads these flags, and the instructions after it need the branch's.
      if (output.kind == OperandDesc::Kind::kOptionalDef) {
        operands[output.position] = Operand();
      } else {
        operands.push_back(Operand::Use(operands[output.position].phys()).AsImplicit());
      }
    }
    operands.push_back(flags);
    const InstrId predicated = function_.Replace(id, function_.instr(id).opcode, operands);
    function_.instr(predicated).predicate = cond;
    return predicated;
  }

  void Convert(BlockId id) {
    MachineBlock& block = function_.block(id);
    if (block.instrs.empty() || block.successors.size() != 2) return;
    const absl::Span<const Operand> branch = function_.operands(block.instrs.back());
    const auto* condition = std::ranges::find(branch, Operand::Kind::kCondition, &Operand::kind);
    const BlockId taken = block.successors[0].block;
    const BlockId other = block.successors[1].block;
    if (condition == branch.end() || !branch.back().is_virtual() || taken == other) return;

    const BlockId after_taken = JoinOf(taken);
    const BlockId after_other = JoinOf(other);
    const bool is_diamond = after_taken && after_taken == after_other &&
                            Body(taken).size() + Body(other).size() <= limit_;
    if (!is_diamond && after_taken != other && after_other != taken) return;
    const BlockId join = is_diamond || after_taken == other ? after_taken : after_other;
    const Cond cond = condition->cond();
    const Operand flags = branch.back();
    block.instrs.pop_back();
    for (const auto& [arm, predicate] : {std::pair(taken, cond), std::pair(other, Inverse(cond))}) {
      if (arm == join) continue;
      for (const InstrId instr : Body(arm))
        block.instrs.push_back(Predicated(instr, predicate, flags));
      function_.block(arm).instrs.clear();
    }
    block.instrs.push_back(function_.AddInstr(function_.target().jump(), {Operand::Successor(0)}));
    block.successors = {{join, 1}};
  }

  MachineFunction& function_;
  const size_t limit_;
};

// With its closing instruction, a bundle's size must fit a byte.
constexpr size_t kMaxMembers = UINT8_MAX - 1;

// The longest run at the front that one block can hold.
size_t BundleSize(const MachineFunction& function, const PredicationHooks& hooks,
                  absl::Span<const InstrId> instrs) {
  const std::optional<Cond> first = function.PredicateOf(instrs[0]);
  if (!first) return 0;
  const size_t limit = std::min({hooks.MaxBundleSize(), kMaxMembers, instrs.size()});
  const FlagsMask flags = function.FlagsRead(instrs[0]);
  size_t size = 0;
  size_t accesses = 0;
  for (; size < limit; ++size) {
    const std::optional<Cond> own = function.PredicateOf(instrs[size]);
    accesses += absl::c_count_if(function.instr(instrs[size]).memory,
                                 [](MemOperandId id) { return static_cast<bool>(id); });
    if ((own != first && (own != Inverse(*first) || !hooks.HasElse())) ||
        (function.FlagsRead(instrs[size]) & flags) != flags ||
        accesses > std::tuple_size_v<decltype(Instr::memory)>)
      break;
    // Later members would test the new flags.
    if ((function.FlagsWritten(instrs[size]) & flags) != 0) return size + 1;
  }
  return size;
}

InstrId Header(MachineFunction& function, const PredicationHooks& hooks,
               absl::Span<const InstrId> members) {
  absl::InlinedVector<Cond, 4> predicates;
  for (const InstrId id : members)
    predicates.push_back(function.PredicateOf(id).value_or(Cond::kEq));
  OperandList operands;
  const MachineOpcode opcode = hooks.OpenBundle(predicates, operands);
  Instr header;
  MemOperandId* memory = header.memory.data();
  for (const InstrId id : members) {
    for (const Operand& operand : function.operands(id)) {
      const auto is_same = [&](const Operand& shown) {
        return shown.kind == operand.kind && shown.id == operand.id &&
               shown.is_def == operand.is_def;
      };
      if (!operand.is_register() || absl::c_any_of(operands, is_same)) continue;
      operands.push_back(
          {.kind = operand.kind, .is_def = operand.is_def, .is_implicit = true, .id = operand.id});
    }
    for (const MemOperandId access : function.instr(id).memory) {
      if (access) *memory++ = access;
    }
  }
  const InstrId id = function.AddInstr(opcode, operands);
  function.instr(id).memory = header.memory;
  function.instr(id).bundle_size =
      static_cast<uint8_t>(members.size() + (hooks.CloseBundle() != kNoOpcode ? 1 : 0));
  return id;
}

}  // namespace

void Predicate(MachineFunction& function, const PredicationHooks& hooks) {
  IfConverter(function, hooks.MaxBundleSize()).Run();
  std::vector<InstrId> bundled;
  for (const BlockId block : function.layout) {
    bundled.clear();
    for (absl::Span<const InstrId> rest = function.block(block).instrs; !rest.empty();) {
      const size_t size = BundleSize(function, hooks, rest);
      if (size != 0) bundled.push_back(Header(function, hooks, rest.first(size)));
      const absl::Span<const InstrId> taken = rest.first(std::max<size_t>(size, 1));
      bundled.insert(bundled.end(), taken.begin(), taken.end());
      if (size != 0 && hooks.CloseBundle() != kNoOpcode)
        bundled.push_back(function.AddInstr(hooks.CloseBundle(), {}));
      rest.remove_prefix(taken.size());
    }
    function.block(block).instrs = bundled;
  }
}

}  // namespace chaindag
