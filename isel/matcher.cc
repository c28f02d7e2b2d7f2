#include "matcher.h"

#include <algorithm>

namespace chaindag {

using Kind = MatchStep::Kind;

const Address& Match::AddressAt(size_t step) const {
  return std::ranges::find(addresses, step, &std::pair<uint8_t, Address>::first)->second;
}

inline bool Matcher::MatchesStep(const MatchStep& step, ValueId value, const Match& match) const {
  const Node& def = dag_.Def(value);
  switch (step.kind) {
    case Kind::kNode:
      if (def.opcode != step.opcode || value != def.first_result ||
          ResultType(dag_, def) != step.type)
        return false;
      if (step.memory_bytes == 0) return true;
      return dag_.mem_operand(dag_.MemOperandOf(def)).size == step.memory_bytes &&
             (!step.plain_only || dag_.mem_operand(dag_.MemOperandOf(def)).is_plain());
    case Kind::kProducedBy:
      return dag_.TypeOf(value) == step.type && absl::c_linear_search(step.opcodes, def.opcode);
    case Kind::kImmediate:
      return def.opcode == Opcode::kConstant && dag_.TypeOf(value) == step.type &&
             step.min <= def.imm && def.imm <= step.max && (def.imm & step.mask) == step.match &&
             (step.index == 0 || addresses_.hooks().HasShape(step.index, def.imm));
    case Kind::kSymbol:
      return def.opcode == Opcode::kSymbol && def.variant == step.index;
    case Kind::kCondition:
      return step.min <= def.imm && def.imm <= step.max;
    case Kind::kSame:
      return value == match.values[step.index];
    default:
      return dag_.TypeOf(value) == step.type;
  }
}

bool Matcher::MatchesShape(const Pattern& pattern, Match& match) const {
  if (!MatchesStep(pattern.match[0], match.values[0], match)) return false;
  for (size_t i = 1; i < pattern.match.size(); ++i) {
    const MatchStep& step = pattern.match[i];
    match.values[i] = dag_.DataOperand(match.values[step.parent], step.operand);
    if (!MatchesStep(step, match.values[i], match)) return false;
  }
  return true;
}

bool Matcher::MayCover(const Pattern& pattern, Match& match) const {
  match.nodes = {dag_.NodeOf(match.values[0])};
  // A compare is cheap enough to repeat for each reader, but then nothing may be folded with it.
  bool repeats_compare = false;
  size_t accesses = 0;
  for (size_t i = 0; i < pattern.match.size(); ++i) {
    if (pattern.match[i].kind != Kind::kNode) continue;
    const ValueId value = match.values[i];
    const Node& node = dag_.Def(value);
    if (!node.block) continue;
    if (const MemOperandId access = dag_.MemOperandOf(node)) {
      if (++accesses > std::tuple_size_v<decltype(Instr::memory)> || (i != 0 && !fold_loads_) ||
          (pattern.repeats_access && !dag_.mem_operand(access).is_plain())) {
        return false;
      }
    }
    if (i == 0) continue;
    if (node.block != block_ || repeats_compare) return false;
    if (uses_[value].count != 1 || registers_[value]) {
      if (!dag_.TypeOf(value).is_flags()) return false;
      repeats_compare = true;
    }
    if (node.num_results > 1 && dag_.TypeOf(node.result(1)).is_data() &&
        uses_[node.result(1)].count != 0) {
      return false;
    }
    match.nodes.push_back(dag_.NodeOf(value));
  }
  return true;
}

bool Matcher::MatchesAddresses(const Pattern& pattern, Match& match) const {
  match.addresses.resize(0);
  for (size_t i = 0; i < pattern.match.size(); ++i) {
    const MatchStep& step = pattern.match[i];
    if (step.kind != Kind::kAddress) continue;
    Address& address = match.addresses.emplace_back(i, Address()).second;
    if (!addresses_.Match(match.values[i], step.index, block_, i == 0, address)) return false;
  }
  return true;
}

bool Matcher::Find(NodeId root, BlockId block, Match& match) {
  block_ = block;
  const Node& node = dag_.node(root);
  match.values[0] = node.first_result;
  bool refused_cycle = false;
  match.pattern = nullptr;
  for (const Pattern* pattern : target_.PatternsFor(node.opcode, ResultType(dag_, node))) {
    if (!MatchesShape(*pattern, match) || !MayCover(*pattern, match) ||
        !MatchesAddresses(*pattern, match))
      continue;
    if (match.nodes.size() == 1 || folds_.IsLegal(match.nodes)) {
      match.pattern = pattern;
      break;
    }
    refused_cycle = true;
  }
  counters_.refused_cycles += refused_cycle ? 1 : 0;
  return match.pattern != nullptr;
}

}  // namespace chaindag
