// Finds what each placeholder of a variable stands for (SSA construction).
//
// A variable may need a phi at its *joins*: the iterated dominance frontier of the blocks that set
// it. Elsewhere it holds what the nearest write or join above it in the dominator tree gave it. A
// join gets its phi only if a placeholder or another phi asks for it (pruned SSA), and loses it
// again if all its inputs are one value.
//
// Nothing walks the blocks between a write and a read. So the time for a variable depends on its
// reads, its writes and the edges to its joins, and not on the size of the function.

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "control/frontiers.h"
#include "control/variables.h"
#include "lowering.h"

namespace chaindag {
namespace {

using Mention = VariablePart::Mention;

// A phi that is left after so many rounds costs a copy at most. Only loops need more than one.
constexpr int kMaxSimplifyingRounds = 4;

// The deepest block that sets the variable on every path to its reads, or else the entry. What
// happens outside the blocks that it dominates cannot matter, which spares the loops around it.
BlockId ScopeOf(const VariablePart& part, const Dominators& dominators) {
  uint32_t low = UINT32_MAX;
  uint32_t high = 0;
  for (const Mention& read : part.reads) {
    if (!dominators.IsReached(read.block)) continue;
    low = std::min(low, dominators.first(read.block));
    high = std::max(high, dominators.first(read.block));
  }
  BlockId scope(0);
  for (const auto& [block, value] : part.writes) {
    const uint32_t first = dominators.first(block);
    if (dominators.first(scope) < first && first < low && high < dominators.end(block))
      scope = block;
  }
  return scope;
}

// A block where a variable gets a new value.
struct Definition {
  BlockId block;
  bool is_join = false;
  ValueId phi;    // Of a join, once it is asked for.
  ValueId write;  // If the block sets it.
};

// The definitions of one part of a variable.
class Definitions {
 public:
  Definitions(const VariablePart& part, BlockId scope, const Dominators& dominators,
              Frontiers& frontiers)
      : dominators_(dominators) {
    for (const auto& [block, value] : part.writes) {
      if (dominators.IsReached(block) && dominators.Dominates(scope, block))
        Add(block).write = value;
    }
    frontiers.Confine(scope);
    AddJoins(frontiers);
    Flatten();
  }

  // The nearest one that dominates the block, which may be its own. Null if there is none.
  Definition* Above(BlockId block) const {
    const auto after = std::ranges::upper_bound(steps_, dominators_.first(block), {}, &Step::from);
    return std::prev(after)->nearest;
  }

 private:
  // For the blocks from this number up to the next step's.
  struct Step {
    uint32_t from;
    Definition* nearest;
  };

  Definition& Add(BlockId block) {
    return by_number_.try_emplace(dominators_.first(block), Definition{block}).first->second;
  }

  void AddJoins(Frontiers& frontiers) {
    std::vector<BlockId> found;
    for (const auto& [number, definition] : by_number_) frontiers.Take(definition.block, found);
    while (!found.empty()) {
      const BlockId join = found.back();
      found.pop_back();
      if (!std::exchange(Add(join).is_join, true)) frontiers.Take(join, found);
    }
    frontiers.Restore();
  }

  // The ranges that the definitions dominate are nested. This cuts them into steps.
  void Flatten() {
    std::vector<Definition*> open = {nullptr};
    const auto close_up_to = [&](uint32_t number) {
      while (open.back() != nullptr && dominators_.end(open.back()->block) <= number) {
        const uint32_t end = dominators_.end(open.back()->block);
        open.pop_back();
        steps_.push_back({end, open.back()});
      }
    };
    for (auto& [number, definition] : by_number_) {
      close_up_to(number);
      open.push_back(&definition);
      steps_.push_back({number, &definition});
    }
    close_up_to(UINT32_MAX);
  }

  const Dominators& dominators_;
  std::map<uint32_t, Definition> by_number_;
  std::vector<Step> steps_ = {{0, nullptr}};
};

class PhiPlacement {
 public:
  PhiPlacement(Lowering& lowering, const Dominators& dominators)
      : lowering_(lowering),
        dag_(lowering.dag),
        dominators_(dominators),
        frontiers_(dag_, dominators),
        first_join_(dag_.num_values()),
        replacements_(dag_.num_values()) {}

  void Run() {
    std::multimap<uint32_t, const VariablePart*> by_scope;
    for (const VariablePart& part : lowering_.variables.parts()) {
      if (!part.reads.empty())
        by_scope.emplace(dominators_.first(ScopeOf(part, dominators_)), &part);
    }
    for (const auto& [scope, part] : by_scope) Resolve(*part, dominators_.by_number()[scope]);
    RemoveTrivialPhis();
    std::ranges::sort(placeholders_, {}, &Mention::value);
    for (const Mention& placeholder : placeholders_) KeepOperandsOlder(placeholder);
    Rewrite();
  }

 private:
  struct Join {
    BlockId block;
    ValueId phi;
    std::vector<ValueId> inputs;  // In the order of the block's predecessors.
  };

  // ---- What each placeholder stands for ----

  ValueId PhiOf(Definition& join, const VariablePart& part) {
    if (!join.phi) {
      join.phi = dag_.Phi(join.block, dag_.TypeOf(part.zero));
      replacements_.resize(dag_.num_values());
      joins_.push_back({join.block, join.phi});
    }
    return join.phi;
  }

  ValueId ValueAtEnd(BlockId block, const Definitions& definitions, const VariablePart& part) {
    Definition* nearest = definitions.Above(block);
    if (nearest == nullptr) return part.zero;
    return nearest->write ? nearest->write : PhiOf(*nearest, part);
  }

  ValueId ValueAtStart(BlockId block, const Definitions& definitions, const VariablePart& part) {
    if (!dominators_.IsReached(block)) return part.zero;
    Definition* own = definitions.Above(block);
    if (own != nullptr && own->block == block && own->is_join) return PhiOf(*own, part);
    return ValueAtEnd(dominators_.parent(block), definitions, part);
  }

  void Resolve(const VariablePart& part, BlockId scope) {
    const Definitions definitions(part, scope, dominators_, frontiers_);
    size_t next = joins_.size();
    for (const Mention& read : part.reads) {
      const ValueId value = Final(ValueAtStart(read.block, definitions, part));
      // Only a false assume_valid_ssa makes a cycle.
      replacements_[read.value] = value != read.value ? value : part.zero;
      placeholders_.push_back(read);
    }
    for (; next < joins_.size(); ++next) {
      for (const BlockId from : dominators_.predecessors(joins_[next].block)) {
        const ValueId input =
            dominators_.IsReached(from) ? ValueAtEnd(from, definitions, part) : joins_[next].phi;
        joins_[next].inputs.push_back(input);
      }
    }
  }

  // The end of its chain of replacements, which this shortens.
  ValueId Final(ValueId value) {
    ValueId last = value;
    while (replacements_[last]) last = replacements_[last];
    while (value != last) value = std::exchange(replacements_[value], last);
    return last;
  }

  // The one value among its inputs besides itself, or none.
  ValueId OnlyInput(const Join& join) {
    ValueId only;
    for (const ValueId input : join.inputs) {
      const ValueId value = Final(input);
      if (value == join.phi || value == only) continue;
      if (only) return {};
      only = value;
    }
    return only;
  }

  void RemoveTrivialPhis() {
    std::ranges::sort(joins_, std::greater(), [&](const Join& join) {
      return std::pair(dominators_.post_order(join.block), join.phi);
    });
    for (int round = 0; round < kMaxSimplifyingRounds; ++round) {
      for (const Join& join : joins_) replacements_[join.phi] = OnlyInput(join);
      if (std::erase_if(
              joins_, [&](const Join& join) { return replacements_[join.phi] != ValueId(); }) == 0)
        return;
    }
  }

  // ---- Changing the DAG ----

  void FeedFromAll(const Mention& phi, ValueId value) {
    for (const BlockId from : dominators_.predecessors(phi.block))
      dag_.phi_inputs.push_back({from, phi.value, value});
  }

  // An operand is older than its users, so no newer value can replace a placeholder. A join's phi
  // is always newer, so the oldest placeholder for it moves there and takes its place. Anything
  // else is newer only if its block was built out of order. The placeholder then stays a phi.
  void KeepOperandsOlder(const Mention& placeholder) {
    const ValueId value = Final(placeholder.value);
    if (value < placeholder.value) return;
    replacements_[placeholder.value] = ValueId();
    if (value >= first_join_) {
      dag_.MovePhi(placeholder.value, dag_.Def(value).block);
      replacements_[value] = placeholder.value;
    } else {
      FeedFromAll(placeholder, value);
    }
  }

  // Patterns rely on a constant amount being less than the width, so any other stays in its phi.
  void KeepAmountsInRange() {
    for (const NodeId id : IdRange<NodeId>(0, dag_.num_nodes())) {
      const Node& node = dag_.node(id);
      if (!IsShift(node.opcode) && node.opcode != Opcode::kRotl && node.opcode != Opcode::kRotr)
        continue;
      const ValueId amount = dag_.Operands(node)[1];
      const ValueId value = replacements_[amount];
      const std::optional<int64_t> constant = value ? dag_.AsConstant(value) : std::nullopt;
      if (!constant || static_cast<uint64_t>(*constant) < dag_.TypeOf(node.first_result).bits())
        continue;
      replacements_[amount] = ValueId();
      FeedFromAll({dag_.Def(amount).block, amount}, value);
    }
  }

  void Rewrite() {
    for (const Join& join : joins_) {
      const absl::Span<const BlockId> predecessors = dominators_.predecessors(join.block);
      for (size_t i = 0; i < predecessors.size(); ++i)
        dag_.phi_inputs.push_back({predecessors[i], Final(join.phi), join.inputs[i]});
    }
    for (const ValueId value : replacements_.ids()) Final(value);
    KeepAmountsInRange();
    dag_.ReplaceUses(replacements_);

    // The alias answers that were given hold for the bases as they were, so those stay, unused.
    IdVector<ValueId, bool> is_base(dag_.num_values());
    for (const MemOperand& access : dag_.mem_operands()) {
      if (access.base) is_base[access.base] = true;
    }
    for (const ValueId value : replacements_.ids()) {
      if (!replacements_[value]) continue;
      lowering_.freezer.Forward(value, replacements_[value]);
      if (is_base[value]) {
        FeedFromAll({dag_.Def(value).block, value}, dag_.Leaf(Opcode::kUndef, dag_.TypeOf(value)));
      } else {
        dag_.DropPhi(value);
      }
    }
  }

  Lowering& lowering_;
  Dag& dag_;
  const Dominators& dominators_;
  Frontiers frontiers_;
  const ValueId first_join_;  // The values from here on are the phis of joins.
  IdVector<ValueId, ValueId> replacements_;
  std::vector<Mention> placeholders_;
  std::vector<Join> joins_;
};

}  // namespace

void PlacePhis(Lowering& lowering, const Dominators& dominators) {
  PhiPlacement(lowering, dominators).Run();
}

}  // namespace chaindag
