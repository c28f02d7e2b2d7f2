// The walk. It goes from the terminator backwards, so by the time it comes to a node, all the
// node's users have either folded it or asked for its register.

#include "chaindag/isel/selector.h"

#include <algorithm>
#include <optional>
#include <string>

#include "address_updates.h"
#include "chaindag/dag/phi_order.h"
#include "emitter.h"
#include "explainer.h"
#include "matcher.h"

namespace chaindag {

class Selector::Walk {
 public:
  Walk(const Dag& dag, MachineFunction& function, const SelectionHooks& hooks, bool fold_loads)
      : dag_(dag),
        function_(function),
        hooks_(hooks),
        emitter_(dag, function, uses_),
        addresses_(dag, uses_, hooks, function.target().max_scale()),
        folds_(dag, uses_),
        updates_(dag, function.target(), uses_, folds_),
        matcher_(dag, function.target(), uses_, emitter_.registers(), addresses_, folds_,
                 fold_loads, counters_) {}

  const Counters& counters() const { return counters_; }

  absl::Span<const VReg> registers() const { return emitter_.registers(); }

  void BeginFunction() {
    function_.Reset(dag_);
    uses_.Count(dag_);
    addresses_.BeginFunction();
    folds_.BeginFunction();
    updates_.Choose();
    emitter_.BeginFunction();
    ordered_.assign(dag_.num_nodes(), false);
    units_.resize(dag_.num_nodes());
    successor_index_.resize(dag_.num_blocks());
    live_inputs_.clear();
    for (const PhiInput& input : dag_.phi_inputs) {
      if (uses_[input.phi].count == 0) continue;
      live_inputs_.push_back(input);
      // An input from a block that was built after its edge is selected first, so ask for it now.
      if (dag_.NodeOf(input.value) > dag_.block(input.from).terminator &&
          dag_.Def(input.value).block) {
        emitter_.RegisterFor(input.value);
      }
    }
    phi_inputs_.Sort(dag_, live_inputs_);
    failure_.clear();
    report_ = nullptr;
    explainer_.reset();
  }

  void ReportTo(const SourceMap& source, SelectionReport& report) {
    report_ = &(report = {});
    explainer_.emplace(dag_, function_.target(), uses_, source, matcher_, folds_);
  }

  absl::Status Select(BlockId id, SelectedBlock& out) {
    out_ = &out;
    out.Clear();
    out.block = id;
    folds_.BeginBlock();
    emitter_.ForgetFloatingValues();
    edges_.clear();
    glued_registers_.clear();
    AddPhiMoves();

    const Block& block = dag_.block(id);
    ordered_[block.terminator] = true;
    bool is_glued = false;
    for (uint32_t index = block.terminator.index() + 1; index-- > block.first.index();) {
      const NodeId node(index);
      if (!dag_.IsIn(node, id) || !(is_glued || IsWanted(node)) || folds_.Holder(node) != node)
        continue;
      if (dag_.Is(dag_.node(node).first_result, Opcode::kCopyFromReg) &&
          dag_.node(node).num_operands == 0) {
        SelectLiveIn(dag_.node(node));
        continue;
      }
      if (!is_glued) out.units.emplace_back();
      units_[node] = static_cast<uint32_t>(out.units.size() - 1);
      const size_t first_instr = function_.num_instrs();
      SelectNode(node);
      if (const PositionId position = dag_.PositionOf(node); position || function_.is_described)
        function_.SetOrigins(first_instr, {position, node});
      TakeEmitted(node);
      is_glued = static_cast<bool>(dag_.GlueIn(dag_.node(node)));
    }
    SelectDemands();
    if (!failure_.empty()) return absl::UnimplementedError(failure_);
    TurnAround();
    return absl::OkStatus();
  }

 private:
  VReg RegisterOf(ValueId value) const { return emitter_.registers()[value]; }

  bool IsWanted(NodeId id) const {
    for (const ValueId result : dag_.node(id).results()) {
      if (RegisterOf(result)) return true;
    }
    return ordered_[id] != 0 || Pops(dag_.node(id)) || Updates(dag_.node(id));
  }

  bool Updates(const Node& node) const { return uses_[node.first_result].moves_pointer; }

  bool Pops(const Node& node) const {
    if (node.opcode != Opcode::kCopyFromReg) return false;
    const std::optional<RegisterAccess> access = hooks_.AccessTo(node.reg());
    return access && access->read_pops;
  }

  void AddPhiMoves() {
    const absl::Span<const PhiInput> inputs = phi_inputs_.From(out_->block);
    if (inputs.empty()) return;
    MachineBlock& block = function_.block(out_->block);
    for (uint32_t i = 0; i < block.successors.size(); ++i)
      successor_index_[block.successors[i].block] = i;
    for (const PhiInput& input : inputs) {
      // A constant gets a register of its own, so that it can be made on the edge instead.
      const bool floats = !dag_.Def(input.value).block;
      PhiMove& move = block.phi_moves.emplace_back();
      move.successor = successor_index_[dag_.Def(input.phi).block];
      move.to = emitter_.RegisterFor(input.phi);
      move.from =
          floats ? emitter_.PrivateRegisterFor(input.value) : emitter_.RegisterFor(input.value);
      if (report_ != nullptr) {
        report_->phis.resize(function_.num_vregs());
        report_->phis[move.to] = dag_.NodeOf(input.phi);
      }
    }
  }

  // The current unit follows whatever gives this chain.
  void Follow(ValueId chain) {
    if (!chain || chain == Dag::EntryToken()) return;
    ordered_[dag_.NodeOf(chain)] = true;
    edges_.emplace_back(dag_.NodeOf(chain), static_cast<uint32_t>(out_->units.size() - 1));
  }

  // Units and instructions are collected back to front.
  void TakeEmitted(NodeId node) {
    if (report_ != nullptr) NoteCover(node, emitter_.emitted);
    for (size_t i = emitter_.emitted.size(); i-- > 0;) out_->instrs.push_back(emitter_.emitted[i]);
    out_->units.back().num_instrs += emitter_.emitted.size();
    emitter_.emitted.clear();
  }

  void NoteCover(NodeId node, absl::Span<const InstrId> instrs) {
    if (covered_.empty() || covered_[0] != node) covered_.insert(covered_.begin(), node);
    report_->covers.resize(function_.num_instrs());
    for (const InstrId instr : instrs) report_->covers[instr] = covered_;
    covered_.clear();
  }

  void TurnAround() {
    std::ranges::reverse(out_->instrs);
    std::ranges::reverse(out_->units);
    std::ranges::reverse(out_->live_in_copies);
    uint32_t first = 0;
    for (SelectedBlock::Unit& unit : out_->units)
      unit.first_instr = std::exchange(first, first + unit.num_instrs);
    const auto last = static_cast<uint32_t>(out_->units.size() - 1);
    for (const auto& [before, after] : edges_)
      out_->order.push_back({last - units_[folds_.Holder(before)], last - after});
  }

  void SelectLiveIn(const Node& node) {
    if (const std::optional<RegisterAccess> access = hooks_.AccessTo(node.reg())) {
      emitter_.EmitRegisterAccess(node, *access);
      out_->live_in_copies.insert(out_->live_in_copies.end(), emitter_.emitted.rbegin(),
                                  emitter_.emitted.rend());
      emitter_.emitted.clear();
      return;
    }
    out_->live_in_copies.push_back(function_.AddInstr(
        kCopy, {Operand::Def(RegisterOf(node.first_result)), Operand::Use(node.reg())}));
    if (report_ != nullptr)
      NoteCover(dag_.NodeOf(node.first_result), {out_->live_in_copies.back()});
  }

  void SelectNode(NodeId id) {
    const Node& node = dag_.node(id);
    const MemOperandId memory = dag_.MemOperandOf(node);
    switch (node.opcode) {
      case Opcode::kTokenFactor:
        for (const ValueId chain : dag_.Operands(node)) Follow(chain);
        return;
      case Opcode::kCopyFromReg:
        if (RegisterOf(node.first_result) || Pops(node)) SelectCopyFromReg(node);
        break;
      case Opcode::kCopyToReg:
        SelectCopyToReg(node);
        break;
      case Opcode::kMachine:
        SelectMachineNode(id);
        break;
      case Opcode::kInlineAsm:
        emitter_.EmitInlineAsm(node);
        glued_registers_.clear();
        break;
      case Opcode::kMarker:
        emitter_.EmitPseudo(kMarker, {}, memory);
        break;
      case Opcode::kUnreachable:
        emitter_.EmitPseudo(kUnreachable, {});
        break;
      case Opcode::kBr:
        return dag_.GlueIn(node) ? SelectJumpOfInvoke() : SelectByPattern(id);
      case Opcode::kLoad:
        // An unused plain load only passes its chain on.
        if (!RegisterOf(node.first_result) && dag_.mem_operand(memory).is_plain() && !Updates(node))
          break;
        [[fallthrough]];
      default:
        return SelectByPattern(id);
    }
    Follow(dag_.ChainIn(node));
  }

  // The call, which is selected next, writes the registers that either successor may read.
  void SelectJumpOfInvoke() {
    emitter_.emitted.push_back(
        function_.AddInstr(function_.target().jump(), {Operand::Successor(kReturnEdge)}));
    const auto define = [&](PhysReg reg) {
      if (std::ranges::count(glued_registers_, reg, &Operand::phys) == 0)
        glued_registers_.push_back(Operand::Def(reg).AsImplicit());
    };
    define(dag_.exceptions.registers.exception);
    define(dag_.exceptions.registers.selector);
    const Block& next = dag_.block(dag_.block(out_->block).successors[kReturnEdge].block);
    for (const NodeId id : IdRange<NodeId>(next.first.index(), next.terminator.index())) {
      const Node& node = dag_.node(id);
      if (node.opcode == Opcode::kCopyFromReg && node.num_operands == 0) define(node.reg());
    }
  }

  void SelectByPattern(NodeId id) {
    if (!Find(id)) return;
    const Node& node = dag_.node(id);

    for (ValueId glue = dag_.GlueIn(node); glue; glue = dag_.GlueIn(dag_.Def(glue))) {
      glued_registers_.push_back(Operand::Use(dag_.Def(glue).reg()).AsImplicit());
      glued_registers_.back().detail = dag_.TypeOf(dag_.DataOperand(glue, 0)).bytes();
    }
    // Making a constant again is cheaper than keeping it across a call.
    if (node.opcode == Opcode::kCall) emitter_.ForgetFloatingValues();
    emitter_.EmitMatch(match_, {}, glued_registers_);
    glued_registers_.clear();
    folds_.Commit(match_.nodes);
    folds_.ForEachInputChain(match_.nodes, [&](NodeId /*member*/, ValueId chain) {
      if (folds_.Holder(dag_.NodeOf(chain)) != id) Follow(chain);
    });
    for (const NodeId member : absl::MakeConstSpan(match_.nodes).subspan(1)) {
      if (dag_.node(member).opcode != Opcode::kLoad) continue;
      ++(node.opcode == Opcode::kStore ? counters_.fused_stores : counters_.folded_loads);
    }
  }

  bool Find(NodeId id) {
    if (Updates(dag_.node(id))) {
      updates_.GetMatch(id, match_);
    } else if (!matcher_.Find(id, out_->block, match_)) {
      Fail(id);
      return false;
    }
    if (report_ != nullptr) {
      report_->patterns.emplace_back(dag_.NodeOf(match_.values[0]), match_.pattern);
      if (!match_.new_address) explainer_->ExplainFolds(match_, report_->folds);
      covered_ = explainer_->Covered(match_);
    }
    return true;
  }

  void Fail(NodeId id) {
    if (!failure_.empty()) return;
    if (report_ != nullptr) report_->unselected = id;
    const SourceMap no_source;
    failure_ = explainer_ ? explainer_->ExplainFailure(id)
                          : Explainer(dag_, function_.target(), uses_, no_source, matcher_, folds_)
                                .ExplainFailure(id);
  }

  void SelectCopyFromReg(const Node& node) {
    if (const std::optional<RegisterAccess> access = hooks_.AccessTo(node.reg())) {
      emitter_.EmitRegisterAccess(node, *access);
    } else {
      emitter_.EmitPseudo(kCopy,
                          {Operand::Def(RegisterOf(node.first_result)), Operand::Use(node.reg())},
                          dag_.MemOperandOf(node));
    }
    if (dag_.GlueIn(node)) glued_registers_.push_back(Operand::Def(node.reg()).AsImplicit());
  }

  void SelectCopyToReg(const Node& node) {
    if (const std::optional<RegisterAccess> access = hooks_.AccessTo(node.reg()))
      return emitter_.EmitRegisterAccess(node, *access);
    const ValueId value = dag_.DataOperand(node.first_result, 0);
    if (!dag_.Def(value).block && !dag_.ChainIn(node)) {
      // A constant is made straight into its register, unless that takes one which an earlier copy
      // of the run may have filled.
      const Operand result = Operand::Def(node.reg());
      if (dag_.Is(value, Opcode::kUndef)) return SelectFloating(value, result);
      if (!Find(dag_.NodeOf(value))) return;
      const auto is_particular = [&](const EmitStep& step) {
        return function_.target().NeedsParticularRegisters(step.opcode);
      };
      if (!dag_.GlueIn(node) || std::ranges::none_of(match_.pattern->emit, is_particular))
        return emitter_.EmitMatch(match_, result, {});
    }
    emitter_.EmitPseudo(kCopy,
                        {Operand::Def(node.reg()), Operand::Use(emitter_.RegisterFor(value))},
                        dag_.MemOperandOf(node));
  }

  void SelectMachineNode(NodeId id) {
    const Node& node = dag_.node(id);
    const InstrDesc& desc = function_.target().instr(node.imm);
    absl::InlinedVector<Address, 2> addresses;
    for (size_t i = 0; i < node.num_operands; ++i) {
      const OperandDesc& input = desc.operands[desc.num_outputs + i];
      if (input.kind == OperandDesc::Kind::kAddress &&
          !addresses_.Match(dag_.Operands(node)[i], input.mode, out_->block, false,
                            addresses.emplace_back())) {
        return Fail(id);
      }
    }
    emitter_.EmitMachineNode(node, addresses);
  }

  void SelectFloating(ValueId value, Operand result) {
    if (dag_.Is(value, Opcode::kUndef)) {
      emitter_.EmitPseudo(kImplicitDef, {result});
    } else if (Find(dag_.NodeOf(value))) {
      emitter_.EmitMatch(match_, result, {});
    }
  }

  // One floating value may demand others.
  void SelectDemands() {
    for (size_t i = 0; i < emitter_.demands.size() && failure_.empty(); ++i) {
      const Emitter::Demand demand = emitter_.demands[i];
      out_->units.emplace_back();
      SelectFloating(demand.value, Operand::Def(demand.reg));
      TakeEmitted(dag_.NodeOf(demand.value));
    }
    emitter_.demands.clear();
  }

  const Dag& dag_;
  MachineFunction& function_;
  const SelectionHooks& hooks_;
  Counters counters_;
  Uses uses_;
  Emitter emitter_;
  AddressMatcher addresses_;
  FoldChecker folds_;
  AddressUpdates updates_;
  Matcher matcher_;
  Match match_;

  std::vector<PhiInput> live_inputs_;  // Those of phis that have a use.
  PhiInputsByEdge phi_inputs_;         // The same.
  IdVector<BlockId, uint32_t> successor_index_;
  IdVector<NodeId, uint8_t> ordered_;  // Whether a selected unit follows its chain.
  IdVector<NodeId, uint32_t> units_;   // Counted from the block's end.
  std::string failure_;

  // Only while a report is wanted.
  SelectionReport* report_ = nullptr;
  std::optional<Explainer> explainer_;
  std::vector<NodeId> covered_;  // By the last match.

  SelectedBlock* out_ = nullptr;
  std::vector<std::pair<NodeId, uint32_t>> edges_;
  // Those that the copies after the next call read, and then those that the copies before it write.
  std::vector<Operand> glued_registers_;
};

Selector::Selector(const Dag& dag, MachineFunction& function, const SelectionHooks& hooks,
                   bool fold_loads)
    : walk_(std::make_unique<Walk>(dag, function, hooks, fold_loads)) {}

Selector::~Selector() = default;

void Selector::BeginFunction() { walk_->BeginFunction(); }

void Selector::BeginFunction(const SourceMap& source, SelectionReport& report) {
  walk_->BeginFunction();
  walk_->ReportTo(source, report);
}

absl::Status Selector::Select(BlockId block, SelectedBlock& selected) {
  return walk_->Select(block, selected);
}

absl::Span<const VReg> Selector::registers() const { return walk_->registers(); }

const Selector::Counters& Selector::counters() const { return walk_->counters(); }

}  // namespace chaindag
