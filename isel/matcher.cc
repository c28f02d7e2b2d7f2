#include "matcher.h"

#include <algorithm>
#include <bit>

namespace chaindag {

using Kind = MatchStep::Kind;

namespace {

constexpr unsigned kOutlinedOperands = 3;
constexpr unsigned kTypeShift = 32;  // In an outline.

// For a ProducedBy that promises a narrow value: a load must be that narrow, and so must the mask
// of an `and`.
bool IsNoWider(const Dag& dag, ValueId value, unsigned bytes) {
  if (const MemOperandId access = dag.MemOperandOf(dag.Def(value)))
    return dag.mem_operand(access).size <= bytes;
  return !dag.Is(value, Opcode::kAnd) ||
         (dag.AsConstant(dag.DataOperand(value, 1)).value_or(-1) & ~LowBits(8 * bytes)) == 0;
}

// Whether the step matches only values of its own type.
bool DemandsType(const MatchStep& step) {
  return step.kind == Kind::kRegister || step.kind == Kind::kProducedBy ||
         step.kind == Kind::kImmediate || (step.kind == Kind::kNode && step.type.is_data());
}

// Whether only the terminator of its block is ordered after it.
bool EndsChain(const Dag& dag, const Uses& uses, const Node& access) {
  const Uses::OfValue* chain = &uses[dag.ChainOut(access)];
  if (chain->count == 1 && dag.node(chain->first_user).opcode == Opcode::kTokenFactor)
    chain = &uses[dag.node(chain->first_user).first_result];
  return chain->count == 1 && chain->first_user == dag.block(access.block).terminator;
}

}  // namespace

Matcher::Matcher(const Dag& dag, const Target& target, const Uses& uses,
                 const IdVector<ValueId, VReg>& registers, AddressMatcher& addresses,
                 FoldChecker& folds, bool fold_loads, Selector::Counters& counters)
    : dag_(dag),
      target_(target),
      uses_(uses),
      registers_(registers),
      addresses_(addresses),
      folds_(folds),
      fold_loads_(fold_loads),
      counters_(counters) {}

Matcher::Outline Matcher::OutlineOf(const Pattern& pattern) {
  Outline outline;
  const auto require = [&](unsigned index, auto byte) {
    outline.mask |= uint64_t{0xff} << 8 * index;
    outline.bits |= static_cast<uint64_t>(byte) << 8 * index;
  };
  const MatchStep& root = pattern.match[0];
  if (root.kind == Kind::kNode && root.memory_bytes != 0)
    require(kOutlinedOperands, root.memory_bytes);
  for (const MatchStep& step : pattern.match.subspan(1)) {
    if (step.parent != 0 || step.operand >= kOutlinedOperands) continue;
    if (step.kind == Kind::kNode) require(step.operand, step.opcode);
    if (step.kind == Kind::kImmediate) require(step.operand, Opcode::kConstant);
    if (step.kind == Kind::kSymbol) require(step.operand, Opcode::kSymbol);
    if (step.operand == 0 && DemandsType(step)) {
      outline.mask |= ~uint64_t{0} << kTypeShift;
      outline.bits |= uint64_t{step.type.raw()} << kTypeShift;
    }
  }
  return outline;
}

Matcher::StepsByKind Matcher::StepsOf(const Pattern& pattern) {
  StepsByKind steps;
  for (size_t i = 0; i < pattern.match.size(); ++i) {
    if (pattern.match[i].kind == Kind::kNode) steps.nodes |= 1U << i;
    if (pattern.match[i].kind == Kind::kAddress) steps.addresses |= 1U << i;
  }
  return steps;
}

inline uint64_t Matcher::OutlineOf(const Node& node) const {
  const MemOperandId access = dag_.MemOperandOf(node);
  const auto size = static_cast<uint8_t>(access ? dag_.mem_operand(access).size : 0);
  uint64_t bits = uint64_t{size} << 8 * kOutlinedOperands;
  const absl::Span<const ValueId> operands =
      dag_.Operands(node).subspan(dag_.ChainIn(node) ? 1 : 0, kOutlinedOperands);
  if (!operands.empty()) bits |= uint64_t{dag_.TypeOf(operands[0]).raw()} << kTypeShift;
  for (size_t i = 0; i < operands.size(); ++i)
    bits |= static_cast<uint64_t>(dag_.Def(operands[i]).opcode) << 8 * i;
  return bits;
}

Matcher::List Matcher::AddList(Opcode opcode, Type type) {
  const auto begin = static_cast<uint32_t>(candidates_.size());
  for (const Pattern* pattern : target_.PatternsFor(opcode, type)) {
    outlines_.push_back(OutlineOf(*pattern));
    candidates_.push_back({pattern, pattern->match, StepsOf(*pattern)});
  }
  return {begin, static_cast<uint32_t>(candidates_.size())};
}

inline Matcher::List Matcher::ListFor(const Node& node) {
  const Type type = ResultType(dag_, node);
  const uint64_t key = uint64_t{type.raw()} << 8 | static_cast<uint8_t>(node.opcode);
  if (const auto known = lists_.find(key); known != lists_.end()) return known->second;
  return lists_[key] = AddList(node.opcode, type);
}

const Address& Match::AddressAt(size_t step) const {
  return std::ranges::find(addresses, step, &std::pair<uint8_t, Address>::first)->second;
}

[[gnu::always_inline]] inline bool Matcher::MatchesStep(const MatchStep& step, ValueId value,
                                                        const Match& match) const {
  const Node& def = dag_.Def(value);
  switch (step.kind) {
    case Kind::kNode:
      if (def.opcode != step.opcode || value != def.first_result ||
          ResultType(dag_, def) != step.type)
        return false;
      if (step.opcode == Opcode::kTarget) return def.imm == step.min;
      if (step.memory_bytes == 0) return true;
      // AddressUpdates makes the matches of accesses that move their pointer.
      return dag_.mem_operand(dag_.MemOperandOf(def)).size == step.memory_bytes &&
             dag_.mem_operand(dag_.MemOperandOf(def)).address_space == step.address_space &&
             step.update == AddressUpdate::kNone && !uses_[value].moves_pointer;
    case Kind::kProducedBy:
      return dag_.TypeOf(value) == step.type && absl::c_linear_search(step.opcodes, def.opcode) &&
             (step.memory_bytes == 0 || IsNoWider(dag_, value, step.memory_bytes));
    case Kind::kImmediate:
      return def.opcode == Opcode::kConstant && dag_.TypeOf(value) == step.type &&
             step.min <= def.imm && def.imm <= step.max && (def.imm & step.mask) == step.match &&
             (step.index == 0 || addresses_.hooks().HasShape(step.index, def.imm));
    case Kind::kSymbol:
      return def.opcode == Opcode::kSymbol && def.variant == step.index;
    case Kind::kCondition:
      // One that the pattern names may be part of its mnemonic, and so needs no spelling.
      return step.min == step.max
                 ? def.imm == step.min
                 : step.min <= def.imm && def.imm <= step.max && target_.Has(def.cond());
    // A name that the pattern uses twice.
    case Kind::kSame:
      return value == match.values[step.index];
    default:
      return dag_.TypeOf(value) == step.type;
  }
}

// Parents come before their children among the steps, so one loop walks the whole tree.
[[gnu::always_inline]] inline Verdict Matcher::MatchShape(absl::Span<const MatchStep> steps,
                                                          Match& match) const {
  if (!MatchesStep(steps[0], match.values[0], match)) return {Verdict::kShape};
  for (size_t i = 1; i < steps.size(); ++i) {
    const MatchStep& step = steps[i];
    match.values[i] = dag_.DataOperand(match.values[step.parent], step.operand);
    if (!MatchesStep(step, match.values[i], match))
      return {Verdict::kShape, static_cast<uint8_t>(i)};
  }
  return {};
}

// Lists in `match.nodes` the nodes that the instruction would replace, and checks that each may go.
Verdict Matcher::Cover(const Pattern& pattern, uint32_t steps, Match& match) const {
  if (match.nodes.size() != 1) match.nodes.resize(1);
  match.nodes[0] = dag_.NodeOf(match.values[0]);
  // A compare with several readers may be folded into each, since it is cheap to repeat. Then no
  // further node may be folded, as that would be repeated too.
  uint8_t repeated_compare = 0;
  size_t accesses = 0;
  for (; steps != 0; steps &= steps - 1) {
    const auto i = static_cast<uint8_t>(std::countr_zero(steps));
    const ValueId value = match.values[i];
    const Node& node = dag_.Def(value);
    // A floating node is computed again wherever it is needed, so it can always be folded.
    if (!node.block) continue;
    if (const MemOperandId access = dag_.MemOperandOf(node)) {
      if (++accesses > std::tuple_size_v<decltype(Instr::memory)>)
        return {Verdict::kTooManyAccesses, i};
      if (i != 0) {
        if (!fold_loads_) return {Verdict::kFoldingOff, i};
        // Folding an access that writes into a compare gives flags that can never be recomputed. So
        // it must be the block's last access, or a later one might have to overwrite them.
        if (node.opcode != Opcode::kLoad && dag_.TypeOf(match.values[0]).is_flags() &&
            !EndsChain(dag_, uses_, node)) {
          return {Verdict::kLaterAccess, i};
        }
      }
      if (const MemOperand& memory = dag_.mem_operand(access);
          pattern.match[i].ordered_only !=
          target_.OrdersItself(node.opcode, memory.ordering, memory.size)) {
        return {Verdict::kShape, i};
      }
      // A block has no width, and is aligned as a pointer is.
      const uint64_t width = pattern.match[i].memory_bytes;
      if (pattern.match[i].aligned_only &&
          dag_.mem_operand(access).align() <
              (width != 0 ? width : target_.pointer_type().bytes())) {
        return {Verdict::kNotAligned, i};
      }
      if ((pattern.repeats_access || pattern.match[i].plain_only) &&
          !dag_.mem_operand(access).is_plain()) {
        return {pattern.repeats_access ? Verdict::kRepeatsAccess : Verdict::kNotPlain, i};
      }
    }
    if (i == 0) continue;
    if (node.block != block_) return {Verdict::kOtherBlock, i};
    if (repeated_compare != 0) return {Verdict::kSharedCompare, repeated_compare};
    // If the value is needed anyway, folding it would compute it twice.
    if (uses_[value].count != 1 || registers_[value] || uses_[value].is_from_update) {
      if (!dag_.TypeOf(value).is_flags()) return {Verdict::kSecondUse, i};
      repeated_compare = i;
    }
    for (unsigned result = 1; result < node.num_results; ++result) {
      if (dag_.TypeOf(node.result(result)).is_data() && uses_[node.result(result)].count != 0)
        return {Verdict::kSecondResult, i};
    }
    match.nodes.push_back(dag_.NodeOf(value));
  }
  return {};
}

inline Verdict Matcher::MatchAddresses(const Pattern& pattern, uint32_t steps, Match& match) const {
  match.addresses.resize(0);
  for (; steps != 0; steps &= steps - 1) {
    auto& [i, address] = match.addresses.emplace_back();
    i = static_cast<uint8_t>(std::countr_zero(steps));
    if (!addresses_.Match(match.values[i], pattern.match[i].index, block_, i == 0, address))
      return {Verdict::kAddress, i};
  }
  return {};
}

Verdict Matcher::Judge(const Pattern& pattern, StepsByKind steps, Match& match) {
  Verdict verdict = Cover(pattern, steps.nodes, match);
  if (verdict.kind == Verdict::kMatches) verdict = MatchAddresses(pattern, steps.addresses, match);
  if (verdict.kind != Verdict::kMatches || match.nodes.size() == 1) return verdict;
  switch (folds_.Check(match.nodes)) {
    case FoldChecker::Result::kLegal:
      break;
    case FoldChecker::Result::kCycle:
      return {Verdict::kCycle};
    case FoldChecker::Result::kOrderedReads:
      return {Verdict::kOrderedReads};
    case FoldChecker::Result::kOutOfBudget:
      return {Verdict::kOutOfBudget};
  }
  return {};
}

Verdict Matcher::Try(const Pattern& pattern, Match& match) {
  const Verdict shape = MatchShape(pattern.match, match);
  return shape.kind == Verdict::kMatches ? Judge(pattern, StepsOf(pattern), match) : shape;
}

bool Matcher::Find(NodeId root, BlockId block, Match& match) {
  block_ = block;
  const Node& node = dag_.node(root);
  match.values[0] = node.first_result;
  bool refused_cycle = false;
  match.pattern = nullptr;
  match.new_address = ValueId();
  const List list = ListFor(node);
  const uint64_t bits = OutlineOf(node);
  const Outline* const outlines = outlines_.data();
  uint32_t next = list.begin;
  while (next != list.end) {
    const uint32_t index = next++;
    if ((bits & outlines[index].mask) != outlines[index].bits) continue;
    const auto& [pattern, steps, kinds] = candidates_[index];
    if (MatchShape(steps, match).kind != Verdict::kMatches) continue;
    const Verdict::Kind verdict = Judge(*pattern, kinds, match).kind;
    if (verdict == Verdict::kMatches) {
      match.pattern = pattern;
      break;
    }
    refused_cycle |= verdict >= Verdict::kCycle;
  }
  counters_.patterns_tried += next - list.begin;
  counters_.refused_cycles += refused_cycle ? 1 : 0;
  return match.pattern != nullptr;
}

}  // namespace chaindag
