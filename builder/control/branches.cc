// Branches, and the other ways in which a block ends.

#include <algorithm>
#include <cmath>

#include "calls/calls.h"

namespace chaindag {
namespace {

using enum Opcode;

// How many levels of `and` and `or` become branches of their own.
constexpr int kMaxConditionDepth = 3;

// Whether it joins booleans of which one is a compare. Branching on each in turn then saves making
// a value of that compare.
bool JoinsCompare(Lowering& lowering, ValueId condition, int depth) {
  const Dag& dag = lowering.dag;
  if (depth == kMaxConditionDepth || !(dag.Is(condition, kAnd) || dag.Is(condition, kOr)))
    return false;
  const ValueId operands[] = {dag.DataOperand(condition, 0), dag.DataOperand(condition, 1)};
  const auto is_boolean = [&](ValueId each) {
    return lowering.nodes.known().FitsUnsigned(each, 1);
  };
  const auto has_compare = [&](ValueId each) {
    return dag.Is(each, kSetCC) || JoinsCompare(lowering, each, depth + 1);
  };
  return std::ranges::all_of(operands, is_boolean) && std::ranges::any_of(operands, has_compare);
}

// Two values are more often different than equal, and a value is more often positive than not.
float Guess(const Dag& dag, Test test) {
  constexpr float kLikely = 0.625;
  const bool with_zero =
      dag.Is(test.flags, kCmpS) && dag.AsConstant(dag.DataOperand(test.flags, 1)) == 0;
  switch (test.cond) {
    case Cond::kNe:
    case Cond::kFOrd:
    case Cond::kNoOverflow:
      return kLikely;
    case Cond::kEq:
    case Cond::kFUno:
    case Cond::kOverflow:
      return 1 - kLikely;
    case Cond::kSgt:
    case Cond::kSge:
      return with_zero ? kLikely : 0.5F;
    case Cond::kSlt:
    case Cond::kSle:
      return with_zero ? 1 - kLikely : 0.5F;
    default:
      return 0.5F;
  }
}

void BranchOn(Lowering& lowering, ValueId condition, BlockId if_true, BlockId if_false,
              std::optional<float> probability, int depth = 0) {
  Dag& dag = lowering.dag;
  const Node def = dag.Def(condition);
  if (JoinsCompare(lowering, condition, depth)) {
    // The first test is given half of the early exits.
    const bool both = def.opcode == kAnd;
    const float exits = both ? 1 - probability.value_or(0.5F) : probability.value_or(0.5F);
    const auto as_true = [&](float leaves) { return both ? 1 - leaves : leaves; };
    const BlockId second = lowering.AddInnerBlock();
    BranchOn(lowering, dag.DataOperand(condition, 0), both ? second : if_true,
             both ? if_false : second, as_true(exits / 2), depth + 1);
    lowering.builder.BeginBlock(second);
    return BranchOn(lowering, dag.DataOperand(condition, 1), if_true, if_false,
                    as_true(exits / (2 - exits)), depth + 1);
  }
  if (def.opcode == kXor && dag.AsConstant(dag.DataOperand(condition, 1)) == 1) {
    condition = dag.DataOperand(condition, 0);
    std::swap(if_true, if_false);
    if (probability) probability = 1 - *probability;
  }
  const Test test = lowering.nodes.TestOf(condition);
  const float taken = probability ? std::clamp(*probability, 0.0F, 1.0F) : Guess(dag, test);
  const ValueId target = dag.Leaf(kBlock, Type(), {.ref = if_true.index()});
  lowering.Terminate(kBrCC, {lowering.nodes.ConditionLeaf(test.cond), test.flags, target},
                     {{if_true, taken}, {if_false, 1 - taken}});
}

}  // namespace

void Builder::Branch(BlockId target) {
  if (!Accept(*lowering_, "Branch").Successor("target", target)) return;
  lowering_->Terminate(kBr, {lowering_->dag.Leaf(kBlock, Type(), {.ref = target.index()})},
                       {{target, 1}});
}

void Builder::Branch(Value condition, BlockId if_true, BlockId if_false,
                     std::optional<float> probability) {
  if (!Accept(*lowering_, "Branch")
           .Operand("condition", condition, i1)
           .Successor("if_true", if_true)
           .Successor("if_false", if_false)
           .That(!probability || !std::isnan(*probability), "probability is a NaN")) {
    return;
  }
  const std::optional<int64_t> constant = lowering_->AsConstant(condition);
  if (constant || if_true == if_false) return Branch(constant == 0 ? if_false : if_true);
  BranchOn(*lowering_, Parts::Only(condition), if_true, if_false, probability);
}

void Builder::IndirectBranch(Value address, absl::Span<const BlockId> targets) {
  const CallCheck check = Accept(*lowering_, "IndirectBranch");
  check.Address("address", address);
  for (size_t i = 0; i < targets.size(); ++i) check.Successor({"targets[]", i}, targets[i]);
  if (!check) return;
  std::vector<BlockId> distinct(targets.begin(), targets.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<Successor> successors;
  successors.reserve(distinct.size());
  for (const BlockId block : distinct)
    successors.push_back({block, 1.0F / static_cast<float>(distinct.size())});
  lowering_->Terminate(kBrIndirect, {Parts::Only(address)}, successors);
}

void Builder::Unreachable() {
  if (Accept(*lowering_, "Unreachable")) lowering_->Terminate(Opcode::kUnreachable, {});
}

void Builder::Trap() {
  if (!Accept(*lowering_, "Trap")) return;
  const MemOperand stop = {
      .kind = MemOperand::Kind::kCall, .may_not_return = true, .synchronizes = true};
  if (target().IsLegal(kTrap, Type())) {
    lowering_->Chained(kTrap, stop, {}, {});
  } else {
    LibraryCall(*lowering_, "abort", Type(), {}, stop);
  }
}

}  // namespace chaindag
