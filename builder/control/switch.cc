// Lowers a switch to a search tree whose leaves are ranges, jump tables and bit tests.
//
//     1 2 3 5 6 8 | 100 101 102 | 7000        x < 100 ?  table[x - 1]  :  x - 100 <= 2 ?  ...

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "lowering.h"

namespace chaindag {
namespace {

using enum Opcode;

constexpr size_t kMinTableRanges = 4;
constexpr size_t kMaxLinearTests = 3;
constexpr size_t kMaxBitTestTargets = 3;
constexpr char kRepeatedCase[] = "Switch: two cases have one value";

// Neighbouring cases with one target. Values are unsigned.
struct Range {
  uint64_t low;
  uint64_t high;
  BlockId target;
  float weight;
};

// Ranges that one test dispatches.
struct Cluster {
  absl::Span<const Range> ranges;
  float weight;

  uint64_t low() const { return ranges.front().low; }
  uint64_t high() const { return ranges.back().high; }
};

// A block that chooses among some clusters, knowing that low <= operand <= high.
struct Search {
  BlockId block;
  absl::Span<const Cluster> clusters;
  uint64_t low;
  uint64_t high;
  float otherwise_weight;
};

template <typename Weighted>
float WeightOf(absl::Span<const Weighted> all) {
  float sum = 0;
  for (const Weighted& each : all) sum += each.weight;
  return sum;
}

class SwitchLowering {
 public:
  SwitchLowering(Lowering& lowering, Value operand, BlockId otherwise)
      : lowering_(lowering),
        builder_(lowering.builder),
        mask_(LowBits(operand.type().bits())),
        operand_(lowering.Filled(kZext, operand)),
        otherwise_(otherwise) {}

  void Run(absl::Span<const SwitchCase> cases, float otherwise_weight) {
    if (!FormRanges(cases)) return builder_.Fail(kRepeatedCase);
    FormClusters();
    std::vector<Search> pending = {
        {BlockId(), clusters_, 0, mask_, otherwise_ ? otherwise_weight : 0}};
    while (!pending.empty()) {
      const Search search = pending.back();
      pending.pop_back();
      if (search.block) builder_.BeginBlock(search.block);
      if (search.clusters.size() <= kMaxLinearTests) {
        TestInTurn(search);
      } else {
        Halve(search, pending);
      }
    }
  }

 private:
  Value Number(uint64_t value) { return builder_.ConstantBits(operand_.type(), {value}); }
  static float Share(float part, float rest) {
    return part + rest > 0 ? part / (part + rest) : 0.5F;
  }

  bool FormRanges(absl::Span<const SwitchCase> cases) {
    std::vector<SwitchCase> sorted(cases.begin(), cases.end());
    std::ranges::sort(sorted, {}, [&](const SwitchCase& each) { return each.value & mask_; });
    for (const SwitchCase& each : sorted) {
      const uint64_t value = each.value & mask_;
      Range* last = ranges_.empty() ? nullptr : &ranges_.back();
      if (last != nullptr && last->high == value) return false;
      if (last != nullptr && last->high + 1 == value && last->target == each.target) {
        last->high = value;
        last->weight += each.weight;
      } else {
        ranges_.push_back({value, value, each.target, each.weight});
      }
    }
    return true;
  }

  // The distinct targets, if they are few enough for bit tests and the values fit a word.
  absl::InlinedVector<BlockId, 4> BitTestTargets(absl::Span<const Range> ranges) const {
    absl::InlinedVector<BlockId, 4> targets;
    const Type word = builder_.pointer_type();
    if (ranges.back().high - ranges.front().low >= word.bits() || !lowering_.IsLegal(kSrl, word))
      return {};
    for (const Range& range : ranges) {
      if (std::ranges::count(targets, range.target) == 0) targets.push_back(range.target);
    }
    if (targets.size() > kMaxBitTestTargets || ranges.size() < 2 * targets.size() + 1)
      targets.clear();
    return targets;
  }

  bool SuitsTable(absl::Span<const Range> ranges) const {
    const uint64_t entries_per_range = lowering_.function.options.optimize_for_size ? 3 : 10;
    return lowering_.function.options.jump_tables &&
           lowering_.target.IsLegal(kBrIndirect, Type(), builder_.pointer_type()) &&
           ranges.back().high - ranges.front().low < entries_per_range * ranges.size();
  }

  // Greedy, which keeps it linear: all that is left, or else as much as stays dense.
  void FormClusters() {
    for (absl::Span<const Range> rest = ranges_; !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && SuitsTable(rest.first(count + 1))) ++count;
      if (SuitsTable(rest)) count = rest.size();
      if (count < kMinTableRanges) count = 1;
      if (!BitTestTargets(rest).empty()) count = rest.size();
      clusters_.push_back({rest.first(count), WeightOf(rest.first(count))});
      rest.remove_prefix(count);
    }
  }

  void Halve(const Search& search, std::vector<Search>& pending) {
    const absl::Span<const Cluster> all = search.clusters;
    // By weight, but never so unevenly that the tree grows deep.
    const float total = WeightOf(all);
    size_t count = all.size() / 4;
    float below = WeightOf(all.first(count));
    while (count < all.size() * 3 / 4 && below < total / 2) below += all[count++].weight;
    const uint64_t pivot = all[count].low();
    const float otherwise = search.otherwise_weight / 2;
    const Search lower = {lowering_.AddInnerBlock(), all.first(count), search.low, pivot - 1,
                          otherwise};
    const Search upper = {lowering_.AddInnerBlock(), all.subspan(count), pivot, search.high,
                          otherwise};
    builder_.Branch(builder_.Compare(Cond::kUlt, operand_, Number(pivot)), lower.block, upper.block,
                    Share(below + otherwise, total - below + otherwise));
    pending.push_back(upper);
    pending.push_back(lower);
  }

  void TestInTurn(const Search& search) {
    absl::InlinedVector<Cluster, kMaxLinearTests> order(search.clusters.begin(),
                                                        search.clusters.end());
    std::ranges::sort(order, {},
                      [](const Cluster& each) { return std::pair(-each.weight, each.low()); });
    float rest = WeightOf(search.clusters) + search.otherwise_weight;
    for (const Cluster& cluster : order) {
      rest -= cluster.weight;
      const bool is_last = &cluster == &order.back();
      const bool is_certain = (is_last && !otherwise_) ||
                              (cluster.low() == search.low && cluster.high() == search.high);
      const BlockId miss = is_certain ? BlockId()
                           : is_last  ? otherwise_
                                      : lowering_.AddInnerBlock();
      Test(cluster, miss, Share(cluster.weight, rest));
      if (!is_last) builder_.BeginBlock(miss);
    }
  }

  // `miss` is none if the operand surely lies in the cluster.
  void Test(const Cluster& cluster, BlockId miss, float probability) {
    const bool is_range = cluster.ranges.size() == 1;
    if (is_range && !miss) return builder_.Branch(cluster.ranges[0].target);
    const Value index = builder_.Sub(operand_, Number(cluster.low()));
    if (miss) {
      const Value inside =
          cluster.low() == cluster.high()
              ? builder_.Compare(Cond::kEq, operand_, Number(cluster.low()))
              : builder_.Compare(Cond::kUle, index, Number(cluster.high() - cluster.low()));
      const BlockId hit = is_range ? cluster.ranges[0].target : lowering_.AddInnerBlock();
      builder_.Branch(inside, hit, miss, probability);
      if (is_range) return;
      builder_.BeginBlock(hit);
    }
    const Value word = builder_.Resize(kZext, index, builder_.pointer_type());
    const auto targets = BitTestTargets(cluster.ranges);
    return targets.empty() ? JumpThroughTable(cluster, word) : TestBits(cluster, word, targets);
  }

  void TestBits(const Cluster& cluster, Value index, absl::Span<const BlockId> targets) {
    for (const BlockId& target : targets) {
      const bool is_last = &target == &targets.back();
      if (is_last && !otherwise_) return builder_.Branch(target);
      uint64_t bits = 0;
      for (const Range& range : cluster.ranges) {
        if (range.target == target)
          bits |= LowBits(range.high - range.low + 1) << (range.low - cluster.low());
      }
      const Value shifted =
          builder_.Binary(kSrl, builder_.ConstantBits(index.type(), {bits}), index);
      const BlockId next = is_last ? otherwise_ : lowering_.AddInnerBlock();
      builder_.Branch(builder_.Resize(kAnyExt, shifted, i1), target, next, 0.5F);
      if (!is_last) builder_.BeginBlock(next);
    }
  }

  void JumpThroughTable(const Cluster& cluster, Value index) {
    Dag& dag = lowering_.dag;
    JumpTable table = {.symbol = dag.module().AddLabel(),
                       .relative = lowering_.hooks.IsPositionIndependent()};
    std::vector<Successor> successors;
    absl::flat_hash_map<BlockId, uint32_t> known;
    const auto fill = [&](uint64_t end, BlockId target, float weight) {
      const auto [entry, is_new] = known.try_emplace(target, successors.size());
      if (is_new) successors.push_back({target, 0});
      successors[entry->second].probability += Share(weight, cluster.weight - weight);
      table.entries.resize(end, entry->second);
    };
    for (const Range& range : cluster.ranges) {
      const uint64_t start = range.low - cluster.low();
      if (start > table.entries.size())
        fill(start, otherwise_ ? otherwise_ : range.target, range.weight / 16);
      fill(range.high - cluster.low() + 1, range.target, range.weight);
    }
    const Type entry = table.relative ? i32 : index.type();
    const Value base = builder_.SymbolLeaf(table.symbol);
    const Value slot = builder_.Add(base, builder_.Binary(kMul, index, entry.bytes()));
    Value address = builder_.Load(entry, slot,
                                  {.object = {MemObject::Kind::kGlobal, table.symbol.index()},
                                   .address_space = lowering_.target.jump_table_space()});
    if (table.relative) address = builder_.Add(builder_.Resize(kSext, address, base.type()), base);
    dag.block(dag.current_block()).jump_table = dag.jump_tables.size();
    dag.jump_tables.push_back(std::move(table));
    lowering_.Terminate(kBrIndirect, {Parts::Only(address)}, successors);
  }

  Lowering& lowering_;
  Builder& builder_;
  const uint64_t mask_;
  const Value operand_;
  const BlockId otherwise_;
  std::vector<Range> ranges_;
  std::vector<Cluster> clusters_;
};

// For a wide operand: finds the index of the case that matches, or -1, and switches on that.
void SwitchOnIndex(Builder& builder, Value operand, absl::Span<const SwitchCase> cases,
                   BlockId otherwise, float otherwise_weight) {
  std::vector<SwitchCase> by_index;
  Value index = builder.Constant(i32, -1);
  absl::flat_hash_set<PartList> seen;
  for (const SwitchCase& each : cases) {
    const Value constant = each.wide ? each.wide : builder.Constant(operand.type(), each.value);
    if (!seen.insert(builder.PartsOf(constant)).second) return builder.Fail(kRepeatedCase);
    const Value matches = builder.Compare(Cond::kEq, operand, constant);
    index = builder.Select(matches, builder.Constant(i32, std::ssize(by_index)), index);
    by_index.push_back({std::ssize(by_index), each.target, each.weight});
  }
  builder.Switch(index, by_index, otherwise, otherwise_weight);
}

void CheckWeight(const CallCheck& check, OperandName name, float weight) {
  check.That(weight >= 0 && std::isfinite(weight), name, " is ", weight,
             ", expected a finite number that is not negative");
}

void CheckCase(const CallCheck& check, Type type, size_t index, const SwitchCase& each) {
  const unsigned bits = type.bits();
  check.Successor({"cases[].target", index}, each.target);
  CheckWeight(check, {"cases[].weight", index}, each.weight);
  if (each.wide) {
    const OperandName name("cases[].wide", index);
    check.That(bits > 64, name, " is set, but the operand has only ", bits, " bits")
        .Operand(name, each.wide, type);
  } else {
    check.That(SignExtend(each.value, bits) == each.value || (each.value & ~LowBits(bits)) == 0,
               OperandName("cases[].value", index), " is ", each.value, ", which does not fit ",
               type);
  }
}

}  // namespace

void Builder::Switch(Value operand, absl::Span<const SwitchCase> cases, BlockId otherwise,
                     float otherwise_weight) {
  const CallCheck check = Accept(*lowering_, "Switch");
  if (!check.Operand("operand", operand, Types::kScalarInteger)) return;
  for (size_t i = 0; i < cases.size(); ++i) CheckCase(check, operand.type(), i, cases[i]);
  if (otherwise) check.Successor("otherwise", otherwise);
  CheckWeight(check, "otherwise_weight", otherwise_weight);
  if (!check) return;
  if (cases.empty()) return otherwise ? Branch(otherwise) : Unreachable();
  if (operand.type().bits() > 64)
    return SwitchOnIndex(*this, operand, cases, otherwise, otherwise_weight);
  const OperationScope own_accesses(lowering_->function);
  SwitchLowering(*lowering_, operand, otherwise).Run(cases, otherwise_weight);
}

}  // namespace chaindag
