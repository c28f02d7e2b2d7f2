// Variables: the phis that the builder places, and what the code computes.

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "backends.h"
#include "chaindag/codegen/compiler.h"
#include "chaindag/testing/fixture.h"
#include "simulator.h"
#include "test_machine.h"

namespace chaindag::test_machine {
namespace {

class VariablesTest : public DagTest {
 protected:
  // Builds `while (condition()) body();`, or with `repeats` false an `if`.
  template <typename Condition, typename Body>
  void While(Condition condition, Body body, bool repeats = true) {
    const BlockId test = builder.AddBlock();
    const BlockId inside = builder.AddBlock();
    const BlockId after = builder.AddBlock();
    builder.Branch(test);
    builder.BeginBlock(test);
    builder.Branch(condition(), inside, after);
    builder.BeginBlock(inside);
    body();
    builder.Branch(repeats ? test : after);
    builder.BeginBlock(after);
  }
  template <typename Body>
  void IfLess(Body body) {
    While([&] { return builder.Compare(Cond::kSlt, a, b); }, body, /*repeats=*/false);
  }
  // for (; i < limit; ++i) body();
  template <typename Body>
  void CountUp(Variable i, Variable limit, Body body) {
    While([&] { return builder.Compare(Cond::kSlt, builder.Get(i), builder.Get(limit)); },
          [&] {
            body();
            builder.Set(i, builder.Add(builder.Get(i), 1));
          });
  }

  Variable Declare(Value first) {
    const Variable variable = builder.Declare(first.type());
    builder.Set(variable, first);
    return variable;
  }
  size_t CountPhis() const {
    size_t count = 0;
    for (const NodeId id : IdRange<NodeId>(0, dag.num_nodes()))
      count += dag.node(id).opcode == Opcode::kPhi ? 1 : 0;
    return count;
  }

  const Value a = builder.Argument(0);
  const Value b = builder.Argument(1);
};

TEST_F(VariablesTest, StartsAsZero) {
  const Variable x = builder.Declare(i16);
  IfLess([&] { builder.Set(x, b); });
  ASSERT_EQ(Return(builder.Get(x)), absl::OkStatus());
  EXPECT_THAT(Interpret({1, 7}), Returns(7));
  EXPECT_THAT(Interpret({9, 7}), Returns(0));
}

TEST_F(VariablesTest, LoopHasPhisOnlyForWhatItChanges) {
  const Variable limit = Declare(a);
  const Variable i = builder.Declare(i16);
  const Variable sum = Declare(b);
  const Variable square = builder.Declare(i16);
  CountUp(i, limit, [&] {
    builder.Set(square, builder.Mul(builder.Get(i), builder.Get(i)));
    IfLess([] {});
    builder.Set(sum, builder.Add(builder.Get(sum), builder.Get(square)));
    builder.Set(limit, builder.Get(limit));
  });
  ASSERT_EQ(Return(builder.Get(sum)), absl::OkStatus());
  EXPECT_EQ(CountPhis(), 2) << Dump();
  EXPECT_THAT(Interpret({4, 100}), Returns(114));
}

TEST_F(VariablesTest, OneValueOnEveryPathNeedsNoPhi) {
  const Variable x = Declare(builder.Constant(i16, 5));
  IfLess([&] { builder.Set(x, builder.Constant(i16, 5)); });
  ASSERT_EQ(Return(builder.Add(builder.Get(x), a)), absl::OkStatus());
  EXPECT_EQ(CountPhis(), 0);
  ASSERT_EQ(Select(), absl::OkStatus());
  EXPECT_THAT(Code(), InstructionsMatch(::testing::Contains("ADDri")));
}

TEST_F(VariablesTest, FrozenUndefIsOneValue) {
  const Variable x = Declare(builder.Undef(i16));
  IfLess([] {});
  ASSERT_EQ(Return(builder.Freeze(builder.Get(x))), absl::OkStatus());
  EXPECT_THAT(Interpret({1, 2}), Returns(0));
}

TEST_F(VariablesTest, AccessesThroughTwoVariablesKeepTheOrderThatWasChecked) {
  const Variable p = Declare(a);
  const Variable q = Declare(a);
  IfLess([] {});
  const Value plain = builder.Load(i16, builder.Get(p));
  const Value device = builder.Load(i16, builder.Get(q), Volatile());
  Store(plain, builder.Add(builder.Get(p), 2));
  Store(device, builder.Add(builder.Get(p), 4));
  ASSERT_EQ(Return(plain), absl::OkStatus());
  ASSERT_EQ(Select(), absl::OkStatus());
  ASSERT_EQ(Allocate(), absl::OkStatus());
}

// Recursion would overflow the stack, and unpruned SSA would have 200 million phis.
TEST_F(VariablesTest, DeepLoopsHaveAPhiForEachCounter) {
  constexpr size_t kDepth = 20000;
  struct Loop {
    Variable counter;
    BlockId test;
    BlockId after;
  };
  std::vector<Loop> loops;
  while (loops.size() < kDepth) {
    const Loop loop = {Declare(a), builder.AddBlock(), builder.AddBlock()};
    const BlockId inside = builder.AddBlock();
    builder.Branch(loop.test);
    builder.BeginBlock(loop.test);
    builder.Branch(builder.Compare(Cond::kSlt, builder.Get(loop.counter), b), inside, loop.after);
    builder.BeginBlock(inside);
    loops.push_back(loop);
  }
  for (; !loops.empty(); loops.pop_back()) {
    const auto [counter, test, after] = loops.back();
    builder.Set(counter, builder.Add(builder.Get(counter), 1));
    builder.Branch(test);
    builder.BeginBlock(after);
  }
  builder.Return({a});
  ASSERT_EQ(builder.EndFunction(), absl::OkStatus());
  EXPECT_EQ(CountPhis(), kDepth);
}

// ---- Random control flow ----

// Any graph: irreducible, with blocks that never run, and built in any order.
class Program {
 public:
  explicit Program(uint32_t seed) : random_(seed), blocks_(2 + Below(12)) {
    for (Block& block : blocks_) {
      block.steps.resize(Below(4));
      for (Step& step : block.steps)
        step = {static_cast<Kind>(Below(kNumKinds)), Below(kCount), Below(kCount), Below(kCount)};
      block.tested = Below(kCount);
      block.targets.resize(Below(6) == 0 ? 0 : 1 + Below(3));
      for (uint32_t& target : block.targets) target = 1 + Below(blocks_.size() - 1);
    }
    order_.resize(blocks_.size());
    std::iota(order_.begin(), order_.end(), 0);
    for (size_t i = 2; i < order_.size(); ++i) std::swap(order_[i], order_[1 + Below(i)]);
  }

  // Nothing if it runs for long.
  std::optional<Word> Evaluate(const Arguments& arguments) const {
    std::array<uint32_t, kCount> state = {};
    for (const size_t i : {0, 1}) state[kCount - 1 - i] = arguments[i];
    const Block* block = blocks_.data();
    for (uint32_t clock = 1; clock < 60; ++clock) {
      for (const auto [kind, to, x, y] : block->steps) {
        const uint32_t results[kNumKinds] = {state[x], x, state[x] + state[y] + clock,
                                             state[x] ^ state[y] >> 1};
        state[to] = results[kind] & LowBits(kTypes[to].bits());
      }
      if (block->targets.empty()) {
        uint32_t hash = 0;
        for (uint32_t i = block->tested; i < kCount; ++i)
          hash = 3 * hash + state[i] + (state[i] >> 16);
        return hash;
      }
      const size_t choice = (state[block->tested] + clock) & 3;
      block = &blocks_[block->targets[std::min(choice, block->targets.size() - 1)]];
    }
    return std::nullopt;
  }

  // Into a function of two i16, which returns one.
  void Build(Builder& builder) const {
    std::vector<BlockId> ids = {builder.current_block()};
    while (ids.size() < blocks_.size()) ids.push_back(builder.AddBlock());
    std::vector<Variable> variables;
    for (const Type type : kTypes) variables.push_back(builder.Declare(type));
    for (const size_t i : {0, 1})
      builder.Set(variables[kCount - 1 - i],
                  builder.Resize(Opcode::kZext, builder.Argument(i), kTypes[kCount - 1 - i]));
    const Variable clock = builder.Declare(i32);
    const auto get = [&](uint32_t index) {
      return builder.Resize(Opcode::kZext, builder.Get(variables[index]), i32);
    };
    for (const size_t index : order_) {
      const Block& block = blocks_[index];
      if (index != 0) builder.BeginBlock(ids[index]);
      builder.Set(clock, builder.Add(builder.Get(clock), 1));
      for (const auto [kind, to, x, y] : block.steps) {
        const Value result = kind == kCopied     ? get(x)
                             : kind == kConstant ? builder.Constant(i32, x)
                             : kind == kSum
                                 ? builder.Add(builder.Add(get(x), get(y)), builder.Get(clock))
                                 : builder.Xor(get(x), builder.Binary(Opcode::kSrl, get(y), 1));
        builder.Set(variables[to], builder.Resize(Opcode::kTrunc, result, kTypes[to]));
      }
      if (block.targets.empty()) {
        Value hash = builder.Constant(i32, 0);
        for (uint32_t i = block.tested; i < kCount; ++i) {
          hash = builder.Add(builder.Add(builder.Add(hash, hash), hash),
                             builder.Add(get(i), builder.Binary(Opcode::kSrl, get(i), 16)));
        }
        builder.Return({builder.Resize(Opcode::kTrunc, hash, i16)});
        continue;
      }
      std::vector<SwitchCase> cases;
      while (cases.size() + 1 < block.targets.size())
        cases.push_back({std::ssize(cases), ids[block.targets[cases.size()]]});
      const Value sum = builder.Add(get(block.tested), builder.Get(clock));
      builder.Switch(builder.Resize(Opcode::kTrunc, sum, Type::Integer(2)), cases,
                     ids[block.targets.back()]);
    }
  }

 private:
  enum Kind : uint8_t { kCopied, kConstant, kSum, kMixed, kNumKinds };
  struct Step {
    Kind kind;
    uint32_t to;
    uint32_t x;
    uint32_t y;
  };
  struct Block {
    std::vector<Step> steps;
    uint32_t tested = 0;            // If it returns, the first variable that the result depends on.
    std::vector<uint32_t> targets;  // None if it returns.
  };

  static constexpr Type kTypes[] = {i16, i32, i1, i8, i16, i16, i32};
  static constexpr uint32_t kCount = std::size(kTypes);

  uint32_t Below(size_t limit) { return random_() % limit; }

  std::mt19937 random_;
  std::vector<Block> blocks_;
  std::vector<size_t> order_;
};

const Signature kTwoWords = {.parameters = {{i16}, {i16}}, .results = {{i16}}};

TEST(RandomVariablesTest, DagAndCodeComputeWhatTheProgramDoes) {
  constexpr Arguments kInputs[] = {{0, 0}, {1, 0xffff}, {0x1236, 0x8003}};
  int runs = 0;
  for (uint32_t seed = 0; seed < 800; ++seed) {
    SCOPED_TRACE(seed);
    const Program program(seed);
    Stages stages({.signature = kTwoWords});
    program.Build(stages.builder);
    ASSERT_EQ(stages.builder.EndFunction(), absl::OkStatus());
    ASSERT_EQ(stages.Select(), absl::OkStatus());
    ASSERT_EQ(stages.Allocate(), absl::OkStatus());
    for (const Arguments& input : kInputs) {
      const std::optional<Word> expected = program.Evaluate(input);
      if (!expected) continue;
      ++runs;
      Environment memory;
      ASSERT_THAT(stages.Interpret({input[0], input[1]}), Returns(*expected)) << stages.Dump();
      ASSERT_EQ(Simulate(stages.function, input, memory), absl::StatusOr<Word>(*expected))
          << stages.Dump();
    }
  }
  EXPECT_GT(runs, 800);
}

TEST(RandomVariablesTest, PassEveryVerifierOnEachMachine) {
  for (const auto& backend : Backends()) {
    Compiler compiler(*backend, {.verify = true});
    for (uint32_t seed = 0; seed < 100; ++seed) {
      const SymbolId function = compiler.module().Add({.kind = Symbol::Kind::kFunction});
      Program(seed).Build(compiler.BeginFunction(function, kTwoWords));
      ASSERT_EQ(compiler.EndFunction(), absl::OkStatus()) << seed;
    }
  }
}

}  // namespace
}  // namespace chaindag::test_machine
